// The selftest's library. Its device code is compiled and linked apart from the program's, as a user's library is.

#pragma once

#include <sycl/sycl.hpp>

#include <cstddef>

#include "sycl/private/selftest/verdict.hpp"

namespace selftest {

// Describes the compiler pass of the file that calls it. Being static, it has a copy in each file.
static inline Code this_code() {
#if RULES_SYCL_VENDOR == RULES_SYCL_VENDOR_AMD
  return {RULES_SYCL_VENDOR, RULES_SYCL_ARCH, __amdgcn_processor__};
#else
  return {RULES_SYCL_VENDOR, RULES_SYCL_ARCH, ""};
#endif
}

// Memory on a queue's device.
template <typename T> struct DeviceArray {
  DeviceArray(sycl::queue &owner, std::size_t count) : queue(owner), size(count), data(sycl::malloc_device<T>(count, owner)) {
    if (data == nullptr) {
      throw sycl::exception(sycl::errc::memory_allocation, "the device gave no memory");
    }
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { sycl::free(data, queue); }

  std::vector<T> read() {
    std::vector<T> copy(size);
    queue.memcpy(copy.data(), data, size * sizeof(T)).wait_and_throw();
    return copy;
  }

  sycl::queue &queue;
  std::size_t size;
  T *data;
};

// Runs a kernel that uses work-groups, local memory and the device's math library. Throws if its results are wrong.
Code run_library_kernel(sycl::queue &queue);

// A device function for the kernels of other targets. AdaptiveCpp has those only in generic code, so the test does without.
#ifdef __ADAPTIVECPP__
static inline Code library_code() { return this_code(); }
#else
SYCL_EXTERNAL Code library_code();
#endif

} // namespace selftest
