#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, int *out) {
#if __SYCL_CUDA_ARCH__ < 900
  queue.single_task<class Missing>([=] { *out = 1; });
#endif
}
