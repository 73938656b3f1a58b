package gazelle_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazelbuild/bazel-gazelle/language"

	"github.com/rulessycl/rules_sycl/gazelle"
)

// languagesVariable makes the test binary act as Gazelle, with the languages
// that it lists. Gazelle keeps global state and exits on errors, so each run
// needs a process.
const languagesVariable = "GAZELLE_TEST_LANGUAGES"

func TestMain(m *testing.M) {
	names, ok := os.LookupEnv(languagesVariable)
	if !ok {
		os.Exit(m.Run())
	}
	log.SetFlags(0)
	var languages []language.Language
	for name := range strings.FieldsSeq(names) {
		languages = append(languages, map[string]func() language.Language{
			"sycl":     gazelle.NewLanguage,
			"cc":       newGreedyCC,
			"baseline": newBaseline,
		}[name]())
	}
	dir, err := os.Getwd()
	if err == nil {
		err = update.Run(context.Background(), languages, dir, os.Args[1:])
	}
	if errors.Is(err, update.ErrDiff) {
		os.Exit(1)
	} else if err != nil {
		log.Fatal(err)
	}
}

const defaultModule = `module(name = "demo")
bazel_dep(name = "rules_cc")
bazel_dep(name = "rules_sycl")
`

// files holds contents by path.
type files map[string]string

// A workspace is a tree on which a test runs Gazelle.
type workspace struct {
	testing.TB
	dir       string
	languages string
}

func newWorkspace(t testing.TB, tree files) *workspace {
	w := &workspace{t, t.TempDir(), "sycl"}
	w.write(files{"MODULE.bazel": defaultModule})
	w.write(tree)
	return w
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) write(tree files) {
	w.Helper()
	for name, content := range tree {
		w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
		w.check(os.WriteFile(w.path(name), []byte(content), 0o666))
	}
}

// try runs Gazelle and returns all that it printed, and how it ended.
func (w *workspace) try(args ...string) (string, *os.ProcessState) {
	w.Helper()
	self, err := os.Executable()
	w.check(err)
	var output bytes.Buffer
	cmd := exec.CommandContext(w.Context(), self, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.dir, &output, &output
	cmd.Env = append(os.Environ(), languagesVariable+"="+w.languages, "BUILD_WORKSPACE_DIRECTORY=")
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.Fatal(err)
	}
	return output.String(), cmd.ProcessState
}

// run is try for a run that must succeed.
func (w *workspace) run(args ...string) string {
	w.Helper()
	output, state := w.try(args...)
	if !state.Success() {
		w.Fatalf("gazelle %s: %v\n%s", strings.Join(args, " "), state, output)
	}
	return output
}

// fail is try for a run that must fail and change nothing.
func (w *workspace) fail(args ...string) string {
	w.Helper()
	before := w.buildFiles()
	output, state := w.try(args...)
	if state.ExitCode() != 1 {
		w.Errorf("gazelle %s: %v, want exit status 1\n%s", strings.Join(args, " "), state, output)
	}
	w.compare(w.buildFiles(), before)
	return output
}

func (w *workspace) buildFiles() files {
	w.Helper()
	found := files{}
	w.check(fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "BUILD.bazel" {
			var content []byte
			content, err = os.ReadFile(w.path(name))
			found[name] = string(content)
		}
		return err
	}))
	return found
}

func (w *workspace) compare(got, want files) {
	w.Helper()
	names := slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if got[name] != want[name] {
			w.Errorf("%s:\n--- got\n%s--- want\n%s", name, got[name], want[name])
		}
	}
}

func contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
}

func lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, each := range unwanted {
		if strings.Contains(text, each) {
			t.Errorf("unexpected %q in:\n%s", each, text)
		}
	}
}
