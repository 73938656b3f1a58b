// Package gazelle_test checks with Bazel what the Gazelle language writes.
package gazelle_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

// goldenResults returns the sources and expected build files of all golden
// cases that must build. gazelle/testdata/README.md has their format.
func goldenResults(t *testing.T) map[string]string {
	cases, err := filepath.Glob(filepath.Join(bazeltest.Root, "gazelle/testdata/builds/*.txtar"))
	unchanged, _ := filepath.Glob(filepath.Join(bazeltest.Root, "gazelle/testdata/unchanged/*.txtar"))
	if err != nil || len(cases) == 0 || len(unchanged) == 0 {
		t.Fatalf("found no golden case: %v", err)
	}
	files := map[string]string{}
	for _, file := range append(cases, unchanged...) {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		// Results come after the inputs that they replace.
		for _, f := range archive.Files {
			files[path.Join(strings.TrimSuffix(filepath.Base(file), ".txtar"), strings.TrimSuffix(f.Name, ".want"))] = string(f.Data)
		}
	}
	return files
}

// manualFile matches a code block of the manual whose first line names a file in a directory.
var manualFile = regexp.MustCompile("(?s)```\\w+\n(?:#|//) (\\w+/\\S+)\n(.*?)```")

// openGolden returns a workspace of the golden results and of the example in
// docs/gazelle.md, with Gazelle set up as on that page.
func openGolden(t *testing.T) *bazeltest.Workspace {
	files := goldenResults(t)
	page, err := os.ReadFile(filepath.Join(bazeltest.Root, "docs/gazelle.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range manualFile.FindAllStringSubmatch(string(page), -1) {
		files[block[1]] = block[2]
	}
	files["MODULE.bazel"] = `bazel_dep(name = "gazelle", version = "0.53.0")` + "\n" + bazeltest.DefaultModule
	files["BUILD.bazel"] = `load("@gazelle//:def.bzl", "gazelle", "gazelle_binary")

gazelle_binary(
    name = "gazelle_binary",
    languages = ["@rules_sycl//gazelle"],
)

gazelle(
    name = "gazelle",
    gazelle = ":gazelle_binary",
)
`
	return bazeltest.Open(t, "golden", bazeltest.Options{Files: files, Flags: bazeltest.GoFlags})
}

// TestFromAnotherModule runs both forms of Gazelle on a tree that lacks one rule.
func TestFromAnotherModule(t *testing.T) {
	w := openGolden(t)
	w.Run(t, "run", "//:gazelle", "--", "-mode=diff")
	w.Write(t, "spellings/added.cpp", "#include <sycl/sycl.hpp>\nint main() {}\n")
	for _, gazelle := range []string{"//:gazelle", "@rules_sycl//gazelle/cmd/gazelle-sycl"} {
		bazeltest.Contains(t, w.Fail(t, "run", gazelle, "--", "-mode=diff").Stdout, "+sycl_binary(\n+    name = \"added\",")
	}
}

// TestGoldenResultsBuildAndRun builds every golden result and runs each of its
// programs, which check their own results.
func TestGoldenResultsBuildAndRun(t *testing.T) {
	w := openGolden(t)
	w.Run(t, "test", "//...")

	programs := strings.Fields(w.Run(t, "query", `kind("^(cc|sycl)_binary rule", //...)`).Stdout)
	outputs := map[string]string{}
	for _, label := range programs {
		output, err := exec.Command(w.Bin(strings.Replace(strings.TrimPrefix(label, "//"), ":", "/", 1))).CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%s", label, err, output)
		}
		outputs[label] = string(output)
	}
	for label, want := range map[string]string{
		"//app:app":                            "49\n",
		"//device_functions/app:app":           "the kernel computed 42\n",
		"//variants:app":                       "8\n",
		"//dependency_defines:app":             "fast\n",
		"//rival_variants/app:driver_variant1": "1\n",
		"//rival_variants/app:driver_variant2": "2\n",
		"//rivals_hand_written:with_a":         "111\n",
		"//rivals_hand_written:with_b":         "222\n",
		"//rivals_all_linked/p:driver_b":       "2\n",
		"//rivals_all_linked/q:driver_c":       "3\n",
		"//stale_define:main":                  "old\n",
	} {
		if outputs[label] != want {
			t.Errorf("%s printed %q, want %q", label, outputs[label], want)
		}
	}
}

// TestRepositoryIsUpToDate runs the repository's own gazelle_binary, which keeps
// the build files of the Go packages and of examples/monorepo.
func TestRepositoryIsUpToDate(t *testing.T) {
	gazelle := func(args ...string) string {
		cmd := exec.Command(filepath.Join(bazeltest.Root, "tools/bazel"), append([]string{"run", bazeltest.DiskCacheFlag(), "//:gazelle", "--"}, args...)...)
		cmd.Dir = bazeltest.Root
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v; run \"tools/bazel run //:gazelle\"\n%s", err, output)
		}
		return string(output)
	}
	gazelle("-mode=diff", "-strict")

	// An empty difference would also come from a language that is missing.
	tree := t.TempDir()
	if err := os.WriteFile(filepath.Join(tree, "kernel.hpp"), []byte("#include <sycl/sycl.hpp>\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	bazeltest.Contains(t, gazelle("-mode=print", "-repo_root="+tree, tree), "sycl_library(")
}
