package resolve

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file turns includes into dependencies and include roots.

// The marks on the entries that directives ask for. A mark is a comment such as
// "# by resolve"; package buildfile explains them.
const (
	resolveMark = "resolve"
	rootMark    = "sycl_include_root"
)

// A dependency is a label that a target needs.
type dependency struct {
	// public says that the target's headers need it.
	public bool
	// missing says that it has to be added to the rule. place is then where it is needed.
	missing bool
	place   string
	// mark names the directive that accounts for it, if any.
	mark string
}

func (s site) place() string { return fmt.Sprintf("%s:%d", s.from.Path, s.Line) }

// want notes that a target needs a label.
func (t *Target) want(l label.Label, dep dependency) {
	if t.wanted == nil {
		t.wanted = map[label.Label]*dependency{}
	}
	known := t.wanted[l]
	if known == nil {
		t.wanted[l] = &dep
		return
	}
	if known.mark != dep.mark && known.mark != workspace.ImportMark {
		known.mark = ""
	}
	if known.public = known.public || dep.public; dep.missing && !known.missing {
		known.missing, known.place = true, dep.place
	}
}

// collectDeps fills in t.wanted from the target's includes and links.
func (r *resolver) collectDeps(t *Target) {
	t.uncertain = t.HasUnscanned || slices.ContainsFunc(t.Files, func(f *scan.File) bool { return f.Outline == nil })
	if t.isImporting() {
		for _, extra := range t.Import.Extras {
			t.want(extra.Label(), dependency{public: true, missing: true, mark: workspace.ImportMark})
		}
	}
	for s := range r.sites(t) {
		if r.resolveInclude(t, s) && r.lacksRoot(t, s) {
			r.addRoot(t, s)
		}
	}
	for _, l := range t.links {
		// A lazy run may have seen only one of several implementations, and another
		// language may group new files differently.
		isGuess := r.ws.Lazy() && !l.library.Package.Updated && l.need != nil
		if !isGuess && (l.library.written || l.library.Rule != nil) {
			t.want(l.library.Label(), dependency{public: len(t.Sources) == 0 || t.Import != nil, missing: true, place: t.Label().String()})
		}
	}
	r.addOpenMP(t)
	if t.isGenerated() && t.Import == nil && slices.ContainsFunc(t.Sources, func(f *scan.File) bool { return f.NeedsRootPath }) &&
		(t.Rule == nil || !slices.Contains(t.Rule.Flags.Roots, "")) {
		t.gain("copts", buildfile.Entry{Value: "-I."}) // The attribute includes cannot name the workspace's root.
	}
}

// resolveInclude finds the dependency for an include. It reports whether the
// include should also get the root that it needs.
func (r *resolver) resolveInclude(t *Target, s site) bool {
	switch libraries := r.providers(t, s.File); {
	case s.System:
		return false
	case s.Override != nil:
		return r.require(t, s, *s.Override, resolveMark)
	case s.File == nil:
		r.resolveOutside(t, s)
	case len(libraries) > 1 && r.usersHaveChosen(t, s, libraries):
		t.uncertain = true
	case len(libraries) > 1:
		r.unresolved(t, s, report.Choice, "%s is in each of %s; add one of them to the deps of %s", s, labelsOf(libraries), t.Label())
	case libraries == nil && r.groups.Holds(t.Target, s.File):
		return r.require(t, s, t.Label(), "")
	case libraries != nil && (libraries[0].written || libraries[0].Rule != nil):
		return r.require(t, s, libraries[0].Label(), "")
	default:
		r.lookUpLater(t, s, s.File.Path, "no library provides %s; list it in the hdrs of one, or add \"# gazelle:resolve sycl %[1]s LABEL\"", s.File.Path)
	}
	return false
}

// require notes that an include needs a label. It reports whether the rule may
// change for the include's sake.
func (r *resolver) require(t *Target, s site, l label.Label, mark string) bool {
	dep := dependency{public: r.exposes(t, s.from), mark: mark}
	switch known := t.wanted[l]; {
	case l != t.Label() && (t.IsNew() || known != nil && known.missing):
		dep.missing = true
	case l == t.Label() || r.provides(t, l):
		if library := r.byLabel[l]; library != nil && library != t && !slices.Contains(r.ws.Direct(t.Rule), library.Rule) {
			library.usedIndirectly = true
		}
		t.want(l, dep)
		return t.IsNew() || t.isGenerated() && !s.Doubtful || s.RootByDirective
	case t.isImporting() || r.surelyNeeds(t, s, l):
		dep.missing = true
	default:
		t.uncertain = true
		return false
	}
	if t.wanted[l] == nil || !t.wanted[l].missing {
		dep.place = s.place()
	}
	t.want(l, dep)
	return true
}

// provides reports whether t's rule gets a label's headers from what it lists.
func (r *resolver) provides(t *Target, l label.Label) bool {
	hasHeaders := func(listed label.Label) bool {
		// Each target of a test framework brings its headers, and cuBLAS, for example, those of the CUDA runtime.
		return listed.Repo == l.Repo && (r.ws.IsFramework(l) || l.Pkg == "sycl/lib" && listed.Pkg == l.Pkg && wellknown.Brings(listed.Name, l.Name))
	}
	return !t.IsNew() && (t.wanted[l] != nil && !t.wanted[l].missing || r.ws.SeesLabel(t.Rule, l) || r.ws.Outside(t.Rule).Has(hasHeaders))
}

// mayProvide reports whether an existing rule may get an included header from a
// dependency that cannot be read, and so not from the label l.
func (r *resolver) mayProvide(t *Target, s site, l label.Label) bool {
	return s.Override == nil && !t.IsNew() &&
		(r.ws.HasUnknownDeps(t.Rule) || l.Repo != "" && r.ws.Outside(t.Rule).UnknownHeaders || r.ws.SeesLibraryNamedAfter(t.Rule, s.Name))
}

// surelyNeeds reports whether an existing rule, which does not seem to have a label, cannot
// do without it. If that is unknown, it warns the user and returns false.
func (r *resolver) surelyNeeds(t *Target, s site, l label.Label) bool {
	if s.Optional {
		return false // The file asks __has_include, so it does without the header.
	}
	lacking, compiled := r.targetsLacking(t, s, l)
	// A generated library that no program links can change without harm.
	isHarmless := t.isGenerated() && !r.inProgram[t.ID] && !r.ws.Lazy() && !s.Doubtful && !s.from.Compiled()
	switch {
	case lacking == nil && !isHarmless:
		if !compiled && t.isGenerated() {
			r.advise(t, s, "cannot tell whether any build includes %s here; if one does, add %s to the deps of %s", s, l, t.Label())
		}
		return false
	case r.mayProvide(t, s, l) || lacking != nil && !slices.ContainsFunc(lacking, func(other *Target) bool { return !r.mayProvide(other, s, l) }):
		r.advise(t, s, "cannot tell whether %s gets %s from another dependency; if it does not, add %s to its deps", t.Label(), s, l)
		return false
	case s.Override == nil && !t.isGenerated() && !slices.ContainsFunc(lacking, func(other *Target) bool { return !other.IsNew() }):
		// Only new rules need it, so they get it, and t's other users stay as they are.
		for _, other := range lacking {
			other.want(l, dependency{public: true, missing: true, place: s.place()})
		}
		return false
	}
	return true
}

// usersHaveChosen is for an include that several libraries provide, in a header of an existing rule. It
// reports whether some target compiles the include, and each that does already links one of them.
func (r *resolver) usersHaveChosen(t *Target, s site, libraries []*Target) bool {
	lacking, compiled := r.targetsLacking(t, s, libraries[0].Label())
	return !t.IsNew() && compiled && !slices.ContainsFunc(lacking, func(user *Target) bool { return r.alreadyLinked(user, libraries) == nil })
}

// targetsLacking returns the targets that surely compile an include of t and do
// not have its label. compiled says whether any target surely compiles it.
func (r *resolver) targetsLacking(t *Target, s site, l label.Label) (lacking []*Target, compiled bool) {
	// A build for SPIR-V alone never reaches what is only for NVIDIA or AMD.
	const plain, sycl = cpp.PlainC | cpp.PlainCxx, cpp.Host | cpp.SPIRV
	onlyT := s.from.Compiled() || len(r.groups.Holders[s.from.ID]) > 1 || !r.groups.Holds(t.Target, s.from)
	sureIncluders := func(f *scan.File) []*scan.File {
		return filter(f.IncludedBy, func(by *scan.File) bool {
			return slices.ContainsFunc(by.Includes, func(inc scan.Include) bool { return inc.File == f && inc.Sure(plain|sycl) })
		})
	}
	for f := range graph.Walk([]*scan.File{s.from}, sureIncluders) {
		for _, h := range r.groups.Holders[f.ID] {
			other, passes := r.targets[h.ID], plain
			if other.SYCL && f.Kind != workspace.CSource {
				passes = sycl
			}
			if (other == t || !onlyT) && s.Sure(passes) && other.alwaysCompiles(f) {
				if compiled = true; other.Label() != l && !r.provides(other, l) {
					lacking = append(lacking, other)
				}
			}
		}
	}
	return lacking, compiled
}

// exposes reports whether t's dependents may reach one of its files through its headers.
// What that file includes is then needed in deps, and not in implementation_deps.
func (r *resolver) exposes(t *Target, f *scan.File) bool {
	if t.Import != nil || !r.groups.Holds(t.Target, f) || slices.Contains(r.groups.Holders[f.ID], group.Holder{Target: t.Target, Exports: true}) {
		return true
	}
	return !f.Kind.IsSource() && slices.ContainsFunc(f.IncludedBy, func(by *scan.File) bool { return !by.Kind.IsSource() || !r.groups.Holds(t.Target, by) })
}

// lacksRoot reports whether an include needs a root that no existing rule gives t.
func (r *resolver) lacksRoot(t *Target, s site) bool {
	switch {
	case !s.NeedsRoot || s.Root == "" || s.Via != nil && t.Rule != nil:
		return false
	case t.Import != nil && (slices.Contains(t.Import.SearchPath.Roots, s.Root) || slices.Contains(t.Import.SearchPath.QuoteRoots, s.Root)):
		return false
	case t.Rule != nil && (slices.Contains(t.Rule.Includes, s.Root) || slices.Contains(t.Rule.Flags.Roots, s.Root)):
		return false
	}
	return !slices.ContainsFunc(r.groups.Holders[s.File.ID], func(h group.Holder) bool {
		return h.Role == workspace.Library && h.Rule != nil && (slices.Contains(h.Rule.Includes, s.Root) || h.Rule.Renamed[s.Name] == s.File.Path)
	})
}

// addRoot gives an include's root to the header's library. If that is not Gazelle's
// to change in this run, the target that has the include gets it.
func (r *resolver) addRoot(t *Target, s site) {
	if library := r.libraryFor(t, s.Include); library != nil && library.written && library.Package.Updated && library.isGenerated() && library.Import == nil {
		t = library
	}
	entry := buildfile.Entry{Value: buildfile.Literal(t.Package.Relative(s.Root))}
	if s.RootByDirective {
		entry.Mark = rootMark
	}
	t.gain("includes", entry)
}

// addOpenMP turns OpenMP on for a new rule that uses it. Without the flag, the
// compiler would ignore each "#pragma omp" in silence.
func (r *resolver) addOpenMP(t *Target) {
	openMP := r.ws.ToolchainLibrary("openmp")
	i := slices.IndexFunc(t.Sources, func(f *scan.File) bool { return f.OpenMP })
	switch {
	case t.isImporting() && t.Import.Command.OpenMP:
		t.want(openMP, dependency{public: true, missing: !r.provides(t, openMP)})
	case t.Import != nil:
	case i < 0:
		if i = slices.IndexFunc(t.Sources, func(f *scan.File) bool { return f.Facts.OpenMP == cpp.Maybe }); i >= 0 && t.Rule == nil {
			r.warn(t, report.Choice, t.Sources[i].Path, `its "#pragma omp" is under a condition, so OpenMP is off; to turn it on, add -fopenmp to the copts of %s, and %s to its deps`, t.Label(), openMP)
		}
	case t.Rule == nil:
		// The dependency gives the flag only to SYCL sources.
		hasC := slices.ContainsFunc(t.Sources, func(f *scan.File) bool { return f.OpenMP && f.Kind == workspace.CSource })
		if t.want(openMP, dependency{missing: true}); !t.SYCL || hasC {
			t.gain("copts", buildfile.Entry{Value: "-fopenmp"})
		}
	case !t.isGenerated() || t.Rule.HasOpenMP:
	case !t.SYCL:
		r.warn(t, report.Choice, t.Sources[i].Path, `its "#pragma omp" is ignored; add -fopenmp to the copts of %s, and %s to its deps`, t.Label(), openMP)
	case !r.provides(t, openMP):
		r.warn(t, report.Choice, t.Sources[i].Path, `its "#pragma omp" is ignored; add %s to the deps of %s`, openMP, t.Label())
	}
}

// addDeps adds the dependencies that a target is missing, where Bazel allows that.
func (r *resolver) addDeps(t *Target) {
	t.TestOnly = t.Rule == nil && t.suppliesMain()
	byText := func(a, b label.Label) int { return strings.Compare(a.String(), b.String()) }
	for _, l := range slices.SortedFunc(maps.Keys(t.wanted), byText) {
		dep, listed := t.wanted[l], -1
		if t.Rule != nil {
			listed = slices.IndexFunc(t.Rule.Deps, func(each workspace.Dep) bool { return each.Label == l })
		}
		if listed >= 0 {
			// A private dependency becomes public once a header needs it.
			if own := t.Rule.Deps[listed]; own.Private && own.Removable && dep.public && t.isGenerated() {
				t.lose(workspace.PrivateDeps, own.Value)
				t.gain(workspace.PublicDeps, buildfile.Entry{Value: own.Value, Mark: dep.mark})
			}
		} else if dep.missing && l != t.Label() {
			if l, ok := r.usableLabel(t, l, dep.place); ok {
				t.gain(t.attrFor(dep.public), buildfile.Entry{Value: l.Rel("", t.Package.Path).String(), Mark: dep.mark})
			}
		}
	}
}

func (t *Target) attrFor(public bool) string {
	if !public && t.isLibrary() {
		return workspace.PrivateDeps
	}
	return workspace.PublicDeps
}

// usableLabel returns the label by which t can depend on another, or reports why it cannot.
func (r *resolver) usableLabel(t *Target, l label.Label, place string) (label.Label, bool) {
	library := r.byLabel[l]
	if library == nil || library.Rule == nil {
		return l, true
	}
	var obstacle string
	isDropped := func(dep workspace.Dep) bool {
		return dep.Label == t.Label() && library.Package.Updated && slices.Contains(library.Losses[library.attrFor(!dep.Private)], dep.Value)
	}
	switch usable, ok := r.labelFor(t, library); {
	case !ok && r.ws.VisibleTo(library.Rule, t.Package):
		obstacle = fmt.Sprintf("is testonly; remove that attribute from %s, or set it on %s too", l, t.Label())
	case !ok:
		obstacle = fmt.Sprintf(`is not visible to it; add "//%s:__pkg__" to the visibility of %s`, t.Package.Path, l)
	case t.Rule != nil && t.inCycle != 0 && t.inCycle == library.inCycle:
		return l, false // The cycle has been reported.
	case !t.IsNew() && !library.IsNew() && r.alreadyLinked(library, []*Target{t}) != nil && !slices.ContainsFunc(library.Rule.Deps, isDropped):
		obstacle = "depends on it in turn; remove that dependency, or merge the two"
	default:
		t.TestOnly = t.TestOnly || library.Rule.TestOnly && t.Rule == nil && t.Role != workspace.Test
		return usable, true
	}
	r.warn(t, report.Choice, place, "%s needs %s, which %s", t.Label(), l, obstacle)
	return l, false
}

// labelFor returns a label by which Bazel lets t depend on a library: its own, or
// else that of an alias.
func (r *resolver) labelFor(t, library *Target) (label.Label, bool) {
	mayUse := func(rule *workspace.Rule) bool {
		isForTests := t.Rule != nil && t.Rule.TestOnly || t.Rule == nil && t.servesTests()
		return (!rule.TestOnly || isForTests) && r.ws.VisibleTo(rule, t.Package)
	}
	if library.Rule == nil || mayUse(library.Rule) {
		return library.Label(), true
	}
	// An alias of a private library can only be in the same package.
	for _, alias := range library.Package.Rules {
		if alias != t.Rule && alias.Forwards() && !alias.UnknownFlags && slices.Contains(r.ws.Direct(alias), library.Rule) && mayUse(alias) {
			return alias.Label(), true
		}
	}
	return label.NoLabel, false
}
