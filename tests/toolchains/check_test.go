package toolchains_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// misbehaving returns a workspace whose compiler is real, and has no known version, but for one tool.
// A script of bash takes that tool's place. It may change the arguments, and then runs the tool.
func misbehaving(t *testing.T, tool, script string) *bazeltest.Workspace {
	// The sandbox would hide a temporary directory.
	dir, real := bazeltest.Scratch("misbehaving/"+tool), intelLLVM(t)+"/dpcpp"
	must(t, os.RemoveAll(dir))
	assemble(t, real, dir, map[string][]string{".": {"*"}})
	replaceFile(t, dir+"/bin/"+tool, func([]byte) []byte {
		return fmt.Appendf(nil, "#!/bin/bash\n%s\nexec -a \"$0\" '%s/bin/%s' \"$@\"\n", script, real, tool)
	})
	return open(t, fmt.Sprintf("sycl.local(path = %q)", dir), `sycl.rocm(version = "6.4.3")`)
}

func TestTheCheckRefusesACompilerThatLosesDeviceGlobals(t *testing.T) {
	w := misbehaving(t, "sycl-post-link", `for arg; do shift; [ "$arg" = -device-globals ] || set -- "$@" "$arg"; done`)
	bazeltest.Contains(t, w.Fail(t, "build", "//:kernel").Stderr, "failed the compiler check for spir64", "compiler: ", `the compiler by itself leaves "SYCL/device globals" out`)
	// syclconfig doctor builds this.
	bazeltest.Contains(t, w.Fail(t, "build", "--output_groups=+compiler_checks", "@rules_sycl//sycl:description").Stderr, "failed the compiler check")
}

func TestTheCheckQuotesAToolThatFails(t *testing.T) {
	w := misbehaving(t, "llvm-spirv", `echo "no licence" >&2; exit 3`)
	bazeltest.Contains(t, w.Fail(t, "build", "--output_groups=+compiler_checks", "@rules_sycl//sycl:description").Stderr,
		"the compiler by itself does not link", "no licence")
}

// confuse gives a bundler one architecture in place of any.
const confuse = `for arg; do shift; [[ $arg != -targets=* ]] || arg=${arg//gfx???/gfx90a}; set -- "$@" "$arg"; done`

func TestCodeForTheWrongArchitectureIsRefused(t *testing.T) {
	w := misbehaving(t, "clang-offload-bundler", confuse)
	bazeltest.Contains(t, w.Fail(t, "build", "//devices:gfx942").Stderr, "was asked for the gfx942 code", "made code for gfx90a")
}

// The bundler of intel/llvm 7.2 takes all architectures of a vendor for one when it unpacks an object.
func TestEachArchitectureKeepsItsCodeWhenTheBundlerConfusesThem(t *testing.T) {
	w := misbehaving(t, "clang-offload-bundler", `[[ $* == *hipv4* ]] || `+confuse)
	w.Run(t, "build", "--remote_download_all", "--@rules_sycl//sycl:hip_arch=gfx90a,gfx942", "--@rules_sycl//sycl:jit=false", "//:app")
	var got []string
	for _, image := range bazeltest.Inspect(t, w.Bin("app")).Images {
		for _, code := range image.Code {
			got = append(got, code.Architecture)
		}
	}
	bazeltest.Contains(t, fmt.Sprint(got), "gfx90a", "gfx942")
}

func TestTheCheckTurnsOffAHeaderThatChangesDeviceCode(t *testing.T) {
	w := misbehaving(t, "clang++", `[[ $* != *-include-pch* ]] || set -- "$@" -Drules_sycl_global=another`)
	w.Run(t, "build", "--remote_download_all", "--output_groups=compilation_outputs,sycl_reports", "//features:precompiled_kernel")
	bazeltest.Contains(t, w.Read(t, "bazel-bin/features/_sycl/precompiled_kernel/features.cpp/spir64.report"),
		`"header":"none"`, "the compiler check could not show that a precompiled header leaves this compiler's device code unchanged")
}
