// A host pass reads this first, and then does not compile the bodies of kernels.
//
// SYCL keeps each launched lambda in a HostKernel. One of its virtual functions calls the lambda, only so that a debugger
// finds the kernel's lines in the host's code. Nothing calls that function, but the compiler optimizes all that it reaches.
// These specializations of HostKernel hold the lambda in the same way, and leave that function empty.
#pragma clang system_header

#ifndef __INTEL_PREVIEW_BREAKING_CHANGES // which has no such function
namespace sycl {
inline namespace _V1 {
namespace detail {

class HostKernelBase;
template <class Kernel, class Argument, int Dimensions> class HostKernel;

// Base is a parameter because it is not complete yet.
template <class Kernel, class Base = HostKernelBase> class HeldKernel : public Base {
  Kernel kernel;

public:
  HeldKernel(const Kernel &held) : kernel(held) {}
  HeldKernel(Kernel &&held) : kernel(static_cast<Kernel &&>(held)) {}
  ~HeldKernel() noexcept override = default;
  char *getPtr() override { return reinterpret_cast<char *>(&kernel); }
  void InstantiateKernelOnHost() override {}
};

template <class K, class A> class HostKernel<K, A, 1> : public HeldKernel<K> { using HeldKernel<K>::HeldKernel; };
template <class K, class A> class HostKernel<K, A, 2> : public HeldKernel<K> { using HeldKernel<K>::HeldKernel; };
template <class K, class A> class HostKernel<K, A, 3> : public HeldKernel<K> { using HeldKernel<K>::HeldKernel; };

} // namespace detail
} // namespace _V1
} // namespace sycl

// The compiler check compiles the rest. If it cannot, this file is not used with that compiler.
#ifdef RULES_SYCL_CHECK
#include <sycl/detail/cg_types.hpp>

struct Probe {
  double captured[3];
  void operator()() const {}
};
sycl::detail::HostKernelBase *ours = new sycl::detail::HostKernel<Probe, void, 1>(Probe{});
// No launch has four dimensions, so that is SYCL's own class.
static_assert(sizeof(sycl::detail::HostKernel<Probe, void, 1>) == sizeof(sycl::detail::HostKernel<Probe, void, 4>));
#endif
#endif
