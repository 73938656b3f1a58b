#include "precompiled/recursion.hpp"

void launch(sycl::queue &queue, int *n) {
  queue.single_task([=] { *n = depth(*n); });
}
