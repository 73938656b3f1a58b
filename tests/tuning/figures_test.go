package tuning

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

const hungry = "_ZTSN4demo6HungryE"

// measure returns what `syclconfig kernels` says of the one kernel in a file, by architecture.
func measure(t *testing.T, file string) map[string]map[string]any {
	t.Helper()
	var report struct{ Kernels []map[string]any }
	if err := json.Unmarshal([]byte(output(t, exec.Command(bazeltest.Syclconfig(t), "kernels", "--json", file))), &report); err != nil {
		t.Fatal(err)
	}
	figures := map[string]map[string]any{}
	for _, kernel := range report.Kernels {
		architecture := fmt.Sprint(kernel["architecture"])
		if kernel["name"] != "demo::Hungry" || figures[architecture] != nil {
			t.Fatalf("%s has %v", file, report.Kernels)
		}
		figures[architecture] = kernel
	}
	return figures
}

// numberAfter returns the number that a pattern's group first matches after start.
func numberAfter(t *testing.T, text, start, pattern string) float64 {
	t.Helper()
	_, rest, _ := strings.Cut(text, start)
	match := regexp.MustCompile(pattern).FindStringSubmatch(rest)
	if match == nil {
		t.Fatalf("no %s after %q in:\n%s", pattern, start, text)
	}
	n, err := strconv.ParseInt(match[1], 0, 64)
	if err != nil {
		t.Fatal(err)
	}
	return float64(n)
}

func TestFiguresAreThoseOfTheVendorsTools(t *testing.T) {
	printed := buildTuned(t)
	w := workspace(t)
	files := map[string]string{}
	for architecture, extension := range map[string]string{"sm_80": "cubin", "gfx90a": "hsaco", "pvc": "zebin"} {
		files[architecture] = w.Bin(fmt.Sprintf("tuned.device_code/%s/tuned.%[1]s.%s", architecture, extension))
	}
	size := func(architecture string) float64 {
		return numberAfter(t, output(t, exec.Command("readelf", "-sW", files[architecture])), "", `(\w+) FUNC .* `+hungry+`\n`)
	}
	cuobjdump := func(pattern string) float64 {
		return numberAfter(t, output(t, exec.Command("cuobjdump", "-res-usage", files["sm_80"])), "Function "+hungry+":", pattern+`:(\d+)`)
	}
	llvm := func(label string) float64 {
		return numberAfter(t, printed, "Function Name: "+hungry+"\n", label+`: (\d+)`)
	}
	zeInfo := func(key string) float64 {
		return numberAfter(t, output(t, exec.Command("strings", files["pvc"])), "execution_env:", key+`: +(\d+)`)
	}

	got := measure(t, w.Bin("libtuned.a"))
	for architecture, want := range map[string]map[string]float64{
		"sm_80": {
			"registers": cuobjdump("REG"), "private_bytes": cuobjdump("STACK"), "local_bytes": cuobjdump("SHARED"), "code_bytes": size("sm_80"),
			"spill_bytes": numberAfter(t, printed, "properties for "+hungry+"\n", `([1-9]\d*) bytes spill stores`),
		},
		"gfx90a": {
			"registers": llvm(" VGPRs"), "scalar_registers": llvm("TotalSGPRs"), "spill_bytes": 4 * llvm("VGPRs Spill"),
			"private_bytes": llvm(`ScratchSize \S+`), "local_bytes": llvm(`LDS Size \S+`), "code_bytes": size("gfx90a"),
		},
		"pvc": {"registers": zeInfo("grf_count"), "local_bytes": zeInfo("slm_size"), "sub_group_size": zeInfo("simd_size"), "code_bytes": size("pvc")},
	} {
		for name, figure := range want {
			if got[architecture][name] != figure {
				t.Errorf("%s has %s = %v, want %v", architecture, name, got[architecture][name], figure)
			}
		}
		if alone := measure(t, files[architecture]); !reflect.DeepEqual(alone[architecture], got[architecture]) {
			t.Errorf("%s has %v, but the library has %v", files[architecture], alone, got[architecture])
		}
	}
	table := output(t, exec.Command(bazeltest.Syclconfig(t), "kernels", w.Bin("libtuned.a")))
	bazeltest.Contains(t, strings.Join(strings.Fields(table), " "), "sm_80 32 ", "demo::Hungry", "No figures for spir64")
}

func TestLimitsCatchASlowerKernel(t *testing.T) {
	result := workspace(t).Fail(t, slices.Concat([]string{"test", "--test_summary=short", "//:within_limits", "//:over_limits"}, everyGPU)...)
	bazeltest.Contains(t, result.Output(), "1 test passes and 1 fails",
		"demo::Hungry on pvc: 256 is over max_registers = 64", "demo::Hungry on sm_80: ", "is over max_spill_bytes = 0")
}
