package tuning

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// commands returns the command line of each action of //:mixed, by mnemonic and device target.
func commands(t *testing.T, flags ...string) map[string]string {
	t.Helper()
	query := `mnemonic("CppCompile|Sycl.*(Compile|Link|Images)", //:mixed)`
	result := workspace(t).Run(t, slices.Concat([]string{"aquery", "--output=jsonproto", "--noinclude_artifacts", query}, everyGPU, flags)...)
	var graph struct {
		Actions []struct {
			Mnemonic  string
			Arguments []string
		}
	}
	if err := json.Unmarshal([]byte(result.Stdout), &graph); err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, action := range graph.Actions {
		name := strings.TrimPrefix(action.Mnemonic, "Sycl")
		if strings.HasPrefix(name, "Device") {
			name += " " + action.Arguments[slices.Index(action.Arguments, "-target")+1]
		}
		all[name] = strings.Join(action.Arguments, "|") + "|"
	}
	return all
}

func TestFlagsChangeOnlyTheActionsThatTheyConcern(t *testing.T) {
	const sm80, sm90, amd, intel = "DeviceLink sm_80", "DeviceLink sm_90", "DeviceLink gfx90a", "DeviceLink pvc"
	more := []string{setting + "cuda_arch=sm_90"}
	before := commands(t, more...)
	everywhere := map[string]string{}
	for name := range before {
		if name != "CppCompile" && name != "WrapImages" {
			everywhere[name] = "-DALL"
		}
	}
	for _, test := range []struct {
		flags   []string
		changed map[string]string
	}{
		{[]string{"copt=-DALL"}, everywhere},
		{
			[]string{"hip_copt=-DTEXT=a, b", "cuda_copt=-Xcuda-ptxas -v", "intel_copt=-options", "intel_copt=-a -b"},
			map[string]string{
				"DeviceCompile gfx90a": "-DTEXT=a, b", amd: "-DTEXT=a, b",
				sm80: "-Xcuda-ptxas|-v", sm90: "-Xcuda-ptxas|-v",
				intel: `-Xsycl-target-backend=intel_gpu_pvc|-options "-a -b"`,
			},
		},
		{
			[]string{
				"copt=-Xsycl-target-backend=nvidia_gpu_sm_90 -O1",
				"copt=-Xsycl-target-linker=amdgcn-amd-amdhsa", "copt=--fatal-warnings",
				"copt=-Xsycl-target-frontend=intel_gpu_pvc", "copt=-DINTEL",
				"copt=-Xsycl-target-backend=spir64-unknown-unknown", "copt=-cl-opt-disable",
				"copt=-Xsycl-target-backend=intel_gpu_acm_g10", "copt=-absent",
			},
			map[string]string{
				sm90: "-Xcuda-ptxas|-O1", amd: "-Xoffload-linker-amdgcn-amd-amdhsa|--fatal-warnings",
				"DeviceCompile pvc": "-Xsycl-target-frontend=spir64_gen|-DINTEL", intel: "-Xsycl-target-frontend=spir64_gen|-DINTEL",
				"DeviceLink spir64": "-Xsycl-target-backend=spir64|-cl-opt-disable",
			},
		},
	} {
		flags := slices.Clone(more)
		for _, flag := range test.flags {
			flags = append(flags, setting+flag)
		}
		for name, command := range commands(t, flags...) {
			want, changes := test.changed[name]
			if changes == (command == before[name]) || changes && !strings.Contains(command, "|"+want+"|") || strings.Contains(command, "-absent") {
				t.Errorf("with %q, %s should gain %q, but is %s", test.flags, name, want, command)
			}
		}
	}
}

func TestAFlagThatChoosesTargetsIsRefused(t *testing.T) {
	result := workspace(t).Fail(t, "build", "--nobuild", setting+"cuda_copt=--offload-arch=sm_80", "//:mixed")
	bazeltest.Contains(t, result.Stderr, "sycl:cuda_copt has --offload-arch=sm_80", "sycl:cuda_arch")
}

func TestWhatCannotBeHonouredIsNoted(t *testing.T) {
	// Bazel prints a note when it analyses a target, so one value is new in every run.
	dump := fmt.Sprint("-save-offload-code=", time.Now().UnixNano())
	flags := []string{setting + "copt=-save-temps", setting + "copt=" + dump, setting + "cuda_arch=80-real"}
	result := workspace(t).Run(t, slices.Concat([]string{"aquery", "--noinclude_artifacts", `mnemonic("Sycl.*(Compile|Link)", //:mixed)`}, flags)...)
	bazeltest.Contains(t, result.Stderr, "copt has -save-temps", dump, "--output_groups=+device_code", `"80-real" asks for only cubin`)
	if !strings.Contains(result.Stdout, "SyclDeviceLink") || strings.Contains(result.Stdout, "-save-") {
		t.Errorf("the actions are:\n%s", result.Stdout)
	}
}
