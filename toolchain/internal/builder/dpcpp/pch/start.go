package pch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

// Start describes a source up to <sycl/sycl.hpp>.
type Start struct {
	// NoDeviceCode says that the source ended without anything that can make device code.
	NoDeviceCode bool
	// Files lists what the preprocessor opened, if NoDeviceCode is set.
	Files []string
	// Refusal is nil if the precompiled header changes nothing.
	Refusal *Refusal
	// Rest describes what a device pass has to read besides the header.
	Rest *Rest
}

// ReadStart has the preprocessor read source up to <sycl/sycl.hpp>. With a nil
// index it only finds out whether there is device code.
func ReadStart(c *plan.Compiler, options plan.Job, source string, index *Index) (*Start, error) {
	depfile := filepath.Join(c.TempDir, "start.deps")
	r := newReader(index, placesOf(c, options))
	if err := preprocess(c, options.WithDepfile(depfile), source, r.places, r.visit); err != nil {
		// If the source is at fault, the real pass reports it.
		return &Start{Refusal: &Refusal{Reason: err.Error()}}, nil
	}
	switch {
	case !r.deviceCode:
		files, err := plan.ReadDepfile(depfile)
		return &Start{NoDeviceCode: true, Files: files, Refusal: NoSYCL}, err
	case r.refusal != nil:
		r.refusal.Through = r.through
		return &Start{Refusal: r.refusal}, nil
	case !r.arrived:
		return &Start{Refusal: refuse("Include it, or give the target a precompiled_header.", "the source does not include <sycl/sycl.hpp>")}, nil
	}
	start := &Start{}
	if start.Refusal = r.setup.check(c, options); start.Refusal == nil {
		start.Rest, start.Refusal = index.readAfter(c, options, source, r.ownLines)
	}
	return start, nil
}

// A reader follows a source as the plain pass sees it.
type reader struct {
	index  *Index
	places *places

	deviceCode bool     // there may be some
	arrived    bool     // at <sycl/sycl.hpp>
	through    []string // as in a Refusal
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
	// SYCL_EXTERNAL and the like need no header.
	r.deviceCode = r.deviceCode || l.file.origin == syclPart || l.file.origin == user && !strings.HasPrefix(l.text, "#") &&
		slices.ContainsFunc([]string{externalWord, "sycl_kernel", "__sycl_detail__"}, func(word string) bool { return strings.Contains(l.text, word) })
	if r.refusal == nil {
		r.refusal = r.judge(l)
	}
	return !r.arrived && !(r.deviceCode && r.refusal != nil)
}

func (r *reader) judge(l line) *Refusal {
	if r.index.mustMatch(l) {
		r.ownLines = append(r.ownLines, l)
	}
	held := has(r.index.files, l.file.path)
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
	case l.file.origin == user && !slices.ContainsFunc(harmlessPragmas, func(pragma string) bool { return strings.HasPrefix(l.text, "#pragma "+pragma) }):
		return refuse("Put #include <sycl/sycl.hpp> before that line, or give the target a precompiled_header.", "%s has code before <sycl/sycl.hpp>", l.place())
	}
	return nil
}

// These change nothing but messages.
var harmlessPragmas = []string{"once", "GCC diagnostic", "clang diagnostic", "GCC system_header", "clang system_header", "GCC warning", "warning", "message"}

func (r *reader) checkArrival() *Refusal {
	var clashes []string
	for name, definition := range r.otherMacros {
		if r.index.clashes(name, definition.text) {
			clashes = append(clashes, name)
		}
	}
	if len(clashes) > 0 {
		name := slices.Min(clashes)
		return refuse(includeFirst, "%s changes the macro %s, a name that the precompiled headers use", r.otherMacros[name].place(), name)
	}
	return nil
}

// clashes reports whether a standard header's last #define or #undef of a macro would change the precompiled ones.
func (x *Index) clashes(name, directive string) bool {
	switch {
	case x.defines(name):
		return directive != x.macros[name]
	case strings.HasPrefix(directive, "#undef"), directive == "#define "+name+" "+name:
		return false
	case strings.HasPrefix(directive, "#define "+name+"("):
		return x.names[name] == called
	}
	return x.names[name] != ""
}

// mustMatch reports whether a line must come out the same with and without the header.
func (x *Index) mustMatch(l line) bool {
	return !l.enters && (l.file.origin == user || l.file.origin == syclPart) && !has(x.files, l.file.path)
}

// readAfter preprocesses source as it is with the header in front, and checks
// that up to <sycl/sycl.hpp> it gives the expected lines.
func (x *Index) readAfter(c *plan.Compiler, options plan.Job, source string, expected []line) (*Rest, *Refusal) {
	outline, empty := filepath.Join(c.TempDir, "outline.h"), filepath.Join(c.TempDir, "empty.h")
	if err := cmp.Or(os.WriteFile(outline, []byte(x.outline()), 0o666), os.WriteFile(empty, nil, 0o666)); err != nil {
		return nil, &Refusal{Reason: err.Error()}
	}
	// The header's other files have guards, or are meant to be read again.
	job := options.IncludingFirst(outline)
	for _, path := range x.Files() {
		if x.files[path] == once {
			job = append(job, "-remap-file", path+";"+empty)
		}
	}

	places, rest := placesOf(c, options), &Rest{externals: table{}}
	arrived := expected == nil
	forHost := slices.Contains(options, "-fsycl-is-host")
	var differing *line
	err := preprocess(c, job, source, places, func(l line) bool {
		switch {
		case l.file.path == plan.Normalize(outline):
		case arrived || l.enters && l.file.path == places.mainHeader():
			arrived = true
			rest.add(l, x)
		case !x.mustMatch(l):
			rest.add(l, x)
		case len(expected) > 0 && sameTokens(l.text, expected[0].text):
			rest.add(l, x)
			expected = expected[1:]
		default:
			differing = &l
		}
		return differing == nil && !(arrived && forHost)
	})
	if len(expected) > 0 && err == nil && (differing == nil || expected[0].precedes(*differing)) {
		differing = &expected[0]
	}
	switch {
	case differing != nil:
		return nil, refuse(includeFirst, "%s depends on a macro that the SYCL or standard headers define later", differing.place())
	case err != nil:
		return nil, refuse("", "with the precompiled header's macros, %v", err)
	case !arrived:
		return nil, refuse(includeFirst, "another of SYCL's headers includes <sycl/sycl.hpp>")
	}
	return rest, nil
}

// ReadRest describes what a pass has to read besides a header that comes before all of the source, or returns nil.
func (x *Index) ReadRest(c *plan.Compiler, options plan.Job, source string) *Rest {
	rest, _ := x.readAfter(c, options, source, nil)
	return rest
}

// outline returns a header that leaves the preprocessor as the precompiled one
// does, and is read in a tenth of the time.
func (x *Index) outline() string {
	var text strings.Builder
	for _, directive := range x.macros {
		text.WriteString(directive + "\n")
	}
	counter, _ := strconv.Atoi(x.facts[counterFact]) // Build has checked it
	text.WriteString(strings.Repeat("#if __COUNTER__\n#endif\n", counter))
	return text.String()
}

func sameTokens(a, b string) bool {
	return a == b || slices.Equal(slices.Collect(tokens(a)), slices.Collect(tokens(b)))
}
