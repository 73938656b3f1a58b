#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, int *out, int bonus) {
  queue.single_task<class Captures>([=] {
    *out = 1;
#if __SYCL_CUDA_ARCH__ >= 900
    *out += bonus;
#endif
  });
}
