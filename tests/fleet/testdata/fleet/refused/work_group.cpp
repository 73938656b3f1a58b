#include <sycl/sycl.hpp>

#if __SYCL_CUDA_ARCH__ >= 900
constexpr int size = 128;
#else
constexpr int size = 64;
#endif

void launch(sycl::queue &queue, int *out) {
  queue.parallel_for<class Sized>(sycl::nd_range<1>(size, size),
                                  [=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(size)]] { *out = 1; });
}
