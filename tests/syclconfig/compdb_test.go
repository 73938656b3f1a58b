package syclconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

type entry struct{ File string }

var clangdError = regexp.MustCompile(`(?m)^E\[[\d:.]+\] (.*)`)

// clangdErrors returns what the compiler package's clangd reports in a file, given the database in dir.
func clangdErrors(t *testing.T, clangd, dir, file string) []string {
	t.Helper()
	r := try(t, exec.Command(clangd, "--check="+file, "--check-locations=false", "--compile-commands-dir="+dir))
	bazeltest.Contains(t, r.Stderr, "Compile command from CDB", "All checks completed")
	var errors []string
	for _, match := range clangdError.FindAllStringSubmatch(r.Stderr, -1) {
		errors = append(errors, match[1])
	}
	return errors
}

func clangd(t *testing.T) string {
	return filepath.Join(filepath.Dir(toolchain(t).Compiler.Path), "clangd")
}

// database runs compdb and returns the directory that it wrote to, and the files named there.
func database(t *testing.T, flags []string, args ...string) (dir string, files []string) {
	t.Helper()
	dir = t.TempDir()
	path := filepath.Join(dir, "compile_commands.json")
	run(t, 0, withBazel(t, "compdb", flags, append(args, "--output="+path)...))
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range decode[[]entry](t, string(data)) {
		files = append(files, e.File)
	}
	return dir, files
}

// checkEditor requires one entry for each of the workspace's sources, and no error in them.
func checkEditor(t *testing.T, flags []string, args ...string) {
	t.Helper()
	w, program := workspace(t), clangd(t)
	w.Clean(t) // compdb must make the generated headers itself
	dir, files := database(t, flags, args...)
	if len(slices.Compact(slices.Clone(files))) != len(files) {
		t.Errorf("a source has two entries: %q", files)
	}
	for _, source := range []string{w.Path("app/main.cpp"), w.Path("kernels/fill.cpp")} {
		if !slices.Contains(files, source) {
			t.Fatalf("%s is not among %q", source, files)
		}
		if errors := clangdErrors(t, program, dir, source); errors != nil {
			t.Errorf("%s: %q", source, errors)
		}
	}
}

func TestClangdSeesTheChosenView(t *testing.T) {
	w := workspace(t)
	for want, args := range map[string][]string{"host view": nil, "sm_90 view": {"--device=9.0"}} {
		dir, _ := database(t, []string{"--copt=-DNAME_THE_VIEW"}, append(args, "//kernels")...)
		errors := clangdErrors(t, clangd(t), dir, w.Path("kernels/fill.cpp"))
		if len(errors) != 1 {
			t.Fatalf("want only the error %q, got %q", want, errors)
		}
		bazeltest.Contains(t, errors[0], want)
	}
}

func TestClangdFindsNoError(t *testing.T) { checkEditor(t, everyVendor) }

func TestClangdFindsNoErrorUnderPerTargetArchitectures(t *testing.T) {
	checkEditor(t, nil, "//app:own_architectures")
}

func TestCompdbKeepsTheOldDatabaseOnFailure(t *testing.T) {
	w := workspace(t)
	w.Write(t, "compile_commands.json", "old")
	bazeltest.Contains(t, run(t, 1, withBazel(t, "compdb", nil, "//missing:target")).Stderr, "no such package 'missing'")
	bazeltest.Contains(t, run(t, 2, withBazel(t, "compdb", nil, "--device=voodoo")).Stderr, `"voodoo" is not one device`)
	if got := w.Read(t, "compile_commands.json"); got != "old" {
		t.Fatalf("the database became %q", got)
	}
	run(t, 0, withBazel(t, "compdb", nil, "--exclude=//app/..."))
	if got := decode[[]entry](t, w.Read(t, "compile_commands.json")); !slices.Contains(got, entry{w.Path("kernels/fill.cpp")}) || slices.Contains(got, entry{w.Path("app/main.cpp")}) {
		t.Errorf("got %q", got)
	}
}
