#include "saxpy.hpp"

#include <iostream>

int main() {
  sycl::queue queue;
  std::vector<float> x(1024, 3), y(1024, 4);
  saxpy(queue, 2, x, y);
  std::cout << "2 * 3 + 4 = " << y.back() << " on " << queue.get_device().get_info<sycl::info::device::name>() << '\n';
}
