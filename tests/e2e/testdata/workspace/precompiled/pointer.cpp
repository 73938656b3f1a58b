#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, int (**function)(int), int *n) {
  queue.single_task([=] { *n = std::invoke(*function, *n); });
}
