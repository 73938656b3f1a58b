// Runs the selftest's kernels on every device that the runtime offers.

#include <iostream>
#include <sstream>

#include "sycl/private/selftest/library.hpp"
#include "sycl/private/selftest/verdict.hpp"

namespace selftest {

class ProgramKernel;

namespace {

std::vector<Code> run_kernels(const sycl::device &device) {
  sycl::queue queue(device, [](const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors) {
      std::rethrow_exception(error);
    }
  });
  DeviceArray<Code> codes(queue, 2);
  queue.single_task<ProgramKernel>([out = codes.data] {
    out[0] = this_code();
    out[1] = library_code();
  });
  queue.wait_and_throw();
  std::vector<Code> all = codes.read();
  all.push_back(run_library_kernel(queue));
  return all;
}

int vendor_of(const sycl::device &device) {
  // These are the vendors' PCI numbers.
  switch (device.is_gpu() ? device.get_info<sycl::info::device::vendor_id>() : 0) {
  case 0x10de:
    return RULES_SYCL_VENDOR_NVIDIA;
  case 0x1002:
  case 0x1022:
    return RULES_SYCL_VENDOR_AMD;
  case 0x8086:
    return RULES_SYCL_VENDOR_INTEL;
  default:
    return RULES_SYCL_VENDOR_CPU;
  }
}

Result try_device(const sycl::device &device) {
  Result result{device.get_info<sycl::info::device::name>(), vendor_of(device), "", {}, ""};
  try {
#ifndef __ADAPTIVECPP__
    // One GPU can appear under two back ends.
    std::ostringstream backend;
    backend << device.get_backend();
    result.device += " (" + backend.str() + ")";
    result.version = device.get_info<sycl::info::device::version>();
    if (!sycl::is_compatible<ProgramKernel>(device)) {
      return result;
    }
#endif
    result.codes = run_kernels(device);
  } catch (const std::exception &error) {
    result.error = error.what();
  }
  return result;
}

} // namespace
} // namespace selftest

int main() {
  std::vector<selftest::Result> results;
  for (const sycl::device &device : sycl::device::get_devices()) {
    results.push_back(selftest::try_device(device));
  }
  const std::vector<selftest::Architecture> built_for = {
#include "sycl/private/selftest/architectures.inc"
  };
  return selftest::report(built_for, results, std::cout) ? 0 : 1;
}
