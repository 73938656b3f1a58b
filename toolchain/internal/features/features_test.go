package features

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// plan returns the flags of each step, keyed by action and target.
func plan(t *testing.T, values settings.Values, isa string, extra ...string) map[string]string {
	t.Helper()
	resolved, err := settings.Resolve(values, true, settings.Environment{ISA: isa})
	if err != nil {
		t.Fatal(err)
	}
	steps := map[string]string{}
	for _, step := range Plan(resolved, extra) {
		steps[strings.TrimSpace(step.Action+" "+step.Target)] = strings.Join(step.Flags, " ")
	}
	return steps
}

func TestKokkosHostsReachEveryPassAndNoLink(t *testing.T) {
	text, err := os.ReadFile("testdata/kokkos_hosts.tsv")
	if err != nil {
		t.Fatal(err)
	}
	plain := plan(t, nil, "")
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		name, isa, flags := fields[0], fields[1], fields[2]
		for step, got := range plan(t, settings.Values{settings.HostArch: {name}}, isa) {
			want := plain[step]
			if !strings.HasPrefix(step, DeviceLink) {
				want = strings.TrimSpace(want + " " + flags)
			}
			if got != want {
				t.Errorf("%s, %s: got %q, want %q", name, step, got, want)
			}
		}
	}
}

func TestEachNVIDIAArchitectureHasItsOwnPassAndLink(t *testing.T) {
	steps := plan(t, settings.Values{settings.CUDAArch: {"80,120"}}, "")
	for target, want := range map[string]string{
		"sm_80":  "-fsycl -fsycl-targets=nvidia_gpu_sm_80",
		"sm_120": "-fsycl -fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend=nvptx64-nvidia-cuda --offload-arch=sm_120",
	} {
		if compile, link := steps[DeviceCompile+" "+target], steps[DeviceLink+" "+target]; compile != want || link != want {
			t.Errorf("%s: compile %q, link %q; want %q", target, compile, link, want)
		}
	}
}

func TestFastbuildOptimizesKernelsUnlessALevelIsChosen(t *testing.T) {
	const device = DeviceCompile + " spir64"
	steps := plan(t, nil, "", "fastbuild")
	if steps[HostCompile] != "-O0" || !strings.Contains(steps[device], "-O0 -O2 -U__OPTIMIZE__") {
		t.Errorf("the host has %q and the device %q", steps[HostCompile], steps[device])
	}
	if got := plan(t, nil, "", "fastbuild", explicitOptimization)[device]; !strings.HasSuffix(got, " -O0") {
		t.Errorf("with a chosen level the device has %q", got)
	}
}

func TestCodeGeneratorOptionsReachOnlyTheLink(t *testing.T) {
	for step, flags := range plan(t, settings.Values{settings.CPUArch: {"avx512"}, settings.IntelArch: {"xehp"}}, "") {
		for target, option := range map[string]string{"cpu_avx512": "-march=avx512", "12.50.4": "-device 12.50.4"} {
			if want := step == DeviceLink+" "+target; strings.Contains(flags, option) != want {
				t.Errorf("%s has %q; want %s there: %v", step, flags, option, want)
			}
		}
	}
}

func TestFloatingPointIsPreciseUnlessFastMathIsOn(t *testing.T) {
	for step, flags := range plan(t, nil, "", ICPX) {
		if !strings.Contains(flags, "-fp-model=precise") {
			t.Errorf("%s has %q", step, flags)
		}
	}
	for step, flags := range plan(t, nil, "", ICPX, "fast_math") {
		if strings.Contains(flags, "-fp-model=precise") || !strings.Contains(flags, "-ffast-math") {
			t.Errorf("with fast_math, %s has %q", step, flags)
		}
	}
}

func TestFeatureNamesAreDistinct(t *testing.T) {
	var names []string
	for _, f := range All() {
		if slices.Contains(names, f.Name) {
			t.Errorf("%s is defined twice", f.Name)
		}
		names = append(names, f.Name)
	}
}
