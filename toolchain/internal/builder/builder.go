// Package builder is the program that the SYCL rules run as actions. Every user compiles it on
// their first build, so it and the packages below it import only a small part of the standard library.
//
// The packages in dpcpp are for DPC++: Intel's icpx, or intel/llvm. They depend on each other in one direction:
// check on pass and link, those on action, and all on plan. The others each read or write one kind of file.
package builder

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/deploy"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/check"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/link"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pass"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// verbs are the actions that sycl/private/dpcpp/actions registers, in the order of a build, and that of sycl_deployment.
var verbs = map[string]func(args []string) error{
	"check-compiler": check.Compiler,
	"check-flags":    check.Flags,
	"precompile":     pass.Precompile,
	"target-macros":  pass.TargetMacros,
	"device-pass":    pass.Device,
	"host-pass":      pass.Host,
	"import":         link.Import,
	"source-link":    link.Source,
	"device-link":    link.Device,
	"list-code":      link.ListCode,
	"wrap":           link.Wrap,
	"check-prebuilt": link.CheckPrebuilt,
	"deploy":         deploy.Run,
}

// Run executes a command line, program name included.
func Run(args []string) error {
	if len(args) < 2 || verbs[args[1]] == nil {
		return fmt.Errorf("usage: builder VERB [FLAG...] [-- COMPILER_FLAG...], with a VERB among %s", slices.Sorted(maps.Keys(verbs)))
	}
	flags, err := readParameterFile(args[2:])
	if err != nil {
		return err
	}
	return verbs[args[1]](flags)
}

func readParameterFile(args []string) ([]string, error) {
	if len(args) != 1 || !strings.HasPrefix(args[0], "@") {
		return args, nil
	}
	text, err := os.ReadFile(args[0][1:])
	if err != nil {
		return nil, err
	}
	return words.Split(string(text))
}
