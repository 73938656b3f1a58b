package scan

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// maxMacroRounds bounds chains in which a macro from one file uncovers the
// #include of another that defines the next.
const maxMacroRounds = 16

// shareMacros lets conditions see the macros of other files, as in
//
//	#include "config.h"
//	#if USE_SYCL
//
// Preprocessing each translation unit would be exact but take quadratic time.
// Instead a macro counts as possibly defined in all files that share a
// translation unit with its definition. That can only make more code live.
func (s *scanner) shareMacros() {
	for range maxMacroRounds {
		changed := s.spreadDefinitions()
		if len(changed) == 0 {
			return
		}
		for _, f := range changed {
			s.evaluate(f)
		}
		s.scanQueue()
	}
}

// spreadDefinitions adds to the outerMacros of each file the macros that it tests, and that a file
// of the same translation unit defines. It returns the files that gained any.
func (s *scanner) spreadDefinitions() (changed []*File) {
	// testedBy holds, for each macro, the files whose conditions test it.
	testedBy := map[string][]*File{}
	for _, f := range s.Files {
		for _, name := range f.Facts.Undefined {
			testedBy[name] = append(testedBy[name], f)
		}
		for _, m := range f.outerMacros {
			testedBy[m.Name] = append(testedBy[m.Name], f)
		}
	}
	macros, definers := s.definitions(testedBy)
	if len(macros) == 0 {
		return nil
	}

	includes := s.includeGraph(anyInclude)
	components, componentOf := includes.Components()
	isChanged := make([]bool, len(s.Files))
	seen := make([]uint64, len(components)) // one bit for each macro of a batch
	for batch := range slices.Chunk(macros, 64) {
		clear(seen)
		for bit, m := range batch {
			for _, f := range definers[m] {
				seen[componentOf[f.ID]] |= 1 << bit
			}
		}
		spreadUpThenDown(includes, components, componentOf, seen)
		for bit, m := range batch {
			for _, f := range testedBy[m.Name] {
				if seen[componentOf[f.ID]]&(1<<bit) != 0 && f.mayDefine(m) && !isChanged[f.ID] {
					isChanged[f.ID], changed = true, append(changed, f)
				}
			}
		}
	}
	return changed
}

// definitions returns the distinct definitions of the macros that files
// test, and the files in which each holds.
func (s *scanner) definitions(testedBy map[string][]*File) (macros []cpp.Macro, definers map[cpp.Macro][]*File) {
	if len(testedBy) == 0 {
		return nil, nil
	}
	// So many values of one macro are as good as unknown.
	const maxValues = 8
	values := map[string]int{}
	definers = map[cpp.Macro][]*File{}
	for _, f := range s.Files {
		for _, m := range append(s.assumedMacros(f), f.Facts.Defines...) {
			others := testedBy[m.Name]
			if len(others) == 0 || len(others) == 1 && others[0] == f {
				continue
			}
			m.Defined = cpp.Maybe
			if definers[m] == nil && values[m.Name] >= maxValues {
				m.Body, m.Opaque = "", true
			}
			if definers[m] == nil {
				values[m.Name]++
				macros = append(macros, m)
			}
			definers[m] = append(definers[m], f)
		}
	}
	return macros, definers
}

// spreadUpThenDown passes bits to the files that include them, and from those
// to all that they include.
func spreadUpThenDown(includes graph.Graph, components [][]int, componentOf []int, bits []uint64) {
	for c, members := range components {
		for _, id := range members {
			for _, included := range includes[id] {
				bits[c] |= bits[componentOf[included]]
			}
		}
	}
	for c, members := range slices.Backward(components) {
		for _, id := range members {
			for _, included := range includes[id] {
				bits[componentOf[included]] |= bits[c]
			}
		}
	}
}

// mayDefine adds a possible definition to f.outerMacros, and reports whether that
// changed it.
func (f *File) mayDefine(m cpp.Macro) bool {
	i := slices.IndexFunc(f.outerMacros, func(known cpp.Macro) bool { return known.Name == m.Name })
	if i < 0 {
		f.outerMacros = append(f.outerMacros, m)
		return true
	}
	before := f.outerMacros[i]
	f.outerMacros[i] = before.Or(m)
	return f.outerMacros[i] != before
}

// expandInclude handles an "#include MACRO" of an imported source that cannot be
// worked out: it may mean any header that a -D of the source names. Every other
// include stands for itself.
func (s *scanner) expandInclude(f *File, inc cpp.Include) (includes []cpp.Include) {
	if inc.Computed && f.Imported {
		for _, flags := range s.flagsOf(f) {
			for _, m := range flags.Macros {
				named := cpp.Include{Name: strings.Trim(m.Body, `"<>`), Line: inc.Line, Passes: inc.Passes, Doubtful: true}
				if workspace.KindOf(named.Name) != workspace.OtherFile && !slices.Contains(includes, named) {
					includes = append(includes, named)
				}
			}
		}
	}
	if includes == nil {
		return []cpp.Include{inc}
	}
	return includes
}

// assumedMacros returns the macros that directives, rules and commands define
// for f. One that only some of its compilations have may be undefined.
func (s *scanner) assumedMacros(f *File) (macros []cpp.Macro) {
	for i, own := range s.flagsOf(f) {
		if i == 0 {
			macros = slices.Clone(own.Macros)
		} else {
			macros = eitherMacros(macros, own.Macros)
		}
	}
	for _, define := range f.Dir.Settings.Defines {
		macros = append(macros, cpp.ParseDefine(define))
	}
	for _, flag := range f.Dir.Settings.Copts {
		if define, ok := strings.CutPrefix(strings.Join(flag, ""), "-D"); ok && define != "" {
			macros = append(macros, cpp.ParseDefine(define))
		}
	}
	return macros
}

// eitherMacros returns what is known if one of two sets of macros is defined.
func eitherMacros(a, b []cpp.Macro) (macros []cpp.Macro) {
	in := func(set []cpp.Macro, name string) cpp.Macro {
		if i := slices.IndexFunc(set, func(m cpp.Macro) bool { return m.Name == name }); i >= 0 {
			return set[i]
		}
		return cpp.Macro{}
	}
	for _, m := range slices.Concat(a, b) {
		if in(macros, m.Name).Defined == cpp.No {
			macros = append(macros, in(a, m.Name).Or(in(b, m.Name)))
		}
	}
	return macros
}
