package group

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// placeFiles finds a target for each file of the package that needs one.
func (g *grouper) placeFiles() {
	var programs, rest []*scan.File
	for _, f := range g.files {
		switch {
		case !g.needsTarget(f):
		case (f.Dir.Imported || g.imported) && (f.Imported || !f.Compiled()):
			g.add(g.importedHeaders(), f)
		case f.Role != workspace.Library || f.MainFor != nil:
			programs = append(programs, f)
		default:
			rest = append(rest, f)
		}
	}
	for _, header := range g.unusedHeaders {
		attr := workspace.TextualHdrs
		if workspace.KindOf(header) == workspace.Header {
			attr = workspace.Hdrs
		}
		g.importedHeaders().list(attr, header)
	}
	if programs == nil && rest == nil {
		return
	}

	// Sources that define the same symbol each need a library of their own. If the
	// package has a single main, each also gets a program: main.cpp with cpu.cpp
	// and gpu.cpp gives the variants main_cpu and main_gpu.
	conflicts := g.findConflicts(rest)
	variants := slices.DeleteFunc(slices.Clone(rest), func(f *scan.File) bool { return conflicts[f] == nil })
	hasVariants := len(variants) > 0 && len(programs) == 1 && programs[0].MainFor == nil && len(g.pkg.Rules) == 0 &&
		!slices.ContainsFunc(variants, func(f *scan.File) bool { return !f.Defines(conflicts[variants[0]]) })

	// Programs come first, since their names must follow their files.
	for _, f := range programs {
		if !hasVariants {
			g.add(g.targetFor(f), f)
		}
	}
	for _, f := range variants {
		library := g.targetFor(f)
		library.HasConflict = true
		if g.add(library, f); hasVariants {
			program := g.newTarget(programs[0].Role, workspace.TargetName(programs[0].Stem()+"_"+f.Stem()))
			program.Variant = library
			g.add(program, programs[0])
		}
	}
	g.placeInLibraries(slices.DeleteFunc(rest, func(f *scan.File) bool { return conflicts[f] != nil }))
}

// needsTarget reports whether a file has yet to be placed.
func (g *grouper) needsTarget(f *scan.File) bool {
	// Only a library can share the file with other targets.
	shared := slices.ContainsFunc(f.IncludedBy, func(by *scan.File) bool {
		holders := g.Holders[by.ID]
		return holders == nil || slices.ContainsFunc(holders, func(h Holder) bool { return !g.Holds(h.Target, f) })
	})
	switch t := g.Library(f); {
	case t != nil:
		// Only sources in textual_hdrs reach the sandbox of a new rule that includes them.
		isNew := func(by *scan.File) bool { return g.Holders[by.ID] == nil || len(g.ws.Listing(by.Path)) == 0 }
		if shared && f.Kind.IsSource() && t.Editable() && t.Package == g.pkg && !t.Rule.ComputedFiles &&
			!slices.Contains(g.Holders[f.ID], Holder{t, true}) && (t.Rule.LooksGenerated || slices.ContainsFunc(f.IncludedBy, isNew)) {
			t.list(workspace.TextualHdrs, f.Path)
			g.hold(t, workspace.TextualHdrs, f)
		}
		return false
	case f.Err == scan.ErrBadName:
		return false
	case g.Holders[f.ID] != nil:
		return shared
	case len(f.IncludedBy) > 0:
		return true
	}
	return f.Err == nil && !f.Generated && f.Kind != workspace.OtherFile && f.Kind != workspace.Misnamed && !f.Dir.Imported &&
		WhyUncompilable(f) == "" && (f.Role == workspace.Library || !g.pkg.HasMacroFor(f.Path))
}

// WhyUncompilable says why a new source cannot compile, or returns "". Such a source
// gets no rule, since it would break "bazel build //...".
func WhyUncompilable(f *scan.File) string {
	needsWindows := func(inc scan.Include) bool {
		return inc.File == nil && !inc.Doubtful && strings.EqualFold(inc.Name, "windows.h")
	}
	switch {
	case !f.Compiled():
	case slices.ContainsFunc(f.Includes, needsWindows):
		return "it includes windows.h, which Linux does not have"
	case f.Facts.ErrorLine > 0 && len(f.Dir.Package().Rules) > 0:
		return fmt.Sprintf(`it would stop at the #error in line %d; if it lacks a macro, set that with "# gazelle:sycl_define NAME"`, f.Facts.ErrorLine)
	}
	return ""
}

// findConflicts returns the sources that define a symbol twice, among new files and
// the package's libraries. It sets HasConflict on the libraries that have one.
func (g *grouper) findConflicts(added []*scan.File) map[*scan.File]*cpp.Symbol {
	sources := slices.DeleteFunc(slices.Clone(added), func(f *scan.File) bool { return !f.Compiled() })
	libraries := slices.DeleteFunc(slices.Clone(g.targets), func(t *Target) bool { return t.Role != workspace.Library })
	for _, t := range libraries {
		sources = append(sources, t.Sources...)
	}
	conflicts := scan.Conflicts(sources)
	for _, t := range libraries {
		t.HasConflict = slices.ContainsFunc(t.Sources, func(f *scan.File) bool { return conflicts[f] != nil || len(g.Holders[f.ID]) > 1 })
	}
	return conflicts
}

// placeInLibraries adds each file to the library that has the rest of its unit, or
// else to a new library for its unit or its directory.
func (g *grouper) placeInLibraries(files []*scan.File) {
	units := [][]*scan.File{files}
	if len(files) > 0 && (g.pkg.Settings.ByUnit || len(g.pkg.Rules) > 0) {
		units = g.units(files)
	}
	type purpose struct{ forTests, needsSYCL bool }
	shared := map[purpose]*Target{}
	for _, unit := range units {
		var t *Target
		unit = slices.DeleteFunc(unit, func(f *scan.File) bool {
			library := g.Library(f)
			if library != nil && library.Editable() && library.Import == nil && library.Package == g.pkg && len(g.Holders[f.ID]) == 1 {
				t = library
			}
			return library != nil
		})
		if t == nil && len(unit) > 0 && g.pkg.Settings.ByUnit {
			t = g.targetFor(unit[max(slices.IndexFunc(unit, func(f *scan.File) bool { return f.Kind == workspace.Header }), 0)])
		}
		needsSYCL := slices.ContainsFunc(unit, func(f *scan.File) bool { return f.SYCL })
		for _, f := range unit {
			p := purpose{f.Framework != nil, needsSYCL}
			if t == nil && shared[p] == nil {
				shared[p] = g.directoryLibrary(p.forTests, p.needsSYCL)
			}
			g.add(cmp.Or(t, shared[p]), f)
		}
	}
}

// units groups the new files and those already in libraries. A unit is a header
// with the sources that implement it. Units that include each other merge.
func (g *grouper) units(added []*scan.File) [][]*scan.File {
	files := slices.Concat(added, slices.DeleteFunc(slices.Clone(g.files), func(f *scan.File) bool { return g.Library(f) == nil }))
	slices.SortFunc(files, scan.ByPath)
	index := make(map[*scan.File]int, len(files))
	for i, f := range files {
		index[f] = i
	}
	needs := make(graph.Graph, len(files))
	for i, f := range files {
		isDefined := func(sym *cpp.Symbol) bool { return sym.Linkage == cpp.Declared && f.Defines(sym) }
		for _, inc := range f.Includes {
			if j, ok := index[inc.File]; ok {
				needs[i] = append(needs[i], j)
				if f.Stem() == inc.File.Stem() || f.Compiled() && slices.ContainsFunc(inc.File.Facts.Symbols, isDefined) {
					needs[j] = append(needs[j], i)
				}
			}
		}
	}
	components, _ := needs.Components()
	units := make([][]*scan.File, len(components))
	for i, component := range components {
		slices.Sort(component)
		for _, j := range component {
			units[i] = append(units[i], files[j])
		}
	}
	slices.SortFunc(units, func(a, b []*scan.File) int { return scan.ByPath(a[0], b[0]) })
	return units
}

// directoryLibrary returns the library for files that belong to no other. Helpers
// that use a test framework have their own, to keep the framework out of programs.
func (g *grouper) directoryLibrary(forTests, needsSYCL bool) *Target {
	names := g.ws.LibraryNames(g.pkg)
	testing := names[0] + "_testing"
	if forTests {
		names = []string{testing}
	}
	var syclLibraries []*Target
	for _, t := range g.targets {
		r := t.Rule
		switch {
		case t.Role != workspace.Library || !t.Editable() || t.Import != nil || t.HasConflict || len(t.Sources) > 0 && t.Sources[0].MainFor != nil:
		case r != nil && needsSYCL && !r.SYCL && !r.LooksGenerated:
			// It would become SYCL, and so would all programs that link it.
		case slices.Contains(names, t.Name):
			return t
		case r != nil && r.SYCL && !r.ComputedFiles && !r.Forwards() && t.Name != testing:
			syclLibraries = append(syclLibraries, t)
		}
	}
	if len(syclLibraries) == 1 && !forTests {
		return syclLibraries[0]
	}
	return g.newTarget(workspace.Library, names...)
}

// importedHeaders returns the target with Import.Headers.
func (g *grouper) importedHeaders() *Target {
	if g.headers == nil {
		name := g.ws.LibraryNames(g.pkg)[0]
		if g.headers = g.byName[name]; g.headers == nil || !g.headers.Obsolete || g.headers.Role != workspace.Library || g.headers.Rule.SYCL {
			g.headers = g.newTarget(workspace.Library, name, name+"_headers")
		}
		g.headers.Import = &Import{Headers: true}
	}
	return g.headers
}

// placePreset makes the target for a preset. A rule that had its sources or its
// name is used again, so that what the user changed in it stays.
func (g *grouper) placePreset(p *Preset) *Target {
	names := p.Names
	if names == nil {
		names = g.namesFor(p.Sources[0], p.Role)
	}
	rank := func(t *Target) int {
		if t.Rule == nil || !t.Rule.Replaced || t.Import != nil && (t.Import.Command != nil || t.Import.Headers) {
			return 0
		}
		sameRole, sameName := (t.Role == workspace.Library) == (p.Role == workspace.Library), slices.Contains(names, t.Name)
		hadSource := slices.ContainsFunc(t.Rule.Released, func(m workspace.Member) bool { return m.Path == p.Sources[0].Path })
		switch {
		case sameName && (sameRole || hadSource && t.Rule.Imported):
			return 2
		case hadSource && (sameRole || t.Rule.Imported && len(t.Rule.Released) == len(p.Sources)):
			return 1
		}
		return 0
	}
	var t *Target
	for _, each := range g.targets[:len(g.pkg.Rules)] {
		if rank(each) > 0 && (t == nil || rank(each) > rank(t)) {
			t = each
		}
	}
	if t == nil {
		t = g.newTarget(p.Role, names...)
	}
	t.Import, g.imported = &Import{Command: p.Command, SearchPath: p.SearchPath}, true
	for _, f := range p.Sources {
		g.add(t, f)
	}
	return t
}

// targetFor returns a target that is named after a file. A rule of that name that
// has lost its files is used again, so that it keeps its attributes.
func (g *grouper) targetFor(f *scan.File) *Target {
	names := g.namesFor(f, f.Role)
	for _, name := range names {
		if t := g.byName[name]; t != nil && t.Obsolete && (t.Role == workspace.Library) == (f.Role == workspace.Library) {
			return t
		}
	}
	return g.newTarget(f.Role, names...)
}

// Suffixes are added to a name that is taken, by role.
var Suffixes = [...]string{workspace.Library: "_lib", workspace.Binary: "_bin", workspace.Test: "_test"}

// namesFor returns the names for a target that is named after a file, best first.
func (g *grouper) namesFor(f *scan.File, role workspace.Role) []string {
	if g.programs == nil {
		g.programs = map[string]int{}
		for _, each := range g.files {
			if each.Role != workspace.Library {
				g.programs[each.Stem()]++
			}
		}
	}
	name := f.Stem()
	if f.Dir != g.pkg && role != workspace.Library && g.programs[name] > 1 {
		name = path.Base(f.Dir.Path) + "_" + name
	}
	name = workspace.TargetName(name)
	return []string{name, name + Suffixes[role]}
}

// newTarget makes a target with the first of names that is free, or else with a
// number after the last.
func (g *grouper) newTarget(role workspace.Role, names ...string) *Target {
	if g.taken == nil {
		g.taken = map[string]bool{"all": true} // The wildcard of that name would hide it.
		for _, name := range g.pkg.GenFiles {
			g.taken[name] = true
		}
		if g.pkg.File != nil {
			// A macro's statement need not have the name of any of its rules.
			for _, r := range g.pkg.File.Rules {
				g.taken[r.Name()] = true
			}
		}
	}
	for i := 0; ; i++ {
		name := fmt.Sprintf("%s%d", names[len(names)-1], i-len(names)+2)
		if i < len(names) {
			name = names[i]
		}
		// A program's output would collide with the outputs of a subdirectory.
		collides := g.pkg.HasFile(name) || role != workspace.Library && g.pkg.HasSubdir(name)
		if !collides && !g.taken[name] && !g.pkg.Declares(name) && g.byName[name] == nil {
			return g.register(&Target{Name: name, Role: role})
		}
	}
}
