// Package cmake_test runs import-cmake on projects that the real CMake has configured
// for the real SYCL compiler, and has Bazel build and run what it writes.
package cmake_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

var prepared bool

// The oldest CMake that the import supports, and the newest that it is tested with. tools/test installs both.
var oldest, newest = os.Getenv("OLDEST_CMAKE"), os.Getenv("NEWEST_CMAKE")

// prepare puts import-cmake, gazelle-sycl, the newest CMake, and the toolchain's compiler as icpx and icx on the PATH.
func prepare(t *testing.T) {
	t.Helper()
	if prepared {
		return
	}
	if oldest == "" || newest == "" {
		t.Fatal("OLDEST_CMAKE and NEWEST_CMAKE must each name a cmake; \"tools/test tests/cmake\" sets them")
	}
	bin := bazeltest.Scratch("bin")
	run(t, bazeltest.Root, "go", "build", "-o", bin+"/", "./gazelle/cmd/import-cmake", "./gazelle/cmd/gazelle-sycl")
	w := bazeltest.Open(t, "compiler", bazeltest.Options{Files: map[string]string{"BUILD.bazel": ""}})
	w.Run(t, "build", "--nobuild", "@rules_sycl//sycl:runtime")
	dirs, _ := filepath.Glob(w.ExecPath("external/*2025_3_2/bin/compiler"))
	if len(dirs) != 1 {
		t.Fatalf("found the compilers %q", dirs)
	}
	for name, driver := range map[string]string{"icpx": "clang++", "icx": "clang"} {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s/%s' --intel --gcc-toolchain=/usr \"$@\"\n", dirs[0], driver)
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Setenv("PATH", bin+":"+filepath.Dir(newest)+":"+os.Getenv("PATH")); err != nil {
		t.Fatal(err)
	}
	prepared = true
}

// try runs a program in a directory, and returns all that it prints.
func try(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	output, err := try(dir, program, args...)
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return output
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// snapshot returns the files and directories below dir, by their relative paths.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	if err := filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(file) // A directory has none.
		files[strings.TrimPrefix(file[len(dir):], "/")] = string(text)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

// A project is a file of testdata: sources in the txtar format, after a comment with lines of these forms.
//
//	generator: NAME    CMake's generator, if it is not Ninja
//	source: DIR        where the top CMakeLists.txt is
//	build: DIR         a build directory among the sources; by default it is outside the workspace
//	says: TEXT         what the import prints
//	has FILE: TEXT     what a file holds after the import
//	run PROGRAM: TEXT  all that a program prints
type project struct {
	name, comment string
	files         map[string]string
}

func projects(t *testing.T, dir string) (list []project) {
	names, _ := filepath.Glob(filepath.Join("testdata", dir, "*.txtar"))
	if names == nil {
		t.Fatalf("testdata/%s has no project", dir)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		p := project{strings.TrimSuffix(filepath.Base(name), ".txtar"), string(archive.Comment), map[string]string{}}
		for _, file := range archive.Files {
			p.files[file.Name] = string(file.Data)
		}
		list = append(list, p)
	}
	return list
}

// lines returns the comment's lines that start with a word. Each is a match with the operand and the text.
func (p project) lines(word string) [][]string {
	return regexp.MustCompile(`(?m)^`+word+` ?(\S*): ?(.*)$`).FindAllStringSubmatch(p.comment, -1)
}

func (p project) option(word string) string {
	for _, line := range p.lines(word) {
		return line[2]
	}
	return ""
}

func (p project) generator() string { return cmp.Or(p.option("generator"), "Ninja") }

var layout = regexp.MustCompile(`,?\s*\]|\s+`)

// contains checks a text, whatever its white space and the commas that end its lists.
func contains(t *testing.T, text, want string) {
	t.Helper()
	squeeze := func(s string) string {
		return layout.ReplaceAllStringFunc(s, func(match string) string { return strings.TrimLeft(match, ", \n\t") })
	}
	if !strings.Contains(squeeze(text), squeeze(want)) {
		t.Errorf("missing %q in:\n%s", want, text)
	}
}

// importInto writes a project to dir, configures and imports it, and checks what its comment says of the import.
func (p project) importInto(t *testing.T, dir, cmake, generator string) {
	write(t, dir, p.files)
	build := cmp.Or(p.option("build"), filepath.Join(t.TempDir(), "build"))
	run(t, dir, cmake, "-S", cmp.Or(p.option("source"), "."), "-B", build, "-G", generator,
		"-DCMAKE_CXX_COMPILER=icpx", "-DCMAKE_C_COMPILER=icx")
	output := run(t, dir, "import-cmake", build)
	for _, line := range p.lines("says") {
		contains(t, output, line[2])
	}
	for _, line := range p.lines("has") {
		text, _ := os.ReadFile(filepath.Join(dir, line[1])) // A missing file fails the check.
		contains(t, string(text), line[2])
	}
	// The rules must not need the build directory.
	if !filepath.IsAbs(build) {
		build = filepath.Join(dir, build)
	}
	if err := os.RemoveAll(build); err != nil {
		t.Fatal(err)
	}
}
