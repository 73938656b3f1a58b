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
	if d.Compiler.Version != "2025.3.2" || d.Pipeline != "split" {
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
		runtime := filepath.Dir(only(t, w.Bin("ahead_of_time.runfiles/_main/_solib*/rules_sycl/libsycl.so.8")))
		_, err := os.Stat(runtime + "/libextra.so.0")
		must(t, err)
	})
	t.Run("a backend that it lacks is named", func(t *testing.T) {
		bazeltest.Contains(t, refusal(t, w, "--repo_env=CUDA_PATH="+mockCUDA(t), "//devices:sm_80"), "has no libspirv for NVIDIA GPUs")
	})
}
