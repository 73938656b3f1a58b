// Package toolchains_test tests the module extension: where compilers and
// toolkits come from, which one a build gets, and what it says when there is none.
//
// The tests share one workspace and write their own tags into its MODULE.bazel.
// They choose devices by attributes, as a change of flags repeats all analysis.
package toolchains_test

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

const (
	conda    = `sycl.conda(version = "2025.3.2")`
	noDigest = "0000000000000000000000000000000000000000000000000000000000000000"
)

// unfetchable returns the attributes of an archive whose download fails and names it.
func unfetchable(name string) string {
	return `urls = ["file:///absent/` + name + `"], sha256 = "` + noDigest + `"`
}

var untagged string // MODULE.bazel as the workspace starts

// open returns the workspace, with lines added to its MODULE.bazel.
func open(t *testing.T, lines ...string) *bazeltest.Workspace {
	t.Helper()
	env := []string{"PATH=" + bazeltest.Scratch("path") + ":" + os.Getenv("PATH")}
	for _, name := range strings.Fields("CMPLR_ROOT CONDA_PREFIX CUDA_HOME CUDA_PATH DPCPP_ROOT HIP_DEVICE_LIB_PATH ONEAPI_ROOT ROCM_PATH") {
		env = append(env, name+"=")
	}
	w := bazeltest.Open(t, "app", bazeltest.Options{Env: env})
	if untagged == "" {
		untagged = w.Read(t, "MODULE.bazel")
		must(t, os.RemoveAll(bazeltest.Scratch("path")))
	}
	w.Write(t, "MODULE.bazel", untagged+strings.Join(lines, "\n")+"\n")
	return w
}

// putOnPath makes a program the first of its name on Bazel's PATH until the test ends.
func putOnPath(t *testing.T, program string) {
	t.Helper()
	link := bazeltest.Scratch("path/" + filepath.Base(program))
	must(t, os.MkdirAll(filepath.Dir(link), 0o755))
	must(t, os.Symlink(program, link))
	t.Cleanup(func() { must(t, os.Remove(link)) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// directory returns a new directory that holds executable files.
func directory(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	}
	return dir
}

func runs(t *testing.T, w *bazeltest.Workspace, args ...string) {
	t.Helper()
	bazeltest.Contains(t, w.Run(t, append([]string{"run"}, args...)...).Stdout, "answer: 42")
}

// refusal returns the errors of targets that must fail before any action runs.
func refusal(t *testing.T, w *bazeltest.Workspace, args ...string) string {
	t.Helper()
	return w.Fail(t, append([]string{"build", "--nobuild", "--keep_going"}, args...)...).Stderr
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("unwanted %q in:\n%s", word, text)
		}
	}
}

// A description is what @rules_sycl//sycl:description says of the toolchain in force.
type description struct {
	Error    string
	Compiler struct{ Path, Root, Version string }
}

func describe(t *testing.T, w *bazeltest.Workspace, flags ...string) (d description) {
	t.Helper()
	w.Run(t, append([]string{"build", "@rules_sycl//sycl:description"}, flags...)...)
	content, err := os.ReadFile(only(t, w.Bin("external/rules_sycl?/sycl/description.json")))
	must(t, err)
	must(t, json.Unmarshal(content, &d))
	return d
}

// only returns the one file that matches a pattern.
func only(t *testing.T, pattern string) string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	if err != nil || len(matches) != 1 {
		t.Fatalf("%s matches %q (%v)", pattern, matches, err)
	}
	return matches[0]
}

// linkInputs returns the paths of the declared inputs of some libraries' device links, by base name.
func linkInputs(t *testing.T, w *bazeltest.Workspace, libraries string, flags ...string) map[string]string {
	t.Helper()
	inputs := map[string]string{}
	result := w.Run(t, append([]string{"aquery", "mnemonic('SyclDeviceLink', " + libraries + ")"}, flags...)...)
	for line := range strings.Lines(result.Stdout) {
		if list, ok := strings.CutPrefix(strings.TrimSpace(line), "Inputs: "); ok {
			for input := range strings.SplitSeq(strings.Trim(list, "[]"), ", ") {
				inputs[path.Base(input)] = w.ExecPath(input)
			}
		}
	}
	return inputs
}

// comesFrom checks that a file, once links are followed, lies in a directory.
func comesFrom(t *testing.T, file, dir string) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	must(t, err)
	if real, err := filepath.EvalSymlinks(file); err != nil || !strings.HasPrefix(real, dir+"/") {
		t.Errorf("%q is %q (%v), which is not in %s", file, real, err, dir)
	}
}
