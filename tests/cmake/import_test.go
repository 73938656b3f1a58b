package cmake_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

var otherGenerator = map[string]string{"Ninja": "Unix Makefiles", "Unix Makefiles": "Ninja"}

// TestImportsBuildAndRun imports each project into its own directory of one workspace.
// The oldest CMake, with the other generator, must give the same files as the newest.
func TestImportsBuildAndRun(t *testing.T) {
	prepare(t)
	// The projects share the workspace, so each has a package for the sources that lie above its CMakeLists.txt.
	w := bazeltest.Open(t, "imports", bazeltest.Options{Files: map[string]string{"sources_above/BUILD.bazel": ""}})
	all := projects(t, "builds")
	t.Run("import", func(t *testing.T) {
		for _, p := range all {
			t.Run(p.name, func(t *testing.T) {
				t.Parallel()
				p.importInto(t, w.Path(p.name), newest, p.generator())
				again := t.TempDir()
				write(t, again, map[string]string{"MODULE.bazel": bazeltest.DefaultModule, "sources_above/BUILD.bazel": ""})
				p.importInto(t, filepath.Join(again, p.name), oldest, otherGenerator[p.generator()])
				want, got := snapshot(t, w.Path(p.name)), snapshot(t, filepath.Join(again, p.name))
				if len(got) != len(want) {
					t.Errorf("the oldest CMake gave %d files, and the newest %d", len(got), len(want))
				}
				for name := range want {
					if got[name] != want[name] {
						t.Errorf("%s with the oldest CMake:\n%s\nand with the newest:\n%s", name, got[name], want[name])
					}
				}
			})
		}
	})
	if output, err := try(w.Dir, "gazelle-sycl", "-mode=diff"); err != nil {
		t.Errorf("Gazelle would change the imported files: %v\n%s", err, output)
	}

	bazeltest.Contains(t, w.Run(t, "test", "--keep_going", "//...").Stdout, "out of 6 tests: 6 tests pass")
	for _, p := range all {
		for _, line := range p.lines("run") {
			// "bazel run" starts a program among its data files, if it has any.
			program := w.Bin(filepath.Join(p.name, line[1]))
			if got, err := try(program+".runfiles/_main", program); err != nil || strings.TrimSpace(got) != line[2] {
				t.Errorf("%s/%s printed %q, want %q: %v", p.name, line[1], got, line[2], err)
			}
		}
	}
}

func TestReports(t *testing.T) {
	prepare(t)
	for _, p := range projects(t, "reports") {
		t.Run(p.name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, map[string]string{"MODULE.bazel": bazeltest.DefaultModule})
			p.importInto(t, dir, newest, p.generator())
		})
	}
}

func TestPrintedSettingsWork(t *testing.T) {
	prepare(t)
	w := bazeltest.Open(t, "settings", bazeltest.Options{Files: map[string]string{
		"CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(settings CXX)
add_executable(gpu gpu.cpp)
set(devices -fsycl -fsycl-targets=spir64_gen,nvptx64-nvidia-cuda,amd_gpu_gfx90a
  "SHELL:-Xsycl-target-backend=spir64_gen \"-device pvc,0x56a0\"" "SHELL:-Xsycl-target-backend=nvptx64-nvidia-cuda --cuda-gpu-arch=sm_80")
target_compile_options(gpu PRIVATE ${devices})
target_link_options(gpu PRIVATE ${devices})
add_executable(release release.cpp)
add_executable(asserts asserts.cpp)
target_compile_options(asserts PRIVATE -UNDEBUG -O0)
`,
		"gpu.cpp":     "int main() {}\n",
		"release.cpp": "#if !defined(NDEBUG) || !defined(__OPTIMIZE__)\n#error\n#endif\nint main() {}\n",
		"asserts.cpp": "#if defined(NDEBUG) || defined(__OPTIMIZE__)\n#error\n#endif\nint main() {}\n",
	}})
	build := t.TempDir()
	run(t, w.Dir, "cmake", "-GNinja", "-B", build, "-DCMAKE_CXX_COMPILER=icpx", "-DCMAKE_BUILD_TYPE=Release")
	output := run(t, w.Dir, "import-cmake", build)
	const want = "-c opt --copt=-O3 --@rules_sycl//sycl:cuda_arch=sm_80 --@rules_sycl//sycl:hip_arch=gfx90a --@rules_sycl//sycl:intel_arch=pvc,acm_g10"
	bazeltest.Contains(t, output, "\n    build "+want+"\n")
	w.Write(t, ".bazelrc", "build "+want+"\n")
	w.Run(t, "build", "//:release", "//:asserts")
	// The rules check settings and flags before they compile, which for three vendors would take a minute.
	w.Run(t, "build", "--nobuild", "//:gpu")
}

func TestAFailureChangesNothing(t *testing.T) {
	prepare(t)
	dir, build := t.TempDir(), t.TempDir()
	lists := "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_executable(app app.c)\nadd_subdirectory(lib)\n"
	write(t, dir, map[string]string{"CMakeLists.txt": lists, "app.c": "", "lib/CMakeLists.txt": "add_library(lib lib.c)\n", "lib/lib.c": ""})
	// CMake knows the sources through a symbolic link.
	link := filepath.Join(t.TempDir(), "a link")
	if err := os.Symlink(dir, link); err != nil {
		t.Fatal(err)
	}
	run(t, build, "cmake", "-GNinja", "-S", link, "-B", build)
	fails := func(workspace, build, want string) {
		t.Helper()
		before := snapshot(t, workspace)
		output, err := try(workspace, "import-cmake", build)
		if err == nil || !maps.Equal(before, snapshot(t, workspace)) {
			t.Errorf("the import succeeded, or changed the workspace: %v\n%s", err, output)
		}
		contains(t, output, want)
	}

	fails(dir, build, "there is no MODULE.bazel in or above")
	other := t.TempDir()
	write(t, other, map[string]string{"MODULE.bazel": ""})
	fails(other, build, "outside the workspace")
	write(t, dir, map[string]string{"MODULE.bazel": `bazel_dep(name = "rules_cc", repo_name = "cc")`, "lib/BUILD": "# Mine.\n"})
	fails(dir, "lib", "has no CMakeCache.txt")
	fails(dir, build, "would overwrite these files: lib/BUILD")
	write(t, dir, map[string]string{"CMakeLists.txt": `message(FATAL_ERROR "no such package")`})
	fails(dir, build, "no such package")

	// Directives stay, except the one for another import, and a second import has nothing to do.
	write(t, dir, map[string]string{"CMakeLists.txt": lists, "lib/BUILD": "# gazelle:sycl_group unit\r\n# gazelle:sycl_compile_commands x.json\r\n"})
	run(t, dir, "import-cmake", build)
	imported := snapshot(t, dir)
	contains(t, imported["lib/BUILD"], `# gazelle:sycl_group unit load("@cc//cc:cc_library.bzl", "cc_library")`)
	if run(t, dir, "import-cmake", build); !maps.Equal(imported, snapshot(t, dir)) {
		t.Error("a second import changed the workspace")
	}
}

// TestTheManualWorks follows the example that opens docs/cmake.md. A code block whose first line
// names a file is written to it, or once the import has run is compared with it.
func TestTheManualWorks(t *testing.T) {
	prepare(t)
	page, err := os.ReadFile(filepath.Join(bazeltest.Root, "docs/cmake.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	files, commands := map[string]string{}, 0
	var w *bazeltest.Workspace
	for _, block := range blocks {
		first, rest, _ := strings.Cut(block[2], "\n")
		switch name := strings.TrimLeft(first, "#/ "); {
		case block[1] != "console" && w == nil:
			files[name] = strings.Replace(block[2], "../rules_sycl", bazeltest.Root, 1)
		case block[1] != "console":
			contains(t, w.Read(t, name), rest)
		default:
			if w == nil {
				files["MODULE.bazel"] += `bazel_dep(name = "rules_go", version = "0.63.0")` + "\n"
				w = bazeltest.Open(t, "manual", bazeltest.Options{Files: files, Flags: append([]string{"--nocache_test_results"}, bazeltest.GoFlags...), Override: "# The manual has its own."})
			}
			for _, session := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				command, want, _ := strings.Cut(session, "\n")
				if args, isBazel := strings.CutPrefix(command, "bazel "); isBazel {
					contains(t, w.Run(t, strings.Fields(args)...).Stdout, want)
				} else {
					contains(t, run(t, w.Dir, "sh", "-c", command), want)
				}
				commands++
			}
		}
	}
	if commands < 3 {
		t.Errorf("found only %d commands in the manual", commands)
	}
}
