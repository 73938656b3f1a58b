// Uses the two features that depend on the integration footer.

#include <sycl/sycl.hpp>

constexpr sycl::specialization_id<int> factor{1};
sycl::ext::oneapi::experimental::device_global<int> base;

int answer() {
  sycl::queue queue;
  int *shared = sycl::malloc_shared<int>(1, queue);
  const int six = 6;
  queue.copy(&six, base).wait();
  queue.submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<factor>(7);
    handler.single_task([=](sycl::kernel_handler kernel) { *shared = base.get() * kernel.get_specialization_constant<factor>(); });
  }).wait();
  const int result = *shared;
  sycl::free(shared, queue);
  return result;
}
