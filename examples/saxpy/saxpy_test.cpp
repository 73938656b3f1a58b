#include "saxpy.hpp"

#include <iostream>

int main() {
  sycl::queue queue;
  std::vector<float> x{1, 2, 3}, y{10, 20, 30};
  saxpy(queue, 2, x, y);
  if (y != std::vector<float>{12, 24, 36}) {
    std::cerr << "got " << y[0] << ' ' << y[1] << ' ' << y[2] << ", want 12 24 36\n";
    return 1;
  }
}
