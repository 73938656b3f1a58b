package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
)

// An assigner divides the files of one package among targets. A file stays in
// the rule that lists it; only files without one are placed.
type assigner struct {
	*Project
	pkg   *dir
	files []*file
	// programs gives the existing binaries and tests that hold each file.
	programs map[*file][]*Target
	// created holds the new libraries of the directory, by whether they serve tests.
	created map[bool]*Target
	// taken holds the names of the package's rules and outputs.
	taken map[string]bool
	stems map[string]int
}

func (p *Project) planPackage(pkg *dir, files []*file) {
	a := assigner{Project: p, pkg: pkg, files: files}
	for _, r := range pkg.rules {
		a.adopt(r)
	}
	if !pkg.writable() || slices.ContainsFunc(pkg.rules, isOpaque) {
		return
	}
	// Programs come first, since their names must follow their files.
	var forLibraries []*file
	for _, f := range files {
		switch {
		case !a.needsTarget(f):
		case f.role() != Library:
			a.program(f).add(f)
		case f.compiled() && f.isTestMain():
			t := a.newTarget(Library, a.namesFor(f, "_lib")...)
			t.TestMain = true
			t.add(f)
		default:
			forLibraries = append(forLibraries, f)
		}
	}
	a.placeInLibraries(forLibraries)
}

func isOpaque(r *existingRule) bool { return r.opaque }

func (a *assigner) register(t *Target) *Target {
	t.id, t.pkg = len(a.targets), a.pkg
	a.targets, a.pkg.targets = append(a.targets, t), append(a.pkg.targets, t)
	if a.pkg.byName == nil {
		a.pkg.byName = map[string]*Target{}
	}
	a.pkg.byName[t.Name] = t
	t.automatic = t.rule == nil || a.isDefaultName(t.Name) || a.pkg.settings.ByUnit
	return t
}

// adopt makes the target of an existing rule.
func (a *assigner) adopt(r *existingRule) {
	t := a.register(&Target{Name: r.name, Role: r.role, SYCL: r.isSYCL, rule: r})
	var kept []member
	for _, m := range r.members {
		if m.removable && t.editable() && a.isMisplaced(t, m) {
			t.remove(m)
		} else {
			kept = append(kept, m)
		}
	}
	isEssential := func(m member) bool { return r.role == Library || kindOf(m.path) != header }
	if t.Remove != nil && !r.hasLabels && !r.hasGlobs && !r.opaque && !slices.ContainsFunc(kept, isEssential) {
		t.Obsolete = true
		return
	}
	for _, m := range kept {
		f := a.scannedFile(m.path)
		if f == nil {
			t.hasHeaders, t.hasUnknownFiles = t.hasHeaders || m.attr != Srcs, true
			continue
		}
		t.hold(m.attr, f)
		if t.Role != Library {
			if a.programs == nil {
				a.programs = map[*file][]*Target{}
			}
			a.programs[f] = append(a.programs[f], t)
		}
	}
	t.TestMain = t.Role == Library && slices.ContainsFunc(t.sources, (*file).isTestMain)
}

// scannedFile returns the file at a path if it has been scanned.
func (a *assigner) scannedFile(path string) *file {
	if f := a.Project.files[path]; f != nil && f.id >= 0 {
		return f
	}
	return nil
}

// isMisplaced reports whether a file should leave the rule that lists it.
func (a *assigner) isMisplaced(t *Target, m member) bool {
	f := a.file(m.path)
	switch {
	case f == nil:
		return (kindOf(m.path) != otherFile || m.attr == TextualHdrs) && a.isWithdrawn(t, m)
	case f.dir.pkg() != a.pkg:
		return true
	case t.Role != Library || !a.isDefaultName(t.Name) || f.id < 0 || f.problem != nil || f.generated:
		return false
	case m.attr == Srcs && f.isSource():
		// It has gained main, or become part of a neighbour.
		if f.role() != Library || slices.ContainsFunc(f.includers, a.isLibraryFile) {
			return !t.rule.alwaysLink
		}
	case m.attr == TextualHdrs && f.compiled():
		// Nothing includes it any more. A lazy run cannot know that.
		return !a.lazy() && !t.rule.customized
	}
	return a.pkg.settings.ByUnit && !t.rule.customized && f.kind != otherFile
}

// isWithdrawn reports whether a listed file that Gazelle's walk did not find has
// been deleted, or excluded in order to drop it from a generated rule.
func (a *assigner) isWithdrawn(t *Target, m member) bool {
	onDisk := filepath.Join(a.Config.RepoRoot, m.path)
	if _, err := os.Lstat(onDisk); err != nil {
		return !a.mayBeOutput(m.entry)
	}
	// The walk does not follow links to directories.
	parent, err := filepath.EvalSymlinks(filepath.Dir(onDisk))
	looksGenerated := !t.rule.customized && (t.automatic || t.Name == targetName(stem(m.path)))
	return err == nil && parent == filepath.Dir(onDisk) && looksGenerated
}

// mayBeOutput reports whether a rule that might generate a file names it.
func (a *assigner) mayBeOutput(entry string) bool {
	return slices.ContainsFunc(a.pkg.info.File.Rules, func(r *rule.Rule) bool {
		return slices.ContainsFunc(r.AttrKeys(), func(key string) bool {
			return !slices.Contains(FileAttrs, key) && (r.AttrString(key) == entry || slices.Contains(r.AttrStrings(key), entry))
		})
	})
}

func (a *assigner) isLibraryFile(f *file) bool { return f.dir.pkg() == a.pkg && f.role() == Library }

// needsTarget reports whether a file has yet to be placed.
func (a *assigner) needsTarget(f *file) bool {
	included := len(f.includers) > 0
	switch {
	case f.library != nil:
		if included && f.isSource() && f.library.editable() && !a.listsAsText(f.library, f) {
			f.library.Add = appendTo(f.library.Add, TextualHdrs, a.pkg.relative(f.path))
			f.library.hasHeaders = true
		}
		return false
	case errors.Is(f.problem, errBadName):
		return false
	case a.programs[f] != nil:
		// Only a library can share the file with other targets.
		return slices.ContainsFunc(f.includers, func(includer *file) bool {
			others := a.programs[includer]
			return others == nil || slices.ContainsFunc(others, func(t *Target) bool { return !slices.Contains(a.programs[f], t) })
		})
	}
	return included || f.problem == nil && !f.generated && f.kind != otherFile
}

// listsAsText reports whether a library offers a source file for inclusion.
func (a *assigner) listsAsText(t *Target, f *file) bool {
	return slices.ContainsFunc(t.rule.members, func(m member) bool { return m.path == f.path && m.attr != Srcs })
}

// program returns the target for a file that is a binary or a test.
func (a *assigner) program(f *file) *Target {
	suffix := "_bin"
	if f.role() == Test {
		suffix = "_test"
	}
	names := a.namesFor(f, suffix)
	// If only the extension has changed, the rule keeps its attributes.
	if t := a.pkg.byName[names[0]]; t != nil && t.Obsolete && t.Role != Library {
		for _, m := range t.rule.members {
			t.remove(m)
		}
		return t
	}
	return a.newTarget(f.role(), names...)
}

func (a *assigner) placeInLibraries(files []*file) {
	if len(files) == 0 {
		return
	}
	units := [][]*file{files}
	if a.pkg.settings.ByUnit || len(a.pkg.rules) > 0 {
		units = a.units(files)
	}
	for _, unit := range units {
		var t *Target
		for _, f := range unit {
			if f.library != nil && f.library.editable() {
				t = f.library
			}
		}
		unit = slices.DeleteFunc(unit, func(f *file) bool { return f.library != nil })
		if t == nil && len(unit) > 0 && a.pkg.settings.ByUnit {
			t = a.unitLibrary(unit)
		}
		for _, f := range unit {
			if t != nil {
				t.add(f)
			} else {
				a.directoryLibrary(f.framework != nil).add(f)
			}
		}
	}
}

// units groups the new files and those already in libraries. A unit is a
// header with the sources that implement it; units that need each other merge.
func (a *assigner) units(added []*file) [][]*file {
	files := slices.Clone(added)
	for _, f := range a.files {
		if f.library != nil {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, byPath)
	index := make(map[*file]int, len(files))
	for i, f := range files {
		index[f] = i
	}
	needs := make(graph.Graph, len(files))
	for i, f := range files {
		for _, e := range f.edges {
			if j, ok := index[e.file]; ok {
				needs[i] = append(needs[i], j)
				if f.stem() == e.file.stem() || f.compiled() && definesAnyOf(f, e.file, cpp.Declared) {
					needs[j] = append(needs[j], i)
				}
			}
		}
	}
	components, _ := needs.Components()
	units := make([][]*file, len(components))
	for i, component := range components {
		slices.Sort(component)
		for _, j := range component {
			units[i] = append(units[i], files[j])
		}
	}
	slices.SortFunc(units, func(a, b []*file) int { return byPath(a[0], b[0]) })
	return units
}

// definesAnyOf reports whether a source defines a function that another file
// has with the given linkage.
func definesAnyOf(source, other *file, linkage cpp.Linkage) bool {
	defined := map[string]bool{}
	for _, fn := range source.facts.Functions {
		defined[fn.Name] = defined[fn.Name] || fn.Linkage == cpp.Defined
	}
	return slices.ContainsFunc(other.facts.Functions, func(fn cpp.Function) bool {
		return fn.Linkage == linkage && defined[fn.Name]
	})
}

// unitLibrary returns a library named after a unit's first header.
func (a *assigner) unitLibrary(unit []*file) *Target {
	i := slices.IndexFunc(unit, func(f *file) bool { return f.kind == header })
	names := a.namesFor(unit[max(i, 0)], "_lib")
	for _, name := range names {
		if t := a.pkg.byName[name]; t != nil && t.Obsolete && t.Role == Library {
			return t
		}
	}
	return a.newTarget(Library, names...)
}

// directoryLibrary returns the library for files that belong to no other.
// Helpers that use a test framework have their own, to keep it out of programs.
func (a *assigner) directoryLibrary(forTests bool) *Target {
	names := a.defaultNames()
	if forTests {
		names = []string{names[0] + "_testing"}
	}
	var sole []*Target
	for _, t := range a.pkg.targets {
		if t.Role != Library || !t.editable() || t.TestMain {
			continue
		}
		if slices.Contains(names, t.Name) || t == a.created[forTests] {
			return t
		}
		if t.rule != nil && t.rule.isSYCL && t.Name != names[0]+"_testing" {
			sole = append(sole, t)
		}
	}
	if len(sole) == 1 && !forTests {
		return sole[0]
	}
	if a.created == nil {
		a.created = map[bool]*Target{}
	}
	a.created[forTests] = a.newTarget(Library, names...)
	return a.created[forTests]
}

// reportOpaque warns that a package's new files were not placed.
func (p *Project) reportOpaque(pkg *dir) {
	if i := slices.IndexFunc(pkg.rules, isOpaque); i >= 0 && pkg.writable() {
		p.warn(pkg, fmt.Sprintf("//%s:%s: cannot tell which files this rule lists, so no file is added to any rule of its package; "+
			`use lists, glob and select, or silence this with "# gazelle:sycl_generate false"`, pkg.rel, pkg.rules[i].name))
	}
}
