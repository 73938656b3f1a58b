package workspace

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	bzl "github.com/bazelbuild/buildtools/build"
)

// This file knows the other repositories that the workspace uses.

// A moduleFile is what MODULE.bazel and the files that it includes say.
type moduleFile struct {
	// names holds each string and keyword, so the name of each visible repository.
	names map[string]bool
	// localPaths holds the directories that other repositories are made from.
	localPaths map[string]bool
}

func readModule(root string) moduleFile {
	m := moduleFile{map[string]bool{}, map[string]bool{}}
	files := []string{"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel", "WORKSPACE.bzlmod"}
	for i := 0; i < len(files); i++ {
		text, _ := os.ReadFile(path.Join(root, files[i])) // Most of them do not exist.
		f, err := bzl.ParseModule(files[i], text)
		if err != nil {
			continue // Bazel reports it.
		}
		bzl.Walk(f, func(expr bzl.Expr, _ []bzl.Expr) {
			switch expr := expr.(type) {
			case *bzl.Ident:
				m.names[expr.Name] = true
			case *bzl.StringExpr:
				m.names[expr.Value] = true
				if l, err := label.Parse(expr.Value); err == nil && strings.HasSuffix(l.Name, ".MODULE.bazel") && !slices.Contains(files, Join(l.Pkg, l.Name)) {
					files = append(files, Join(l.Pkg, l.Name))
				}
			case *bzl.AssignExpr:
				// local_repository, new_local_repository and local_path_override all take "path".
				key, _ := expr.LHS.(*bzl.Ident)
				if value, ok := expr.RHS.(*bzl.StringExpr); ok && key != nil && key.Name == "path" {
					m.localPaths[path.Clean(strings.TrimPrefix(value.Value, root+"/"))] = true
				}
			}
		})
	}
	return m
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
func (w *Workspace) Indexed(d *Dir, header string) (labels []label.Label) {
	for _, index := range d.Settings.Indexes {
		for _, l := range w.indexes[index][header] {
			if l = w.Local(l); l.Repo != "" {
				l.Repo = cmp.Or(w.Config.ModuleToApparentName(l.Repo), l.Repo)
			}
			labels = append(labels, l)
		}
		if labels != nil {
			break
		}
	}
	return labels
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
