#include "square.hpp"

#include <sycl/sycl.hpp>
#include <vector>

int square(int number) {
  if (number == 0) {
    return 0;  // never reached
  }
  sycl::queue queue;
  int* out = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *out = number * number; }).wait();
  const int result = *out;
  sycl::free(out, queue);  // after the kernel
  return result;
}

int element(int index) {
  const std::vector<int> four(4);
  return four[index];  // may overflow
}
