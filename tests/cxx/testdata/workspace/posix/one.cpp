#include <sycl/sycl.hpp>

void one(sycl::queue &queue) {
  queue.single_task([] {});
}
