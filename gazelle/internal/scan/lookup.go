package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file finds a header the way a compiler would. Where that needs an include
// path that nothing gives, it infers one. docs/gazelle-reference.md has the order.

// lookUp finds what an include of a file refers to, when the file is compiled in a scope.
func (s *scanner) lookUp(from *File, scope Scope, inc cpp.Include) Found {
	if inc.Computed && inc.Name == "__FILE__" {
		return Found{File: from}
	} else if inc.Computed {
		return Found{}
	}
	found := s.search(from, scope, inc)
	found.MeansSYCL = from.Dir.Settings.MeansSYCL(inc.Name) || found.File == nil && wellknown.MeansSYCL(inc.Name)
	return found
}

// search tries the places where a header may be, in order, and stops at the first that has it.
func (s *scanner) search(from *File, scope Scope, inc cpp.Include) (found Found) {
	name := path.Clean(inc.Name)
	if !inc.Angled && !path.IsAbs(name) {
		if f := s.fileIn(from.Dir.Path, name); f != nil {
			// A generated file lies in another tree, which only a root spans.
			return Found{File: f, Root: from.Dir.Path, NeedsRoot: f.Generated, Override: s.ws.Override(from.Dir, f.Path)}
		}
	}
	if l := s.ws.Override(from.Dir, inc.Name); l != nil {
		found = s.searchPackage(*l, inc)
		found.Override = l
		return found
	}
	if path.IsAbs(name) || wellknown.IsSYCLImplementation(name) {
		return Found{System: true}
	}
	if !inc.Angled {
		if f := s.fileIn("", name); f != nil {
			return Found{File: f}
		}
	}
	if found = s.searchRoots(from.Dir.Settings.IncludeRoots, name); found.File != nil {
		found.RootByDirective = true
		return found
	}
	if scope.Path != nil {
		found = s.searchFlags(scope.Path.QuoteRoots, scope.Path.Roots, name, inc.Angled)
	} else if scope.Rule != nil {
		found = s.searchRule(scope.Rule, name, inc.Angled)
	}
	switch {
	case found.File != nil:
		return found
	case scope.Path == nil:
		return s.infer(from, scope.Rule, inc)
	}
	return s.searchOutside(from, nil, inc)
}

// fileIn returns the file that a clean name refers to from a directory.
func (s *scanner) fileIn(dir, name string) *File {
	if !strings.HasPrefix(name, "..") {
		return s.file(workspace.Join(dir, name))
	}
	if joined := path.Join(dir, name); !strings.HasPrefix(joined, "..") {
		return s.file(joined)
	}
	return nil
}

func (s *scanner) searchRoots(roots []string, name string) Found {
	for _, root := range roots {
		if f := s.fileIn(root, name); f != nil {
			return Found{File: f, Root: root, NeedsRoot: true}
		}
	}
	return Found{}
}

// searchFlags searches the directories of -iquote and -I.
func (s *scanner) searchFlags(quoteRoots, roots []string, name string, angled bool) Found {
	if !angled {
		if found := s.searchRoots(quoteRoots, name); found.File != nil {
			return found
		}
	}
	return s.searchRoots(roots, name)
}

// searchRule searches the include path that a rule has from its flags and dependencies.
func (s *scanner) searchRule(r *workspace.Rule, name string, angled bool) Found {
	found := s.searchFlags(r.Flags.QuoteRoots, r.Flags.Roots, name, angled)
	found.Via = r
	offers := func(via *workspace.Rule) bool {
		if path, ok := via.Renamed[name]; ok {
			found = Found{File: s.file(path)}
		} else {
			found = s.searchRoots(via.Includes, name)
		}
		found.Via = via
		return found.File != nil
	}
	if found.File != nil || offers(r) || slices.ContainsFunc(s.ws.Direct(r), offers) {
		return found
	}
	// Searching all dependencies is slow, so it is done only for a name that some file has.
	if len(r.Deps) > 0 && !wellknown.IsSystemHeader(name) && (s.renamedTo(name) != nil || s.endingIn(name) != nil) && s.ws.Sees(r, offers) {
		return found
	}
	return Found{}
}

// searchPackage looks for a header whose label gazelle:resolve gives. The file
// still matters, since it may be SYCL or need an include root.
func (s *scanner) searchPackage(l label.Label, inc cpp.Include) Found {
	if l.Repo != "" {
		return Found{}
	}
	name := path.Clean(inc.Name)
	inPackage := func(f *File) bool { return f.Dir.Package().Path == l.Pkg }
	if i := slices.IndexFunc(s.renamedTo(name), inPackage); i >= 0 {
		return Found{File: s.renamedTo(name)[i]}
	} else if i := slices.IndexFunc(s.endingIn(name), inPackage); i >= 0 {
		return underRoot(s.endingIn(name)[i], inc)
	}
	return Found{}
}

// infer finds a header that no known include path leads to. user is the existing
// rule that has the include, or nil.
func (s *scanner) infer(from *File, user *workspace.Rule, inc cpp.Include) Found {
	name := path.Clean(inc.Name)
	// Some distant time.h must not be taken for the system's.
	system := wellknown.IsSystemHeader(name)
	if system && (user != nil || !strings.HasSuffix(name, ".h")) && name != "omp.h" || strings.HasPrefix(name, "../") {
		return Found{System: system}
	}
	outside := s.searchOutside(from, user, inc)
	if outside.Foreign {
		return outside
	}
	candidates := s.searchNearby(from.Dir, name, system)
	if system && inc.Angled {
		candidates = slices.DeleteFunc(candidates, func(f *File) bool { return path.Base(RootOf(f, name)) != "include" })
	}
	renamed := false
	if len(candidates) == 0 && !system {
		candidates = s.renamedTo(name)
		if renamed = candidates != nil; !renamed && (wellknown.ToolchainLibrary(name) != "" || !slices.ContainsFunc(outside.Libraries, s.ws.SeesRepo)) {
			candidates = s.endingIn(name)
		}
	}
	switch {
	case len(candidates) == 0:
		return outside
	case len(candidates) > 1 || !slices.Contains(s.ws.Listing(candidates[0].Path), user) && s.ws.Outside(user).UnknownHeaders:
		return Found{Candidates: candidates}
	case renamed:
		return Found{File: candidates[0]}
	}
	return underRoot(candidates[0], inc)
}

// searchNearby searches d and the directories above it, each with its include/ and src/,
// and stops at the first that has the header. If that is beyond d's own package,
// the other files of the same name below that directory are candidates too.
func (s *scanner) searchNearby(d *workspace.Dir, name string, system bool) (found []*File) {
	first, _, hasDir := strings.Cut(name, "/")
	try := func(d *workspace.Dir) {
		if d != nil && (d.HasSubdir(first) || d.HasFile(first) || len(d.GenFiles) > 0) {
			if f := s.file(workspace.Join(d.Path, name)); f != nil {
				found = append(found, f)
			}
		}
	}
	top := d
	for {
		try(top)
		for _, sub := range []string{"include", "src"} {
			if top.HasSubdir(sub) {
				try(s.ws.Dir(workspace.Join(top.Path, sub)))
			}
		}
		if found != nil || top.Parent == nil {
			break
		}
		top = top.Parent
	}
	if len(found) == 1 && !hasDir && !system && found[0].Dir.Package() != d.Package() {
		return slices.DeleteFunc(slices.Clone(s.endingIn(name)), func(f *File) bool { return !top.Contains(f.Dir) })
	}
	return found
}

// searchOutside resolves an include to something that is no file of the workspace.
func (s *scanner) searchOutside(from *File, user *workspace.Rule, inc cpp.Include) Found {
	name := path.Clean(inc.Name)
	found := Found{Libraries: s.protoLibraries(from, inc)}
	if found.Libraries == nil && !wellknown.IsSystemHeader(name) {
		found.Libraries = s.ws.Indexed(from.Dir, name)
	}
	if library := wellknown.ToolchainLibrary(name); library != "" && !slices.ContainsFunc(found.Libraries, s.ws.SeesRepo) {
		found.Libraries = []label.Label{s.ws.ToolchainLibrary(library)}
	}
	if found.Libraries == nil && (wellknown.IsSystemHeader(name) || wellknown.MayBeSYCLImplementation(name)) {
		return Found{System: true}
	}
	found.Foreign = s.ws.SeesLibraryNamedAfter(user, name) || slices.ContainsFunc(found.Libraries, func(l label.Label) bool { return s.ws.SeesLabel(user, l) })
	return found
}

// protoLibraries returns the libraries that make a header from a .proto file.
func (s *scanner) protoLibraries(from *File, inc cpp.Include) (labels []label.Label) {
	suffix := ".pb.h"
	if strings.HasSuffix(inc.Name, ".grpc.pb.h") {
		suffix = ".grpc.pb.h"
	}
	name, ok := strings.CutSuffix(inc.Name, suffix)
	if !ok {
		return nil
	}
	name += ".proto"
	protos := []*File{cmp.Or(s.fileIn("", name), s.fileIn(from.Dir.Path, name))}
	if protos[0] == nil {
		protos = s.endingIn(name) // A proto_library may strip a prefix.
	}
	for _, proto := range protos {
		labels = append(labels, s.ws.ProtoLibraries(proto.Dir.Package(), proto.Path, suffix)...)
	}
	return labels
}

// underRoot resolves an include to a file whose path ends with its name.
func underRoot(f *File, inc cpp.Include) Found {
	root := RootOf(f, inc.Name)
	return Found{File: f, Root: root, NeedsRoot: root != "" || inc.Angled}
}

// RootOf returns a file's path without the name by which it is included.
func RootOf(f *File, name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(f.Path, path.Clean(name)), "/")
}

// hasInclude answers __has_include.
func (s *scanner) hasInclude(from *File, scopes []Scope, inc cpp.Include, pass cpp.Passes) (answer cpp.Truth) {
	for i, scope := range scopes {
		own := cpp.No
		switch found := s.lookUp(from, scope, inc); {
		case found.File != nil || found.Override != nil, found.System && found.MeansSYCL && pass&cpp.SYCL != 0:
			own = cpp.Yes
		case found.System && found.MeansSYCL:
		case inc.Angled || found.System || found.MeansSYCL || found.Candidates != nil || found.Libraries != nil || found.Foreign:
			own = cpp.Maybe
		}
		if i > 0 && own != answer {
			return cpp.Maybe
		}
		answer = own
	}
	return answer
}

// A headerIndex finds files anywhere in the workspace. It is built on first use,
// since it needs every directory listed.
type headerIndex struct {
	byName   map[string][]string // paths by last element, until moved to bySuffix
	bySuffix map[string][]*File
	renamed  map[string][]*File
}

func (s *scanner) headerIndex() *headerIndex {
	ix := &s.index
	if ix.byName != nil {
		return ix
	}
	*ix = headerIndex{map[string][]string{}, map[string][]*File{}, map[string][]*File{}}
	s.ws.Visit(s.ws.Dir(""), func(d *workspace.Dir) {
		for _, name := range slices.Concat(d.RegularFiles, d.GenFiles) {
			ix.byName[path.Base(name)] = append(ix.byName[path.Base(name)], workspace.Join(d.Path, name))
		}
		for _, r := range d.Rules {
			for name, path := range r.Renamed {
				if f := s.file(path); f != nil && !slices.Contains(ix.renamed[name], f) {
					ix.renamed[name] = append(ix.renamed[name], f)
				}
			}
		}
	})
	return ix
}

// renamedTo returns the headers that rules provide under a name that is not their path.
func (s *scanner) renamedTo(name string) []*File { return s.headerIndex().renamed[name] }

// endingIn returns the files whose path ends with name.
func (s *scanner) endingIn(name string) []*File {
	ix, last := s.headerIndex(), path.Base(name)
	for _, path := range slices.Compact(ix.byName[last]) {
		f := s.file(path)
		for suffix, more := path, f != nil; more; _, suffix, more = strings.Cut(suffix, "/") {
			ix.bySuffix[suffix] = append(ix.bySuffix[suffix], f)
		}
	}
	delete(ix.byName, last)
	return ix.bySuffix[name]
}
