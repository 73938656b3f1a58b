#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, int *out) {
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(4), [=](sycl::group<1> group) {
      std::invoke([&] {
        group.parallel_for_work_item([&](sycl::h_item<1> item) { out[item.get_global_id(0)] = 1; });
      });
    });
  });
}
