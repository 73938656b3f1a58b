package tuning

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// intel/llvm 7.2 has no libur_loader.so: the code that loads adapters is a part of libsycl.
// Here an empty library stands for that libsycl, and another for the adapter.
func TestAMissingAdapterIsNamedWhereTheLoaderIsInsideLibsycl(t *testing.T) {
	dir := t.TempDir()
	s := site{dir: dir, program: filepath.Join(dir, "program"), adapter: filepath.Join(dir, "lib/libur_adapter_cuda.so.0")}
	main, libsycl := filepath.Join(dir, "main.c"), filepath.Join(dir, "lib/libsycl.so.9")
	if err := os.WriteFile(main, []byte("const char rules_sycl_holds_nvptx64 = 0;\nint main(void) { return 0; }\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	output(t, exec.Command("mkdir", filepath.Dir(libsycl)))
	output(t, exec.Command("cc", "-shared", "-fPIC", "testdata/gpus.c", "-o", filepath.Join(dir, "gpus.so")))
	output(t, exec.Command("cc", "-shared", "-x", "c", os.DevNull, "-o", libsycl))
	output(t, exec.Command("cc", "-DIS_BEFORE_2025=0", main, bazeltest.Root+"/sycl/private/dpcpp/runtime/missing_adapter.c",
		"-Wl,--no-as-needed", libsycl, "-ldl", "-o", s.program))

	bazeltest.Contains(t, s.run(t), "NVIDIA GPU goes unused", "has no libur_adapter_cuda.so.0")
	output(t, exec.Command("cp", libsycl, s.adapter))
	if printed := s.run(t); printed != "" {
		t.Errorf("with an adapter beside libsycl: %s", printed)
	}
}
