package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file decides which dependencies to remove. That takes proof, since a
// dependency may give macros, flags, symbols or side effects as well as headers.

// removeUnused removes the dependencies and include roots that t's rule no longer needs.
func (r *resolver) removeUnused(t *Target) {
	for _, dep := range t.Rule.Deps {
		if dep.Removable && t.wanted[dep.Label] == nil && r.isUnused(t, dep) {
			t.lose(t.attrFor(!dep.Private), dep.Value)
		}
	}
	for _, entry := range t.Rule.MarkedIncludes {
		if entry.Mark == rootMark && !r.ws.Lazy() && !r.files.UsedRoots[t.Package.RootOf(entry.Value)] {
			t.lose("includes", entry.Value)
		}
	}
}

// isUnused reports whether a dependency that no include or symbol of t asks for can be removed.
func (r *resolver) isUnused(t *Target, dep workspace.Dep) bool {
	switch {
	case r.isGone(dep.Label), dep.Mark == workspace.ImportMark && t.isImporting(), t.IsNew() && dep.Label.Repo == "" && !dep.Commented:
		return true
	case dep.Commented || t.uncertain || len(t.Files) == 0 || t.Import != nil:
		return false
	case dep.Mark == resolveMark:
		return !slices.ContainsFunc(t.Files, func(f *scan.File) bool {
			return slices.ContainsFunc(f.Facts.Inactive, func(inc cpp.Include) bool { l := r.ws.Override(f.Dir, inc.Name); return l != nil && *l == dep.Label })
		})
	}
	// Only what Gazelle seems to have written is Gazelle's to remove. A lazy run
	// cannot see what the users of a library get through it.
	library := r.byLabel[dep.Label]
	return t.Rule.LooksGenerated && !(r.ws.Lazy() && t.isLibrary()) && library != nil && r.servesOnlyIncluders(library) && r.givesNothing(t, library)
}

// givesNothing reports whether a library, with all that only it leads to, gives a
// target nothing but headers that it does not include.
func (r *resolver) givesNothing(t, library *Target) bool {
	kept := map[*workspace.Rule]bool{}
	for l := range t.wanted {
		if rule := r.ws.Rule(l); rule != t.Rule && slices.Contains(r.ws.Direct(t.Rule), rule) {
			r.ws.Links(rule, func(each *workspace.Rule) bool { kept[each] = true; return false })
		}
	}
	// A flag may bring a dead branch to life, and a header may count on its users
	// for the libraries of its own includes.
	names, seen := map[string]bool{}, map[*scan.File]bool{}
	for f := range scan.Reached(t.Files, func(*scan.File, scan.Include) bool { return true }) {
		seen[f] = true
		for _, inc := range f.Facts.Inactive {
			names[path.Base(inc.Name)] = true
		}
		for _, inc := range f.Includes {
			if inc.File == nil {
				names[path.Base(inc.Name)] = true
			}
		}
	}
	mayInclude := func(f *scan.File) bool { return seen[f] || names[path.Base(f.Path)] }
	needsRuntime := !t.SYCL && slices.ContainsFunc(t.Files, func(f *scan.File) bool { return f.SYCL })
	return !r.ws.Links(library.Rule, func(rule *workspace.Rule) bool {
		if rule != library.Rule && kept[rule] {
			return false
		}
		other := r.byLabel[rule.Label()]
		if other == nil || !r.servesOnlyIncluders(other) || needsRuntime && rule.SYCL || slices.ContainsFunc(other.Files, mayInclude) {
			return true
		}
		for s := range r.sites(t) {
			if s.Via == rule {
				return true // The target finds a header through its include path.
			}
		}
		return slices.ContainsFunc(r.ws.Foreign(rule), func(l label.Label) bool {
			return !r.isGone(l) && !slices.Contains(r.ws.Foreign(t.Rule), l)
		})
	})
}

// servesOnlyIncluders reports whether a library matters only to those who include its headers.
func (r *resolver) servesOnlyIncluders(t *Target) bool {
	if t.Rule == nil || !t.Rule.LooksGenerated || t.Rule.Defines != nil || t.HasUnscanned || t.implements || t.usedIndirectly || len(t.Files) == len(t.Sources) {
		return false
	}
	declared := map[string]bool{}
	for _, f := range t.Files {
		if len(r.groups.Holders[f.ID]) > 1 || f.Outline == nil {
			return false // It may be one of several variants.
		}
		for _, sym := range f.Facts.Symbols {
			if sym.ExternC || f.Kind == workspace.CSource || strings.HasPrefix(sym.Name, "operator") {
				return false // It may replace the system's, for callers that never include its header.
			}
			declared[sym.Word()] = declared[sym.Word()] || !f.Kind.IsSource() && sym.Linkage == cpp.Declared
		}
	}
	return !slices.ContainsFunc(t.Sources, func(f *scan.File) bool {
		return f.Outline.HasEffects || f.HasMain || slices.ContainsFunc(f.Facts.Symbols, func(sym *cpp.Symbol) bool {
			return sym.Linkage == cpp.Defined && !declared[sym.Word()]
		})
	})
}

// isGone reports whether a label surely names nothing once this run is over.
func (r *resolver) isGone(l label.Label) bool {
	if l.Repo != "" {
		return false
	}
	if t := r.byLabel[l]; t != nil {
		return t.Obsolete && t.written && t.Package.Updated
	}
	d := r.ws.Dir(l.Pkg)
	if d == nil {
		return !r.ws.IsDir(l.Pkg)
	}
	return !d.Ignored && r.ws.Rule(l) == nil && !d.MayDeclare(l.Name) && !d.HasFile(l.Name) && !strings.Contains(l.Name, "/")
}
