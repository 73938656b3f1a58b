package workspace

import (
	"maps"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
)

// Outside is what a rule gets, itself or through its dependencies, from places that
// cannot be read, such as another repository or the system.
type Outside struct {
	// Labels are the dependencies whose headers it can include, and that are no C++
	// rules of the workspace. Rules share this map.
	Labels map[label.Label]bool
	// UnknownSymbols says that those places may define any symbol. UnknownHeaders says that
	// they may provide headers that neither gazelle:resolve nor an index names.
	UnknownSymbols, UnknownHeaders bool
}

// Outside returns what r gets from places that cannot be read. r may be nil.
func (w *Workspace) Outside(r *Rule) Outside {
	if r == nil {
		return Outside{}
	}
	return w.outside(r, true)
}

// outside is Outside for r itself if own is set, and otherwise for r's dependents.
// It is worked out once, since a search for each include would take quadratic time.
func (w *Workspace) outside(r *Rule, own bool) Outside {
	cached := &r.exportedOutside
	if own {
		cached = &r.ownOutside
	}
	if *cached != nil {
		return **cached
	}
	unknown := r.UnknownFlags || r.UnknownDeps
	o := &Outside{UnknownSymbols: unknown, UnknownHeaders: unknown}
	*cached = o
	for _, dep := range r.Deps {
		var from Outside
		if rule := w.Rule(dep.Label); rule != nil {
			from = w.outside(rule, false)
		} else {
			unknown := w.MayProvideAnything(dep.Label)
			from = Outside{map[label.Label]bool{dep.Label: true}, unknown, unknown && dep.Mark == "" && !w.indexed[dep.Label]}
		}
		if o.UnknownSymbols = o.UnknownSymbols || from.UnknownSymbols; own || !dep.Private {
			o.Labels, o.UnknownHeaders = union(o.Labels, from.Labels), o.UnknownHeaders || from.UnknownHeaders
		}
	}
	return *o
}

// union changes neither set, and returns one of them if that holds the other.
func union(a, b map[label.Label]bool) map[label.Label]bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for l := range b {
		if !a[l] {
			both := maps.Clone(a)
			maps.Copy(both, b)
			return both
		}
	}
	return a
}

// Has reports whether one of Labels matches.
func (o Outside) Has(match func(label.Label) bool) bool {
	for l := range o.Labels {
		if match(l) {
			return true
		}
	}
	return false
}

// SeesLibraryNamedAfter reports whether r has a library that cannot be read and is named
// after a header, as @fmt is after fmt/core.h. r may be nil.
func (w *Workspace) SeesLibraryNamedAfter(r *Rule, header string) bool {
	first, _, _ := strings.Cut(header, "/")
	name := strings.ToLower(Stem(first))
	isName := func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		return word == name || word == "lib"+name
	}
	isSeparator := func(c rune) bool { return strings.ContainsRune("@/:_-.+~", c) }
	return w.Outside(r).Has(func(l label.Label) bool {
		return w.MayProvideAnything(l) && slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(l.String()), isSeparator), isName)
	})
}

// MayProvideAnything reports whether nothing is known of the headers and symbols
// of a label that is no C++ rule of the workspace.
func (w *Workspace) MayProvideAnything(l label.Label) bool {
	if l.Repo != "" {
		return l.Repo != w.rulesRepo() && !w.IsFramework(l)
	}
	d := w.Dir(l.Pkg)
	if d == nil {
		return w.IsDir(l.Pkg)
	}
	kind := d.others.calls[l.Name].Kind
	return d.MayDeclare(l.Name) && kind != "cc_proto_library" && kind != "cc_grpc_library"
}

// IsFramework reports whether a label is in the module of a test framework.
func (w *Workspace) IsFramework(l label.Label) bool {
	return l.Repo != "" && slices.ContainsFunc(wellknown.Frameworks, func(fw *wellknown.Framework) bool { return l.Repo == w.Config.ModuleToApparentName(fw.Module) })
}
