package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// What linking/report.cpp prints: three files' same-named kernels each run their
// own, two libraries share a template kernel, C and kernel-free sources link, and
// an exception with a string crosses to the system compiler's code.
const report = `same names: 11 22 33
shared template: 49 49
no kernels: 5 6
caught: thrown, too long for a short string
standard libraries: 1
`

func TestKernelsRunHoweverTheyAreLinked(t *testing.T) {
	w := workspace(t)
	result := w.Run(t, "test", "--test_output=all", "--nocache_test_results", "//linking/...")
	if got := strings.Count(result.Stdout, report); got != 2 {
		t.Errorf("%d of the cc_test and the sycl_test print the report:\n%s", got, result.Output())
	}
	for _, name := range []string{"static", "dynamic", "gnu_ld", "uses_shared", "sycl_uses_shared"} {
		prints(t, alone(t, w.Bin("linking/"+name)), report)
	}
	if got := w.Run(t, "run", "//linking:loader").Stdout; got != report {
		t.Errorf("the plugin prints:\n%s", got)
	}
}

func TestDeploymentRunsWhereItIsCopied(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//linking:deployed")
	copied := filepath.Join(t.TempDir(), "elsewhere")
	if output, err := exec.Command("cp", "-R", "--no-dereference", "--no-preserve=links", w.Bin("linking/deployed"), copied).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", copied).Run() })
	prints(t, exec.Command("find", copied, "-type", "l"), "")
	prints(t, alone(t, filepath.Join(copied, "dynamic")), report)
}

func TestAbsentDeviceFailsATest(t *testing.T) {
	w := workspace(t)
	result := w.Fail(t, "test", "--test_output=all", "--features=-precompiled_header", "//linking:on_cuda")
	bazeltest.Contains(t, result.Output(), "needs a SYCL device that matches cuda:gpu", "FAILED")

	actions := w.Run(t, "aquery", "--features=-precompiled_header", "//linking:on_cuda").Stdout
	bazeltest.Contains(t, actions, "unused_main.cpp for sm_50", "sycl-device: cuda", "requires-gpu")
}

func TestKernelsCallAcrossLibraries(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//rdc:static", "//rdc:dynamic")
	prints(t, alone(t, w.Bin("rdc/static")), "1 4320\n")
	prints(t, alone(t, w.Bin("rdc/dynamic")), "1 4320\n")

	var kernels []string
	for _, image := range bazeltest.Inspect(t, w.Bin("rdc/static")).Images {
		for _, kernel := range image.Kernels {
			name, _, _ := strings.Cut(strings.TrimPrefix(kernel.Name, "on_device<"), ">")
			kernels = append(kernels, name)
		}
	}
	sameSet(t, "kernels, each in one image", kernels, "BaseKernel", "TopKernel")
}

func TestUnreachableDeviceFunctionFailsTheBuild(t *testing.T) {
	result := workspace(t).Fail(t, "build", "//rdc:unreachable")

	// One is defined nowhere below, the other in a library without rdc.
	bazeltest.Contains(t, result.Stderr, "right (_Z5righti)", "near::sibling", "rdc = True")
}
