// What a precompiled header is made from.

// A device pass crashes when it reads these four builtins back from a
// precompiled header. They are spelled as templates here, which the builder
// defines with the real builtins once the header has been read.
#ifdef __SYCL_DEVICE_ONLY__
namespace __rules_sycl {
template <class T> struct members;
template <class T, unsigned I> struct field;
template <class T, unsigned I> struct base;
} // namespace __rules_sycl
#define __builtin_num_fields(T) ::__rules_sycl::members<T>::fields
#define __builtin_num_bases(T) ::__rules_sycl::members<T>::bases
#define __builtin_field_type(T, I) ::__rules_sycl::field<T, I>::value
#define __builtin_base_type(T, I) ::__rules_sycl::base<T, I>::value
#endif

// The builder names the header of a sycl_precompiled_header.
#ifdef __RULES_SYCL_HEADER
// The integration header makes the K of single_task<class K> a class outside the function. A host
// pass reads that header too late for the kernels in this one, so their names are declared here.
#ifndef __SYCL_DEVICE_ONLY__
__RULES_SYCL_KERNEL_NAMES
#endif
#include __RULES_SYCL_HEADER
#else
#include <sycl/sycl.hpp>
#endif

#ifdef __SYCL_DEVICE_ONLY__
#undef __builtin_num_fields
#undef __builtin_num_bases
#undef __builtin_field_type
#undef __builtin_base_type
#endif
