package e2e

import (
	"os/exec"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

const newDriver = setting + "copt=--offload-new-driver"

func TestTheNewOffloadDriverBuildsLibrariesThatCallEachOther(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", newDriver, "//rdc:static", "//rdc:dynamic")
	prints(t, alone(t, w.Bin("rdc/static")), "1 4320\n")
	prints(t, alone(t, w.Bin("rdc/dynamic")), "1 4320\n")
}

func TestTheExamplesRunWithTheNewOffloadDriver(t *testing.T) {
	workspace(t).Run(t, "test", "--build_tests_only", newDriver, "@rules_sycl//examples/...")
}

func TestTheNewOffloadDriverMergesArchitectures(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", newDriver, setting+"cuda_arch=sm_80,sm_90", setting+"hip_arch=gfx90a", "--features=-precompiled_header", "//per_target:follows_flags")
	program := w.Bin("per_target/follows_flags")
	prints(t, alone(t, program), "1\n")

	inspection := bazeltest.Inspect(t, program)
	sameSet(t, "architectures", inspection.Architectures, "spir64", "sm_80", "sm_90", "gfx90a")
	if len(inspection.Images) != 3 {
		t.Errorf("want one image for each vendor, got %+v", inspection.Images)
	}
	figures, err := exec.Command(bazeltest.Syclconfig(t), "kernels", program).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, figures)
	}
	bazeltest.Contains(t, string(figures), "sm_80", "sm_90", "gfx90a")
}

func TestAFaultOfTheNewOffloadDriverIsRefusedByName(t *testing.T) {
	messages := workspace(t).Fail(t, "build", "--nobuild", "-c", "dbg", newDriver, setting+"intel_arch=pvc", "//incremental").Stderr
	bazeltest.Contains(t, messages, "cannot build for intel_arch under -c dbg")
}
