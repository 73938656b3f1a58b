package group

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// targetOfRule makes the target of an existing rule, without the files that must leave it.
func (g *grouper) targetOfRule(r *workspace.Rule) *Target {
	t := g.register(&Target{Name: r.Name, Role: r.Role, Rule: r})
	if r.ImportedHeaders {
		t.Import, g.headers = &Import{Headers: true}, t
	} else if r.Imported {
		t.Import = &Import{SearchPath: g.scanned.SearchPathOf(r)}
	}
	g.imported = g.imported || r.Imported

	var kept []workspace.Member
	for _, m := range r.Released {
		t.Remove = appendTo(t.Remove, m.Attr, m.Value)
	}
	for _, m := range r.Members {
		if m.Removable && t.Editable() && g.mustLeave(r, m) {
			t.Remove = appendTo(t.Remove, m.Attr, m.Value)
		} else {
			kept = append(kept, m)
		}
	}
	isEssential := func(m workspace.Member) bool {
		return r.Role == workspace.Library || workspace.KindOf(m.Path) != workspace.Header
	}
	if t.Remove != nil && !r.ListsTargets && !r.ComputedFiles && !slices.ContainsFunc(kept, isEssential) {
		t.Obsolete = true
		for _, m := range kept {
			t.Remove = appendTo(t.Remove, m.Attr, m.Value)
		}
		return t
	}
	for _, m := range kept {
		if f := g.scanned.File(m.Path); f != nil {
			g.hold(t, m.Attr, f)
		} else {
			t.HasUnscanned = true
		}
	}
	return t
}

// mustLeave reports whether a file should leave the rule that lists it.
func (g *grouper) mustLeave(r *workspace.Rule, m workspace.Member) bool {
	d, _ := g.ws.Locate(m.Path)
	f := g.scanned.File(m.Path)
	switch {
	case d == nil:
		return (workspace.KindOf(m.Path) != workspace.OtherFile || m.Attr == workspace.TextualHdrs) && g.isDeletedOrExcluded(r, m)
	case d.Package() != g.pkg:
		return true // Its directory has become a package.
	case !r.LooksGenerated || r.Imported || r.Role != workspace.Library || !g.isLibraryName(r.Name) || f == nil || f.Outline == nil:
		return false
	case m.Attr == workspace.Srcs && f.Role != workspace.Library:
		return !g.hasDependentWithoutMain(r)
	case m.Attr == workspace.Srcs && f.Kind.IsSource() && slices.ContainsFunc(f.IncludedBy, func(by *scan.File) bool { return by.Dir.Package() == g.pkg && by.Role == workspace.Library }):
		return !mayAlsoBeCompiled(r, f)
	case m.Attr == workspace.TextualHdrs && f.Compiled():
		// Nothing includes it any more. A lazy run cannot know that.
		return !g.ws.Lazy() && !lists(r, f, workspace.Srcs) && !g.mayBeIncluded(f)
	}
	return g.pkg.Settings.ByUnit && f.Kind != workspace.OtherFile
}

func (g *grouper) isLibraryName(name string) bool {
	return slices.Contains(g.ws.LibraryNames(g.pkg), name)
}

// hasDependentWithoutMain reports whether a program may have its main from a library.
func (g *grouper) hasDependentWithoutMain(library *workspace.Rule) bool {
	hasMain := func(m workspace.Member) bool { f := g.scanned.File(m.Path); return f != nil && f.HasMain }
	return slices.ContainsFunc(g.scanned.Packages, func(pkg *workspace.Dir) bool {
		return slices.ContainsFunc(pkg.Rules, func(r *workspace.Rule) bool {
			return r.Role != workspace.Library && !slices.ContainsFunc(r.Members, hasMain) && g.ws.Links(r, func(each *workspace.Rule) bool { return each == library })
		})
	})
}

// mayAlsoBeCompiled reports whether a source that is included may be meant for
// both uses, as a template is, or a kernel that macros make variants of.
func mayAlsoBeCompiled(r *workspace.Rule, f *scan.File) bool {
	return lists(r, f, workspace.TextualHdrs) || lists(r, f, workspace.Hdrs) ||
		slices.ContainsFunc(f.Facts.Symbols, func(sym *cpp.Symbol) bool { return sym.Template }) ||
		slices.ContainsFunc(f.IncludedBy, func(other *scan.File) bool { return other.Facts.Defines != nil })
}

func lists(r *workspace.Rule, f *scan.File, attr string) bool {
	return slices.ContainsFunc(r.Members, func(m workspace.Member) bool { return m.Path == f.Path && m.Attr == attr })
}

// mayBeIncluded reports whether a dead branch or a macro may include a file.
func (g *grouper) mayBeIncluded(f *scan.File) bool {
	return slices.ContainsFunc(g.scanned.Files, func(other *scan.File) bool {
		return slices.ContainsFunc(other.Facts.Inactive, func(inc cpp.Include) bool { return filepath.Base(inc.Name) == filepath.Base(f.Path) }) ||
			slices.ContainsFunc(other.Includes, func(inc scan.Include) bool { return inc.File == nil && (inc.Computed || inc.Candidates != nil) })
	})
}

// isDeletedOrExcluded reports whether a listed file that Gazelle's walk did not find has
// been deleted, or excluded in order to drop it from a generated rule.
func (g *grouper) isDeletedOrExcluded(r *workspace.Rule, m workspace.Member) bool {
	if _, err := os.Lstat(filepath.Join(g.ws.Config.RepoRoot, m.Path)); err != nil {
		return !g.pkg.MayDeclare(m.Value)
	}
	// The walk enters neither links to directories nor other repositories.
	parent, _ := workspace.Split(m.Path)
	onDisk := filepath.Join(g.ws.Config.RepoRoot, parent)
	resolved, _ := filepath.EvalSymlinks(onDisk)
	return r.LooksGenerated && resolved == onDisk && !g.ws.InOtherRepository(parent)
}
