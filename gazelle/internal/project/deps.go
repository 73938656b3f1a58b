package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
)

// An Index returns the rules of another language that provide a header.
type Index func(header string) []label.Label

// Deps are the dependencies of a target.
type Deps struct {
	// Public gives each dependency, and whether the target's headers need it.
	Public map[label.Label]bool
	// Problems are the includes that could not be resolved.
	Problems []Problem

	project *Project
	target  *Target
	index   Index
	// uncertain says that the target may need more than Public holds.
	uncertain bool
}

// A Problem is something that the user has to settle.
type Problem struct {
	// Place is a file and line; Text says what is wrong there and how to fix it.
	Place, Text string
	Severity    directive.Severity
}

// Deps returns the dependencies of t, and completes t.Includes. index may be nil.
func (p *Project) Deps(t *Target, index Index) *Deps {
	d := &Deps{Public: map[label.Label]bool{}, project: p, target: t, index: index}
	for _, f := range t.files {
		d.uncertain = d.uncertain || f.problem != nil || f.generated
		for _, e := range f.edges {
			d.include(f, e)
		}
		d.reportRivals(f)
	}
	d.uncertain = d.uncertain || t.rule != nil && (t.rule.hasLabels || t.rule.opaque || t.hasUnknownFiles)
	for _, library := range t.links {
		// A lazy run may have seen only one of several implementations.
		guess := p.lazy() && !library.pkg.updated && !library.TestMain && (t.rule == nil || !slices.Contains(t.rule.deps, library.Label()))
		// Another language may group new files differently.
		if !guess && (library.written || library.rule != nil) {
			d.add(library.Label(), len(t.sources) == 0)
		}
	}
	if p.lacksMain(t) && testMainFor(t) == nil {
		d.addFrameworkMain()
	}
	return d
}

func (d *Deps) add(l label.Label, public bool) {
	if l != d.target.Label() {
		d.Public[l] = d.Public[l] || public
	}
}

func (d *Deps) include(f *file, e edge) {
	p, t, public := d.project, d.target, !f.compiled()
	needsRoot := p.lacksRoot(t, e) && !p.exposesItself(e.file)
	switch {
	case e.system:
	case e.override != nil:
		d.add(*e.override, public)
	case e.file == nil:
		d.external(f, e, public)
	case p.holds(t, e.file):
	case e.file.library != nil && e.file.library.written:
		d.add(e.file.library.Label(), public)
	default:
		owners := d.lookUp(e.file.path)
		if len(owners) > 0 && slices.Contains(d.lookUp(e.Name), owners[0]) {
			needsRoot = false
		}
		if library := e.file.library; len(owners) == 0 && library != nil && library.rule != nil {
			owners = append(owners, library.Label())
		}
		if len(owners) == 0 {
			d.report(f, e, fmt.Sprintf("no library provides %s; list it in one, or add \"# gazelle:resolve sycl %s LABEL\"", e.file.path, e.file.path))
			return
		}
		d.add(owners[0], public)
	}
	if needsRoot {
		t.addRoot(e.root)
	}
}

func (d *Deps) lookUp(header string) []label.Label {
	if d.index == nil {
		return nil
	}
	return d.index(header)
}

// external handles an include that names no one file of the workspace.
func (d *Deps) external(f *file, e edge, public bool) {
	if e.Computed {
		d.report(f, e, fmt.Sprintf("cannot tell which header %s names; add \"# gazelle:sycl_define %s=<HEADER>\", "+
			"or silence this with \"# gazelle:sycl_unresolved ignore %s\"", e.Name, e.Name, e.Name))
		return
	}
	owners := d.lookUp(e.Name)
	if len(owners) == 0 && !e.Angled {
		owners = d.lookUp(cleanJoin(f.dir.rel, e.Name))
	}
	fw := frameworkOf(e.Name)
	switch {
	case len(owners) == 1:
		d.add(owners[0], public)
	case e.candidates != nil:
		d.report(f, e, ambiguity(e))
	case fw != nil && d.project.Config.ModuleToApparentName(fw.module) != "":
		d.add(d.frameworkTarget(fw, fw.library), public)
	case fw != nil:
		d.report(f, e, fmt.Sprintf("cannot find %s; add bazel_dep(name = %q) to MODULE.bazel, or \"# gazelle:resolve sycl %s LABEL\"",
			e.Include, fw.module, e.Name))
	case !e.Optional:
		d.report(f, e, fmt.Sprintf("cannot find %s; add \"# gazelle:resolve sycl %s LABEL\", "+
			"or if the system provides it, \"# gazelle:sycl_unresolved ignore %s\"", e.Include, e.Name, e.Name))
	}
}

func ambiguity(e edge) string {
	const maxShown = 10
	var text strings.Builder
	fmt.Fprintf(&text, "%s is ambiguous; choose with one of these directives:", e.Include)
	for _, f := range e.candidates[:min(len(e.candidates), maxShown)] {
		if root := rootOf(f, e.Name); root != f.path {
			fmt.Fprintf(&text, "\n\t# gazelle:sycl_include_root //%s  # for %s", root, f.path)
		} else {
			fmt.Fprintf(&text, "\n\t# gazelle:resolve sycl %s //%s:NAME  # for %s", e.Name, f.dir.pkg().rel, f.path)
		}
	}
	if more := len(e.candidates) - maxShown; more > 0 {
		fmt.Fprintf(&text, "\n\t(%d more)", more)
	}
	return text.String()
}

func (d *Deps) report(f *file, e edge, text string) {
	d.uncertain = true
	if severity := f.dir.settings.Unresolved(e.Name); severity != directive.Ignore {
		d.Problems = append(d.Problems, Problem{fmt.Sprintf("%s:%d", f.path, e.Line), text, severity})
	}
}

// reportRivals warns that Gazelle will not choose among a function's definitions.
func (d *Deps) reportRivals(f *file) {
	declarers := []*file{f}
	for _, e := range f.edges {
		if d.project.provider(d.target, e.file) != nil {
			declarers = append(declarers, e.file)
		}
	}
	for _, declarer := range declarers {
		if declarer.rivals == nil {
			continue
		}
		d.uncertain = true
		var labels []string
		chosen := d.target.Role == Library // The program chooses.
		for _, library := range declarer.rivals.libraries {
			labels = append(labels, library.Label().String())
			chosen = chosen || slices.Contains(d.target.uses, library) || d.target.rule != nil && slices.Contains(d.target.rule.deps, library.Label())
		}
		if fn := declarer.rivals.function; !chosen {
			d.Problems = append(d.Problems, Problem{
				Place: fmt.Sprintf("%s:%d", declarer.path, fn.Line),
				Text: fmt.Sprintf("%s is defined in each of %s; add one of them to the deps of %s",
					fn.Name, strings.Join(labels, ", "), d.target.Label()),
			})
		}
	}
}

func (d *Deps) frameworkTarget(fw *framework, name string) label.Label {
	return label.New(d.project.Config.ModuleToApparentName(fw.module), fw.pkg, name)
}

// addFrameworkMain adds the library that defines main for a test's framework:
// that of its module, or else the neighbour of a copy in the workspace.
func (d *Deps) addFrameworkMain() {
	fw := d.target.framework()
	if l := d.frameworkTarget(fw, fw.main); l.Repo != "" {
		d.add(l, false)
		return
	}
	for _, f := range d.target.files {
		for _, e := range f.edges {
			if used := d.project.usedBy(d.target, e); used != nil && frameworkOf(e.Name) == fw {
				if main := used.pkg.byName[used.Name+"_main"]; main != nil {
					d.add(main.Label(), false)
				}
			}
		}
	}
}

// Stale reports whether an existing dependency should be removed. That takes
// proof: it has gone, or it is a library of headers that the target does not use.
func (d *Deps) Stale(l label.Label, commented bool) bool {
	if _, needed := d.Public[l]; needed {
		return false
	}
	if d.project.isGone(l) {
		return true
	}
	dep := d.project.target(l)
	if dep == nil || commented || d.uncertain || len(d.target.files) == 0 {
		return false
	}
	return dep.hasHeaders && !slices.Contains(d.target.uses, dep) && (dep.rule == nil || !dep.rule.alwaysLink && !dep.rule.frozen)
}

// isGone reports whether a label surely names nothing once this run is over.
func (p *Project) isGone(l label.Label) bool {
	if l.Repo != "" {
		return false
	}
	if t := p.target(l); t != nil {
		return t.Obsolete && t.written && t.pkg.updated
	}
	d := p.dirs[l.Pkg]
	if d == nil {
		return !p.isDir(l.Pkg)
	}
	// Any other kind of rule may be a macro that declares the name.
	return !d.ignored && !d.hasOtherRules && !d.hasFile(l.Name)
}
