#include "square.h"

#include <sycl/sycl.hpp>

int square(int x) {
  sycl::queue queue;
  int* shared = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *shared = x * x; }).wait();
  const int result = *shared;
  sycl::free(shared, queue);
  return result;
}
