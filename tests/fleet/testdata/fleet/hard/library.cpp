#include "library.hpp"

int library_architecture(int offset) {
#ifdef __SYCL_CUDA_ARCH__
  return __SYCL_CUDA_ARCH__ + offset;
#else
  return offset;
#endif
}

// hard.cpp has a global and a function of these names too.
static sycl::ext::oneapi::experimental::device_global<int> file_static;

static int same_name(sycl::queue &queue, int *out) {
  int value = 200;
  queue.copy(&value, file_static).wait();
  queue.single_task([=] { *out = file_static + 2; }).wait();
  return *out;
}

int library_same_name(sycl::queue &queue, int *out) { return same_name(queue, out); }
