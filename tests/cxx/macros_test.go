package cxx

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// stated matches the macros that may differ between a cc_library and a sycl_library,
// beyond those that differ between the two compilers when they have no flags.
var stated = regexp.MustCompile(strings.Join([]string{
	`^__(PIC|pic|PIE|pie)__$`, // SYCL objects are always position-independent
	`^__SANITIZE_`,            // GCC's; Clang has __has_feature
	`^__cpp_`,                 // each compiler's own support of the standard
	`SYCL_|^__ESIMD_`,         // SYCL's own
	`_CHAR8_T`,                // each compiler describes char8_t in its own way
	`^__BIGGEST_ALIGNMENT__$`, // GCC raises it with AVX, and no Clang does
}, "|"))

// cxxCommand returns the C++ toolchain's command line for //:as_cxx, less its files.
func cxxCommand(t *testing.T, w *bazeltest.Workspace, flags []string) []string {
	var graph struct {
		Actions []struct{ Arguments []string }
	}
	text := w.Run(t, append([]string{"aquery", "--output=jsonproto", "mnemonic(CppCompile, //:as_cxx)"}, flags...)...).Stdout
	if err := json.Unmarshal([]byte(text), &graph); err != nil || len(graph.Actions) == 0 {
		t.Fatalf("%v in:\n%s", err, text)
	}
	command := graph.Actions[0].Arguments
	for _, flag := range []string{"-MF", "-c", "-o"} {
		i := slices.Index(command, flag)
		command = slices.Delete(command, i, i+2)
	}
	return slices.DeleteFunc(command, func(flag string) bool { return flag == "-MD" })
}

func TestASourceHasTheSameMacrosInBothKindsOfLibrary(t *testing.T) {
	w := workspace(t)
	for _, name := range []string{"gcc", "clang"} {
		compiler, err := exec.LookPath(name)
		if err != nil {
			t.Fatal(err)
		}
		toolchain := []string{"--repo_env=CC=" + compiler, "--repo_env=BAZEL_CXXOPTS=-std=c++17:-DHOUSE_CHECKS=2"}
		bazeltest.Contains(t, w.Run(t, append([]string{"run", "//:sizes"}, toolchain...)...).Stdout, "16 16 2017 2017")
		ofCompilers := bazeltest.Differing(
			w.Macros(t, []string{compiler, "-std=c++17"}),
			w.Macros(t, []string{bazeltest.StockCompiler(t, w), "--intel", "-std=c++17", "-no-intel-lib", "-fp-model=precise"}))

		for _, more := range []string{
			"--features=ubsan --copt=-mavx2 --copt=-funsigned-char",
			"-c opt --features=asan --cxxopt=-std=c++20 --copt=-fno-rtti --copt=-fcf-protection=full",
		} {
			flags := append(strings.Fields(more), toolchain...)
			w.Run(t, append([]string{"build", "--output_groups=sycl_reports", "//:as_sycl"}, flags...)...)
			got, want := w.Macros(t, w.PassOptions(t, "_sycl/as_sycl/light.cpp/host.report")), w.Macros(t, cxxCommand(t, w, flags))
			if want["HOUSE_CHECKS"] == "" || want["OF_THE_TARGET"] == "" {
				t.Fatalf("the cc_library lacks its own macros: %q", want)
			}
			for _, macro := range bazeltest.Differing(got, want) {
				if !slices.Contains(ofCompilers, macro) && !stated.MatchString(macro) {
					t.Errorf("%s %s: %s is %q in the sycl_library, and %q in the cc_library", name, more, macro, got[macro], want[macro])
				}
			}
		}
	}
}
