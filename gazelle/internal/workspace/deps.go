package workspace

import (
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// This file answers questions about what rules already get from their
// dependencies. All branches of a select() count.

// directDeps are a rule's dependencies, with those behind aliases, flags and
// libraries that have no files.
type directDeps struct {
	rules []*Rule
	// foreign are those that are not C++ rules of the workspace.
	foreign []label.Label
	// unknown says that there are more, which cannot be evaluated.
	unknown bool
}

func (w *Workspace) directDeps(r *Rule) *directDeps {
	if r.direct != nil {
		return r.direct
	}
	direct := &directDeps{unknown: r.UnknownDeps}
	r.direct = direct
	for _, each := range r.Deps {
		dep := w.Rule(each.Label)
		if dep == nil {
			direct.foreign = append(direct.foreign, each.Label)
			continue
		}
		if direct.rules = append(direct.rules, dep); dep.Forwards() && dep != r {
			behind := w.directDeps(dep)
			for _, rule := range behind.rules {
				if !slices.Contains(direct.rules, rule) {
					direct.rules = append(direct.rules, rule)
				}
			}
			direct.foreign, direct.unknown = append(direct.foreign, behind.foreign...), direct.unknown || behind.unknown
		}
	}
	return direct
}

// Direct returns the rules that r lists, itself or through an alias or a flag.
func (w *Workspace) Direct(r *Rule) []*Rule { return w.directDeps(r).rules }

// Foreign returns the other labels that r lists in the same way.
func (w *Workspace) Foreign(r *Rule) []label.Label { return w.directDeps(r).foreign }

// Links reports whether r or any rule that is linked with it matches. It tries
// the nearest first. r may be nil.
func (w *Workspace) Links(r *Rule, match func(*Rule) bool) bool { return w.search(r, true, match) }

// Sees is like Links, but for the rules whose headers r can include. It does
// not follow the implementation_deps of other rules.
func (w *Workspace) Sees(r *Rule, match func(*Rule) bool) bool { return w.search(r, false, match) }

// search visits r and its dependencies breadth first, until one matches. If private is set, it
// follows the implementation_deps of every rule, and otherwise only those of r.
func (w *Workspace) search(r *Rule, private bool, match func(*Rule) bool) bool {
	if r == nil {
		return false
	}
	seen := map[*Rule]bool{r: true}
	for queue := []*Rule{r}; len(queue) > 0; queue = queue[1:] {
		if match(queue[0]) {
			return true
		}
		for _, each := range queue[0].Deps {
			if dep := w.Rule(each.Label); dep != nil && !seen[dep] && (private || !each.Private || queue[0] == r) {
				seen[dep], queue = true, append(queue, dep)
			}
		}
	}
	return false
}

// SeesLabel reports whether r can include the headers of a label. r may be nil.
func (w *Workspace) SeesLabel(r *Rule, l label.Label) bool {
	library := w.Rule(l)
	if library == nil || r == nil {
		return w.Outside(r).Labels[l]
	}
	return slices.Contains(w.Direct(r), library) || library != r && w.Sees(r, func(each *Rule) bool { return each == library })
}

// HasUnknownDeps reports whether r may list a rule of the workspace in a way that
// cannot be followed, as through a variable or a macro of another repository.
func (w *Workspace) HasUnknownDeps(r *Rule) bool {
	return w.directDeps(r).unknown || slices.ContainsFunc(w.Foreign(r), func(l label.Label) bool {
		return l.Repo == "" && w.MayProvideAnything(l) && (w.Dir(l.Pkg) == nil || !w.Dir(l.Pkg).Declares(l.Name))
	})
}

// InheritedMacro returns what the defines of r's dependencies say of a macro.
func (w *Workspace) InheritedMacro(r *Rule, name string) cpp.Macro {
	w.directDeps(r) // A lazy run learns of their macros here.
	known, isDefined := w.inherited[name]
	if m, ok := known[r]; ok || !isDefined {
		return m
	}
	if known == nil {
		known = map[*Rule]cpp.Macro{}
		w.inherited[name] = known
	}
	known[r] = cpp.Macro{}
	var m cpp.Macro
	for _, each := range r.Deps {
		dep := w.Rule(each.Label)
		if dep == nil {
			continue
		}
		inherited := w.InheritedMacro(dep, name)
		for _, other := range append([]cpp.Macro{inherited}, dep.Defines...) {
			if other.Name != name || other.Defined == cpp.No {
				continue
			}
			if each.Conditional || each.Private {
				other.Defined = cpp.Maybe
			}
			if m.Defined != cpp.No {
				other.Defined, other.Opaque = max(m.Defined, other.Defined), m.Or(other).Opaque
			}
			m = other
		}
	}
	known[r] = m
	return m
}

// VisibleTo reports whether Bazel lets the rules of a package depend on r.
func (w *Workspace) VisibleTo(r *Rule, pkg *Dir) bool {
	return r.Dir == pkg || r.visibility.Opaque ||
		slices.ContainsFunc(w.labels(r.Dir, r.visibility), func(l label.Label) bool { return w.grants(l, pkg.Path, 0) })
}

// grants reports whether an entry of visibility covers a package.
func (w *Workspace) grants(l label.Label, pkg string, depth int) bool {
	const maxDepth = 8
	within := func(top string) bool { return top == "" || pkg == top || strings.HasPrefix(pkg, top+"/") }
	switch {
	case l.Pkg == "visibility":
		return l.Name == "public"
	case l.Repo != "" || depth == maxDepth:
		return false
	case l.Name == "__pkg__":
		return l.Pkg == pkg
	case l.Name == "__subpackages__":
		return within(l.Pkg)
	}
	d := w.Dir(l.Pkg)
	if d == nil || !d.Declares(l.Name) || d.others.calls[l.Name].List("packages").Opaque {
		return true
	}
	covers := func(spec string) bool {
		top, recursive := strings.CutSuffix(strings.TrimPrefix(spec, "//"), "...")
		return spec == "public" || recursive && within(strings.TrimSuffix(top, "/")) || top == pkg
	}
	group := d.others.calls[l.Name]
	specs := group.List("packages").Values()
	return slices.ContainsFunc(specs, covers) && !slices.ContainsFunc(specs, func(s string) bool { return strings.HasPrefix(s, "-") && covers(s[1:]) }) ||
		slices.ContainsFunc(w.labels(d, group.List("includes")), func(l label.Label) bool { return w.grants(l, pkg, depth+1) })
}
