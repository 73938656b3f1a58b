package pch

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// With a precompiled header, <sycl/sycl.hpp> comes before the start of a source
// instead of after it. That changes nothing if
//
//   - the start has only directives and standard or SYCL headers, which may come in any order,
//   - the preprocessor makes the same text of the start either way (this file), and
//   - it makes the same text of the headers either way (setup.go).
//
// Any code of the user's rules the header out, as only a compiler could say whether the order matters to it.

// ReadStart has the preprocessor read source up to <sycl/sycl.hpp>, and says why the precompiled header would change it, if it would.
// It returns NoSYCL for a source without anything that can make device code, and has then listed in depfile all that the source includes.
// With a nil index, that is all that it finds out. through lists the user's headers through which the source first reaches SYCL, the outermost first.
func ReadStart(c *plan.Compiler, options plan.Job, source, depfile string, index *Index) (through []string, _ *Refusal) {
	r := newReader(index, placesOf(c, options))
	switch err := preprocess(c, options.WithDepfile(depfile), source, r.places, r.visit); {
	case err != nil:
		return nil, &Refusal{Reason: err.Error()} // if the source is at fault, the real pass reports it
	case !r.deviceCode:
		return nil, NoSYCL
	case r.refusal != nil:
		return r.through, r.refusal
	case !r.arrived:
		return r.through, refuse("Include it, or give the target a precompiled_header.", "the source does not include <sycl/sycl.hpp>")
	}
	if refusal := r.setup.check(c, options); refusal != nil {
		return r.through, refusal
	}
	return r.through, index.readAfter(c, options, source, r.ownLines)
}

// A reader follows a source as the plain pass sees it.
type reader struct {
	index  *Index
	places *places

	deviceCode bool     // there may be some
	arrived    bool     // at <sycl/sycl.hpp>
	through    []string // as ReadStart returns it
	refusal    *Refusal

	setup       *setup
	otherMacros map[string]line // the macros in force that come from library headers outside the index
	ownLines    []line          // all that is not a library's
}

func newReader(index *Index, places *places) *reader {
	r := &reader{index: cmp.Or(index, newIndex()), places: places, otherMacros: map[string]line{}}
	r.setup = newSetup(r.index)
	if index == nil {
		r.refusal = &Refusal{Reason: "there is no precompiled header"}
	}
	return r
}

func (r *reader) visit(l line) bool {
	if !r.deviceCode && l.file.origin == syclPart {
		for f := l.file.parent; f.parent != nil && f.origin == user; f = f.parent {
			r.through = slices.Insert(r.through, 0, f.path)
		}
	}
	// These attributes, such as that of SYCL_EXTERNAL, make device code without any header.
	r.deviceCode = r.deviceCode || l.file.origin == syclPart || l.file.origin == user && !strings.HasPrefix(l.text, "#") &&
		slices.ContainsFunc([]string{"sycl_device", "sycl_kernel", "__sycl_detail__"}, func(word string) bool { return strings.Contains(l.text, word) })
	if r.refusal == nil {
		r.refusal = r.judge(l)
	}
	return !r.arrived && !(r.deviceCode && r.refusal != nil)
}

func (r *reader) judge(l line) *Refusal {
	if r.index.mustMatch(l) {
		r.ownLines = append(r.ownLines, l)
	}
	held := has(r.index.Read, l.file.path)
	name, isMacro := macroName(l.text)
	switch {
	case l.enters && l.file.path == r.places.mainHeader():
		r.arrived = true
		return r.checkArrival()
	case l.enters:
	case isMacro && held:
		delete(r.otherMacros, name)
	case isMacro && l.file.origin == standard:
		r.otherMacros[name] = l
	case isMacro:
		return r.setup.note(name, l)
	case strings.HasPrefix(l.text, "#include"), strings.HasPrefix(l.text, "#__include_macros"):
	case l.file.origin == user && !plan.HasPrefix(l.text, harmlessPragmas...):
		return refuse("Put #include <sycl/sycl.hpp> before that line, or give the target a precompiled_header.", "%s has code before <sycl/sycl.hpp>", l.place())
	}
	return nil
}

// These change nothing but messages.
var harmlessPragmas = []string{"#pragma once", "#pragma GCC diagnostic", "#pragma clang diagnostic",
	"#pragma GCC system_header", "#pragma clang system_header", "#pragma GCC warning", "#pragma warning", "#pragma message"}

func (r *reader) checkArrival() *Refusal {
	for _, name := range sortedKeys(r.otherMacros) {
		if definition := r.otherMacros[name]; r.index.clashes(name, definition.text) {
			return refuse(includeFirst, "%s changes the macro %s, a name that the precompiled headers use", definition.place(), name)
		}
	}
	return nil
}

// clashes reports whether a standard header's last #define or #undef of a macro would change the precompiled ones.
func (x *Index) clashes(name, directive string) bool {
	switch {
	case x.defines(name):
		return directive != x.Macros[name]
	case strings.HasPrefix(directive, "#undef"), directive == "#define "+name+" "+name:
		return false
	case strings.HasPrefix(directive, "#define "+name+"("):
		return x.Names[name] == called
	}
	return x.Names[name] >= used
}

// mustMatch reports whether a line must come out the same with and without the header.
func (x *Index) mustMatch(l line) bool {
	return !l.enters && (l.file.origin == user || l.file.origin == syclPart) && !has(x.Read, l.file.path)
}

// readAfter preprocesses source as it is with the header in front, and checks
// that up to <sycl/sycl.hpp> it gives the expected lines.
func (x *Index) readAfter(c *plan.Compiler, options plan.Job, source string, expected []line) *Refusal {
	outline, empty := c.Temp("outline.h"), c.Temp("empty.h")
	if err := cmp.Or(os.WriteFile(outline, []byte(x.outline()), 0o666), os.WriteFile(empty, nil, 0o666)); err != nil {
		return &Refusal{Reason: err.Error()}
	}
	// The header's other files have guards, or are meant to be read again.
	job := options.IncludingFirst(outline)
	for path, once := range x.Read {
		if once {
			job = append(job, "-remap-file", path+";"+empty)
		}
	}

	places, arrived := placesOf(c, options), false
	var differing *line
	err := preprocess(c, job, source, places, func(l line) bool {
		switch arrived = l.enters && l.file.path == places.mainHeader(); {
		case l.file.path == plan.Normalize(outline), !x.mustMatch(l):
		case len(expected) > 0 && sameTokens(l.text, expected[0].text):
			expected = expected[1:]
		default:
			differing = &l
		}
		return differing == nil && !arrived
	})
	if len(expected) > 0 && err == nil && (differing == nil || expected[0].precedes(*differing)) {
		differing = &expected[0]
	}
	switch {
	case differing != nil:
		return refuse(includeFirst, "%s depends on a macro that the SYCL or standard headers define later", differing.place())
	case err != nil:
		return refuse("", "with the precompiled header's macros, %v", err)
	case !arrived:
		return refuse(includeFirst, "another of SYCL's headers includes <sycl/sycl.hpp>")
	}
	return nil
}

// outline returns a header that leaves the preprocessor as the precompiled one
// does, and is read in a tenth of the time.
func (x *Index) outline() string {
	return strings.Join(slices.Collect(maps.Values(x.Macros)), "\n") + strings.Repeat("\n#if __COUNTER__\n#endif", x.Counter) + "\n"
}

func sameTokens(a, b string) bool {
	return a == b || slices.Equal(slices.Collect(tokens(a)), slices.Collect(tokens(b)))
}
