// Package e2e builds and runs SYCL programs in a workspace outside the checkout.
package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

const setting = "--@rules_sycl//sycl:"

// everyVendor gives five targets, SPIR-V included.
var everyVendor = []string{setting + "cuda_arch=sm_80", setting + "hip_arch=gfx90a", setting + "intel_arch=pvc", setting + "cpu_arch=ON"}

func workspace(t *testing.T) *bazeltest.Workspace {
	return bazeltest.Open(t, "workspace")
}

func stockCompiler(t *testing.T, w *bazeltest.Workspace) string {
	w.Run(t, "build", "--nobuild", "//common")
	return bazeltest.StockCompiler(t, w)
}

// alone prepares a program to run from another directory with an empty environment.
func alone(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = t.TempDir(), []string{}
	return cmd
}

func prints(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != want {
		t.Errorf("%s: %v\ngot:\n%s\nwant:\n%s", cmd, err, got, want)
	}
}

func sameSet(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// passes names the compiles in a log as "SOURCE TARGET".
func passes(log bazeltest.Spawns) []string {
	var names []string
	for _, spawn := range log.Mnemonic("SyclDeviceCompile", "SyclHostCompile") {
		for _, output := range spawn.Outputs {
			parts := strings.Split(output.Path, "/")
			source, file := parts[len(parts)-2], parts[len(parts)-1]
			if target, ok := strings.CutSuffix(file, ".bc"); ok {
				names = append(names, source+" "+target)
			} else if strings.HasSuffix(file, ".o") {
				names = append(names, source+" host")
			}
		}
	}
	return names
}
