// Package debugging tests the tools that people point at the host code of a SYCL library.
package debugging

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

func workspace(t *testing.T) *bazeltest.Workspace { return bazeltest.Open(t, "debugging") }

// line returns the number of the line of square.cpp that holds text.
func line(t *testing.T, text string) int {
	t.Helper()
	i := slices.IndexFunc(strings.Split(workspace(t).Read(t, "square.cpp"), "\n"), func(l string) bool { return strings.Contains(l, text) })
	if i < 0 {
		t.Fatalf("square.cpp has no %q", text)
	}
	return i + 1
}

func TestDebuggerStopsOnASourceLine(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "-c", "dbg", "//:square_test")
	gdb := exec.Command("gdb", "-nx", "-batch", "-ex", "set breakpoint pending on",
		"-ex", fmt.Sprintf("break square.cpp:%d", line(t, "after the kernel")), "-ex", "run", "-ex", "print result", w.Bin("square_test"))
	gdb.Dir = w.Dir
	output, err := gdb.CombinedOutput()
	if err != nil {
		t.Fatalf("gdb: %v\n%s", err, output)
	}
	bazeltest.Contains(t, string(output), "square (number=7)", "// after the kernel", "$1 = 49")
}

func TestAddressSanitizerCatchesAHostBug(t *testing.T) {
	w := workspace(t)
	command := []string{"run", "-c", "dbg", "--features=asan", "--test_env=LSAN_OPTIONS=suppressions=" + w.Path("lsan.txt"), "//:square_test"}
	w.Run(t, command...)
	bazeltest.Contains(t, w.Fail(t, append(command, "overflow")...).Output(),
		"AddressSanitizer: heap-buffer-overflow", fmt.Sprintf("square.cpp:%d", line(t, "may overflow")))
}

func TestCoverageCountsHostLines(t *testing.T) {
	w := workspace(t)
	w.Run(t, "coverage", "-c", "dbg", "--instrumentation_filter=^//",
		"--coverage_output_generator=//:merger", "--coverage_report_generator=//:merger", "--combined_report=none", "//:square_test", "//:static_test")
	// One is a cc_test linked dynamically, the other a sycl_test linked statically.
	for _, test := range []string{"square_test", "static_test"} {
		reports := w.Read(t, "bazel-testlogs/"+test+"/coverage.dat")
		_, square, _ := strings.Cut(reports, "file:square.cpp\n")
		square, _, _ = strings.Cut(square, "file:")
		bazeltest.Contains(t, square, fmt.Sprintf("lcount:%d,1\n", line(t, "after the kernel")), fmt.Sprintf("lcount:%d,0\n", line(t, "never reached")))
		// The C++ toolchain's own report is still there.
		bazeltest.Contains(t, reports, "main.cpp")
	}
}
