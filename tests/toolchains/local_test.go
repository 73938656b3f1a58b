package toolchains_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// The kernels here are compiled ahead of time, so that the build too must find the CPU device's files.

func finds(t *testing.T, w *bazeltest.Workspace, dir string, flags ...string) {
	t.Helper()
	d := describe(t, w, flags...)
	if d.Compiler.Version != "2025.3.2" {
		t.Fatalf("got %+v", d)
	}
	comesFrom(t, w.ExecPath(d.Compiler.Path), dir)
}

func TestACondaEnvironmentIsFoundAndRunsAKernel(t *testing.T) {
	dir := condaEnvironment(t)
	finds(t, open(t, fmt.Sprintf("sycl.local(path = %q)", dir)), dir)

	w := open(t)
	finds(t, w, dir, "--repo_env=CONDA_PREFIX="+dir)

	// Bazel must not remember that there was none.
	bazeltest.Contains(t, describe(t, w).Error, "No SYCL compiler")
	putOnPath(t, dir+"/bin/icpx")
	finds(t, w, dir)
	runs(t, w, "//:ahead_of_time")
}

func TestOneAPIIsFoundAndRunsAKernel(t *testing.T) {
	dir := oneAPI(t)
	finds(t, open(t), dir, "--repo_env=ONEAPI_ROOT="+dir)

	w := open(t, fmt.Sprintf(`sycl.local(path = %q, adapters = ["//adapters:libextra.so.0"])`, dir))
	w.Write(t, "adapters/BUILD.bazel", `exports_files(["libextra.so.0"])`)
	w.Write(t, "adapters/libextra.so.0", "")
	runs(t, w, "//:ahead_of_time")

	t.Run("adapters lie beside the runtime", func(t *testing.T) {
		runtime := filepath.Dir(only(t, w.Bin("ahead_of_time.runfiles/_main/_solib*/rules_sycl/lib/libsycl.so.8")))
		_, err := os.Stat(runtime + "/libextra.so.0")
		must(t, err)
	})
	t.Run("a backend that it lacks is named", func(t *testing.T) {
		bazeltest.Contains(t, refusal(t, w, "--repo_env=CUDA_PATH="+mockCUDA(t), "//devices:sm_80"), "has no libspirv for NVIDIA GPUs")
	})
}

// mockCompiler returns an installation whose driver prints a plan, in which ROOT stands for its directory.
func mockCompiler(t *testing.T, plan string, files ...string) string {
	all := map[string]string{
		"bin/clang++":           "#!/bin/sh\nsed \"s,ROOT,${0%/bin/*},g\" >&2 <<'END'\n" + plan + "\nEND\n",
		"include/sycl/sycl.hpp": "",
		"lib/libsycl.so.9":      "",
	}
	for _, file := range files {
		all[file] = ""
	}
	return directory(t, all)
}

func TestAnInstalledCompilerIsAskedWhereItsFilesAre(t *testing.T) {
	dir := mockCompiler(t, ` "ROOT/bin/clang++" "-cc1" "-resource-dir" "ROOT/lib64/clang/30"
 "ROOT/bin/new-tool" "/tmp/a.bc" "ROOT/bin/../share/device/libsycl-crt.bc"`,
		"bin/new-tool", "bin/unused-tool", "share/device/libsycl-crt.bc", "share/device/libsycl-native-bfloat16.bc",
		"lib64/clang/30/lib/nvptx64-nvidia-cuda/libspirv.l64.signed_char.bc")
	w := open(t, fmt.Sprintf("sycl.local(path = %q)", dir), fmt.Sprintf("sycl.cuda(path = %q)", mockCUDA(t)))
	inputs := linkInputs(t, w, "//:kernel + //devices:sm_80")
	for _, name := range []string{"new-tool", "libsycl-native-bfloat16.bc", "libspirv.l64.signed_char.bc"} {
		comesFrom(t, inputs[name], dir)
	}
	lacks(t, fmt.Sprint(inputs), "unused-tool")
}
