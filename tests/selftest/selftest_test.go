// Package selftest runs @rules_sycl//sycl:selftest as a user does, on the CPU device.
// sycl/private/selftest/verdict_test.cpp covers what only a GPU can bring about.
package selftest

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

var selftest = []string{"test", "@rules_sycl//sycl:selftest", "--test_output=all"}

func workspace(t *testing.T) *bazeltest.Workspace {
	return bazeltest.Open(t, "user", bazeltest.Options{
		Files: map[string]string{"BUILD.bazel": ""},
		Flags: []string{"--@rules_sycl//sycl:cuda_arch=sm_80", "--@rules_sycl//sycl:hip_arch=gfx90a"},
	})
}

func TestItSaysWhichCodeRanAndIsNeverCached(t *testing.T) {
	w := workspace(t)
	for range 2 {
		bazeltest.Contains(t, w.Run(t, append(selftest, "--test_env=ONEAPI_DEVICE_SELECTOR=*:cpu")...).Output(),
			"Built for: spir64 sm_80 gfx90a", "(opencl): ran spir64 code", "untested", "Executed 1 out of 1 test")
	}
}

func TestItFailsIfANamedVendorsGPUGoesUnused(t *testing.T) {
	w := workspace(t)
	// This library makes the machine seem to have the GPUs of NVIDIA and AMD.
	gpus := bazeltest.Scratch("gpus.so")
	if out, err := exec.Command("cc", "-shared", "-fPIC", "../tuning/testdata/gpus.c", "-o", gpus).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	withGPUs := slices.Concat(selftest, []string{"--test_env=LD_PRELOAD=" + gpus})

	bazeltest.Contains(t, w.Fail(t, withGPUs...).Output(),
		"ran spir64 code", "has no libur_adapter_cuda.so.0",
		"FAILED   cuda_arch is set, but this machine's NVIDIA GPU went unused",
		"FAILED   hip_arch is set, but this machine's AMD GPU went unused")

	t.Run("also if the warning is silenced", func(t *testing.T) {
		bazeltest.Contains(t, w.Fail(t, append(withGPUs, "--test_env=RULES_SYCL_NO_ADAPTER_WARNING=1")...).Output(), "NVIDIA GPU went unused")
	})
	t.Run("but not if another device was chosen", func(t *testing.T) {
		bazeltest.Contains(t, w.Run(t, append(withGPUs, "--test_env=ONEAPI_DEVICE_SELECTOR=*:cpu")...).Output(), "NVIDIA GPU: the chosen device is another")
	})
}
