package resolve

import (
	"fmt"
	"slices"

	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file finds the libraries that a new target needs only for linking. It links
// a library only if that is certain, and otherwise asks the user.
//
// Say //api has a header that declares solve(), and //impl defines it. No include of
// //api leads to //impl, yet its users must link that. Such a declaration is called a
// need, and symbols.go finds them. A target meets a need by depending on the definition.
//
// A library cannot do so if its rule already exists, if several targets define the symbol,
// or if the dependency would close a cycle. It then defers the need to the programs that
// link it. Each of those gets the dependency, or the user gets a message about it.

// A link is a library that a target depends on for its symbols. need is nil if no
// declaration asks for it, as with the library that gives a test its main.
type link struct {
	library *Target
	need    *need
}

// A question is a dependency that the user has to choose for a program. need
// is nil if the choice is among libraries that define main.
type question struct {
	program    *Target
	need       *need
	candidates []*Target
}

// findLinks fills in the links of the new targets, and returns what it could not decide.
func (r *resolver) findLinks() (questions []question) {
	// First come the links that no declaration shows: variants, sources without a header, and mains of tests.
	r.sourcesIn = map[*workspace.Dir][]*scan.File{}
	headerless, testMains := map[*workspace.Dir][]*Target{}, map[*workspace.Dir][]*Target{}
	for _, t := range r.targets {
		r.sourcesIn[t.Package] = append(r.sourcesIn[t.Package], t.Sources...)
		if t.suppliesMain() && r.primary(t) == t {
			testMains[t.mainFor()] = append(testMains[t.mainFor()], t)
		} else if r.isHeaderless(t) {
			headerless[t.Package] = append(headerless[t.Package], t)
		}
	}
	for _, t := range r.targets {
		if t.isLibrary() || !t.IsNew() {
			continue
		}
		if t.Variant != nil {
			t.links = append(t.links, link{library: r.targets[t.Variant.ID]})
		}
		for _, library := range headerless[t.Package] {
			if t.Import == nil && (t.servesTests() || !library.servesTests()) {
				t.links = append(t.links, link{library: library})
			}
		}
		questions = append(questions, r.linkTestMain(t, testMains)...)
	}

	// Then each target meets the needs of its own files, and of the headers that it includes.
	needs, byHeader := r.findNeeds(), map[*scan.File][]*need{}
	hasNeeds := r.files.Reaching(func(f *scan.File) bool { return needs[f.ID] != nil })
	defined := map[scan.Identity]bool{}
	for _, t := range r.targets {
		var own []*need
		for _, f := range t.reached {
			if len(t.Sources) > 0 || !r.groups.Holds(t.Target, f) {
				own = append(own, needs[f.ID]...)
			}
		}
		for s := range r.sites(t) {
			if s.File != nil && hasNeeds[s.File.ID] && r.libraryFor(t, s.Include) != nil {
				own = append(own, r.needsOfHeader(s.File, needs, byHeader)...)
			}
		}
		if own != nil {
			r.definitionsOf(t, defined)
		}
		done := map[*need]bool{}
		for _, n := range own {
			if !done[n] && !defined[scan.IdentityOf(n.symbol)] {
				r.linkOrDefer(t, n)
			}
			done[n] = true
		}
	}

	// To break a cycle, first defer the links for names that the target declares but never uses.
	r.deferCyclicLinks(func(t *Target, n *need) bool { return !r.mentions(t, n) })
	r.deferCyclicLinks(func(*Target, *need) bool { return true })
	leadsToDeferred := r.graph(r.successors).Reversed().Reach(func(id int) bool { return r.targets[id].deferred != nil })
	for _, t := range r.targets {
		if !t.isLibrary() && t.Editable() && leadsToDeferred[t.ID] {
			questions = append(questions, r.linkDeferred(t)...)
		}
	}
	return questions
}

// needsOfHeader returns the needs of a header and of those that it includes from its own library.
func (r *resolver) needsOfHeader(header *scan.File, needs [][]*need, cache map[*scan.File][]*need) []*need {
	found, known := cache[header]
	if library := r.groups.Library(header); !known && !library.HoldsImportedHeaders() {
		inLibrary := func(_ *scan.File, inc scan.Include) bool { return r.groups.Library(inc.File) == library }
		for f := range scan.Reached([]*scan.File{header}, inLibrary) {
			found = append(found, needs[f.ID]...)
		}
		cache[header] = found
	}
	return found
}

// linkOrDefer links t with the libraries for a need, or defers it.
func (r *resolver) linkOrDefer(t *Target, n *need) {
	others := filter(n.definers, func(definer *Target) bool { return definer != r.primary(t) })
	// Host code can call a SYCL_EXTERNAL function without rdc.
	hasKernel := slices.ContainsFunc(t.Files, func(f *scan.File) bool { return f.Launches })
	if n.external && others != nil && (t.IsNew() || hasKernel) && r.mentions(t, n) {
		for _, library := range others {
			library.RDC = library.RDC || library.isLibrary() && library.isGenerated()
		}
	}
	// If the target, or a library that it includes, already has one of the definers, that choice stands.
	has := func(definer *Target) bool {
		return slices.Contains(t.uses, definer) || slices.ContainsFunc(t.links, func(l link) bool { return l.library == definer && l.need == nil })
	}
	hasChosen := func(user *Target) bool { return !user.IsNew() && r.alreadyLinked(user, others) != nil }
	if others == nil || !n.instances && (len(others) < len(n.definers) || slices.ContainsFunc(others, has)) || hasChosen(t) || slices.ContainsFunc(t.uses, hasChosen) {
		return
	}
	// An archive or another repository may define what an existing library declares.
	if owner := r.groups.Library(n.file); owner != nil && owner.Rule != nil && owner.Import == nil && r.mayHaveUnseenSymbols(r.targets[owner.ID]) {
		return
	}
	hasLibrary := slices.ContainsFunc(others, (*Target).isLibrary)
	if (!n.included || !t.IsNew() || !hasLibrary) && !r.mentions(t, n) || !n.included && !hasLibrary {
		return
	}
	if libraries, certain := r.candidatesFor(t, n); certain && t.IsNew() {
		for _, library := range libraries {
			t.links = append(t.links, link{library, n})
		}
	} else if libraries != nil || !hasLibrary {
		t.deferred = append(t.deferred, n)
	}
}

// candidatesFor returns the libraries that could meet a need of t, and whether it is
// certain that t should link all of them.
func (r *resolver) candidatesFor(t *Target, n *need) (libraries []*Target, certain bool) {
	libraries = filter(n.definers, func(library *Target) bool {
		return library != r.primary(t) && library.isLibrary() && (t.servesTests() || !library.servesTests())
	})
	sameMakefile := func(library *Target) bool {
		return library.isImporting() && t.isImporting() && library.Import.Command.Target == "" && library.Import.Command.Dir == t.Import.Command.Dir
	}
	samePackage := func(library *Target) bool { return library.Package == t.Package && !t.isLibrary() }
	if !n.instances {
		libraries = prefer(prefer(libraries, sameMakefile), samePackage)
	}
	// A definition that only shares the name may be unrelated.
	mayBeUnrelated := func(library *Target) bool {
		return !n.included && !n.external && !sameMakefile(library) && library.Package != t.Package && (n.isC() || r.besideOtherProgram(t, library))
	}
	return libraries, (len(libraries) == 1 || len(libraries) > 1 && n.instances) && !slices.ContainsFunc(libraries, mayBeUnrelated)
}

// besideOtherProgram reports whether a library lies in or below the directory of a program,
// and t does not. The library is then likely to be that program's own.
func (r *resolver) besideOtherProgram(t, library *Target) bool {
	for d := library.Package; !d.Contains(t.Package); d = d.Parent {
		for _, name := range d.RegularFiles {
			if f := r.files.File(workspace.Join(d.Path, name)); f != nil && f.Role == workspace.Binary {
				return true
			}
		}
	}
	return false
}

// mayHaveUnseenSymbols reports whether an existing target may get symbols from files that
// cannot be read, such as archives and generated sources.
func (r *resolver) mayHaveUnseenSymbols(t *Target) bool {
	return t.Rule != nil && t.Import == nil && (t.HasUnscanned || t.Rule.ListsTargets || t.Rule.UnknownFiles || r.ws.Outside(t.Rule).UnknownSymbols ||
		slices.ContainsFunc(t.Sources, func(f *scan.File) bool { return f.Outline == nil }))
}

// deferCyclicLinks defers those of the links in cycles that match.
func (r *resolver) deferCyclicLinks(match func(*Target, *need) bool) {
	_, componentOf := r.graph(r.successors).Components()
	for _, t := range r.targets {
		t.links = slices.DeleteFunc(t.links, func(l link) bool {
			if l.need == nil || componentOf[l.library.ID] != componentOf[t.ID] || !match(t, l.need) {
				return false
			}
			// No order of archives serves libraries that call each other.
			l.library.AlwaysLink = l.library.AlwaysLink || l.library.IsNew() && len(t.Sources) > 0 && r.mentions(t, l.need)
			t.deferred = append(t.deferred, l.need)
			return true
		})
	}
}

// linkDeferred meets the needs that a program and its libraries have deferred.
func (r *resolver) linkDeferred(program *Target) (questions []question) {
	linked := map[*Target]bool{}
	var deferred []*need
	hidden := false
	visit := func(start *Target) {
		for stack := []*Target{start}; len(stack) > 0; {
			t := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; !linked[t] {
				linked[t], deferred, stack = true, append(deferred, t.deferred...), append(stack, r.successors(t)...)
				hidden = hidden || t.HasUnscanned && t.Import == nil
			}
		}
	}
	isLinked := func(t *Target) bool { return linked[t] }
	visit(program)
	for i := 0; i < len(deferred); i++ {
		n := deferred[i]
		if !n.instances && slices.ContainsFunc(n.definers, isLinked) || slices.ContainsFunc(program.Sources, func(f *scan.File) bool { return f.Defines(n.symbol) }) {
			continue
		}
		libraries, certain := r.candidatesFor(program, n)
		if !certain || !program.IsNew() {
			questions = append(questions, question{program, n, libraries})
			continue
		}
		for _, library := range libraries {
			if !linked[library] {
				program.links = append(program.links, link{library, n})
				visit(library)
			}
		}
	}
	// The rule of an existing program is taken to be complete unless there is reason to doubt it.
	mayBeComplete := !program.IsNew() && (hidden || r.mayHaveUnseenSymbols(program))
	return filter(questions, func(q question) bool {
		return !mayBeComplete && !slices.ContainsFunc(q.need.definers, isLinked) && (program.isGenerated() || slices.ContainsFunc(q.candidates, (*Target).IsNew))
	})
}

// reportLinks warns of the questions that findLinks left open, and of the guesses about new programs: one
// for each of several conflicting sources, and the source that gives tests their main.
func (r *resolver) reportLinks(questions []question) {
	asked := map[string]bool{}
	for _, q := range questions {
		n, program, libraries := q.need, q.program.Label(), labelsOf(q.candidates)
		key := program.String() + libraries
		if asked[key] || !q.program.written || !q.program.Package.Updated {
			continue
		}
		asked[key] = true
		if n == nil {
			r.Warn(report.Choice, program.String(), "this test has no main, and each of %s supplies one; add one of them to its deps", libraries)
			continue
		}
		var text string
		switch {
		case q.candidates == nil:
			text = fmt.Sprintf("is defined only in programs or test code (%s); move its source to a library, and add that", labelsOf(n.definers))
		case len(q.candidates) > 1 && !n.instances:
			text = fmt.Sprintf("is defined in each of %s; add one of them", libraries)
		case !n.included:
			text = fmt.Sprintf("is defined in %s, which does not include this declaration; if both mean the same symbol, add that library", libraries)
		default:
			text = fmt.Sprintf("is defined in %s; add that", libraries)
		}
		r.Problems = append(r.Problems, report.Problem{
			Kind: report.Choice, Place: fmt.Sprintf("%s:%d", n.file.Path, n.symbol.Line), Topic: libraries,
			Text: fmt.Sprintf("%s %s to the deps of %s", n.symbol.FullName(), text, program),
		})
	}
	for _, t := range r.targets {
		if t.Variant != nil {
			r.warn(t, report.Choice, t.Sources[0].Path, "several sources here define the same symbols, so this main gets a program for each; "+
				"%s is the one that links %s; delete its rule if you do not need it", t.Label(), t.Variant.Sources[0].Path)
		} else if t.IsNew() && t.suppliesMain() && t.mainFor() != t.Sources[0].Dir {
			r.warn(t, report.Choice, t.Sources[0].Path, "it has main but no test cases, so it is taken for the main of the tests in and below //%s; "+
				"if it is not, change %s into a test", t.mainFor().Path, t.Label())
		} else if t.IsNew() && t.Role == workspace.Test && len(t.Sources) == 1 && t.Sources[0].MayBeTestMain {
			r.warn(t, report.Choice, t.Sources[0].Path, "it has main but no test cases; if other tests need this main, "+
				"change %s into a library, and list it in their deps in place of the framework's main", t.Label())
		}
	}
}

// isHeaderless reports whether t is a generated library with a source that has no
// header of its own. Nothing shows who needs such a source, so all new programs of
// the package get it.
func (r *resolver) isHeaderless(t *Target) bool {
	if !t.isLibrary() || t.Import != nil || t.HasConflict {
		return false
	}
	if t.Rule != nil && !(t.Rule.LooksGenerated && (t.Package.Settings.ByUnit || slices.Contains(r.ws.LibraryNames(t.Package), t.Name))) {
		return false
	}
	return slices.ContainsFunc(t.Sources, func(f *scan.File) bool {
		hasHeader := slices.ContainsFunc(f.Includes, func(inc scan.Include) bool { return inc.File != nil && r.groups.Holds(t.Target, inc.File) })
		return f.Outline != nil && f.Outline.HasStatements() && !hasHeader
	})
}

// mainFor returns the directory whose tests get main from t, or nil.
func (t *Target) mainFor() *workspace.Dir {
	if i := slices.IndexFunc(t.Sources, func(f *scan.File) bool { return f.MainFor != nil }); i >= 0 {
		return t.Sources[i].MainFor
	}
	return nil
}

func (t *Target) suppliesMain() bool { return t.isLibrary() && t.mainFor() != nil }

// framework returns the test framework that t uses, or nil.
func (t *Target) framework() *wellknown.Framework {
	if i := slices.IndexFunc(t.Sources, func(f *scan.File) bool { return f.Framework != nil }); i >= 0 {
		return t.Sources[i].Framework
	}
	return nil
}

// linkTestMain gives a test without main the nearest library that supplies one, or
// else that of its framework. testMains holds those libraries by mainFor.
func (r *resolver) linkTestMain(t *Target, testMains map[*workspace.Dir][]*Target) []question {
	fw := t.framework()
	if fw == nil || slices.ContainsFunc(t.Sources, func(f *scan.File) bool { return f.HasMain }) {
		return nil
	}
	for d := t.Sources[0].Dir; d != nil; d = d.Parent {
		mains := filter(testMains[d], func(main *Target) bool { return main.framework() == fw })
		if mains = prefer(mains, func(main *Target) bool { return main.Package.Contains(t.Package) }); len(mains) > 1 {
			return []question{{program: t, candidates: mains}}
		} else if len(mains) == 1 {
			t.links = append(t.links, link{library: mains[0]})
			return nil
		}
	}
	if l := r.frameworkTarget(fw, fw.Main); l.Repo != "" {
		t.want(l, dependency{missing: true})
		return nil
	}
	// A copy of the framework in the workspace has its main beside it.
	for s := range r.sites(t) {
		if used := r.libraryFor(t, s.Include); used != nil && wellknown.FrameworkOf(s.Name) == fw {
			l := used.Label()
			if l.Name += "_main"; r.byLabel[l] != nil {
				t.links = append(t.links, link{library: r.byLabel[l]})
			}
		}
	}
	return nil
}
