// Package workspacetest gives the tests of each stage a workspace to start from.
package workspacetest

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/walk"

	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// Files holds contents by path.
type Files = map[string]string

// Open writes files to a new directory, and calls fn with their workspace during a
// walk of Gazelle's. Only one walk can run at a time, so the test must not be parallel.
func Open(t *testing.T, files Files, fn func(*workspace.Workspace)) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	c := config.New()
	c.RepoRoot, c.IndexLibraries, c.ModuleToApparentName = t.TempDir(), true, func(string) string { return "" }
	for name, content := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(c.RepoRoot, name)), 0o777))
		check(os.WriteFile(filepath.Join(c.RepoRoot, name), []byte(content), 0o666))
	}
	walker, flags := &walk.Configurer{}, flag.NewFlagSet("", flag.PanicOnError)
	walker.RegisterFlags(flags, "update", c)
	check(walker.CheckFlags(flags, c))
	check(walk.Walk2(c, nil, []string{c.RepoRoot}, walk.UpdateDirsMode, func(walk.Walk2FuncArgs) (result walk.Walk2FuncResult) {
		fn(workspace.Open(workspace.Options{Config: c, Update: []string{""}, Recursive: true}))
		return result
	}))
}
