#include "precompiled/api.hpp"

#include <sycl/sycl.hpp>

std::size_t app::size() {
  sycl::queue queue;
  double *result = sycl::malloc_shared<double>(1, queue);
  const int captured[] = {0, UNKNOWN_TO_THE_HEADERS};
  queue.single_task([=] { *result = captured[1]; }).wait();
  return *result;
}
