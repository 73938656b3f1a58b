package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"

	"github.com/rulessycl/rules_sycl/gazelle/internal/ccindex"
)

// This file knows the other repositories that the workspace uses.

// A moduleFile is what MODULE.bazel and the files that it leads to say.
type moduleFile struct {
	// names holds each string and keyword, so the name of each visible repository.
	names map[string]bool
	// localPaths holds the directories that other repositories are made from.
	localPaths map[string]bool
}

// readModule reads MODULE.bazel, WORKSPACE, and the workspace's own files that they
// include, load or take a module extension from.
func (w *Workspace) readModule() {
	root := w.Config.RepoRoot
	w.module = moduleFile{map[string]bool{}, map[string]bool{}}
	// local_repository, new_local_repository and local_path_override all take "path".
	addPath := func(value string) { w.module.localPaths[path.Clean(strings.TrimPrefix(value, root+"/"))] = true }
	files := []string{"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel", "WORKSPACE.bzlmod"}
	for i := 0; i < len(files); i++ {
		text, _ := os.ReadFile(path.Join(root, files[i])) // Most of them do not exist.
		dir, _ := Split(files[i])
		f, err := rule.LoadData(files[i], dir, text)
		if err != nil {
			continue // Bazel reports it.
		}
		isBzl := strings.HasSuffix(files[i], ".bzl")
		if !isBzl {
			calls, _ := w.evaluator.Calls(f, func(_, _ []string) []string { return nil }) // After an error, it gives the plain calls.
			for _, c := range calls {
				addPath(c.String("path"))
			}
		}
		bzl.Walk(f.File, func(expr bzl.Expr, _ []bzl.Expr) {
			switch expr := expr.(type) {
			case *bzl.Ident:
				w.module.names[expr.Name] = w.module.names[expr.Name] || !isBzl
			case *bzl.StringExpr:
				w.module.names[expr.Value] = w.module.names[expr.Value] || !isBzl
				l, err := label.Parse(expr.Value)
				l = w.Local(l.Abs("", dir))
				if file := Join(l.Pkg, l.Name); err == nil && l.Repo == "" && !slices.Contains(files, file) &&
					(strings.HasSuffix(file, ".MODULE.bazel") || strings.HasSuffix(file, ".bzl")) {
					files = append(files, file)
				}
			case *bzl.CallExpr:
				// Only Bazel can run a module extension, so there the path must be plain text.
				if isBzl && strings.Contains(bzl.FormatString(expr), "local_repository") {
					addPath(bzl.NewRule(expr).AttrString("path"))
				}
			}
		})
	}
}

// isRepository reports whether a directory is the root of another repository.
// A build file there could take files from that repository's globs, and the
// labels there have another meaning.
func (w *Workspace) isRepository(d *Dir) bool {
	return w.module.localPaths[d.Path] || slices.ContainsFunc([]string{"MODULE.bazel", "REPO.bazel", "WORKSPACE", "WORKSPACE.bazel"}, d.HasFile)
}

// SeesRepo reports whether the module may be able to name a label's repository.
func (w *Workspace) SeesRepo(l label.Label) bool {
	return l.Repo == "" || l.Canonical || len(w.module.names) == 0 || w.module.names[l.Repo]
}

// Local removes the repository from a label in the workspace.
func (w *Workspace) Local(l label.Label) label.Label {
	if l.Repo == "@" || l.Repo == w.Config.RepoName {
		l.Repo, l.Canonical = "", false
	}
	return l
}

func (w *Workspace) rulesRepo() string {
	return cmp.Or(w.Config.ModuleToApparentName("rules_sycl"), "rules_sycl")
}

// ToolchainLibrary returns the label of a target in @rules_sycl//sycl/lib.
func (w *Workspace) ToolchainLibrary(name string) label.Label {
	return w.Local(label.New(w.rulesRepo(), "sycl/lib", name))
}

// Indexed returns the libraries that the first index with a header gives for it.
func (w *Workspace) Indexed(d *Dir, header string) []label.Label {
	for _, index := range d.Settings.Indexes {
		if labels := w.indexes[index][header]; len(labels) > 0 {
			return labels
		}
	}
	return nil
}

// loadIndexes reads the index files that a directory's directives name.
func (w *Workspace) loadIndexes(d *Dir) {
	for _, name := range d.Settings.Indexes {
		if _, done := w.indexes[name]; done {
			continue
		}
		text, err := os.ReadFile(path.Join(w.Config.RepoRoot, name))
		if w.indexes[name] = nil; err != nil {
			err = fmt.Errorf("%w; give its path from the workspace's root", errors.Unwrap(err))
		} else {
			w.indexes[name], err = ccindex.Parse(text)
		}
		if err != nil {
			w.errs = append(w.errs, fmt.Errorf("%s: cannot use the index file %s: %w", w.BuildFilePath(d), name, err))
		}
		for _, labels := range w.indexes[name] {
			for i, l := range labels {
				if l = w.Local(l); l.Repo != "" {
					l.Repo = cmp.Or(w.Config.ModuleToApparentName(l.Repo), l.Repo)
				}
				labels[i], w.indexed[l] = l, true
			}
		}
	}
}

// InOtherRepository reports whether a directory is or lies in the root of another repository.
func (w *Workspace) InOtherRepository(rel string) bool {
	for ; rel != "" && w.Dir(rel) == nil; rel, _ = Split(rel) {
		if _, isRoot := w.dirs[rel]; isRoot {
			return true
		}
	}
	return false
}
