package bazeltest

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// StockCompiler returns the path of the default module's SYCL compiler, once a build has needed it.
func StockCompiler(t testing.TB, w *Workspace) string {
	t.Helper()
	compilers, _ := filepath.Glob(filepath.Join(w.OutputBase, "external/*sycl_2025_3_2/bin/compiler/clang++"))
	if len(compilers) != 1 {
		t.Fatalf("found the compilers %q", compilers)
	}
	return compilers[0]
}

var word = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`)

// Words splits a command line in which each word is quoted, as the compiler's -### prints one.
func Words(line string) (words []string) {
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`)
	for _, match := range word.FindAllStringSubmatch(line, -1) {
		words = append(words, unescape.Replace(match[1]))
	}
	return words
}

// PassOptions returns the command line of a pass, less its files, from its report under bazel-bin.
func (w *Workspace) PassOptions(t testing.TB, report string) []string {
	t.Helper()
	text, err := os.ReadFile(w.Bin(report))
	if err != nil {
		t.Fatal(err)
	}
	var fields struct{ Options []string }
	if err := json.Unmarshal(text, &fields); err != nil {
		t.Fatalf("%s: %v", report, err)
	}
	return fields.Options
}

// Macros returns the macros that a compiler's command line defines. The value of each starts with "=".
func (w *Workspace) Macros(t testing.TB, command []string) map[string]string {
	t.Helper()
	cmd := exec.Command(command[0], slices.Concat(command[1:], []string{"-E", "-dM", "-w", "-x", "c++", os.DevNull})...)
	cmd.Dir = w.ExecPath(".")
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, printed)
	}
	macros := map[string]string{}
	for line := range strings.Lines(string(printed)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "#define "), " ")
		macros[name] = "=" + value
	}
	if macros["__cplusplus"] == "" {
		t.Fatalf("%s prints no macros:\n%s", cmd, printed)
	}
	return macros
}

// Differing returns the keys whose values differ between two maps, or that only one has.
func Differing(a, b map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return a[key] == b[key] })
}
