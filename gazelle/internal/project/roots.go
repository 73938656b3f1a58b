package project

import (
	"path/filepath"
	"slices"
	"strings"
)

// finishTargets fills in what does not affect how files are divided.
func (p *Project) finishTargets() {
	warned := map[*dir]bool{}
	for _, t := range p.targets {
		if t.active && !warned[t.pkg] {
			warned[t.pkg] = true
			p.reportOpaque(t.pkg)
			if t.written && strings.HasPrefix(t.pkg.rel+"/", "external/") {
				p.warn(t.pkg, t.pkg.rel+": Bazel reserves the top-level directory external for other repositories; rename it")
			}
		}
		for _, entries := range t.Add {
			slices.Sort(entries)
		}
		for _, f := range t.files {
			f.claimed = f.claimed || t.written
			for _, e := range f.edges {
				if t.active && p.lacksRoot(t, e) && p.exposesItself(e.file) {
					e.file.library.addRoot(e.root)
				}
			}
		}
		t.NeedsRootPath = slices.ContainsFunc(t.sources, func(f *file) bool { return f.needsRootPath }) &&
			(t.rule == nil || !slices.Contains(t.rule.localRoots, ""))
	}
}

// lacksRoot reports whether an include of t needs an include root that no
// existing rule gives it.
func (p *Project) lacksRoot(t *Target, e edge) bool {
	if !e.needsRoot || e.root == "" {
		return false
	}
	if r := t.rule; r != nil && (slices.Contains(r.roots, e.root) || slices.Contains(r.localRoots, e.root)) {
		return false
	}
	if e.file.library == nil || e.file.library.rule == nil {
		return true
	}
	r := e.file.library.rule
	return !slices.Contains(r.roots, e.root) && r.virtual[e.Name] != e.file.path
}

// exposesItself reports whether this run can add an include root to a header's
// library. If not, the targets that include the header get the root.
func (p *Project) exposesItself(header *file) bool {
	return header.library != nil && header.library.written && header.library.pkg.updated
}

func (t *Target) addRoot(root string) {
	// Both are relative to the workspace, so this cannot fail.
	rel, _ := filepath.Rel("/"+t.pkg.rel, "/"+root)
	if rel = filepath.ToSlash(rel); !slices.Contains(t.Includes, rel) {
		t.Includes = append(t.Includes, rel)
		slices.Sort(t.Includes)
	}
}

// Providers returns the SYCL libraries that offer a header under a name, which
// may be its path in the workspace.
func (p *Project) Providers(name string) []*Target {
	if p.providers == nil {
		p.providers = map[string][]*Target{}
		for _, f := range p.scanned {
			if t := f.library; t != nil && t.SYCL && !f.compiled() {
				for _, name := range t.namesOf(f) {
					p.providers[name] = append(p.providers[name], t)
				}
			}
		}
	}
	return p.providers[name]
}

// namesOf returns the names by which one of t's headers can be included.
func (t *Target) namesOf(f *file) []string {
	var roots []string
	for _, entry := range t.Includes {
		roots = append(roots, cleanJoin(t.pkg.rel, entry))
	}
	names := []string{f.path}
	if t.rule != nil {
		roots = append(roots, t.rule.roots...)
		for name, path := range t.rule.virtual {
			if path == f.path {
				names = append(names, name)
			}
		}
	}
	for _, root := range roots {
		if name, ok := strings.CutPrefix(f.path, root+"/"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
