package project

import (
	"slices"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// This file matches declared functions with the sources that define them. An
// #include alone does not show that a header in one library is implemented in
// another, nor where a hand-written declaration leads.

// A rivalry is a function that several libraries define.
type rivalry struct {
	function  cpp.Function
	libraries []*Target
}

type definitions struct {
	// inLibraries gives the sources of libraries that define each function.
	inLibraries map[string][]*file
	inTarget    map[functionOf]*file
}

type functionOf struct {
	target *Target
	name   string
}

// findImplementers sets each file's implementers, and each library's RDC.
func (p *Project) findImplementers() {
	defs := definitions{map[string][]*file{}, map[functionOf]*file{}}
	for _, t := range p.targets {
		for _, f := range t.files {
			compiled := t.Role == Library && f.compiled()
			for _, fn := range f.facts.Functions {
				key := functionOf{t, fn.Name}
				if fn.Linkage != cpp.Defined || defs.inTarget[key] == f {
					continue
				}
				defs.inTarget[key] = f
				if compiled {
					defs.inLibraries[fn.Name] = append(defs.inLibraries[fn.Name], f)
					t.RDC = t.RDC || p.isExternal(f, fn)
				}
			}
		}
	}
	for _, t := range p.targets {
		for _, f := range t.files {
			// A rule that Gazelle does not maintain is trusted to be complete.
			if t.editable() && (f.library == t || f.library == nil) {
				p.findImplementersOf(t, f, defs)
			}
		}
	}
}

func (p *Project) findImplementersOf(t *Target, f *file, defs definitions) {
	implement := func(source *file) {
		if !slices.Contains(f.implementers, source) {
			f.implementers = append(f.implementers, source)
		}
	}
	for _, fn := range f.facts.Functions {
		if fn.Linkage != cpp.Declared {
			continue
		}
		external := p.isExternal(f, fn)
		sources := defs.definers(t, f, fn.Name)
		var libraries []*Target
		for _, source := range sources {
			if !slices.Contains(libraries, source.library) {
				libraries = append(libraries, source.library)
			}
		}
		if len(libraries) > 1 {
			if f.rivals == nil && (external || sources[0].includes(f)) {
				f.rivals = &rivalry{fn, libraries}
			}
			continue
		}
		for _, source := range sources {
			if external && source.isSYCL && source.compiled() && source.library != nil {
				source.library.RDC = true
			}
			if source.library != t && source.library != nil {
				implement(source)
			}
		}
	}
	// A header may declare only variables.
	if len(t.sources) == 0 && f.kind == header && f.implementers == nil && f.rivals == nil {
		for _, source := range f.includers {
			if source.compiled() && source.library != nil && source.stem() == f.stem() {
				implement(source)
			}
		}
	}
}

// definers returns the sources that best fit a declaration in f, a file of t:
// one of t's own, else those that include f, else those of its package, else any.
func (defs definitions) definers(t *Target, f *file, name string) []*file {
	if own := defs.inTarget[functionOf{t, name}]; own != nil {
		return []*file{own}
	}
	sources := defs.inLibraries[name]
	// So common a name says little, and comparing all pairs would be slow.
	const many = 32
	if len(sources) > many {
		return filter(f.includers, func(s *file) bool { return s.compiled() && defs.inTarget[functionOf{s.library, name}] == s })
	}
	if len(sources) > 1 {
		for _, preferred := range []func(*file) bool{
			func(s *file) bool { return s.includes(f) && !s.servesTests() },
			func(s *file) bool { return s.library.pkg == t.pkg },
			func(s *file) bool { return !s.servesTests() },
		} {
			if best := filter(sources, preferred); best != nil {
				return best
			}
		}
	}
	return sources
}

// servesTests reports whether a library's source may be a fake or a mock.
func (f *file) servesTests() bool { return f.framework != nil || f.dir.settings.IsTest(f.path) }

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
