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

func TestKokkosHostsReachHostCodeOnly(t *testing.T) {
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
			switch step {
			case HostCompile:
				want = flags
			case DriverCompile:
				want += strings.ReplaceAll(" "+flags, " ", " -Xarch_host ")
			}
			if got != want {
				t.Errorf("%s, %s: got %q, want %q", name, step, got, want)
			}
		}
	}
}

func TestTheDriverIsGivenTheLowestNVIDIAArchitectureLast(t *testing.T) {
	const backend = " -Xsycl-target-backend=nvptx64-nvidia-cuda --offload-arch="
	for archs, want := range map[string]string{
		"80,90":     "-fsycl -fsycl-targets=spir64,nvidia_gpu_sm_90,nvidia_gpu_sm_80",
		"80,90,120": "-fsycl -fsycl-targets=spir64,nvptx64-nvidia-cuda" + backend + "sm_120" + backend + "sm_90" + backend + "sm_80",
	} {
		steps := plan(t, settings.Values{settings.CUDAArch: {archs}}, "")
		if steps[DriverCompile] != want || steps[DriverLink] != want {
			t.Errorf("%s: compile %q, link %q; want %q", archs, steps[DriverCompile], steps[DriverLink], want)
		}
	}
}

func TestCodeGeneratorOptionsReachOnlyTheLink(t *testing.T) {
	for step, flags := range plan(t, settings.Values{settings.CPUArch: {"avx512"}, settings.IntelArch: {"xehp"}}, "") {
		for target, option := range map[string]string{"cpu_avx512": "-march=avx512", "12.50.4": "-device 12.50.4"} {
			if want := step == DriverLink || step == DeviceLink+" "+target; strings.Contains(flags, option) != want {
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
