#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_host<int>(1, queue);
  *out = 0;
  queue.single_task<class Tiny>([=] {
#ifdef __SYCL_CUDA_ARCH__
    *out = __SYCL_CUDA_ARCH__;
#else
    *out = -1;
#endif
  }).wait();
  std::printf("__SYCL_CUDA_ARCH__ %d\n", *out);
  sycl::free(out, queue);
}
