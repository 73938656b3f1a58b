package pch

import (
	"maps"
	"slices"
	"strings"
)

// An Index says what a precompiled header depends on and what it brings. Build makes it, and each pass that is offered the header reads it.
type Index struct {
	Failure string // why there is no header
	NoLean  string // why a device's header is not lean

	Source  string   // the file that was precompiled
	Named   string   // the user's header that it includes, or "" for <sycl/sycl.hpp>
	Options []string // the significant ones of the pass that made it
	Flags   []string // that the driver was given
	Digest  string   // of its preprocessed text
	Counter int      // the value of __COUNTER__ after it

	Read        map[string]bool // the files that it was made from; true for those with #pragma once
	Directories set             // that hold the user's files among them
	Spellings   set             // of file names, in the directives of all of them
	Found       []string        // the files with such a spelling that the user's directories held

	Names      map[string]use    // every identifier in the files
	Predefined map[string]string // the #define line of each macro of the compiler and the command line
	Macros     map[string]string // the last #define or #undef of each macro that the files touch

	HasKernels  bool
	KernelNames string // the declarations of the types that name its kernels
	Classes     set    // the names that follow "class" or "struct" in the user's files

	Hidden map[int]uint64 // what was erased to make the header lean, by its offset in the file

	copies []string // files that this pass finds in place of the header's, with the same text
}

type set = map[string]bool

// A use says which macros of an identifier's name would change the header.
type use int

const (
	skipped use = iota + 1 // it is only in parts of standard headers that are not compiled
	used                   // a macro without parameters would matter
	called                 // it comes before a parenthesis, so a macro with parameters would matter too
)

func newIndex() *Index {
	return &Index{Read: set{}, Directories: set{}, Spellings: set{}, Classes: set{}, Names: map[string]use{},
		Predefined: map[string]string{}, Macros: map[string]string{}, Hidden: map[int]uint64{}}
}

func has[V any](m map[string]V, key string) bool {
	_, ok := m[key]
	return ok
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

// Files lists what a pass that uses the header depends on through it.
func (x *Index) Files() []string {
	return append(sortedKeys(x.Read), x.copies...)
}

// defines reports whether a macro is defined after the header, by the header.
func (x *Index) defines(name string) bool {
	return strings.HasPrefix(x.Macros[name], "#define")
}
