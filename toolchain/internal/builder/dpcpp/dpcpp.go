// Package dpcpp lists the builder's verbs for DPC++: Intel's icpx, or intel/llvm.
//
// The packages below it depend on each other in one direction: check on pass and link,
// those on action, and all on plan. The others each read or write one kind of file.
package dpcpp

import (
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/check"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/link"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pass"
)

// Verbs are the actions that sycl/private/dpcpp/actions registers, in the order of a build.
var Verbs = map[string]func(args []string) error{
	"check-compiler": check.Compiler,
	"check-flags":    check.Flags,
	"precompile":     pass.Precompile,
	"target-macros":  pass.TargetMacros,
	"device-pass":    pass.Device,
	"host-pass":      pass.Host,
	"import":         link.Import,
	"device-link":    link.Device,
	"list-code":      link.ListCode,
	"wrap":           link.Wrap,
	"check-prebuilt": link.CheckPrebuilt,
}
