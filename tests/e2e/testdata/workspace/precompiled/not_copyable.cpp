#include <sycl/sycl.hpp>

struct Counted {
  Counted() {}
  Counted(const Counted &) {}
};

void launch(sycl::queue &queue, Counted counted) {
  queue.single_task([=] { (void)counted; });
}
