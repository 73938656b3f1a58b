package syclconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

type tool struct{ Version, Root, Path string }

type tools struct {
	Compiler tool
	Toolkits map[string]tool
}

var knownTools *tools

// toolchain returns the compiler and toolkits that doctor reports.
func toolchain(t *testing.T) *tools {
	t.Helper()
	if knownTools == nil {
		knownTools = decode[struct{ Toolchain *tools }](t, run(t, 0, withBazel(t, "doctor", everyVendor, "--json")).Stdout).Toolchain
	}
	return knownTools
}

// onCPU hides the GPUs that the machine may have.
func onCPU(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(cmd.Environ(), "ONEAPI_DEVICE_SELECTOR=opencl:cpu")
	return cmd
}

func TestDoctorPredictsWhatTheRuntimeRuns(t *testing.T) {
	w := build(t, "//app:dynamic")
	// The program's images are all in a shared library.
	report := run(t, 0, withBazel(t, "doctor", everyVendor, "bazel-bin/app/dynamic")).Stdout
	bazeltest.Contains(t, strings.Join(strings.Fields(report), " "),
		"compiler icpx 2025.3.2 at /", "CUDA 12.9", "device targets spir64, sm_80, sm_90, gfx90a, pvc, cpu_avx2",
		"opencl loaded", "cuda not installed", "libur_adapter_cuda.so.0", "2 kernels: avx2 opencl-cpu")
	if strings.Contains(report, "\x1b") {
		t.Error("colour was written to a pipe")
	}

	program := onCPU(exec.Command(w.Bin("app/dynamic")))
	program.Env = append(program.Env, "SYCL_UR_TRACE=2")
	if calls := run(t, 0, program).Output(); !strings.Contains(calls, "urProgramCreateWithBinary") || strings.Contains(calls, "urProgramCreateWithIL") {
		t.Errorf("the runtime did not take the CPU image:\n%s", calls)
	}
}

func TestDoctorExplainsAProgramThatNoDeviceRuns(t *testing.T) {
	program := filepath.Join(stock(t), "plain")
	// Unlike the rules' programs, this one must be told of the CPU device.
	cmd := onCPU(syclconfig(t, t.TempDir(), "doctor", program))
	cmd.Env = append(cmd.Env, "OCL_ICD_VENDORS="+filepath.Join(toolchain(t).Compiler.Root, "lib/intel-ocl-cpu/libintelocl.so"))
	bazeltest.Contains(t, run(t, 1, cmd).Stdout,
		"cannot run the kernel demo::Stock", "there is no image for this device", "fix: Build with --@rules_sycl//sycl:jit=true")
}

func TestDoctorExplainsHiddenDevices(t *testing.T) {
	cmd := withBazel(t, "doctor", everyVendor)
	cmd.Env = append(cmd.Environ(), "ONEAPI_DEVICE_SELECTOR=opencl:fpga")
	bazeltest.Contains(t, run(t, 1, cmd).Stdout, "sees no device", "fix: Unset or change ONEAPI_DEVICE_SELECTOR=opencl:fpga")
}

func TestDoctorWorksOutsideAWorkspace(t *testing.T) {
	dir := t.TempDir()
	data, err := os.ReadFile(build(t, "//app").Bin("app/app"))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "moved"), data, 0o755); err != nil {
		t.Fatal(err)
	}
	moved := syclconfig(t, dir, "doctor", "moved")
	moved.Env = append(moved.Environ(), "LD_LIBRARY_PATH=")
	bazeltest.Contains(t, run(t, 1, moved).Stdout, "moved needs libsycl.so.8, which is not found")
	bazeltest.Contains(t, run(t, 1, syclconfig(t, dir, "doctor", filepath.Join(stock(t), "fat.a"))).Stdout, "never device-linked")
}

func TestDoctorChecksTheSettings(t *testing.T) {
	gpuOnly := []string{"--@rules_sycl//sycl:cuda_arch=sm_80", "--@rules_sycl//sycl:jit=false", "--@rules_sycl//sycl:host_arch=ZEN3"}
	bazeltest.Contains(t, run(t, 0, withBazel(t, "doctor", gpuOnly)).Stdout, "znver3", "cannot run what these settings build")

	report := decode[struct {
		Problems []struct{ Severity, Message, Fix string }
	}](t, run(t, 1, withBazel(t, "doctor", []string{"--@rules_sycl//sycl:cuda_arch=gfx90a"}, "--json")).Stdout)
	if !slices.ContainsFunc(report.Problems, func(p struct{ Severity, Message, Fix string }) bool {
		return p.Severity == "error" && strings.Contains(p.Message, "hip_arch=gfx90a") && p.Fix != ""
	}) {
		t.Errorf("got %+v", report.Problems)
	}
}
