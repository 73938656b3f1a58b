package libraries

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestADeployedLibraryServesProjectsWithoutBazel(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--keep_going", "//ship:package", "//ship:plugin", "//ship:load")
	dir := moved(t, w, "ship/package", "ship/plugin")
	tools := bazeltest.Conda(t, "build", "cmake", "ninja", "pkg-config") + "/bin"
	const want = "scale #1; ${x} $<y> 12: 42\n"

	t.Run("dlopen", func(t *testing.T) {
		prints(t, alone(t, w.Bin("ship/load"), dir+"/package/libshared.so"), "42\n")
	})
	t.Run("with the runtime of another directory", func(t *testing.T) {
		prints(t, exec.Command("ls", dir+"/plugin"), "plugin.so\n")
		prints(t, alone(t, w.Bin("ship/load"), dir+"/plugin/plugin.so"), "42\n")
	})
	t.Run("CMake", func(t *testing.T) {
		build := t.TempDir()
		output(t, exec.Command(tools+"/cmake", "-S", "testdata/consumer", "-B", build, "-G", "Ninja", "-DCMAKE_MAKE_PROGRAM="+tools+"/ninja", "-DCMAKE_PREFIX_PATH="+dir+"/package"))
		output(t, exec.Command(tools+"/cmake", "--build", build))
		prints(t, alone(t, build+"/with_cmake"), want)
	})
	t.Run("pkg-config", func(t *testing.T) {
		query := exec.Command(tools+"/pkg-config", "--cflags", "--libs", "Scale >= 1.2")
		query.Env = append(os.Environ(), "PKG_CONFIG_PATH="+dir+"/package/lib/pkgconfig")
		program := t.TempDir() + "/program"
		output(t, exec.Command("sh", "-c", `c++ -std=c++17 testdata/consumer/main.cpp -o "$0" `+output(t, query), program))
		prints(t, alone(t, program), want)
	})
}

func TestADeploymentForGPUsIsSmallAndKeepsDirectories(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//ship:for_gpus")
	dir := moved(t, w, "ship/for_gpus") + "/for_gpus"
	prints(t, alone(t, dir+"/app"), "started\n")
	prints(t, exec.Command("cat", dir+"/runfiles/_main/ship/tables/nested/primes.txt", dir+"/runfiles/_main/ship/generated/primes.txt"), "2 3 5\n2 3 5\n")

	var size int64
	names := map[string]bool{}
	must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
			names[info.Name()] = true
		}
		return err
	}))
	t.Logf("%d bytes", size)
	if size >= 100e6 || names["libintelocl.so"] || !names["libur_adapter_level_zero.so.0"] {
		t.Errorf("the deployment has %d bytes: %v", size, names)
	}
}

func TestWrongDeploymentsAreRefused(t *testing.T) {
	result := workspace(t).Fail(t, "build", "--nobuild", "--keep_going", "//ship:headers_of_program", "//ship:static_library", "//ship:unknown_device")
	bazeltest.Contains(t, result.Stderr, "is for shared libraries", "neither a program nor a shared library", `"nvidia", which is not one of cpu, intel, cuda, hip`)
}
