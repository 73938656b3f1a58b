// Package tuning tests what people do to make a kernel fast and right: they give
// one vendor flags, read its code and its figures, and run sanitizers.
package tuning

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

const setting = "--@rules_sycl//sycl:"

var everyGPU = []string{setting + "cuda_arch=sm_80", setting + "hip_arch=gfx90a", setting + "intel_arch=pvc"}

func workspace(t *testing.T) *bazeltest.Workspace {
	return bazeltest.Open(t, "tuning", bazeltest.Options{Flags: bazeltest.GoFlags})
}

// buildTuned returns what the build printed. Bazel prints nothing for an action
// that is up to date, but does for one that its disk cache answers.
func buildTuned(t *testing.T) string {
	t.Helper()
	w := workspace(t)
	w.Clean(t)
	return w.Run(t, slices.Concat([]string{"build", "--output_groups=+device_code", "//:tuned", "//:above"}, everyGPU)...).Stderr
}

// output runs a command that must succeed, and returns all that it prints.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, printed)
	}
	return string(printed)
}
