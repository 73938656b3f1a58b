package project

import (
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
)

// link finds the libraries that each target uses and links.
func (p *Project) link() {
	p.findImplementers()
	for _, t := range p.targets {
		for _, f := range t.files {
			for _, e := range f.edges {
				if used := p.usedBy(t, e); used != nil {
					t.uses = append(t.uses, used)
				}
			}
		}
		t.uses = distinct(t.uses)
	}
	behind := p.implementersBehindHeaders()
	for _, t := range p.targets {
		if t.isHeaderless() {
			t.pkg.headerless = append(t.pkg.headerless, t)
		}
	}
	for _, t := range p.targets {
		p.addLinks(t, behind)
	}

	// A cycle of includes has to be reported, but a link is better left out.
	_, componentOf := p.targetGraph(func(t *Target) []*Target { return slices.Concat(t.uses, t.links) }).Components()
	for _, t := range p.targets {
		t.links = slices.DeleteFunc(t.links, func(other *Target) bool { return componentOf[other.id] == componentOf[t.id] })
	}
}

// usedBy returns the other library that an include of t leads to, or nil.
func (p *Project) usedBy(t *Target, e edge) *Target {
	used := p.provider(t, e.file)
	if e.override != nil {
		used = p.target(*e.override)
	}
	if used == t {
		return nil
	}
	return used
}

// implementersBehindHeaders returns a function that gives the implementers of
// a header and of the headers that it includes from its own library.
func (p *Project) implementersBehindHeaders() func(header *file) []*file {
	known := map[*file][]*file{}
	incomplete := map[*Target]bool{}
	for _, f := range p.scanned {
		if f.implementers != nil {
			incomplete[f.library] = true
		}
	}
	return func(header *file) []*file {
		implementers, ok := known[header]
		if ok || !incomplete[header.library] {
			return implementers
		}
		seen := map[*file]bool{header: true}
		for queue := []*file{header}; len(queue) > 0; queue = queue[1:] {
			implementers = append(implementers, queue[0].implementers...)
			for _, e := range queue[0].edges {
				if e.file != nil && e.file.library == header.library && !seen[e.file] {
					seen[e.file], queue = true, append(queue, e.file)
				}
			}
		}
		known[header] = implementers
		return implementers
	}
}

func (p *Project) addLinks(t *Target, behind func(header *file) []*file) {
	forTests := t.Role == Test || slices.ContainsFunc(t.files, (*file).servesTests)
	add := func(source *file) {
		if source.library != t && (forTests || !source.servesTests()) {
			t.links = append(t.links, source.library)
		}
	}
	for _, f := range t.files {
		for _, source := range f.implementers {
			if len(t.sources) > 0 && !slices.Contains(source.library.uses, t) {
				add(source)
			}
		}
		for _, e := range f.edges {
			if p.provider(t, e.file) != nil {
				for _, source := range behind(e.file) {
					if !f.compiled() || !definesAnyOf(f, source, cpp.Defined) {
						add(source)
					}
				}
			}
		}
	}
	if t.Role != Library {
		for _, other := range t.pkg.headerless {
			if forTests || !slices.ContainsFunc(other.sources, (*file).servesTests) {
				t.links = append(t.links, other)
			}
		}
	}
	if p.lacksMain(t) {
		if main := testMainFor(t); main != nil {
			t.links = append(t.links, main)
		}
	}
	t.links = distinct(t.links)
}

// isHeaderless reports whether t is a generated library with a source that has
// no header of its own. Nothing shows who needs such a source, so all programs
// of the package get it.
func (t *Target) isHeaderless() bool {
	return t.Role == Library && !t.TestMain && t.automatic && slices.ContainsFunc(t.sources, func(f *file) bool {
		return f.outline != nil && f.outline.HasStatements() && !slices.ContainsFunc(f.edges, func(e edge) bool { return e.file != nil && e.file.library == t })
	})
}

// lacksMain reports whether t is a test that needs main from a library.
func (p *Project) lacksMain(t *Target) bool {
	if t.Role != Test || t.framework() == nil || slices.ContainsFunc(t.sources, func(f *file) bool { return f.hasMain }) {
		return false
	}
	// Someone may have chosen a library already.
	return t.rule == nil || !slices.ContainsFunc(t.rule.deps, func(l label.Label) bool {
		return strings.Contains(l.Name, "main") && !p.isGone(l)
	})
}

// framework returns the test framework that t uses, or nil.
func (t *Target) framework() *framework {
	for _, f := range t.sources {
		if f.framework != nil {
			return f.framework
		}
	}
	return nil
}

// testMainFor returns the nearest library that supplies main to a test, or nil.
func testMainFor(test *Target) *Target {
	for d := test.pkg; d != nil; d = d.parent {
		for _, t := range d.targets {
			if t.TestMain && t.framework() == test.framework() {
				return t
			}
		}
	}
	return nil
}

func distinct(targets []*Target) []*Target {
	slices.SortFunc(targets, func(a, b *Target) int { return a.id - b.id })
	return slices.Compact(targets)
}

func (p *Project) targetGraph(successors func(*Target) []*Target) graph.Graph {
	g := make(graph.Graph, len(p.targets))
	for id, t := range p.targets {
		for _, next := range successors(t) {
			g[id] = append(g[id], next.id)
		}
	}
	return g
}

// chooseTargets decides which rules to write: those of packages with SYCL, the
// plain ones that use them, and all that either needs.
func (p *Project) chooseTargets() {
	needs := p.targetGraph(func(t *Target) []*Target {
		needed := slices.Concat(t.uses, t.links)
		if t.rule != nil {
			for _, l := range t.rule.deps {
				if dep := p.target(l); dep != nil {
					needed = append(needed, dep)
				}
			}
		}
		return needed
	})
	hasSYCL := map[*dir]bool{}
	for _, t := range p.targets {
		if t.SYCL {
			hasSYCL[t.pkg] = true
		}
	}
	usesSYCL := needs.Reversed().Reach(func(id int) bool { return p.targets[id].SYCL })
	active := needs.Reach(func(id int) bool {
		t := p.targets[id]
		// A lazy run cannot see who needs a library that it once wrote.
		return usesSYCL[id] || hasSYCL[t.pkg] || t.pkg.settings.AllPlain || p.lazy() && t.rule != nil && t.automatic
	})
	for id, t := range p.targets {
		t.active = active[id]
		if p.BesideCC {
			// Sharing the new files of a directory would risk two rules of one name.
			t.SYCL = t.SYCL || t.rule == nil && hasSYCL[t.pkg]
		}
		t.written = t.active && t.editable() && (t.SYCL || !p.BesideCC)
	}
}
