package toolchains_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestAnArchiveOfIntelLLVMRunsAKernel(t *testing.T) {
	w := open(t, "sycl.archive("+archiveAttributes(t, intelLLVM(t)+"/dpcpp.tar")+`, strip_prefix = "dpcpp")`, `sycl.rocm(version = "6.4.3")`)
	if d := describe(t, w); d.Compiler.Version != "" {
		t.Errorf("got %+v", d)
	}
	runs(t, w, "//:app")

	// The driver of 2025.3 does not look where these lie, so the kernel has not shown that they are inputs.
	t.Run("the device libraries reach the link", func(t *testing.T) {
		inputs := linkInputs(t, w, "//:kernel + //devices:gfx90a")
		for _, name := range []string{"libsycl-cmath.bc", "devicelib-amdgcn-amd-amdhsa.bc"} {
			bazeltest.Contains(t, inputs[name], "/lib/dpcpp-7/sycl/")
		}
	})
	t.Run("the compiler is told where libspirv is", func(t *testing.T) {
		w.Run(t, "build", "//devices:function_for_gfx90a")
	})
	t.Run("what it lacks is named", func(t *testing.T) {
		bazeltest.Contains(t, refusal(t, w, "//devices:cpu"), "has no opencl-aot")
	})
}

func TestOnlyAnInstalledCompilerIsAskedForItsVersion(t *testing.T) {
	asked := t.TempDir() + "/asked"
	dir := directory(t, map[string]string{
		"mock/bin/compiler/clang++":  fmt.Sprintf("#!/bin/sh\ntouch '%s'\necho 'Intel(R) oneAPI DPC++/C++ Compiler 2031.1.0 (2031.1.0.1)'\n", asked),
		"mock/include/sycl/sycl.hpp": "",
		"mock/lib/libsycl.so.8":      "",
	})
	pack(t, dir+"/mock", dir+"/mock.tar")

	w := open(t, `sycl.archive(name = "mock", strip_prefix = "mock", version = "2025.3.0", `+archiveAttributes(t, dir+"/mock.tar")+")")
	if d := describe(t, w); d.Compiler.Version != "2025.3.0" {
		t.Errorf("got %+v", d)
	}
	if _, err := os.Stat(asked); err == nil {
		t.Error("the compiler of an archive was run")
	}

	w = open(t, fmt.Sprintf(`sycl.local(name = "mock", path = %q)`, dir+"/mock"))
	if d := describe(t, w); d.Compiler.Version != "2031.1.0" {
		t.Errorf("got %+v", d)
	}
	only(t, asked)

	w = open(t, `sycl.archive(name = "mock", `+archiveAttributes(t, dir+"/mock.tar")+")")
	bazeltest.Contains(t, describe(t, w).Error, "No SYCL compiler was found in the archive", "mock.tar", "strip_prefix")
}
