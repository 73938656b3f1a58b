package monorepo

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// These tests need a machine without an NVIDIA or AMD GPU that the runtime can use.

func TestTheDeviceHoldsForTestsOfEveryRule(t *testing.T) {
	w := workspace(t)
	bound := []string{"//unit:square_test", "//pysquare:square_test", "//devices:static_test", "//devices:program_test", "//devices:skipping_test"}
	tests := append([]string{"//devices:on_cpu_test", "//devices:kept_on_cpu_test", "//devices:deployment_test"}, bound...)
	w.Run(t, commands(t, "GoogleTest")[0]...)
	w.Run(t, commands(t, "Python")[0]...)
	w.Run(t, append([]string{"test"}, tests...)...)

	_, log := w.Logged(t, "test", append([]string{setting + "device=cpu"}, tests...)...)
	if again := log.Where(func(s bazeltest.Spawn) bool { return s.Mnemonic != "TestRunner" }); len(again) > 0 || len(log) == 0 {
		t.Errorf("a change of device should run tests and nothing else, but ran:\n%s", log)
	}

	result := w.Fail(t, append([]string{"test", "--remote_download_all", setting + "device=cuda", "--test_env=ONEAPI_DEVICE_SELECTOR=*:cpu"}, tests...)...)
	for _, test := range tests {
		verdict := "PASSED"
		if slices.Contains(bound, test) {
			verdict = "FAILED"
		}
		hasVerdicts(t, result, map[string]string{test: verdict})
	}
	if n := strings.Count(result.Output(), "This test needs a SYCL device that matches cuda:gpu"); n != len(bound) {
		t.Errorf("%d tests say that the device is absent, want %d:\n%s", n, len(bound), result.Output())
	}
	bazeltest.Contains(t, result.Output(), "the build has no cuda_arch")

	// Outside a test, the programs of that same build run on the CPU.
	for _, program := range []string{"devices/program", "devices/deployment/program"} {
		if output, err := exec.Command(w.Bin(program)).CombinedOutput(); err != nil || len(output) > 0 {
			t.Errorf("%s: %v\n%s", program, err, output)
		}
	}
	if found, err := exec.Command("grep", "-rl", "RULES_SYCL_TEST_DEVICE=", w.Bin("devices/deployment/")).Output(); len(found) > 0 {
		t.Errorf("the deployment names the device in %s (%v)", found, err)
	}
}

func TestAnUnknownDeviceIsRefusedForAnyTest(t *testing.T) {
	result := workspace(t).Fail(t, "test", setting+"device=nvidia", "//unit:square_test")
	bazeltest.Contains(t, result.Stderr, `sycl:device: "nvidia" is not one of cpu, cuda`)
}

func TestAnotherVendorsTestsStopNoOthers(t *testing.T) {
	result := workspace(t).Fail(t, "test", "//amd:all", "//vendors:all", "//unit:all")
	hasVerdicts(t, result, map[string]string{
		"//amd:square_test":     "SKIPPED",
		"//vendors:cuda_test":   "SKIPPED",
		"//vendors:silent_test": "FAILED",
		"//unit:square_test":    "PASSED",
	})
	bazeltest.Contains(t, result.Output(), "the build has no hip_arch", "requires_hip()")
}

func TestTheMatrixBuildsEachJobsCode(t *testing.T) {
	w := workspace(t)
	jobs := commands(t, "A CI matrix")
	hasVerdicts(t, w.Run(t, jobs[0]...), map[string]string{"//unit:square_test": "PASSED"})
	for i, want := range []struct{ test, architecture, selector string }{{"//unit:square_test", "sm_90", "cuda:gpu"}, {"//amd:square_test", "gfx90a", "hip:gpu"}} {
		job := jobs[i+1]
		if *large {
			bazeltest.Contains(t, w.Fail(t, job...).Output(), "needs a SYCL device that matches "+want.selector)
		}
		actions := w.Run(t, "aquery", job[len(job)-1], "mnemonic('Sycl.*', deps("+want.test+"))").Stdout
		bazeltest.Contains(t, actions, "square.cpp for "+want.architecture)
	}
}

func TestOneCommandTestsEachArchitectureOnItsWorkers(t *testing.T) {
	w := workspace(t)
	pattern := commands(t, "Several architectures in one `bazel test`")[0][1]
	for gpu, architecture := range map[string]string{"a100": "sm_80", "h100": "sm_90"} {
		actions := w.Run(t, "aquery", "mnemonic('Sycl.*|TestRunner', deps(attr(name, "+gpu+", "+pattern+")))").Stdout
		bazeltest.Contains(t, actions, "square.cpp for "+architecture, "square_test.cpp for "+architecture, "sycl-device: cuda")
		if n := strings.Count(actions, "gpu-model: "+gpu); n != 1 {
			t.Errorf("%d actions ask for an %s, want only the test's run:\n%s", n, gpu, actions)
		}
	}
}
