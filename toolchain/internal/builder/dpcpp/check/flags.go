// Package check asks a compiler what it can do, before and beside the actions that rely on it.
//
// The verb check-flags finds the flags that the compiler does not know, and every pass reads its verdicts.
// The verb check-compiler compares the builder's results with the stock driver's, and only has to succeed.
package check

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// harmless starts the flags of GCC and Clang that choose messages, debug information or
// optimizations. A program means the same without them, so the SYCL compiler need not know them.
var harmless = strings.Fields(`-W -g --param -O
	-fcanonical-system-headers -fanalyzer -fdiagnostics- -fdump- -fopt-info -fmax-errors -fmessage-length -ftrack-macro-expansion -fpretty-templates
	-fconcepts-diagnostics-depth -fconstexpr-cache-depth -fconstexpr-loop-limit -fconstexpr-ops-limit -fvar-tracking -fdebug- -fmerge-debug-strings -fstack-usage
	-ftree- -fipa- -fgcse -fgraphite -floop- -fsched -fsel-sched -fmodulo-sched -fira- -flra- -falign- -finline- -fearly-inlining -fpartial-inlining -findirect-inlining
	-fdevirtualize -fvect-cost-model -fsimd-cost-model -fsplit-loops -fsplit-paths -fpeel-loops -funswitch-loops -fpredictive-commoning -fprefetch-loop-arrays
	-freorder- -ftoplevel-reorder -frename-registers -fweb -fcrossjumping -fif-conversion -fguess-branch-probability -fcode-hoisting -fshrink-wrap -fssa-
	-faggressive-loop-optimizations -flifetime-dse -fisolate-erroneous-paths -fconserve-stack -fstack-reuse -fcaller-saves -fexpensive-optimizations -fgnu-unique
	-mavx256-split-unaligned- -mtune-ctrl -mmove-max -mstore-max -mstringop-strategy -mmemcpy-strategy -mmemset-strategy -minline- -malign-stringops
	-maccumulate-outgoing-args -mbranch-cost -mpush-args`)

func isHarmless(item []string) bool {
	return len(item) == 1 && plan.HasPrefix(strings.Replace(item[0], "no-", "", 1), harmless...)
}

// Flags is the verb check-flags. It finds the flags of the C++ toolchain and of the whole build that the SYCL
// compiler does not know, and whether the C++ toolchain and the SYCL runtime have the same standard library.
func Flags(args []string) error {
	a := &action.Action{}
	var fromToolchain, fromBuild, fromSetting, cxx []string
	var runtime, noBodies string
	f := a.Declare("check-flags", "the verdicts, which other verbs take as -verdicts")
	f.List(&fromToolchain, "toolchain-flag", "a flag of the C++ toolchain")
	f.List(&fromBuild, "build-flag", "a flag from --copt or --cxxopt")
	f.List(&fromSetting, "sycl-flag", "a flag from --@rules_sycl//sycl:copt")
	f.List(&cxx, "cxx", "a word of the C++ toolchain's own command line")
	f.Text(&runtime, "runtime", "the SYCL runtime's library")
	f.Text(&noBodies, "no-bodies", "the header that keeps kernels' bodies out of host passes, to check that it fits this compiler's")
	return a.Do(f, args, func() error {
		if err := compareLibraries(a, cxx, runtime); err != nil {
			return err
		}
		if noBodies != "" {
			if _, err := a.Capture(a.Driver("-std=c++17", "-fsyntax-only", "-DRULES_SYCL_CHECK", "-isystem", a.Root+"/include", "-isystem", a.Root+"/include/sycl", "-x", "c++", noBodies)); err != nil {
				a.NeedsBodies = "the compiler check could not show that this compiler's host code can do without them"
			}
		}
		for _, item := range unknown(&a.Compiler, slices.Concat(items(fromToolchain), items(fromBuild), items(fromSetting))) {
			var origin, remedy string
			switch {
			case slices.Contains(fromSetting, item[0]):
				origin, remedy = "--@rules_sycl//sycl:copt", "Remove it"
			case isHarmless(item):
				a.Dropped = append(a.Dropped, item[0])
				continue
			case slices.Contains(fromBuild, item[0]):
				origin, remedy = "--copt or --cxxopt", "If only C++ rules need it, put it in their copts"
			default:
				origin, remedy = "the C++ toolchain", "To do without that toolchain's flags, add -cc_toolchain_flags to the target's features"
			}
			a.Refusals = append(a.Refusals, fmt.Sprintf(
				"the SYCL compiler does not accept %s, which comes from %s and may change what the code means. %s", strings.Join(item, " "), origin, remedy))
		}
		return action.Save(a.Output, a.Verdicts)
	})
}

// items groups each flag with the words that are its value.
func items(words []string) (all [][]string) {
	for i, word := range words {
		last := len(all) - 1
		if last >= 0 && (!strings.HasPrefix(word, "-") || len(all[last]) == 1 && (strings.HasPrefix(words[i-1], "-X") || words[i-1] == "-mllvm")) {
			all[last] = append(all[last], word)
		} else {
			all = append(all, []string{word})
		}
	}
	return all
}

// unknown returns the items for which the driver gives no plan, neither alone nor with the items that it does know.
func unknown(c *plan.Compiler, all [][]string) [][]string {
	refuses := func(items ...[]string) bool {
		_, _, err := c.Jobs(append(slices.Concat(items...), "-Wno-error", "-fsycl", "-c", "-x", "c++", os.DevNull)...)
		return err != nil
	}
	if !refuses(all...) {
		return nil
	}
	var known, suspects [][]string
	for _, item := range all {
		if refuses(item) {
			suspects = append(suspects, item)
		} else {
			known = append(known, item)
		}
	}
	return slices.DeleteFunc(suspects, func(item []string) bool { return !refuses(append(known, item)...) })
}

// compareLibraries asks the C++ toolchain's compiler for its standard library. If that cannot run here, the C++ rules will say so.
func compareLibraries(a *action.Action, cxx []string, runtime string) error {
	macros, _ := exec.Command(cxx[0], append(cxx[1:], "-E", "-dM", "-include", "cstddef", "-x", "c++", os.DevNull)...).Output()
	library, err := os.ReadFile(runtime)
	names := map[bool]string{false: "libstdc++", true: "libc++"}
	has, needs := names[bytes.Contains(macros, []byte("#define _LIBCPP_VERSION "))], names[bytes.Contains(library, []byte("\x00libc++.so"))]
	if len(macros) > 0 && has != needs {
		a.Refusals = append(a.Refusals, fmt.Sprintf("this build uses %s, but the SYCL runtime is built for %[2]s. Choose a C++ toolchain that uses %[2]s", has, needs))
	}
	return err
}
