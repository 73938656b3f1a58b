#include "sycl/private/selftest/library.hpp"

#include <cmath>
#include <stdexcept>

namespace selftest {

#ifndef __ADAPTIVECPP__
Code library_code() { return this_code(); }
#endif

Code run_library_kernel(sycl::queue &queue) {
  constexpr std::size_t size = 256, group_size = 32;
  DeviceArray<float> sines(queue, size);
  DeviceArray<Code> codes(queue, 1);

  // Each work-item writes the value that its neighbour has computed.
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<float> shared(group_size, handler);
    handler.parallel_for(sycl::nd_range<1>(size, group_size), [shared, out = sines.data, code = codes.data](sycl::nd_item<1> item) {
      shared[item.get_local_id(0)] = sycl::sin(static_cast<float>(item.get_global_id(0)) / 64);
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = shared[item.get_local_id(0) ^ 1];
      if (item.get_global_id(0) == 0) {
        *code = this_code();
      }
    });
  });
  queue.wait_and_throw();

  const std::vector<float> values = sines.read();
  for (std::size_t i = 0; i < size; ++i) {
    // The margin allows for fast math.
    const float wanted = std::sin(static_cast<float>(i ^ 1) / 64);
    if (!(std::fabs(values[i] - wanted) < 1e-3f)) {
      throw std::runtime_error("a kernel computed " + std::to_string(values[i]) + " in place of " + std::to_string(wanted));
    }
  }
  return codes.read().front();
}

} // namespace selftest
