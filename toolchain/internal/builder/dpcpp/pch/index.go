package pch

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// An Index says what a precompiled header depends on and what it brings.
type Index struct {
	facts table // by the keys below

	options table // of the pass that made it, numbered
	flags   table // given to the driver, numbered

	files       table // that it was made from; "once" for those with #pragma once
	spellings   table // of files, in the directives of those
	directories table // that hold the user's files among them

	names      table // every identifier in the files; its value is used, called or ""
	predefined table // the #define line of each macro of the compiler and the command line
	macros     table // the last #define or #undef of each macro that the files touch

	classes   table // the names that follow "class" or "struct" in the user's files
	externals table // functions that device code may call without a definition
	entries   table // by offset, its top-level declarations: "launch" for those that a lean copy keeps

	copies []string // not stored: files that this pass finds in place of the header's, with the same text
}

// A table's keys have no tabs or newlines.
type table = map[string]string

// The keys of an index's facts.
const (
	failureFact     = "failure"     // why there is no header
	noLeanFact      = "nolean"      // why there is no lean copy of it
	sourceFact      = "source"      // the file that was precompiled
	namedFact       = "named"       // the user's header that it includes, if it is not <sycl/sycl.hpp>
	digestFact      = "digest"      // of its preprocessed text
	counterFact     = "counter"     // the value of __COUNTER__ after it
	foundFact       = "found"       // the spellings that the user's directories hold
	kernelsFact     = "kernels"     // set if it has kernels of its own
	kernelNamesFact = "kernelnames" // the declarations of the types that name those
	specificFact    = "specific"    // set if its user's files have code for one device target
	externalFact    = "external"    // set if they have SYCL_EXTERNAL
	deferredFact    = "deferred"    // the bit that a lean copy sets, or 0
)

func newIndex() *Index {
	x := &Index{}
	for _, t := range x.tables() {
		*t = table{}
	}
	return x
}

func (x *Index) tables() []*table {
	return []*table{&x.facts, &x.options, &x.flags, &x.files, &x.spellings, &x.directories, &x.names,
		&x.predefined, &x.macros, &x.classes, &x.externals, &x.entries}
}

func has(t table, key string) bool {
	_, ok := t[key]
	return ok
}

func sortedKeys(t table) []string {
	return slices.Sorted(maps.Keys(t))
}

func numbered(list []string) table {
	t := table{}
	for i, item := range list {
		t[fmt.Sprintf("%06d", i)] = item
	}
	return t
}

func inOrder(t table) []string {
	var list []string
	for _, key := range sortedKeys(t) {
		list = append(list, t[key])
	}
	return list
}

// Each table is stored as a line for each entry, and then this.
const endOfTable = "\f\n"

var (
	escaper   = strings.NewReplacer("\n", "\x00")
	unescaper = strings.NewReplacer("\x00", "\n")
)

func (x *Index) write(path string) error {
	var text strings.Builder
	for _, t := range x.tables() {
		for _, key := range sortedKeys(*t) {
			text.WriteString(key + "\t" + escaper.Replace((*t)[key]) + "\t\n")
		}
		text.WriteString(endOfTable)
	}
	return os.WriteFile(path, []byte(text.String()), 0o666)
}

// ReadIndex reads the index that Build wrote.
func ReadIndex(path string) (*Index, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	x := &Index{}
	parts := strings.Split(string(text), endOfTable)
	if len(parts) != len(x.tables())+1 {
		return nil, fmt.Errorf("%s is not the index of a precompiled header", path)
	}
	for i, t := range x.tables() {
		*t = make(table, strings.Count(parts[i], "\n"))
		for entry := range strings.Lines(parts[i]) {
			key, value, _ := strings.Cut(strings.TrimSuffix(entry, "\t\n"), "\t")
			(*t)[key] = unescaper.Replace(value)
		}
	}
	return x, nil
}

// Failure says why the header could not be precompiled, or returns nil.
func (x *Index) Failure() *Refusal {
	if failure := x.facts[failureFact]; failure != "" {
		return &Refusal{Reason: failure}
	}
	return nil
}

// Disable turns the header off for a reason or, with leanOnly, its lean copies, and writes the index again.
func (x *Index) Disable(path, reason string, leanOnly bool) error {
	x.facts[map[bool]string{false: failureFact, true: noLeanFact}[leanOnly]] = reason
	return x.write(path)
}

// Files lists what a pass that uses the header depends on through it.
func (x *Index) Files() []string {
	return append(sortedKeys(x.files), x.copies...)
}

// Named returns the user's header that was precompiled, or "" for <sycl/sycl.hpp>.
func (x *Index) Named() string {
	return x.facts[namedFact]
}

// defines reports whether a macro is defined after the header, by the header.
func (x *Index) defines(name string) bool {
	return strings.HasPrefix(x.macros[name], "#define")
}
