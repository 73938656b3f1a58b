package pch

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// A device pass ends by walking all top-level declarations to build a call
// graph. That reads the whole precompiled header back, and is three quarters of
// a small pass. A lean copy of the header leaves most declarations out of that
// walk only; lookup, instantiation and code generation still find them.
//
// Code depends on the graph in two ways: the two outermost functions of a kernel
// are inlined, and callers of parallel_for_work_item are marked. Beyond that
// the graph serves to reject recursion, RTTI, and indirect or undefined calls.
// With a lean header the walk misses those that lie behind a library function.
// So it is only for a source that another target's pass checks, or whose
// unoptimized bitcode has none of them; see calls.go.
//
// The pass also reads back every function that the header defines, in search of the
// kernels and SYCL_EXTERNAL functions from which to follow deferred diagnostics. A
// header's kernels are instantiated by the pass, and the library's SYCL_EXTERNAL functions
// call no code of the user's. So a lean copy hides that list too, unless the user's header has such a function.

// A library file that has none of these words declares nothing that can be the
// outermost function of a kernel.
var launchWords = []string{"RoundedRangeKernel", "KernelFunc", "parallel_for", "single_task", "parallel_for_work_group"}

const launch = "launch"

const (
	hierarchicalWord = "parallel_for_work_item"
	externalWord     = "sycl_device" // what SYCL_EXTERNAL expands to
)

// With one of these words a source needs the whole graph, or may differ from
// what the other target's pass has checked.
var wholeGraphWords = []string{
	hierarchicalWord, "if_architecture_is",
	"__SYCL_TARGET_", "__SPIR", "__NVPTX", "__PTX", "CUDA_ARCH", "__AMD", "__amdgcn", "__gfx", "__GFX",
}

func mentionsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// Rest describes what a pass reads besides the precompiled header.
type Rest struct {
	files        []string // that are not standard headers
	own, library int      // bytes of preprocessed code
	hierarchical bool
	external     bool  // its own code has SYCL_EXTERNAL
	externals    table // as in an index
}

func (r *Rest) add(l line, x *Index) {
	switch {
	case has(x.files, l.file.path), l.file.origin == commandLine:
	case l.enters && l.file.origin != standard:
		r.files = append(r.files, l.file.path)
	case strings.HasPrefix(l.text, "#"):
	case l.file.origin == standard:
		r.library += len(l.text)
		addExternals(r.externals, l.text)
	default:
		r.own += len(l.text)
		r.hierarchical = r.hierarchical || strings.Contains(l.text, hierarchicalWord)
		r.external = r.external || strings.Contains(l.text, externalWord)
	}
}

// Checking a source's bitcode means parsing it twice. Up to this much code of its own, with
// standard headers counted at a fortieth, that costs less than the whole call graph.
const (
	smallSource       = 48 << 10
	libraryPerOwnByte = 40
)

// CheckLean says why a pass should not try a lean header. Otherwise it says
// whether the pass's bitcode needs a check, given that another target's pass may have made one.
func (x *Index) CheckLean(rest *Rest, checkedElsewhere, checkable bool) (needsCheck bool, refusal *Refusal) {
	switch {
	case x.facts[noLeanFact] != "":
		return false, &Refusal{Reason: x.facts[noLeanFact]}
	case len(x.entries) == 0:
		return false, refuse("", "the format of this compiler's precompiled headers is not recognised")
	case rest == nil:
		return false, refuse("", "the preprocessor fails")
	case rest.hierarchical:
		return false, refuse("", "the code of %s depends on the whole call graph", hierarchicalWord)
	case checkedElsewhere:
		if x.facts[specificFact] != "" {
			return false, refuse("", "%s has code for particular targets", x.Named())
		}
		for _, path := range rest.files {
			if text, err := os.ReadFile(path); err != nil || mentionsAny(text, wholeGraphWords) {
				return false, refuse("", "%s has code for particular targets", path)
			}
		}
		return false, nil
	case !checkable:
		return false, refuse("", "no SPIR-V pass of the same target checks the source")
	case rest.external:
		return false, refuse("", "bitcode does not show which functions are declared SYCL_EXTERNAL")
	case rest.own+rest.library/libraryPerOwnByte > smallSource || x.facts[kernelsFact] != "":
		return false, refuse("", "the source is so large that checking its bitcode would cost more than it saves")
	}
	return true, nil
}

// addEntries notes the top-level declarations of a header. In a format that it does not know, there are none.
func (x *Index) addEntries(header string, launching table) error {
	data, err := os.ReadFile(header)
	if err != nil {
		return err
	}
	declarations, _ := topLevelDeclarations(data)
	for _, d := range declarations {
		if d.file == "" {
			continue
		}
		path := plan.Normalize(d.file)
		if x.entries[strconv.Itoa(d.offset)] = ""; has(launching, path) || !has(x.files, path) {
			x.entries[strconv.Itoa(d.offset)] = launch
		}
	}
	if x.facts[externalFact] == "" {
		x.facts[deferredFact] = strconv.FormatUint(bitThatHidesDeferred(data), 10)
	}
	return nil
}

// WriteLean writes a lean copy of a precompiled header.
func (x *Index) WriteLean(header, path string) error {
	var hidden []int64
	for key, kind := range x.entries {
		offset, err := strconv.ParseInt(key, 10, 64)
		if err != nil {
			return err
		}
		if kind != launch {
			hidden = append(hidden, offset)
		}
	}
	from, err := os.Open(header)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(path)
	if err != nil {
		return err
	}
	defer to.Close()
	_, err = io.Copy(to, from)
	if err == nil && len(hidden) > 0 {
		start := slices.Min(hidden)
		err = edit(to, start, slices.Max(hidden)+declarationSize, func(list []byte) {
			for _, offset := range hidden {
				clear(list[offset-start:][:declarationSize])
			}
		})
	}
	if bit, _ := strconv.ParseInt(x.facts[deferredFact], 10, 64); err == nil && bit != 0 {
		err = edit(to, bit/8, bit/8+1, func(b []byte) { b[0] |= 1 << (bit % 8) })
	}
	return errors.Join(err, to.Close())
}

// edit changes the bytes of a file from start up to end.
func edit(file *os.File, start, end int64, change func([]byte)) error {
	part := make([]byte, end-start)
	if _, err := file.ReadAt(part, start); err != nil {
		return err
	}
	change(part)
	_, err := file.WriteAt(part, start)
	return err
}
