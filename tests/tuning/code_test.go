package tuning

import (
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestOptionsArriveAndTheCodeCanBeRead(t *testing.T) {
	printed := buildTuned(t)
	bazeltest.Contains(t, printed, "ptxas info    : Used 32 registers", "VGPRs: ")
	if strings.Contains(printed, "Build succeeded") {
		t.Errorf("ocloc's progress is shown:\n%s", printed)
	}
	code := func(target, extension string) string {
		return workspace(t).Read(t, "bazel-bin/tuned.device_code/"+target+"/tuned."+target+extension)
	}
	bazeltest.Contains(t, code("sm_80", ".ptx"), ".target sm_80", ".entry _ZTSN4demo6HungryE(")
	bazeltest.Contains(t, code("pvc", ".zebin"), "grf_count:       256")
	bazeltest.Contains(t, code("gfx90a", ".hsaco"), "linker_option_arrived")
	for text, magic := range map[string]string{
		code("spir64", ".spv"):   "\x03\x02\x23\x07",
		code("sm_80", ".cubin"):  "\x7fELF",
		code("gfx90a", ".hsaco"): "\x7fELF",
	} {
		if !strings.HasPrefix(text, magic) || !strings.Contains(text, "Hungry") {
			t.Errorf("a file that should start with %q starts with %.9q", magic, text)
		}
	}
}

func TestTheCodeOfDependenciesIsInTheGroup(t *testing.T) {
	files := workspace(t).Outputs(t, "//:above", "--output_groups=device_code")
	if len(files) != 1 || !strings.HasSuffix(files[0], "/tuned.device_code/spir64") {
		t.Errorf("got %q", files)
	}
}

func TestOptimizedCodeHasLines(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--output_groups=device_code", "//:lines")
	ptx := w.Read(t, "bazel-bin/lines.device_code/sm_80/lines.sm_80.ptx")
	// The target would be "sm_80, debug" if ptxas were not to optimize.
	bazeltest.Contains(t, ptx, ".target sm_80\n", ".file\t1 \"./stray.cpp\"", ".loc\t1 7 ")
	bazeltest.Contains(t, w.Read(t, "bazel-bin/lines.device_code/sm_80/lines.sm_80.cubin"), ".debug_line", "stray.cpp")
}

func TestAddressSanitizerCatchesAKernelsBug(t *testing.T) {
	result := workspace(t).Fail(t, "run", "//:stray")
	bazeltest.Contains(t, result.Stderr, "DeviceSanitizer: out-of-bounds-access", "WRITE of size 4", "stray.cpp:7")
}
