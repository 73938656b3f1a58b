#include <sycl/sycl.hpp>

int only_on_the_host(int);

void launch(sycl::queue &queue, int *n) {
  queue.single_task([=] { *n = std::invoke([](int m) { return only_on_the_host(m); }, *n); });
}
