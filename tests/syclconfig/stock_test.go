package syclconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

var stockBuilt bool

// stock returns a directory of what the compiler's own driver makes for sm_80
// and gfx90a: fat.o, fat.a, plain, and packed, which is compressed and stripped.
func stock(t *testing.T) string {
	t.Helper()
	dir := bazeltest.Scratch("stock")
	if stockBuilt {
		return dir
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	tools := toolchain(t)
	source, err := filepath.Abs("testdata/stock.cpp")
	if err != nil {
		t.Fatal(err)
	}
	driver := []string{tools.Compiler.Path, "--intel", "-no-intel-lib", "-O2", "-fsycl", "-fsycl-targets=nvidia_gpu_sm_80,amd_gpu_gfx90a",
		"--cuda-path=" + tools.Toolkits["nvidia"].Root, "--rocm-device-lib-path=" + filepath.Join(tools.Toolkits["amd"].Root, "bitcode"),
		"-Wl,-rpath," + filepath.Join(tools.Compiler.Root, "lib")}
	for _, args := range [][]string{
		slices.Concat(driver, []string{"-fPIC", "-c", source, "-o", "fat.o"}),
		slices.Concat(driver, []string{"-no-pie", "fat.o", "-o", "plain"}),
		slices.Concat(driver, []string{"-fPIC", "-pie", "-s", "--offload-compress", "fat.o", "-o", "packed"}),
		{"ar", "rcs", "fat.a", "fat.o"},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		run(t, 0, cmd)
	}
	stockBuilt = true
	return dir
}
