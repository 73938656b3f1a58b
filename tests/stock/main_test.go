// Package stock holds the rules against the stock compiler: what programs mean, which macros
// each pass sees, and which symbols host objects have.
package stock

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

const setting = "--@rules_sycl//sycl:"

func workspace(t *testing.T) *bazeltest.Workspace {
	return bazeltest.Open(t, "programs", bazeltest.Options{Flags: []string{"--remote_download_all"}})
}

// icpx returns the command line of the stock compiler, with the rules' documented defaults.
func icpx(t *testing.T, w *bazeltest.Workspace) []string {
	t.Helper()
	return []string{bazeltest.StockCompiler(t, w), "--intel", "-fsycl", "-fPIC", "-no-intel-lib", "-fp-model=precise", "-w"}
}

// output runs a command where Bazel runs its actions, and returns all that it prints.
func output(t *testing.T, w *bazeltest.Workspace, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = filepath.Clean(w.ExecPath("."))
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, printed)
	}
	return string(printed)
}
