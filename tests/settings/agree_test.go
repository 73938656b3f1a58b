package settings_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const settingFlag = "--@rules_sycl//sycl:"

// decided matches the flags that settings and features decide.
var decided = regexp.MustCompile(`^(-fsycl-targets|-Xsycl-target|--offload-|-device |-O|-g$|-DNDEBUG|-fp-model|-ffast-math|-fsycl-device-code-split)`)

func only(pattern *regexp.Regexp, flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !pattern.MatchString(flag) })
}

func hasInOrder(flags, wanted []string) bool {
	for _, flag := range flags {
		if len(wanted) > 0 && flag == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// agree checks that a program has exactly the steps that syclconfig shows for
// some arguments, each with those flags in their order and none like them besides.
// The flags of host_arch may also come earlier, from the --copt by which they reach the C++ rules.
func agree(t *testing.T, got []action, args ...string) {
	t.Helper()
	want := steps(t, args...)
	if len(got) != len(want) {
		t.Errorf("%q: Bazel has %d actions, and syclconfig shows %d", args, len(got), len(want))
	}
	for _, s := range want {
		i := slices.IndexFunc(got, func(a action) bool { return a.Action == s.Action && a.Target == s.Target })
		if i < 0 {
			t.Errorf("%q: Bazel has no %s %s", args, s.Action, s.Target)
			continue
		}
		if flags := got[i].Flags; !hasInOrder(flags, s.Flags) || !slices.Equal(only(decided, flags), only(decided, s.Flags)) {
			t.Errorf("%q, %s %s:\nBazel:      %q\nsyclconfig: %q", args, s.Action, s.Target, flags, s.Flags)
		}
	}
}

var validSamples = []sample{
	"",
	"cuda_arch=OFF|hip_arch=no|intel_arch=0|cpu_arch=false|host_arch=N",
	"cuda_arch=ON",
	"cuda_arch=9.0;AMPERE80|jit=False",
	"cuda_arch=sm_80,sm_90a,sm_120,sm_130",
	"hip_arch=VEGA906 AMD_GFX942",
	"hip_arch=gfx90a:xnack+,gfx950",
	"intel_arch=intel_gpu_pvc,bmg-g21|host_arch=SKX",
	"intel_arch=INTEL_DG2,INTEL_GEN|jit=False",
	"cuda_arch=RTX 4090;8.0+PTX|hip_arch=MI300X,gfx11-generic|intel_arch=bmg",
	"cpu_arch=avx512|host_arch=WSM",
	"cuda_arch=80|hip_arch=gfx90a|intel_arch=INTEL_PVC|cpu_arch=ON|host_arch=ZEN3",
	"targets=nvidia_gpu_sm_80,amd_gpu_gfx90a",
	"targets=spir64_x86_64;spir64;nvptx64-nvidia-cuda",
}

func TestActionsHaveTheFlagsThatSyclconfigShows(t *testing.T) {
	w := open(t, validSamples...)
	all := actions(t, w)
	for i, s := range validSamples {
		agree(t, all[fmt.Sprint("//:s", i)], s.flags("--")...)
	}
}

func TestFlagsModesAndFeaturesAgreeToo(t *testing.T) {
	w := open(t, "")
	for _, test := range []struct {
		settings sample
		bazel    []string
	}{
		{"cuda_arch=90|cuda_arch=80;8.0|jit=false|host_arch=znver4", []string{
			"--compilation_mode=opt", "--features=fast_math", "--features=strict_warnings", "--features=device_code_split_per_kernel",
		}},
		{"targets=spir64,intel_gpu_pvc|host_arch=BDW", []string{
			"--compilation_mode=dbg", "--features=compress_images", "--features=asan",
		}},
	} {
		got := actions(t, w, append(test.settings.flags(settingFlag), test.bazel...)...)
		agree(t, got["//:s0"], append(test.settings.flags("--"), test.bazel...)...)
	}
}

func TestAllSpellingsOfASetGiveTheSameActions(t *testing.T) {
	w := open(t, "")
	var first []string
	for _, s := range []sample{
		"cuda_arch=sm_80,sm_90|hip_arch=gfx90a|host_arch=znver3",
		"cuda_arch=70|cuda_arch=OFF,hopper90; 8.0|cuda_arch=A100|hip_arch=VEGA90A amd_gpu_gfx90a|intel_arch=OFF|host_arch=ZEN3",
	} {
		// Equal keys mean equal command lines, so one spelling is served from the other's cache.
		result := w.Run(t, append([]string{"aquery", "--noinclude_commandline", `mnemonic("Sycl.*", deps(//:s0))`}, s.flags(settingFlag)...)...)
		keys := regexp.MustCompile(`ActionKey: \w+|Outputs: .*`).FindAllString(result.Stdout, -1)
		slices.Sort(keys)
		if first == nil {
			first = keys
		}
		if len(keys) == 0 || !slices.Equal(keys, first) {
			t.Errorf("%s gives\n%s\nbut the first spelling gives\n%s", s, strings.Join(keys, "\n"), strings.Join(first, "\n"))
		}
	}
}

var wrongSamples = []sample{
	"cuda_arch=sm_81",
	"cuda_arch=gfx90a",
	"cuda_arch=80,OFF",
	"cuda_arch=KEPLER35",
	"cuda_arch=sm_121",
	`cuda_arch=$(x){}%s"é`,
	"hip_arch=ON",
	"hip_arch=gfx1100:xnack+",
	"hip_arch=gfx90a,gfx90a:xnack+",
	"intel_arch=pcv",
	"intel_arch=pvc,xehp",
	"cpu_arch=avx2,avx512",
	"host_arch=ZEN3,SKX",
	"host_arch=EPYC",
	"host_arch=A64FX",
	"targets=spir64|cuda_arch=80",
	"targets=amdgcn-amd-amdhsa",
	"jit=False",
}

// refusal returns syclconfig's complaint about a sample.
func refusal(t *testing.T, s sample) string {
	t.Helper()
	out, code := syclconfig(t, slices.Concat([]string{"flags"}, versions, s.flags("--"))...)
	if code != 2 {
		t.Fatalf("%s: syclconfig exits with %d:\n%s", s, code, out)
	}
	return strings.TrimPrefix(out, "syclconfig: ")
}

func checkRefusals(t *testing.T, stderr string, samples ...sample) {
	t.Helper()
	counts := map[sample]int{}
	for _, s := range samples {
		if n := strings.Count(stderr, refusal(t, s)); n != 1 {
			counts[s] = n
		}
	}
	if len(counts) > 0 {
		t.Errorf("want each of syclconfig's messages once, but not so for %q:\n%s", slices.Sorted(maps.Keys(counts)), stderr)
	}
}

func TestBothRefuseWrongAttributesInTheSameWords(t *testing.T) {
	result := open(t, wrongSamples...).Fail(t, "build", "--nobuild", "--keep_going", "//:all")
	checkRefusals(t, result.Stderr, wrongSamples...)
}

func TestAWrongFlagIsReportedOnceForAllTargets(t *testing.T) {
	const wrong sample = "hip_arch=gfx90b"
	result := open(t, "", "", "").Fail(t, append([]string{"build", "--keep_going", "//:all"}, wrong.flags(settingFlag)...)...)
	checkRefusals(t, result.Stderr, wrong)
}
