package stock

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// prints builds programs, and checks what each prints.
func prints(t *testing.T, want map[string]string, flags ...string) {
	t.Helper()
	w, programs := workspace(t), slices.Sorted(maps.Keys(want))
	w.Run(t, slices.Concat([]string{"build", "--keep_going"}, flags, programs)...)
	for _, label := range programs {
		program := w.Bin(strings.Replace(label, ":", "/", 1))
		if _, err := os.Stat(program); err != nil {
			program = w.Outputs(t, label, flags...)[0] // its attributes give it a configuration of its own
		}
		if got := output(t, w, "env", "-i", program); strings.TrimSpace(got) != want[label] {
			t.Errorf("%s prints %q, and should print %q", label, got, want[label])
		}
	}
}

func TestProgramsGiveTheStockCompilersAnswers(t *testing.T) {
	prints(t, map[string]string{
		"//anonymous_enum:app":           "3 4",
		"//device_O0:app":                "7",
		"//explicit_instantiation:app":   "4",
		"//launch_in_cc_rule:queue_only": "42",
		"//optimize_macro:app":           "42",
		"//own_pch_named_kernel:app":     "42",
		"//own_pch_named_kernel:as_text": "42",
		"//pch_overload:app":             "1",
		"//percent_in_path:app":          "",
		"//pointer_in_kernel_name:app":   "x=2 created=1",
		"//preview:app":                  "42",
		"//static_init_dynamic:app":      "42 8",
		"//target_macro:app":             "written=1024 fp64 everywhere=1",
		"//vendor_O0:app":                "7",
	})
	bazeltest.Contains(t, workspace(t).Read(t, "bazel-bin/own_pch_named_kernel/_sycl/app/main.cpp/host.report"), `"header":"whole"`, `"repeated":false`)
}

func TestHostArchReachesEveryPassAndTheRulesBelow(t *testing.T) {
	prints(t, map[string]string{"//host_arch_layout:app": "1 2 3 4", "//host_arch_cc_library:app": "42"},
		setting+"host_arch=haswell", "--features=-precompiled_header")
}

func TestWhatCannotRunRightFailsTheBuild(t *testing.T) {
	messages := workspace(t).Fail(t, "build", "--keep_going", "//launch_in_cc_rule:app", "//preview:mixed").Stderr
	bazeltest.Contains(t, messages, "launch_in_cc_rule/main.cpp", "this source launches a SYCL kernel", "Make its rule a sycl_library", "-fpreview-breaking-changes")
}

// docs/settings.md says what is rounded how.
func TestDivisionAndRootsAreRoundedOnlyOnRequest(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--output_groups=device_code", "//precdiv:all")
	for name, want := range map[string][]string{"default": {"sqrt.approx", "div."}, "rounded": {"sqrt.rn", "div.rn"}} {
		ptx, err := os.ReadFile(w.Outputs(t, "//precdiv:"+name, "--output_groups=device_code")[0] + "/" + name + ".sm_80.ptx")
		if err != nil {
			t.Fatal(err)
		}
		bazeltest.Contains(t, string(ptx), want...)
	}
}
