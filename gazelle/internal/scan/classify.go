package scan

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file spreads what is known of each header to the files that include it.

const syclExternal = "SYCL_EXTERNAL"

func anyInclude(*File, Include) bool { return true }

// includeGraph has a node for each file, and an edge for each include that follow accepts.
func (r *Result) includeGraph(follow func(from *File, inc Include) bool) graph.Graph {
	g := make(graph.Graph, len(r.Files))
	for id, f := range r.Files {
		for _, inc := range f.Includes {
			if inc.File != nil && follow(f, inc) {
				g[id] = append(g[id], inc.File.ID)
			}
		}
	}
	return g
}

// An includeSearch reports, by File.ID, whether each file matches or includes one that does.
type includeSearch func(match func(*File) bool) []bool

// searchAlong returns a search that follows only some includes.
func (r *Result) searchAlong(follow func(from *File, inc Include) bool) includeSearch {
	includedBy := r.includeGraph(follow).Reversed()
	return func(match func(*File) bool) []bool {
		return includedBy.Reach(func(id int) bool { return match(r.Files[id]) })
	}
}

// including returns a test for the files that have a matching include.
func including(match func(Include) bool) func(*File) bool {
	return func(f *File) bool { return slices.ContainsFunc(f.Includes, match) }
}

// classify fills in the fields of each File that depend on what it includes, such as SYCL and Role.
func (s *scanner) classify() {
	s.findSYCL()
	for _, f := range s.Files {
		// A SYCL file is compiled only as SYCL, so its other branches are dead.
		f.Includes = slices.DeleteFunc(f.Includes, func(inc Include) bool {
			dead := f.SYCL && inc.Passes&cpp.SYCL == 0
			if dead {
				f.Facts.Inactive = append(f.Facts.Inactive, inc.Include)
			} else if inc.File != nil && inc.File != f {
				inc.File.IncludedBy = append(inc.File.IncludedBy, f)
			}
			if inc.NeedsRoot {
				s.UsedRoots[inc.Root] = true
			}
			return dead
		})
	}

	maybe, surely := s.searchAlong(anyInclude), s.searchAlong(func(_ *File, inc Include) bool { return !inc.Doubtful })
	hasMain := maybe(func(f *File) bool { return f.alwaysMain })
	needsRootPath := maybe(including(func(inc Include) bool { return inc.NeedsRoot && inc.Root == "" && inc.Angled }))
	launches := surely(func(f *File) bool { return f.Facts.Launches })
	openMP := surely(func(f *File) bool { return f.Facts.OpenMP == cpp.Yes })
	for id, f := range s.Files {
		f.HasMain, f.NeedsRootPath, f.Launches, f.OpenMP = hasMain[id] || f.Facts.Main, needsRootPath[id], launches[id], openMP[id]
		if f.Compiled() && strings.HasSuffix(f.Path, ".sycl") {
			f.SYCL, f.NeedsSYCL = true, cpp.Yes // Only the sycl_* rules take this extension.
		}
		if f.Err == ErrSYCLInC && !f.Compiled() {
			f.Err = nil
		} else if f.Compiled() && f.Outline != nil && f.Outline.IsProse() {
			f.Err = errProse
		}
	}
	for _, fw := range wellknown.Frameworks {
		for id, uses := range maybe(including(func(inc Include) bool { return !inc.System && wellknown.FrameworkOf(inc.Name) == fw })) {
			if uses {
				s.Files[id].Framework = fw
			}
		}
	}
	s.findRoles(maybe(func(f *File) bool { return f.Facts.TestCases }))
}

// findSYCL marks the files that reach a SYCL header or use SYCL_EXTERNAL.
func (s *scanner) findSYCL() {
	// forced is what gazelle:sycl_files or gazelle:sycl_plain_files says.
	forced := make([]cpp.Truth, len(s.Files))
	usesExternal := make([]bool, len(s.Files))
	s.ExternalMacros = map[string]bool{syclExternal: true}
	for id, f := range s.Files {
		forced[id] = cpp.Maybe
		if isSYCL, stated := f.Dir.Settings.SYCLByDirective(f.Path); stated && !isSYCL {
			forced[id] = cpp.No
		} else if stated {
			forced[id] = cpp.Yes
		}
		usesExternal[id] = slices.ContainsFunc(f.Facts.Symbols, func(sym *cpp.Symbol) bool { return hasWord(sym.Markers, syclExternal) })
		for _, m := range f.Facts.Defines {
			if hasWord(m.Body, syclExternal) {
				s.ExternalMacros[m.Name], usesExternal[id] = true, true
			}
		}
	}
	// reaching finds the files that lead to a SYCL header, or to a file that
	// matches, through the includes that count.
	reaching := func(counts func(Include) bool, match func(*File) bool) []bool {
		spread := s.searchAlong(func(f *File, inc Include) bool { return forced[f.ID] != cpp.No && counts(inc) })
		return spread(func(f *File) bool {
			return forced[f.ID] != cpp.No && (match(f) || slices.ContainsFunc(f.Includes, func(inc Include) bool { return inc.MeansSYCL && counts(inc) }))
		})
	}
	liveIn := func(passes cpp.Passes) func(Include) bool {
		return func(inc Include) bool { return inc.Passes&passes != 0 }
	}
	// A file that says "sycl::" has it from a header that cannot be read.
	unread := reaching(liveIn(cpp.SYCL), func(f *File) bool {
		return f.Outline == nil || slices.ContainsFunc(f.Includes, func(inc Include) bool { return inc.File == nil })
	})
	isSYCL := reaching(liveIn(cpp.SYCL), func(f *File) bool {
		return f.Kind != workspace.CSource && (forced[f.ID] == cpp.Yes || usesExternal[f.ID] || f.Facts.NamesSYCL && unread[f.ID])
	})
	mustBeSYCL := func(f *File) bool {
		return forced[f.ID] == cpp.Yes || f.Facts.NamesSYCL && f.Facts.Launches && unread[f.ID] && !slices.ContainsFunc(f.Includes, func(inc Include) bool { return inc.MeansSYCL })
	}
	mayNeed := reaching(liveIn(cpp.PlainCxx), mustBeSYCL)
	needs := reaching(func(inc Include) bool { return inc.Sure(cpp.PlainCxx) }, mustBeSYCL)
	needsInC := reaching(func(inc Include) bool { return inc.Sure(cpp.PlainC) }, func(*File) bool { return false })
	for id, f := range s.Files {
		if f.SYCL = isSYCL[id]; f.SYCL && needs[id] {
			f.NeedsSYCL = cpp.Yes
		} else if f.SYCL && mayNeed[id] {
			f.NeedsSYCL = cpp.Maybe
		}
		if f.Kind == workspace.CSource && f.Err == nil && len(s.ws.Listing(f.Path)) == 0 && (needsInC[id] || f.Facts.NamesSYCL && f.Facts.Launches) {
			f.Err = ErrSYCLInC
		}
	}
}

func hasWord(text, word string) bool {
	return strings.Contains(text, word) && slices.Contains(strings.Fields(text), word)
}

// findRoles tells programs, tests and the mains of tests from other files.
func (s *scanner) findRoles(hasTestCases []bool) {
	type testsIn struct {
		dir       *workspace.Dir
		framework *wellknown.Framework
	}
	lackMain := map[testsIn]bool{}
	for _, f := range s.Files {
		switch {
		case !f.Compiled():
		case f.isTest():
			f.Role = workspace.Test
			for d := f.Dir; d != nil && !f.HasMain; d = d.Parent {
				lackMain[testsIn{d, f.Framework}] = true
			}
		case f.HasMain:
			f.Role = workspace.Binary
		}
	}
	for _, f := range s.Files {
		if f.Role != workspace.Test || !f.HasMain || hasTestCases[f.ID] {
			continue
		}
		f.MayBeTestMain = f.Framework != nil && lackMain[testsIn{s.ws.Dir(""), f.Framework}]
		// The tests are in or below its directory, or in the directories beside it.
		// An imported source belongs to one project, so they may be anywhere.
		for d := f.Dir; d != nil && f.MainFor == nil && (f.Imported || d == f.Dir || d == f.Dir.Parent); d = d.Parent {
			if lackMain[testsIn{d, f.Framework}] {
				f.Role, f.MainFor = workspace.Library, d
			}
		}
	}
}

// isTest reports whether a translation unit is a test.
func (f *File) isTest() bool {
	if f.Framework == nil {
		return f.HasMain && f.Dir.Settings.IsTest(f.Path)
	}
	// Helpers for tests have a header of their own.
	isHelper := slices.ContainsFunc(f.Includes, func(inc Include) bool { return inc.File != nil && inc.File.Stem() == f.Stem() })
	return f.Facts.TestCases || f.HasMain || !isHelper && f.Dir.Settings.IsTest(f.Path)
}

// Reaching reports, by File.ID, whether each file matches or may include one that does.
func (r *Result) Reaching(match func(*File) bool) []bool { return r.searchAlong(anyInclude)(match) }
