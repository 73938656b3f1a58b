#include <sycl/detail/core.hpp>
#include <sycl/usm.hpp>

int answer() {
  sycl::queue queue;
  int *shared = sycl::malloc_shared<int>(1, queue);
  *shared = 6;
  queue.single_task([=] { *shared *= 7; }).wait();
  const int result = *shared;
  sycl::free(shared, queue);
  return result;
}
