package project

import (
	"slices"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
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
func (p *Project) shareMacros() {
	for range maxMacroRounds {
		changed := p.spreadDefinitions()
		if len(changed) == 0 {
			return
		}
		for _, f := range changed {
			p.evaluate(f)
		}
		p.scanQueue()
	}
}

// spreadDefinitions extends the files' outer macros, and returns those that
// gained any.
func (p *Project) spreadDefinitions() (changed []*file) {
	askers := map[string][]*file{}
	for _, f := range p.scanned {
		for _, name := range f.facts.Undefined {
			askers[name] = append(askers[name], f)
		}
		for _, m := range f.outer {
			askers[m.Name] = append(askers[m.Name], f)
		}
	}
	macros, definers := p.definitions(askers)
	if len(macros) == 0 {
		return nil
	}

	includes := p.includeGraph(func(*file, edge) bool { return true })
	components, componentOf := includes.Components()
	isChanged := make([]bool, len(p.scanned))
	seen := make([]uint64, len(components)) // one bit for each macro of a batch
	for batch := range slices.Chunk(macros, 64) {
		clear(seen)
		for bit, m := range batch {
			for _, f := range definers[m] {
				seen[componentOf[f.id]] |= 1 << bit
			}
		}
		spreadUpThenDown(includes, components, componentOf, seen)
		for bit, m := range batch {
			for _, f := range askers[m.Name] {
				if seen[componentOf[f.id]]&(1<<bit) != 0 && f.mayDefine(m) && !isChanged[f.id] {
					isChanged[f.id], changed = true, append(changed, f)
				}
			}
		}
	}
	return changed
}

// definitions returns the distinct definitions of the macros that files ask
// for, and the files in which each holds.
func (p *Project) definitions(askers map[string][]*file) (macros []cpp.Macro, definers map[cpp.Macro][]*file) {
	if len(askers) == 0 {
		return nil, nil
	}
	// So many values of one macro are as good as unknown.
	const maxValues = 8
	values := map[string]int{}
	definers = map[cpp.Macro][]*file{}
	for _, f := range p.scanned {
		for _, m := range append(p.assumedMacros(f), f.facts.Defines...) {
			others := askers[m.Name]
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

// mayDefine adds a possible definition to f.outer, and reports whether that
// changed it.
func (f *file) mayDefine(m cpp.Macro) bool {
	i := slices.IndexFunc(f.outer, func(known cpp.Macro) bool { return known.Name == m.Name })
	if i < 0 {
		f.outer = append(f.outer, m)
		return true
	}
	before := f.outer[i]
	f.outer[i] = before.Or(m)
	return f.outer[i] != before
}
