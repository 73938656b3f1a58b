// The compiler check builds this with the stock driver and with the rules, and compares the results.
// It has each thing that the rules must carry from one action to the next.
#include <sycl/sycl.hpp>

inline constexpr sycl::specialization_id<int> rules_sycl_constant{1};
sycl::ext::oneapi::experimental::device_global<int> rules_sycl_global;

class Named;

// Its kernel is local to the file, and needs fp64.
static void launcher(sycl::queue &queue, double *value) {
  queue.single_task([=] { *value = sycl::sqrt(*value); });
}

void rules_sycl_fixture(sycl::queue &queue, int *result, double *value) {
  launcher(queue, value);
  queue.submit([&](sycl::handler &handler) {
    handler.single_task<Named>([=](sycl::kernel_handler kernel) {
      *result = kernel.get_specialization_constant<rules_sycl_constant>() + rules_sycl_global.get();
    });
  });
}
