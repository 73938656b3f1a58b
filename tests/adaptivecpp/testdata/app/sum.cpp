#include "sum.hpp"

#include <rules_sycl/arch.hpp>
#include <sycl/sycl.hpp>

#ifndef __ADAPTIVECPP__
#error another compiler
#elif defined(__CUDA_ARCH__) && !RULES_SYCL_IS_AMPERE
#error arch.hpp does not know the pass for sm_80
#endif

Sum sum() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(2, queue), *terms = sycl::malloc_device<int>(64, queue);
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [=](sycl::nd_item<1> item) {
                      terms[item.get_local_id(0)] = item.get_local_id(0);
                      sycl::group_barrier(item.get_group());
                      if (item.get_local_id(0) == 0) {
                        out[0] = 0;
                        for (int i = 0; i < 64; ++i) out[0] += terms[i];
                        out[1] = RULES_SYCL_VENDOR;
                      }
                    })
      .wait();
  Sum result{out[0], out[1], queue.get_device().get_info<sycl::info::device::name>()};
  sycl::free(out, queue);
  sycl::free(terms, queue);
  return result;
}
