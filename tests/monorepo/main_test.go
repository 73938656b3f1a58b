// Package monorepo runs the recipes of docs/monorepo.md, and tests what they rest on:
// the device of tests of any rule, and the keys of //sycl/arch.
package monorepo

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

const setting = "--@rules_sycl//sycl:"

var large = flag.Bool("large", false, "also run the recipes that download or build large tools")

func byHand(t *testing.T) {
	if !*large {
		t.Skip("by hand: go test -count=1 -timeout=1h ./tests/monorepo -large")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	shellWord = regexp.MustCompile(`(?:[^ "]|"[^"]*")+`)
)

// blocks returns the code blocks below a heading of the page, each as its language and its text.
func blocks(t *testing.T, heading string) (found [][]string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(bazeltest.Root, "docs/monorepo.md"))
	must(t, err)
	_, section, ok := strings.Cut(string(page), "# "+heading+"\n")
	if !ok {
		t.Fatalf("the page has no heading %q", heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range codeBlock.FindAllStringSubmatch(section, -1) {
		found = append(found, block[1:])
	}
	return found
}

// files returns the files of the page's opening and of some recipes. A block's first line names the file that it adds to.
func files(t *testing.T, headings ...string) map[string]string {
	all := map[string]string{"MODULE.bazel": bazeltest.DefaultModule}
	for _, heading := range append(headings, "In a monorepo") {
		for _, block := range blocks(t, heading) {
			if first, _, _ := strings.Cut(block[1], "\n"); block[0] != "sh" && block[0] != "text" {
				all[strings.TrimLeft(first, "#/ ")] += block[1]
			}
		}
	}
	return all
}

// commands returns the arguments of each command of a recipe, without the program's name.
func commands(t *testing.T, heading string) (all [][]string) {
	for _, block := range blocks(t, heading) {
		for line := range strings.Lines(block[1]) {
			if block[0] == "sh" {
				words := shellWord.FindAllString(strings.TrimSpace(line), -1)
				for i := range words {
					words[i] = strings.ReplaceAll(words[i], `"`, "")
				}
				all = append(all, slices.Clip(words[1:]))
			}
		}
	}
	return all
}

// module makes a Bazel module of some conda packages and the files in testdata/modules, and returns the flag that uses it.
// Tests cannot count on the Bazel registry, so these stand in for the modules of the same names.
func module(t *testing.T, name string, packages ...string) string {
	dir := bazeltest.Conda(t, name, packages...)
	source := filepath.Join("testdata/modules", name)
	must(t, filepath.WalkDir(source, func(path string, entry os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		copied := dir + strings.TrimPrefix(path, source)
		if entry.IsDir() {
			return os.MkdirAll(copied, 0o755)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(copied, content, 0o644)
	}))
	return "--override_module=" + name + "=" + dir
}

// workspace has the recipes that need no large tool, and the packages of testdata/workspace.
func workspace(t *testing.T) *bazeltest.Workspace {
	return bazeltest.Open(t, "workspace", bazeltest.Options{
		Files: files(t, "GoogleTest", "A CI matrix", "Several architectures in one `bazel test`", "Platforms", "Platforms on Bazel 7",
			"`select()` with two vendors", "Python"),
		// This GoogleTest works with the libstdc++ of GCC 12.
		Flags: []string{module(t, "googletest", "gtest=1.12.1"), module(t, "rules_python", "python=3.13")},
	})
}

// hasVerdicts checks the summary of `bazel test`, given for each target a word such as PASSED.
func hasVerdicts(t *testing.T, result bazeltest.Result, want map[string]string) {
	t.Helper()
	for target, verdict := range want {
		if !regexp.MustCompile(`(?m)^` + target + ` +(\(cached\) )?` + verdict).MatchString(result.Stdout) {
			t.Errorf("%s has not %s:\n%s", target, verdict, result.Output())
		}
	}
}
