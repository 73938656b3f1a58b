package libraries

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestThePythonExampleSharesDpctlsRuntime(t *testing.T) {
	byHand(t)
	source := filepath.Join(bazeltest.Root, "examples/python")
	module, err := os.ReadFile(source + "/MODULE.bazel")
	must(t, err)
	withoutOverride, _, _ := strings.Cut(string(module), "local_path_override")
	w := bazeltest.Open(t, "python", bazeltest.Options{Source: source, Files: map[string]string{"MODULE.bazel": withoutOverride}})

	dir := scratch(t)
	output(t, exec.Command(bazeltest.Conda(t, "python", "python=3.13")+"/bin/python", "-m", "venv", dir))
	build := exec.Command(dir+"/bin/pip", "wheel", "--no-deps", "--wheel-dir", dir, w.Dir)
	bazel := "BAZEL="
	for _, word := range w.Command().Args {
		bazel += strconv.Quote(word) + " "
	}
	build.Env = append(os.Environ(), bazel)
	output(t, build)

	wheel := dir + "/sycl_square-0.1-cp310-abi3-linux_x86_64.whl"
	if info, err := os.Stat(wheel); err != nil || info.Size() > 1e6 {
		t.Fatalf("the wheel is absent, or holds more than the extension: %v, %v", info, err)
	}
	output(t, exec.Command(dir+"/bin/pip", "install", wheel+"[cpu]"))
	const runtimes = `print({line.split()[-1] for line in open("/proc/self/maps") if "/libsycl.so" in line})`
	prints(t, alone(t, dir+"/bin/python", "-Wignore::DeprecationWarning", "-c", w.Read(t, "demo.py")+runtimes), "[0.0, 1.0, 4.0, 9.0, 16.0, 25.0]\n{'"+dir+"/lib/libsycl.so.8'}\n")
}
