// Package scan reads the sources and headers of a workspace. It finds the file
// that each #include names, and works out what holds for a file together with all
// that it includes: whether it is SYCL, a program or a test.
//
// It is the second stage of a run, after package workspace. Each file is read
// once, and the work grows in step with the tree. Package group takes the Result.
//
// An include root, or just root, is a directory that must be on the include path:
// for #include "a/b.h" and the file include/a/b.h, it is include.
package scan

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// A Result holds the files that were scanned.
type Result struct {
	// Files is indexed by File.ID.
	Files []*File
	// Packages are the packages that the files belong to.
	Packages []*workspace.Dir
	// ExternalMacros are SYCL_EXTERNAL and the macros that stand for it.
	ExternalMacros map[string]bool
	// UsedRoots are the include roots that some include goes through.
	UsedRoots map[string]bool
	report.Report

	byPath      map[string]*File
	searchPaths map[string]*SearchPath
}

// File returns the file at a path, or nil if it was not scanned.
func (r *Result) File(path string) *File {
	if f := r.byPath[path]; f != nil && f.ID >= 0 {
		return f
	}
	return nil
}

// A File is a source, a header, or anything else that is included.
type File struct {
	ID   int // -1 until the file is queued for scanning
	Path string
	Dir  *workspace.Dir
	Kind workspace.FileKind
	// Generated says that a rule makes the file, so it cannot be read.
	Generated bool
	// Imported says that a compile_commands.json lists the file, or did so at an earlier import.
	Imported bool

	// Outline is nil if the file could not be read, and Err then says why.
	Outline *cpp.Outline
	Err     error
	// Facts are what the file itself says. Its includes are in Includes instead.
	Facts      cpp.Facts
	Includes   []Include
	IncludedBy []*File

	// The fields from here on hold for the file with all that it includes.

	// SYCL says that the file uses SYCL if a SYCL compiler compiles it.
	SYCL bool
	// NeedsSYCL says whether a plain C++ compiler would reach a SYCL header too.
	NeedsSYCL cpp.Truth
	// Launches says that it surely launches a kernel, and OpenMP that it surely
	// has a "#pragma omp".
	Launches, OpenMP bool
	HasMain          bool
	// NeedsRootPath says that it includes <x> by the path from the workspace's root.
	NeedsRootPath bool
	// Framework is the test framework that it uses, or nil.
	Framework *wellknown.Framework
	// Role is the kind of target that the file belongs in.
	Role workspace.Role
	// MainFor is set on a source that only supplies main to tests. It is the
	// directory in and below which those tests are.
	MainFor *workspace.Dir
	// MayBeTestMain says that it has a framework's main and no test cases, while some test has no main.
	MayBeTestMain bool

	queued bool
	// searchPaths are those of the imported sources that reach the file.
	searchPaths []*SearchPath
	// outerMacros are the macros that other files may define for this one.
	outerMacros []cpp.Macro
	// alwaysMain says that the file defines main whatever those macros are.
	alwaysMain bool
}

// Compiled reports whether the file is a translation unit.
func (f *File) Compiled() bool { return f.Imported || f.Kind.IsSource() && len(f.IncludedBy) == 0 }

// Stem returns the file's name without its extension.
func (f *File) Stem() string { return workspace.Stem(f.Path) }

// ServesTests reports whether the file may be a test, a fake or a mock.
func (f *File) ServesTests() bool { return f.Framework != nil || f.Dir.Settings.IsTest(f.Path) }

// Reached yields some files and all that they include, through the includes that follow accepts.
func Reached(files []*File, follow func(from *File, inc Include) bool) iter.Seq[*File] {
	return graph.Walk(files, func(f *File) (included []*File) {
		for _, inc := range f.Includes {
			if inc.File != nil && follow(f, inc) {
				included = append(included, inc.File)
			}
		}
		return included
	})
}

// ByPath orders files by their paths.
func ByPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

// An Include is an #include and what it refers to. One that refers to different
// files for different rules is listed once for each file.
type Include struct {
	cpp.Include
	Found
	// Scopes are the ways of compiling the file that lead to Found, or nil if all do.
	Scopes []Scope
}

// Sure reports whether one of some passes surely reaches the include.
func (inc Include) Sure(passes cpp.Passes) bool { return !inc.Doubtful && inc.Passes&passes != 0 }

// Found is what an #include refers to. The zero value is nothing.
type Found struct {
	File *File
	// Root is the directory that must be on the include path, if NeedsRoot is set.
	// RootByDirective says that gazelle:sycl_include_root names it.
	Root                       string
	NeedsRoot, RootByDirective bool
	// Via is the existing rule whose include path leads to File, if any.
	Via *workspace.Rule
	// Override is the label that gazelle:resolve gives, if any.
	Override *label.Label
	// Candidates are the files that fit, if Gazelle will not choose.
	Candidates []*File
	// Libraries provide the header from another module, the toolchain or protoc.
	Libraries []label.Label
	// System says that the compiler provides the header. Foreign says that a
	// dependency of the rule in another repository seems to.
	System, Foreign bool
	// MeansSYCL says that including the header makes a file SYCL.
	MeansSYCL bool
}

// A Scope is a way of compiling a file: as part of an existing rule, or with the
// search path of an imported source. With neither, the file is new.
type Scope struct {
	Rule *workspace.Rule
	Path *SearchPath
}

// A Compilation is how another build system compiles a source. Package importer
// supplies these, and nothing is inferred about the includes of such a source.
type Compilation = workspace.Flags

// A SearchPath is the include path of imported sources. There is one for each
// list of directories, so pointers to them can be compared.
type SearchPath struct {
	QuoteRoots, Roots []string

	reached map[*File]bool
}

// SearchPath returns the search path with some directories.
func (r *Result) SearchPath(quoteRoots, roots []string) *SearchPath {
	// The workspace's root can only be given as a flag, and flags come first.
	if i := slices.Index(roots, ""); i > 0 {
		roots = slices.Concat([]string{""}, roots[:i], roots[i+1:])
	}
	key := fmt.Sprintf("%q%q", quoteRoots, roots)
	if r.searchPaths[key] == nil {
		r.searchPaths[key] = &SearchPath{quoteRoots, roots, map[*File]bool{}}
	}
	return r.searchPaths[key]
}

// SearchPathOf returns the search path that an import stored in a rule.
func (r *Result) SearchPathOf(rule *workspace.Rule) *SearchPath {
	own, imported := rule.Flags, rule.ImportedFlags
	return r.SearchPath(slices.Concat(own.QuoteRoots, imported.QuoteRoots), slices.Concat(own.Roots, imported.Roots, rule.Includes))
}

// A scanner is the state of Scan.
type scanner struct {
	*Result
	ws             *workspace.Workspace
	compilations   map[string][]Compilation // by source
	queuedPackages map[*workspace.Dir]bool
	queue          []*File
	index          headerIndex
}

// Scan reads the files of the workspace, or in a lazy run those of the directories
// to update and all that they lead to. compilations is by source, and may be nil.
func Scan(ws *workspace.Workspace, compilations map[string][]Compilation) *Result {
	s := &scanner{
		Result:         &Result{UsedRoots: map[string]bool{}, byPath: map[string]*File{}, searchPaths: map[string]*SearchPath{}},
		ws:             ws,
		compilations:   compilations,
		queuedPackages: map[*workspace.Dir]bool{},
	}
	ws.VisitWanted(s.queuePackage)
	for _, source := range slices.Sorted(maps.Keys(compilations)) {
		s.queuePackage(s.file(source).Dir)
	}
	s.scanQueue()
	s.shareMacros()
	s.classify()
	return s.Result
}

// file returns the file at a clean path, or nil. The file may be unscanned.
func (s *scanner) file(path string) *File {
	f, known := s.byPath[path]
	if !known {
		if d, generated := s.ws.Locate(path); d != nil {
			f = &File{ID: -1, Path: path, Dir: d, Kind: workspace.KindOf(path), Generated: generated}
			s.byPath[path] = f
		}
	}
	return f
}
