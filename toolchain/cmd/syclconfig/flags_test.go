package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestFlagsShowsEachStep(t *testing.T) {
	stdout, stderr, code := syclconfig(t, "flags", "--cuda_arch=80", "--intel_arch=xehp", "--host_arch=ZEN3", "--jit=no", "-c", "opt", "--compiler=clang")
	want := `targets:   sm_80 12.50.4
host CPU:  znver3
features:  sycl_offload sycl_nvidia sycl_intel host_arch_znver3 opt

  host compile:            -O2 -DNDEBUG -march=znver3 -mtune=znver3
  device compile sm_80:    -fsycl -fsycl-targets=nvidia_gpu_sm_80 -O2 -DNDEBUG -march=znver3 -mtune=znver3
  device compile 12.50.4:  -fsycl -fsycl-targets=spir64_gen -O2 -DNDEBUG -march=znver3 -mtune=znver3
  device link sm_80:       -fsycl -fsycl-targets=nvidia_gpu_sm_80 -O2
  device link 12.50.4:     -fsycl -fsycl-targets=spir64_gen -Xsycl-target-backend=spir64_gen '-device 12.50.4' -O2
`
	if stdout != want || code != 0 {
		t.Errorf("exit %d, %s\ngot:\n%s\nwant:\n%s", code, stderr, stdout, want)
	}
}

func TestFlagsAsJSON(t *testing.T) {
	stdout, stderr, _ := syclconfig(t, "flags", "--json", "--cuda_arch=ON", "--cuda_arch=90", "--cuda_version=13.0")
	var report flagsReport
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatal(err, stderr)
	}
	var targets []string
	for _, step := range report.Steps {
		targets = append(targets, step.Target)
	}
	if !slices.Equal(targets, []string{"", "spir64", "sm_75", "sm_90", "spir64", "sm_75", "sm_90"}) || !slices.Contains(report.Steps[2].Flags, "-fsycl-targets=nvidia_gpu_sm_75") {
		t.Errorf("got %+v", report.Steps)
	}
}

func TestFlagsOfAdaptiveCpp(t *testing.T) {
	for args, want := range map[string]string{
		"":                                        "compile:  --acpp-targets=generic -O2\n",
		"--cuda_arch=ON --hip_arch=ON":            "compile:  --acpp-targets=generic -O2\n",
		"--cuda_arch=90,A100 --hip_arch=MI300X":   "--acpp-targets=generic;cuda:sm_80,sm_90;hip:gfx942 ",
		"--hip_arch=gfx90a:xnack+ --jit=false":    "--acpp-targets=hip:gfx90a:xnack+ ",
		"--host_arch=ZEN3 --features=fast_math":   "-O2 -ffast-math -Xarch_host -march=znver3",
		"--cuda_arch=sm_81":                       "The nearest valid value is sm_80",
		"--intel_arch=pvc":                        "intel_arch: AdaptiveCpp cannot compile for pvc ahead of time",
		"--targets=spir64_x86_64":                 "targets: AdaptiveCpp cannot compile for cpu_",
		"--features=device_code_split_per_kernel": "AdaptiveCpp does not have the feature device_code_split_per_kernel",
	} {
		stdout, stderr, _ := syclconfig(t, strings.Fields("flags --compiler=adaptivecpp "+args)...)
		if !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: want %q in:\n%s%s", args, want, stdout, stderr)
		}
	}
}

func TestFlagsRefusesWrongValues(t *testing.T) {
	for arg, want := range map[string]string{
		"--cuda_arch=sm_81":    "sm_80",
		"--hip_arch=ON":        "AMD has no default",
		"--jit=maybe":          `"maybe"`,
		"--jit=false":          "no device code",
		"--cuda_version=v13":   `"v13"`,
		"--features=fast-math": "fast_math",
		"--features=device_code_split_off,device_code_split_per_kernel": "exclude each other",
	} {
		if stdout, stderr, code := syclconfig(t, "flags", arg); code != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %q, %q; want exit 2 and %q", arg, code, stdout, stderr, want)
		}
	}
}
