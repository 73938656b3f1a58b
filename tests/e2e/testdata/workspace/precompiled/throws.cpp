#include <sycl/sycl.hpp>

void launch(sycl::queue &queue) {
  queue.single_task([] { std::invoke([] { throw 1; }); });
}
