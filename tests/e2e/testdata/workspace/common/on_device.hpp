#pragma once

// Less than <sycl/sycl.hpp>, to keep passes without a precompiled header quick.
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

// Returns what function() gives inside a kernel.
template <class Function> int on_device(Function function) {
  sycl::queue queue;
  int *result = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *result = function(); }).wait();
  int value = *result;
  sycl::free(result, queue);
  return value;
}

// One kernel for all its users.
template <int N> int square_on_device() {
  return on_device([] { return N * N; });
}
