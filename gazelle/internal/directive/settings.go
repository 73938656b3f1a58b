// Package directive parses the "# gazelle:sycl_*" comments of build files.
// Package workspace applies those of each directory to its parent's Settings, and
// the later stages read the result.
package directive

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Settings are the directives in force in a directory. They are shared with
// subdirectories and never modified.
type Settings struct {
	// Generate says whether the directory's rules are written.
	Generate bool
	// ByUnit makes a library of each header and its sources, not of the whole
	// directory.
	ByUnit bool
	// AllPlain gives rules to plain C and C++ even if no SYCL code is related.
	AllPlain bool
	// IncludeRoots are workspace-relative directories, in search order.
	IncludeRoots []string
	// Defines are macros as NAME or NAME=VALUE.
	Defines []string
	// Architectures holds values of the rules' list attributes, by attribute.
	Architectures map[string][]string
	// JIT is the value of the rules' jit attribute, if that is set.
	JIT *bool
	// Copts and Linkopts are flags, each with its arguments.
	Copts, Linkopts [][]string
	// Indexes are the workspace-relative files that map headers to labels.
	Indexes []string
	// Import is the nearest gazelle:sycl_compile_commands, or nil.
	Import *Import

	omitted    *omissions         // sycl_omit
	syclFiles  []choice[bool]     // sycl_files and sycl_plain_files
	headers    []pattern          // sycl_header
	tests      []pattern          // sycl_test_files
	unresolved []choice[Severity] // sycl_unresolved
}

// An Import names the compilation databases of a directory.
type Import struct {
	Dir string
	// Files are absolute, or relative to the workspace.
	Files []string
}

// omissions are the operands of gazelle:sycl_omit in one directory, as paths in
// the workspace.
type omissions struct {
	parent *omissions
	dir    string
	paths  map[string]bool
}

// Omits reports whether a file gets a rule only if another includes it.
func (s *Settings) Omits(file string) bool {
	for o := s.omitted; o != nil; o = o.parent {
		for name := file; name != "."; name = path.Dir(name) {
			if o.paths[name] {
				return true
			}
		}
	}
	return false
}

// Severity is what to do about an include that does not resolve.
type Severity uint8

// The values of gazelle:sycl_unresolved.
const (
	Warn Severity = iota
	Fail
	Ignore
)

// Default returns the settings of a tree without directives.
func Default() *Settings {
	s := &Settings{Generate: true}
	for _, glob := range []string{"*_test.*", "*_tests.*", "*_unittest.*", "test_*", "test.*", "**/test/**", "**/tests/**"} {
		s.tests = append(s.tests, pattern{glob: glob, anyDepth: !strings.Contains(glob, "/")})
	}
	return s
}

// SYCLByDirective returns what gazelle:sycl_files or gazelle:sycl_plain_files says
// of a file. stated is false if neither matches it.
func (s *Settings) SYCLByDirective(file string) (isSYCL, stated bool) {
	return lastMatch(s.syclFiles, file)
}

// IsTest reports whether a file is named like a test.
func (s *Settings) IsTest(file string) bool { return anyMatch(s.tests, file) }

// MeansSYCL reports whether a directive says that a header brings in SYCL.
func (s *Settings) MeansSYCL(header string) bool { return anyMatch(s.headers, header) }

// Unresolved returns what to do if a header cannot be resolved.
func (s *Settings) Unresolved(header string) Severity {
	severity, _ := lastMatch(s.unresolved, header)
	return severity
}

// A pattern is a glob for the paths below a directory.
type pattern struct {
	dir, glob string
	// anyDepth matches the glob against the last element of the path only.
	anyDepth bool
}

func (p pattern) matches(name string) bool {
	if p.anyDepth {
		return doublestar.MatchUnvalidated(p.glob, path.Base(name))
	}
	if p.dir != "" {
		name = strings.TrimPrefix(name, p.dir+"/")
	}
	return p.glob == "**" || doublestar.MatchUnvalidated(p.glob, name)
}

func anyMatch(patterns []pattern, name string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.matches(name) })
}

// A choice gives a value to the names that match a pattern.
type choice[T any] struct {
	pattern
	value T
}

func lastMatch[T any](choices []choice[T], name string) (value T, found bool) {
	for _, c := range slices.Backward(choices) {
		if c.matches(name) {
			return c.value, true
		}
	}
	return value, false
}
