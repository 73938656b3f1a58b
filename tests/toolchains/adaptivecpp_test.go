package toolchains_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// These tests stop at analysis. tests/adaptivecpp runs programs, with a real installation.

// mockAdaptiveCpp has the layout of release 24.10, and a driver that prints plans as its does.
func mockAdaptiveCpp(t *testing.T, backends ...string) string {
	files := map[string]string{"bin/acpp": `#!/bin/sh
plan="${0%/bin/*}/bin/clang++ a.o -lacpp-rt"
case $* in
  --acpp-version) plan="  AdaptiveCpp version: 24.10.0+git" ;;
  *-c*.cpp) grep -q linked-into-llvm "${0%/bin/*}/etc/AdaptiveCpp/acpp-core.json" || plan="$plan -fplugin=${0%/bin/*}/lib/libacpp-clang.so -c" ;;
  *cuda:*) plan="$plan -L/cuda -lcudart" ;;
esac
echo "$plan"
`}
	for _, name := range strings.Fields(`bin/clang++ etc/AdaptiveCpp/acpp-core.json include/AdaptiveCpp/sycl/sycl.hpp include/unrelated.h
		lib/libacpp-clang.so lib/libacpp-common.so lib/libacpp-rt.so lib/hipSYCL/bitcode/libkernel-sscp-host-full.bc`) {
		files[name] = ""
	}
	for _, backend := range append(backends, "omp") {
		files["lib/hipSYCL/librt-backend-"+backend+".so"] = ""
	}
	return directory(t, files)
}

func withAdaptiveCpp(t *testing.T, backends ...string) *bazeltest.Workspace {
	return open(t, conda, fmt.Sprintf("sycl.adaptivecpp(path = %q, default = True)", mockAdaptiveCpp(t, backends...)))
}

func TestAdaptiveCppIsGivenItsOwnFlags(t *testing.T) {
	w := withAdaptiveCpp(t, "cuda", "hip")
	actions := func(target string) string {
		return w.Run(t, "aquery", "mnemonic('Sycl.*|CppLink', "+target+")").Stdout
	}
	generic := actions("//:kernel + //adaptivecpp:on_cuda")
	bazeltest.Contains(t, generic, "'--acpp-targets=generic'", "/bin/acpp", "/lib/libacpp-clang.so", "/AdaptiveCpp/sycl/sycl.hpp", "require_gpu")
	lacks(t, generic, "cuda:sm", "-lcudart", "-fsycl", "unrelated.h")
	bazeltest.Contains(t, actions("//adaptivecpp:two_vendors"),
		"--acpp-targets=generic;cuda:sm_80,sm_90;hip:gfx90a", "-march=znver3", "-ffast-math", "-lcudart", "-DFOR_ADAPTIVECPP")

	bazeltest.Contains(t, w.Run(t, "aquery", "--@rules_sycl//sycl:toolchain=2025.3.2", "//adaptivecpp:two_vendors").Stdout, "-DFOR_DPCPP")
}

func TestAdaptiveCppNamesWhatItCannotHonour(t *testing.T) {
	w := withAdaptiveCpp(t, "cuda")
	bazeltest.Contains(t, refusal(t, w, "//adaptivecpp:all", "//adaptivecpp:import", "//devices:pvc", "//devices:cpu"),
		"intel_arch: AdaptiveCpp cannot compile for pvc",
		"cpu_arch: AdaptiveCpp cannot compile for cpu_",
		"asks for the hip back end, but the AdaptiveCpp in",
		"AdaptiveCpp does not have the feature compress_images",
		"has -fsycl-unnamed-lambda, which is a flag of DPC++",
		"cuda_copts is set, but AdaptiveCpp takes one set of flags",
		"AdaptiveCpp has SYCL_EXTERNAL only in generic code",
		`The device "cuda:1" is a selector of DPC++`,
		"a precompiled header needs DPC++",
		"sycl_import is for what DPC++ has built",
		"Cannot use @rules_sycl//sycl:runtime: AdaptiveCpp's headers",
		"Cannot use @rules_sycl//sycl/lib:level_zero",
		"Cannot use @rules_sycl//sycl/lib:onemkl_blas: the rules have it only for DPC++")
}

func TestAdaptiveCppIsFoundOrNamedAsMissing(t *testing.T) {
	w := open(t, `sycl.adaptivecpp(path = "/absent/acpp")`)
	bazeltest.Contains(t, describe(t, w).Error, "No AdaptiveCpp was found in /absent/acpp")

	w = open(t, "sycl.adaptivecpp()")
	dir := mockAdaptiveCpp(t)
	t.Setenv("ACPP_ROOT", "")
	putOnPath(t, dir+"/bin/acpp")
	d := describe(t, w)
	if d.Compiler.Version != "24.10.0" {
		t.Fatalf("got %+v", d)
	}
	comesFrom(t, w.ExecPath(d.Compiler.Path), dir)
}

func TestAnAdaptiveCppThatIsLinkedIntoLLVMNeedsNoPlugin(t *testing.T) {
	dir := mockAdaptiveCpp(t)
	must(t, os.Remove(dir+"/lib/libacpp-clang.so"))
	w := open(t, fmt.Sprintf("sycl.adaptivecpp(path = %q)", dir))
	bazeltest.Contains(t, describe(t, w).Error, "needs the Clang plugin", "/lib/libacpp-clang.so, which is not there")

	must(t, os.WriteFile(dir+"/etc/AdaptiveCpp/acpp-core.json", []byte(`{"plugin-linked-into-llvm": "ON"}`), 0o644))
	actions := w.Run(t, "aquery", "mnemonic('Sycl.*', //:kernel + @rules_sycl//sycl:selftest)").Stdout
	bazeltest.Contains(t, actions, "'--acpp-targets=generic'", "/clang,", "selftest/main.cpp")
	lacks(t, actions, "libacpp-clang.so")
}
