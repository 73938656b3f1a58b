package settings

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// resolve takes "name=value" items with | between them, and returns the names of the targets.
func resolve(line string, jit bool, env Environment) (string, error) {
	values := Values{}
	for item := range strings.SplitSeq(line, "|") {
		name, value, _ := strings.Cut(item, "=")
		values[name] = append(values[name], value)
	}
	resolved, err := Resolve(values, jit, env)
	var names []string
	for _, t := range resolved.Targets {
		names = append(names, t.Name)
	}
	return strings.Join(names, " "), err
}

var pinned = Environment{CUDAVersion: "12.9", CompilerVersion: "2025.3.2"}

func TestTargets(t *testing.T) {
	for _, test := range []struct {
		line string
		env  Environment
		want string
	}{
		{line: "", want: "spir64"},
		{line: "cuda_arch=OFF|hip_arch=false,No|intel_arch=n|cpu_arch=0|host_arch=|targets=off", want: "spir64"},
		{line: "cuda_arch=120;9.0a sm_90,,AMPERE80|cuda_arch=compute_80", want: "spir64 sm_80 sm_90 sm_90a sm_120"},
		{line: "cuda_arch=ON", want: "spir64 sm_50"},
		{line: "cuda_arch=yes", env: Environment{CUDAVersion: "12.9.86"}, want: "spir64 sm_50"},
		{line: "cuda_arch=1,75", env: Environment{CUDAVersion: "13.0"}, want: "spir64 sm_75"},
		{line: "cuda_arch=sm_130,sm_100f|hip_arch=gfx1250", env: Environment{CUDAVersion: "12.9"}, want: "spir64 sm_100f sm_130 gfx1250"},
		{line: "cuda_arch=sm_121", env: Environment{CompilerVersion: "6.2.0"}, want: "spir64 sm_121"},
		{line: "hip_arch=gfx1100,VEGA90A:XNACK+:sramecc-,amd_gpu_gfx942", want: "spir64 gfx942 gfx1100 gfx90a:sramecc-:xnack+"},
		{line: "intel_arch=intel_gpu_pvc,12.60.7,bmg-g21,dg2_g10", want: "spir64 acm_g10 bmg_g21 pvc"},
		{line: "intel_arch=INTEL_GEN", want: "spir64"},
		{line: "intel_arch=35.10.0", want: "spir64 35.10.0"},
		{line: "cpu_arch=ON,avx2", want: "spir64 cpu_avx2"},
		{line: "cpu_arch=AVX512|intel_arch=pvc|hip_arch=gfx90a|cuda_arch=80", want: "spir64 sm_80 gfx90a pvc cpu_avx512"},
		{line: "cuda_arch=native,80", env: Environment{Native: Values{CUDAArch: {"sm_90", "sm_80"}}}, want: "spir64 sm_80 sm_90"},
		{line: "targets=nvidia_gpu_sm_80|cuda_arch=OFF|host_arch=ZEN3", want: "sm_80"},
		{line: "targets=spir64_x86_64,nvptx64-nvidia-cuda,spir64-unknown-unknown", want: "spir64 sm_50 cpu_avx2"},
		{line: "cuda_arch=H100,a100;L4 RTX4090|hip_arch=MI250 mi300x|intel_arch=A770,B580", want: "spir64 sm_80 sm_89 sm_90 gfx90a gfx942 acm_g10 bmg_g21"},
		{line: "cuda_arch=NVIDIA GeForce RTX 4070 Ti SUPER 75 Jetson Orin Nano", want: "spir64 sm_75 sm_87 sm_89"},
		{line: "cuda_arch=NVIDIA H100 80GB HBM3,NVIDIA A100-SXM4-40GB,Tesla V100-PCIE-16GB,A6000,rtx_pro_6000", want: "spir64 sm_70 sm_80 sm_86 sm_90 sm_120"},
		{line: "hip_arch=AMD Radeon RX 7900 XTX,AMD Radeon PRO W6800,MI250X:xnack+", want: "spir64 gfx1030 gfx1100 gfx90a:xnack+"},
		{line: "intel_arch=Intel(R) Arc(TM) A770 Graphics,Intel(R) Data Center GPU Max 1550", want: "spir64 acm_g10 pvc"},
		{line: "cuda_arch=70-real;80-virtual;90a-real", want: "spir64 sm_70 sm_80 sm_90a"},
		{line: "cuda_arch=7.5 8.0;9.0+PTX Ampere", want: "spir64 sm_75 sm_80 sm_86 sm_90"},
		{line: "cuda_arch=all-major", env: pinned, want: "spir64 sm_50 sm_60 sm_70 sm_80 sm_90 sm_100 sm_120"},
		{line: "cuda_arch=all-major", env: Environment{CUDAVersion: "13.0"}, want: "spir64 sm_75 sm_80 sm_90 sm_100 sm_110 sm_120"},
		{line: "cuda_arch=all", env: Environment{CUDAVersion: "11.0"}, want: "spir64 sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80"},
		{line: "cuda_arch=Blackwell", env: pinned, want: "spir64 sm_100 sm_120"},
		{line: "hip_arch=gfx11-generic,gfx9-4-generic,gfx1201", env: pinned, want: "spir64 gfx1201 gfx11-generic gfx9-4-generic"},
		{line: "intel_arch=bmg,xe-lpg", want: "spir64 bmg_g21 bmg_g31 mtl_h mtl_u"},
		{line: "intel_arch=xe3", env: pinned, want: "spir64 ptl_h ptl_u wcl"},
		{line: "intel_arch=nvl-s,cri", env: Environment{CompilerVersion: "2026.1"}, want: "spir64 cri nvl_s"},
		{line: "intel_arch=nvl_s", env: pinned, want: "spir64 30.4.4"},
		{line: "intel_arch=35.11.0", env: pinned, want: "spir64 35.11.0"},
		{line: "targets=intel_gpu_ptl", want: "ptl_h ptl_u"},
		{line: "cuda_arch=80,native,wrong|cuda_arch=OFF", want: "spir64"},
		{line: "cuda_arch=80|cuda_arch=OFF,90|cuda_arch=120", want: "spir64 sm_90 sm_120"},
		{line: "cuda_arch=80|cuda_arch=", want: "spir64 sm_80"},
		{line: "host_arch=ZEN3|host_arch=off,SKX|cuda_arch=80|cuda_arch=off|targets=spir64", want: "spir64"},
		{line: "targets=intel_gpu_12_60_7,amd_gpu_gfx950", want: "gfx950 pvc"},
	} {
		if got, err := resolve(test.line, true, test.env); got != test.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", test.line, got, err, test.want)
		}
	}
}

func TestWithoutJIT(t *testing.T) {
	if got, err := resolve("cuda_arch=80", false, Environment{}); got != "sm_80" {
		t.Errorf("got %q, %v; want sm_80 alone", got, err)
	}
	if _, err := resolve("host_arch=ZEN3", false, Environment{}); err == nil || !strings.HasPrefix(err.Error(), "jit: ") {
		t.Errorf("no device code at all: got %v", err)
	}
}

func TestWrongValuesAreExplained(t *testing.T) {
	for _, test := range []struct {
		line string
		env  Environment
		want string // a regular expression
	}{
		{line: "cuda_arch=sm_81", want: `^cuda_arch: "sm_81" is not an NVIDIA .* nearest valid value is sm_80;`},
		{line: "cuda_arch=8.1", want: `"8.1" .* nearest valid value is sm_80;`},
		{line: "cuda_arch=sm_80a", want: `nearest valid value is sm_80;`},
		{line: "cuda_arch=AMPER80", want: `nearest valid value is AMPERE80;`},
		{line: "intel_arch=pcv", want: `nearest valid value is pvc;`},
		{line: "targets=spirv64", want: `nearest valid value is spir64;`},
		{line: "cuda_arch=gfx90a", want: `^cuda_arch: "gfx90a" .* use hip_arch=gfx90a`},
		{line: "hip_arch=8.0", want: `use cuda_arch=8.0`},
		{line: "cuda_arch=SKX", want: `use host_arch=SKX`},
		{line: "host_arch=avx2", want: `use cpu_arch=avx2`},
		{line: "targets=sm_80", want: `use cuda_arch=sm_80`},
		{line: "hip_arch=ON", want: `AMD has no default.* even to compile with no GPU`},
		{line: "targets=amdgcn-amd-amdhsa", want: `needs an architecture.* amd_gpu_gfx90a`},
		{line: "intel_arch=true", want: `no default`},
		{line: "cuda_arch=80,OFF", want: `"OFF" turns the setting off, but "80".* cuda_arch=OFF,80`},
		{line: "cuda_arch=MI250", want: `use hip_arch=MI250`},
		{line: "host_arch=saphirerapids", want: `nearest valid value is sapphirerapids;`},
		{line: "cuda_arch=Blackwell", env: Environment{CUDAVersion: "12.6"}, want: `sm_100 needs CUDA 12.8`},
		{line: "intel_arch=nvl_s,pvc", env: pinned, want: `30.4.4 cannot be combined with pvc`},
		{line: "hip_arch=gfx11-generic", env: Environment{CompilerVersion: "2025.1.0"}, want: `gfx11-generic needs icpx 2025.3`},
		{line: "hip_arch=gfx1100:xnack+", want: `gfx1100 does not take. It takes none`},
		{line: "hip_arch=gfx90a:xnack", want: `It takes sramecc and xnack`},
		{line: "hip_arch=gfx90a:xnack+:xnack-", want: `at most once`},
		{line: "hip_arch=gfx90a,gfx90a:xnack+", want: `by processor alone`},
		{line: "hip_arch=gfx90a:xnack+,gfx942:xnack+", want: `both name a mode`},
		{line: "intel_arch=pvc,INTEL_XEHP", want: `12.50.4 cannot be combined with pvc`},
		{line: "cpu_arch=avx2,avx512", want: `^cpu_arch: avx2 and avx512 are both given`},
		{line: "host_arch=ZEN3,SKX", want: `^host_arch: skylake-avx512 and znver3 are both given`},
		{line: "host_arch=EPYC", want: `"EPYC" is a retired name. Use ZEN or ZEN2`},
		{line: "host_arch=knc", want: `retired`},
		{line: "host_arch=A64FX", want: `aarch64 instruction set, but the build is for x86_64`},
		{line: "targets=spir64|hip_arch=gfx90a", want: `^targets: .* but hip_arch is set too`},
		{line: "cuda_arch=native", want: `no NVIDIA GPU .* Name an architecture .* on a compute node, or "nvidia-smi`},
		{line: "cpu_arch=native", want: `cpu_arch=avx2`},
		{line: "cuda_arch=50", env: Environment{CUDAVersion: "13.0.88"}, want: `sm_50 is not supported from CUDA 13.0 on, and the toolchain has 13.0.88`},
		{line: "cuda_arch=100", env: Environment{CUDAVersion: "12.6"}, want: `sm_100 needs CUDA 12.8 or later`},
		{line: "cuda_arch=121", env: Environment{CompilerVersion: "2025.3.2"}, want: `sm_121 needs icpx`},
		{line: "targets=amd_gpu_gfx940", env: Environment{CompilerVersion: "2025.3.2"}, want: `^targets: gfx940 is not supported from icpx`},
		{line: "host_arch=KNL", env: Environment{CompilerVersion: "2025.3.2"}, want: `^host_arch: knl is not supported from icpx`},
	} {
		if got, err := resolve(test.line, true, test.env); err == nil || !regexp.MustCompile(test.want).MatchString(err.Error()) {
			t.Errorf("%s: got %q, %v; want an error like %s", test.line, got, err, test.want)
		}
	}
}

func TestAnotherDeviceIsNeverOfferedAsAHint(t *testing.T) {
	for setting, words := range map[string]string{
		CUDAArch:  "A101 H10 B40 RTX6000 RTX4000 sm_20 sm_8 Fermi 8",
		HIPArch:   "MI260 MI400 RX7700S gfx90b gfx90 gfx600 gfx14-generic",
		IntelArch: "A780 B770 cnl dg3 gen12 xe4 bmg_g10 mtl_x",
		HostArch:  "ZEN6 znver6 x86-64-v5",
		CPUArch:   "avx10 avx3",
	} {
		for word := range strings.FieldsSeq(words) {
			if _, err := resolve(setting+"="+word, true, Environment{}); err == nil || !strings.HasSuffix(err.Error(), `. "syclconfig archs" lists them all.`) {
				t.Errorf("%s=%s: got %v", setting, word, err)
			}
		}
	}
}

func TestNotesSayWhereTheResultDiffers(t *testing.T) {
	for setting, notes := range map[string]map[string]string{
		CUDAArch:  {"80-real;90": `"80-real" asks for only cubin`, "80-virtual": "every architecture gets both", "8.0+PTX": ""},
		IntelArch: {"cri": "built as 35.11.0", "xe3": ""},
	} {
		for value, want := range notes {
			resolved, err := Resolve(Values{setting: {value}}, true, pinned)
			if got := strings.Join(resolved.Notes, ""); err != nil || !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s=%s: got %q, %v; want %q", setting, value, got, err, want)
			}
		}
	}
}

func TestKokkosGPUs(t *testing.T) {
	text, err := os.ReadFile("testdata/kokkos_gpus.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		if got, err := resolve(fields[1]+"="+fields[0], false, Environment{}); got != fields[2] {
			t.Errorf("%s: got %q, %v; want %q", fields[0], got, err, fields[2])
		}
	}
}

func TestNoNameHasTwoMeanings(t *testing.T) {
	for _, d := range catalogue.Devices() {
		names := append([]string{d.Name, d.IPVersion, d.Target}, d.Aliases...)
		if d.Backend != catalogue.CPU {
			names = append(names, d.Products)
		}
		resolved, err := Resolve(Values{DeviceSettings[d.Backend]: names}, false, Environment{})
		if err != nil || len(resolved.Targets) != 1 || resolved.Targets[0].Arch != d.Name {
			t.Errorf("%q give %v, %v", names, resolved.Targets, err)
		}
	}
	for _, h := range catalogue.Hosts() {
		if resolved, err := Resolve(Values{HostArch: append([]string{h.Name}, h.Aliases...)}, true, Environment{ISA: h.ISA}); resolved.Host != h.Name {
			t.Errorf("the names of %s give %q, %v", h.Name, resolved.Host, err)
		}
	}
}

func TestANameGivesBackItsDevice(t *testing.T) {
	ids := map[string]bool{}
	for _, d := range catalogue.Devices() {
		target := TargetNamed(Spellings(DeviceSettings[d.Backend])[d.Name])
		if target.Backend != d.Backend || target.Arch != d.Name || ids[target.ID] {
			t.Errorf("%s of %s gives %+v", d.Name, d.Backend, target)
		}
		ids[target.ID] = true
	}
	want := Target{"gfx90a:xnack-", "gfx90a_xnack_off", catalogue.AMD, "gfx90a:xnack-", "amdgcn-amd-amdhsa", "sycl-amdgcn-amd-amdhsa-gfx90a:xnack-"}
	if got := TargetNamed(want.Name); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
