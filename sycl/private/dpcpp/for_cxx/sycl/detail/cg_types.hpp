// The C++ toolchain reads this in place of SYCL's header of the same name.
//
// That compiler makes no device code, so a launch that it compiles can only fail when it runs. Worse, the linker may
// keep its copy of an inline function in place of a sycl_library's, and break that library. Every launch makes a HostKernel,
// so this header puts in a class that is an error where the compiler emits its code. A launch in an unused function passes.
#pragma once

#include_next <sycl/detail/cg_types.hpp>

#if !defined(SYCL_LANGUAGE_VERSION) && !defined(__SYCL_DEVICE_ONLY__) && defined(__has_attribute)
#include <string_view>
#include <utility>

#if __has_attribute(error)
__attribute__((error("rules_sycl: this source launches a SYCL kernel, perhaps through a header, but a cc_library, cc_binary or cc_test "
                     "compiles it. Make its rule a sycl_library, sycl_binary or sycl_test")))
#endif
void rules_sycl_a_kernel_is_launched_outside_a_sycl_rule();

namespace sycl {
inline namespace _V1 {
namespace detail {

// SYCL's own copies and fills have kernels that run only on some devices. C++ sources may call those.
template <class Kernel> constexpr bool IsKernelOfHandler() {
  constexpr std::string_view name = __PRETTY_FUNCTION__;
  return name.find("handler::") != name.npos || name.find("/sycl/handler.hpp") != name.npos;
}

template <class Kernel, class Argument, int Dimensions> struct HostKernelInCxx : HostKernel<Kernel, Argument, Dimensions> {
  template <class T> explicit HostKernelInCxx(T &&kernel) : HostKernel<Kernel, Argument, Dimensions>(std::forward<T>(kernel)) {
    if constexpr (!IsKernelOfHandler<Kernel>())
      rules_sycl_a_kernel_is_launched_outside_a_sycl_rule();
  }
};

} // namespace detail
} // namespace _V1
} // namespace sycl

#define HostKernel HostKernelInCxx
#endif
