package e2e

import (
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

const languageOutput = `constants: 65
globals: 34
reduction: 2016
mathematics: 70
precise: 1
double: 1
aspect: 32
ahead of time: 1
printf: 1
`

func TestOneProgramHoldsEveryVendorsCodeAndRuns(t *testing.T) {
	w := workspace(t)
	// acm_g10 has no fp64.
	flags := append([]string{setting + "intel_arch=acm_g10"}, everyVendor...)
	result := w.Run(t, append([]string{"build", "//language"}, flags...)...)
	if strings.Contains(result.Stderr, "warning") {
		t.Errorf("the build warns:\n%s", result.Stderr)
	}
	program := w.Bin("language/language")
	prints(t, alone(t, program), languageOutput)

	output, _ := alone(t, program, "fail the assertion").CombinedOutput()
	bazeltest.Contains(t, string(output), "language/language.cpp", "Assertion `argc == 1` failed")

	targetsOf := map[string][]string{}
	for _, image := range bazeltest.Inspect(t, program).Images {
		for _, kernel := range image.Kernels {
			if !strings.HasPrefix(kernel.Name, "__") { // NVIDIA images also list the functions behind assert
				targetsOf[kernel.Name] = append(targetsOf[kernel.Name], image.Architectures...)
			}
		}
	}
	withDoubles := []string{"spir64", "sm_80", "gfx90a", "pvc", "avx2"}
	sameSet(t, "DoubleKernel", targetsOf["DoubleKernel"], withDoubles...)
	delete(targetsOf, "DoubleKernel")
	if targetsOf["FloatKernel"] == nil {
		t.Error("FloatKernel is in no image")
	}
	for kernel, targets := range targetsOf {
		sameSet(t, kernel, targets, append(withDoubles, "acm_g10")...)
	}
}

func TestEachBinaryHasItsOwnArchitectures(t *testing.T) {
	w := workspace(t)
	w.Clean(t)
	_, log := w.Logged(t, "build", "//per_target:both", "//per_target:hopper")
	if builds := log.Mnemonic("SyclBuilder"); len(builds) != 1 {
		t.Errorf("the builder is built %d times", len(builds))
	}
	for name, want := range map[string][]string{"both": {"spir64", "sm_80", "sm_90"}, "hopper": {"spir64", "sm_90"}} {
		program := w.Outputs(t, "//per_target:"+name)[0]
		sameSet(t, name, bazeltest.Inspect(t, program).Architectures, want...)
		prints(t, alone(t, program), "1\n") // select() saw has_cuda
	}
}

func TestLibraryHasItsOwnArchitectures(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//per_target:uses_amd_only")
	sameSet(t, "architectures", bazeltest.Inspect(t, w.Bin("per_target/uses_amd_only")).Architectures, "gfx90a")
}

func TestVendorOnlyLibraryIsSkippedForOthers(t *testing.T) {
	w := workspace(t)
	bazeltest.Contains(t, w.Fail(t, "build", "--nobuild", "//per_target:needs_cuda").Stderr, "incompatible")
	w.Run(t, "build", "--nobuild", setting+"cuda_arch=sm_80", "//per_target:needs_cuda")
}
