// Package group divides the scanned files among targets. A file stays in the rule
// that lists it; a file without one joins a library of its package, or becomes a
// program or a test.
//
// It is the third stage of a run, after package scan. It looks at one package at
// a time, and leaves dependencies to package resolve.
package group

import (
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/compiledb"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// A Result holds a target for each existing rule and each new one.
type Result struct {
	// Targets is indexed by Target.ID, and ordered within each package as its
	// build file should be.
	Targets []*Target
	// Holders is indexed by File.ID, and gives the targets that list each file.
	Holders [][]Holder
}

// A Holder is a target that lists a file.
type Holder struct {
	*Target
	// Exports says that the file is among its headers.
	Exports bool
}

// A Target is a rule that exists, or should.
type Target struct {
	ID      int
	Package *workspace.Dir
	Name    string
	Role    workspace.Role
	// Rule is nil if the rule is new.
	Rule *workspace.Rule

	// Files are those of its files that were scanned, and Sources the compiled ones.
	Files, Sources []*scan.File
	// HasUnscanned says that it has other files too.
	HasUnscanned bool
	// Add and Remove hold the changes to the rule's lists of files, by attribute.
	Add, Remove map[string][]string
	// Obsolete says that the rule has lost all its files.
	Obsolete bool

	// HasConflict says that another library of its package defines one of its symbols,
	// as when cpu.cpp and gpu.cpp each define solve(). No program can link both.
	HasConflict bool
	// Variant is set where one main gives a new program for each of those libraries,
	// such as main_cpu and main_gpu. It is the library that this program links.
	Variant *Target

	// Import is nil unless an import wrote the rule, or does so now.
	Import *Import
}

// An Import is what gazelle:sycl_compile_commands knows of a target.
type Import struct {
	// Command is how the other build system compiles the sources. It is nil unless
	// the import is running.
	Command    *compiledb.Command
	SearchPath *scan.SearchPath
	// Headers says that the target is the library for the headers of its package.
	// That has no dependencies, so no include can put it in a cycle. Instead, each
	// target that reaches one of its headers depends on all that those include.
	Headers bool
	// A program or library whose sources differ in package or flags becomes several targets. The one that
	// depends on the others is the primary target, and its Extras lists them. Each of them names it in Primary.
	Extras  []*Target
	Primary *Target
}

// A Preset is a target whose sources and flags a compile_commands.json gives, so that they are not inferred.
type Preset struct {
	// Names are the names to try, or nil for that of the first source.
	Names      []string
	Role       workspace.Role
	Sources    []*scan.File
	Command    *compiledb.Command
	SearchPath *scan.SearchPath
	Extras     []*Preset
}

// Presets are what package importer has decided, which Group takes as given.
type Presets struct {
	Targets []*Preset
	// Headers are files to list although no source includes them, by directory.
	Headers map[*workspace.Dir][]string
}

// Label returns the target's absolute label.
func (t *Target) Label() label.Label { return label.New("", t.Package.Path, t.Name) }

// Editable reports whether the target's rule may be created or changed.
func (t *Target) Editable() bool { return t.Package.Writable() && (t.Rule == nil || !t.Rule.Frozen) }

// HoldsImportedHeaders reports whether Import.Headers is set. t may be nil.
func (t *Target) HoldsImportedHeaders() bool { return t != nil && t.Import != nil && t.Import.Headers }

// Holds reports whether a target lists a file.
func (r *Result) Holds(t *Target, f *scan.File) bool {
	return slices.ContainsFunc(r.Holders[f.ID], func(h Holder) bool { return h.Target == t })
}

// Library returns the first library that offers a file to other targets, or nil.
func (r *Result) Library(f *scan.File) (first *Target) {
	for _, h := range r.Holders[f.ID] {
		if h.Role == workspace.Library && h.Exports {
			return h.Target
		} else if h.Role == workspace.Library && first == nil && h.Import == nil {
			first = h.Target
		}
	}
	return first
}

// Group makes the targets of all packages that were scanned.
func Group(ws *workspace.Workspace, files *scan.Result, presets Presets) *Result {
	result := &Result{Holders: make([][]Holder, len(files.Files))}
	var groupers []*grouper
	byPackage := map[*workspace.Dir]*grouper{}
	grouperOf := func(d *workspace.Dir) *grouper {
		pkg := d.Package()
		if byPackage[pkg] == nil {
			byPackage[pkg] = &grouper{Result: result, ws: ws, scanned: files, pkg: pkg, byName: map[string]*Target{}}
			groupers = append(groupers, byPackage[pkg])
		}
		return byPackage[pkg]
	}
	for _, d := range files.Packages {
		grouperOf(d)
	}
	for _, f := range files.Files {
		g := grouperOf(f.Dir)
		g.files = append(g.files, f)
	}
	for d, headers := range presets.Headers {
		g := grouperOf(d)
		g.unusedHeaders = append(g.unusedHeaders, headers...)
	}
	slices.SortFunc(groupers, func(a, b *grouper) int { return strings.Compare(a.pkg.Path, b.pkg.Path) })

	// A rule may list the files of another package, so all rules come before any new file.
	byRule := map[*workspace.Rule]*Target{}
	for _, g := range groupers {
		slices.SortFunc(g.files, scan.ByPath)
		for _, r := range g.pkg.Rules {
			byRule[r] = g.targetOfRule(r)
		}
	}
	for r, t := range byRule {
		for _, dep := range r.Deps {
			if dep.Mark == workspace.ImportMark && r.Imported && !r.Replaced {
				addExtra(t, byRule[ws.Rule(dep.Label)])
			}
		}
	}
	placed := map[*Preset]*Target{}
	for _, preset := range presets.Targets {
		for _, each := range append([]*Preset{preset}, preset.Extras...) {
			if placed[each] == nil {
				placed[each] = grouperOf(each.Sources[0].Dir).placePreset(each)
			}
			addExtra(placed[preset], placed[each])
		}
	}
	for _, g := range groupers {
		if g.pkg.TakesFiles() {
			g.placeFiles()
		}
	}
	return result
}

func addExtra(primary, extra *Target) {
	if extra != nil && extra != primary && extra.Import != nil {
		primary.Import.Extras, extra.Import.Primary = append(primary.Import.Extras, extra), primary
	}
}

// A grouper divides the files of one package among targets.
type grouper struct {
	*Result
	ws      *workspace.Workspace
	scanned *scan.Result

	pkg           *workspace.Dir
	files         []*scan.File
	unusedHeaders []string
	targets       []*Target
	byName        map[string]*Target
	// imported says that the package has imported targets.
	imported bool
	// headers is the target with Import.Headers, if there is one yet.
	headers *Target
	// taken holds the names of the package's rules and outputs, and programs counts
	// its programs by the stem of their file. Both are made on demand.
	taken    map[string]bool
	programs map[string]int
}

func (g *grouper) register(t *Target) *Target {
	t.ID, t.Package = len(g.Targets), g.pkg
	g.Targets, g.targets, g.byName[t.Name] = append(g.Targets, t), append(g.targets, t), t
	return t
}

// hold records that a file is in an attribute of a target.
func (g *grouper) hold(t *Target, attr string, f *scan.File) {
	exports, holders := attr != workspace.Srcs, g.Holders[f.ID]
	if i := slices.IndexFunc(holders, func(h Holder) bool { return h.Target == t }); i >= 0 {
		holders[i].Exports = holders[i].Exports || exports
	} else {
		g.Holders[f.ID], t.Files = append(holders, Holder{t, exports}), append(t.Files, f)
	}
	if !exports && f.Kind.IsSource() {
		t.Sources = append(t.Sources, f)
	}
}

// add puts a file in the attribute of a target that suits it.
func (g *grouper) add(t *Target, f *scan.File) {
	attr := workspace.TextualHdrs
	if f.Compiled() && !t.HoldsImportedHeaders() {
		attr = workspace.Srcs
	} else if f.Kind == workspace.Header {
		attr = workspace.Hdrs
	}
	if !g.Holds(t, f) {
		t.list(attr, f.Path)
	}
	g.hold(t, attr, f)
}

// list adds a file's entry to an attribute, or keeps it from being removed.
func (t *Target) list(attr, path string) {
	t.Obsolete = false
	if i := slices.Index(t.Remove[attr], t.Package.Relative(path)); i >= 0 {
		t.Remove[attr] = slices.Delete(t.Remove[attr], i, i+1)
	} else {
		t.Add = appendTo(t.Add, attr, t.Package.Relative(path))
	}
}

func appendTo(m map[string][]string, key, value string) map[string][]string {
	if m == nil {
		m = map[string][]string{}
	}
	m[key] = append(m[key], value)
	return m
}
