//go:build versions

// These tests download three more compilers, a runtime and a CUDA toolkit, so they run by hand:
//
//	go test -count=1 -tags versions -run Older\|Cuda13\|202[46] ./tests/toolchains

package toolchains_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestOlderCompilersRunKernelsWithPrecompiledHeaders(t *testing.T) {
	for _, version := range []string{"2025.2.0", "2025.1.0"} {
		t.Run(version, func(t *testing.T) {
			w := open(t, conda, `sycl.conda(version = "2025.2.0")`, `sycl.conda(version = "2025.1.0")`)
			flags := []string{"--@rules_sycl//sycl:toolchain=" + version, "--@rules_sycl//sycl:cuda_arch=sm_80"}
			d := describe(t, w, flags...)
			if d.Compiler.Version != version {
				t.Fatalf("got %+v", d)
			}
			runs(t, w, append(flags, "//features:plain")...)

			runs(t, w, append(flags, "--remote_download_all", "//features:precompiled")...)
			for _, pass := range []string{"spir64", "sm_80", "host"} {
				report, err := os.ReadFile(w.Bin("features/_sycl/precompiled_kernel/features.cpp/" + pass + ".report"))
				if err != nil || strings.Contains(string(report), `"header":"none"`) {
					t.Errorf("the pass for %s did not use its precompiled header (%v):\n%s", pass, err, report)
				}
			}
		})
	}
}

func TestCuda13BuildsAndLacksTheOldestArchitectures(t *testing.T) {
	w := open(t, conda, `sycl.cuda(version = "13.0")`)
	w.Run(t, "build", "//devices:sm_80")
	bazeltest.Contains(t, refusal(t, w, "//devices:sm_50"), "sm_50", "13.0")
}

// Intel publishes the headers and runtime of 2026 as wheels, but not the compiler, so no kernel runs.
func TestTheRuntimeOf2026FindsTheCPUDeviceWithNoEnvironment(t *testing.T) {
	dir := kept(t, "2026", func(dir string) {
		execute(t, "python3", "-m", "pip", "install", "--no-compile", "--ignore-installed", "--prefix", dir, "intel-sycl-rt==2026.2.1", "intel-opencl-rt==2026.2.1")
		must(t, os.MkdirAll(dir+"/bin/compiler", 0o755))
		must(t, os.WriteFile(dir+"/bin/compiler/clang++", nil, 0o755))
	})
	w := declared(t, dir)
	runs(t, w, "//:without_kernels")
	// With this, no other adapter loads the libraries that the OpenCL loader needs.
	runs(t, w, "--run_under=env -i ONEAPI_DEVICE_SELECTOR=opencl:cpu", "//:without_kernels")
}

// Its runtime has other adapters, and needs other libraries, than those of later releases.
func TestTheRuntimeOf2024FindsTheCPUDevice(t *testing.T) {
	w := open(t, `sycl.conda(version = "2024.2.1")`)
	bazeltest.Contains(t, w.Run(t, "run", "@rules_sycl//sycl:selftest").Stdout, "ran spir64 code")
}
