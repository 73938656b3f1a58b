#include "precompiled/api.hpp"

#include <sycl/sycl.hpp>

std::size_t app::size() {
  sycl::queue queue;
  double *result = sycl::malloc_shared<double>(1, queue);
  queue.single_task([=] { *result = UNKNOWN_TO_THE_HEADERS; }).wait();
  return *result;
}
