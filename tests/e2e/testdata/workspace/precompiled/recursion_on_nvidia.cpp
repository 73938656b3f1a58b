#include "precompiled/recursion.hpp"

void launch(sycl::queue &queue, int *n) {
  queue.single_task([=] {
    ++*n;
#ifdef __NVPTX__
    *n = depth(*n);
#endif
  });
}
