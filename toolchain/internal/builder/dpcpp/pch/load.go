package pch

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// supplement is included after a precompiled header. It restores two things
// that a device pass loses when it reads <sycl/sycl.hpp> back.
const supplement = `#pragma clang system_header
#ifdef __SYCL_DEVICE_ONLY__
namespace __rules_sycl {
// The templates that sycl/private/dpcpp/precompiled.hpp put in the place of builtins.
template <class T> struct members {
  static constexpr unsigned fields = __builtin_num_fields(T);
  static constexpr unsigned bases = __builtin_num_bases(T);
};
template <class T, unsigned I> struct field { static decltype(__builtin_field_type(T, I)) value; };
template <class T, unsigned I> struct base { static decltype(__builtin_base_type(T, I)) value; };

#if %t
// Code generation learns the aspects' numbers only from parsing this enum.
// Without them, kernels that need fp64 are not marked as such.
#define __SYCL_ASPECT(NAME, ID) NAME = ID,
#define __SYCL_ASPECT_DEPRECATED(NAME, ID, MESSAGE) NAME = ID,
#define __SYCL_ASPECT_DEPRECATED_ALIAS(NAME, ID, MESSAGE) NAME = ID,
enum class __SYCL_TYPE(aspect) aspect {
#include <sycl/info/aspects.def>
#include <sycl/info/aspects_deprecated.def>
};
#undef __SYCL_ASPECT
#undef __SYCL_ASPECT_DEPRECATED
#undef __SYCL_ASPECT_DEPRECATED_ALIAS
#endif
}
#endif
`

// WriteSupplement writes the file that the jobs from Loading need.
func (x *Index) WriteSupplement(c *plan.Compiler) error {
	hasAspects := has(x.Read, filepath.Join(c.Root, "include/sycl/aspects.hpp"))
	return os.WriteFile(c.Temp("supplement.h"), fmt.Appendf(nil, supplement, hasAspects), 0o666)
}

// Loading returns a pass that reads the precompiled header at path before anything else.
func Loading(c *plan.Compiler, job plan.Job, path string) plan.Job {
	return job.IncludingFirst(c.Temp("supplement.h")).With("-include-pch", path)
}
