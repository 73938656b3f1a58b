package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// buildWithStock puts what the compiler makes by itself, with its own defaults, into the package //stock.
func buildWithStock(t *testing.T, w *bazeltest.Workspace) {
	icpx := []string{stockCompiler(t, w), "--intel", "--gcc-toolchain=/usr", "-fsycl", "-fPIC"}
	dir := t.TempDir()
	for _, args := range [][]string{
		append(icpx, "-O2", "-c", w.Path("stock/stock.cpp"), "-o", "stock.o"),
		append(icpx, "-shared", "stock.o", "-o", "libstock.so"),
		{"ar", "rcsD", "libstock.a", "stock.o"},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	for _, name := range []string{"stock.o", "libstock.a", "libstock.so"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		w.Write(t, "stock/"+name, string(content))
	}
}

func TestStockCompilersLibraries(t *testing.T) {
	w := workspace(t)
	buildWithStock(t, w)
	programs := []string{"archive", "object", "shared", "through_cc_import", "whole"}
	build := []string{"build"}
	for _, name := range programs {
		build = append(build, "//stock:"+name)
	}
	w.Run(t, build...)
	for _, name := range programs {
		prints(t, alone(t, w.Bin("stock/"+name)), "90\n")
	}

	bazeltest.Contains(t, w.Fail(t, "build", "--keep_going", "//stock:loses_archive", "//stock:loses_object").Stderr,
		"//stock:loses_archive links stock/libstock.a, whose device code is not linked",
		"//stock:loses_object links stock/stock.o", "Declare it with sycl_import")

	bazeltest.Contains(t, w.Fail(t, "build", "--keep_going", setting+"cuda_arch=sm_80", "//stock:archive", "//stock:shared").Stderr,
		"import_archive is needed for sm_80, but it has device code only for spir64",
		"import_shared is needed for sm_80, but it has device code only for spir64")
}
