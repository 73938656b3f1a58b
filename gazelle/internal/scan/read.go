package scan

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file chooses the files to scan, reads them, and follows their includes.

// Some reasons for which a file gets no rule, as values of File.Err.
var (
	ErrBadName = errors.New("its path cannot be part of a label")
	ErrSYCLInC = errors.New("it is SYCL, but Bazel compiles a .c file as C")
	errProse   = errors.New("it holds text, but no C or C++")
)

// queuePackage queues the files of d's package. Where no rules are written, a file is
// read only if something includes it.
func (s *scanner) queuePackage(d *workspace.Dir) {
	pkg := d.Package()
	if s.queuedPackages[pkg] {
		return
	}
	s.queuedPackages[pkg], s.Packages = true, append(s.Packages, pkg)
	if pkg.Writable() {
		s.queueDir(pkg)
	}
	if s.ws.Lazy() && pkg.Updated {
		// Only their files can show whether the dependencies are still needed.
		for _, r := range pkg.Rules {
			for _, dep := range s.ws.Direct(r) {
				s.queuePackage(dep.Dir)
			}
		}
	}
}

func (s *scanner) queueDir(d *workspace.Dir) {
	for _, name := range d.RegularFiles {
		if workspace.KindOf(name) != workspace.OtherFile {
			s.queueIfWanted(s.file(workspace.Join(d.Path, name)))
		} else if d.Updated && !strings.Contains(name, ".") {
			s.checkLink(workspace.Join(d.Path, name))
		}
	}
	for _, sub := range s.ws.Subdirs(d) {
		if sub.JoinsParent {
			s.queueDir(sub)
		}
	}
}

// queueIfWanted queues a file that has to be scanned even if nothing includes it.
func (s *scanner) queueIfWanted(f *File) {
	for _, c := range s.compilations[f.Path] {
		f.Imported = true
		s.compileWith(f, s.SearchPath(c.QuoteRoots, c.Roots))
	}
	rules := s.ws.Listing(f.Path)
	wanted := len(rules) == 0 && !f.Dir.Imported && !s.ws.Reserved(f.Path) && !f.Dir.Settings.Omits(f.Path)
	for _, r := range rules {
		compiles := func(m workspace.Member) bool { return m.Path == f.Path && m.Attr == workspace.Srcs }
		if !r.Imported {
			wanted = true
		} else if f.Kind.IsSource() && slices.ContainsFunc(r.Members, compiles) {
			f.Imported = true
			s.compileWith(f, s.SearchPathOf(r))
		}
	}
	if wanted && f.ID < 0 {
		s.enqueue(f)
	}
}

// compileWith notes that a file is compiled with a search path.
func (s *scanner) compileWith(f *File, path *SearchPath) {
	if !path.reached[f] {
		path.reached[f], f.searchPaths = true, append(f.searchPaths, path)
		s.enqueue(f)
	}
}

// checkLink warns of a symbolic link to a directory that holds the link.
// Gazelle passes it by, but "bazel build //..." does not.
func (s *scanner) checkLink(rel string) {
	link := path.Join(s.ws.Config.RepoRoot, rel)
	if _, err := os.Readlink(link); err != nil {
		return
	}
	_, err := os.Stat(link)
	target, _ := filepath.EvalSymlinks(link)
	if errors.Is(err, syscall.ELOOP) || target != "" && strings.HasPrefix(link, target+"/") {
		s.Warn(report.BadFile, rel, "this symbolic link forms a loop; remove it, or list it in .bazelignore")
	}
}

// enqueue has a file evaluated, even if it has been before.
func (s *scanner) enqueue(f *File) {
	if f.ID < 0 {
		f.ID, s.Files = len(s.Files), append(s.Files, f)
	}
	if !f.queued {
		f.queued, s.queue = true, append(s.queue, f)
	}
}

// scanQueue scans the queued files and all that they lead to.
func (s *scanner) scanQueue() {
	for len(s.queue) > 0 {
		batch := s.queue
		s.queue = nil
		parseAll(s.ws.Config.RepoRoot, batch)
		for _, f := range batch {
			f.queued = false
			if s.evaluate(f); f.outerMacros == nil {
				f.alwaysMain = f.Facts.Main
			}
		}
	}
}

// parseAll parses, in parallel, the files that have not been parsed yet.
func parseAll(root string, files []*File) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(files), runtime.GOMAXPROCS(0)) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				if f := files[i]; !f.Generated && f.Outline == nil {
					f.Outline, f.Err = parse(root, f.Path)
				}
			}
		}()
	}
	workers.Wait()
}

// IsValidName reports whether a file's path can be part of a label.
func IsValidName(rel string) bool {
	return utf8.ValidString(rel) && !strings.ContainsAny(rel, `:\`) && !strings.ContainsFunc(rel, unicode.IsControl) && path.Base(rel)[0] != '@'
}

func parse(root, rel string) (*cpp.Outline, error) {
	if !IsValidName(rel) {
		return nil, ErrBadName
	}
	text, err := cpp.ReadFile(root + "/" + rel)
	if err != nil {
		return nil, err
	}
	return cpp.Parse(text)
}

// passes returns the ways in which the file might be compiled.
func (f *File) passes() cpp.Passes {
	switch {
	case f.Kind == workspace.CSource:
		return cpp.PlainC
	case f.Kind == workspace.CxxSource || f.Kind == workspace.Misnamed || f.Kind == workspace.Header && !strings.HasSuffix(f.Path, ".h"):
		return cpp.All &^ cpp.PlainC
	}
	return cpp.All
}

// evaluate finds what a file includes, given the macros known so far.
func (s *scanner) evaluate(f *File) {
	if f.Outline == nil {
		return
	}
	scopes := s.scopes(f)
	f.Facts = f.Outline.Evaluate(cpp.Environment{
		Passes: f.passes(),
		Macros: append(slices.Clip(f.outerMacros), s.assumedMacros(f)...),
		Lookup: func(name string) (m cpp.Macro, found bool) {
			for i, r := range s.ws.Listing(f.Path) {
				if own := s.ws.InheritedMacro(r, name); i == 0 {
					m = own
				} else {
					m = m.Or(own)
				}
			}
			if m.Defined == cpp.No && s.ws.BazelrcMacros[name] {
				m = cpp.Macro{Name: name, Defined: cpp.Maybe, Opaque: true}
			}
			return m, m.Defined != cpp.No
		},
		HasInclude: func(name string, angled bool, pass cpp.Passes) cpp.Truth {
			return s.hasInclude(f, scopes, cpp.Include{Name: name, Angled: angled}, pass)
		},
	})
	f.Includes = make([]Include, 0, len(f.Facts.Includes))
	for _, inc := range append(s.forcedIncludes(f), f.Facts.Includes...) {
		for _, inc := range s.expandInclude(f, inc) {
			s.follow(f, scopes, inc)
		}
	}
	f.Facts.Includes = nil
}

// scopes returns the ways in which a file's includes are looked up.
func (s *scanner) scopes(f *File) (scopes []Scope) {
	rules := s.ws.Listing(f.Path)
	for _, r := range rules {
		if !r.Imported {
			scopes = append(scopes, Scope{Rule: r})
		}
	}
	if scopes == nil && (f.searchPaths == nil || !f.Dir.Imported && !f.Imported && len(rules) == 0) {
		scopes = append(scopes, Scope{})
	}
	for _, path := range f.searchPaths {
		scopes = append(scopes, Scope{Path: path})
	}
	return scopes
}

// follow adds to f.Includes each thing that an #include may refer to, and queues
// the files among them.
func (s *scanner) follow(f *File, scopes []Scope, inc cpp.Include) {
	first := len(f.Includes)
	for _, scope := range scopes {
		found := s.lookUp(f, scope, inc)
		if found.File != nil {
			if scope.Path != nil {
				s.compileWith(found.File, scope.Path)
			} else if found.File.ID < 0 {
				s.enqueue(found.File)
			}
			s.queuePackage(found.File.Dir)
		} else if found.System && !found.MeansSYCL {
			continue
		}
		i := slices.IndexFunc(f.Includes[first:], func(other Include) bool {
			return other.File == found.File && other.Via == found.Via && other.Foreign == found.Foreign
		})
		if i < 0 {
			i, f.Includes = len(f.Includes)-first, append(f.Includes, Include{Include: inc, Found: found})
		}
		if len(scopes) > 1 {
			f.Includes[first+i].Scopes = append(f.Includes[first+i].Scopes, scope)
		}
	}
	if len(f.Includes) == first+1 && len(f.Includes[first].Scopes) == len(scopes) {
		f.Includes[first].Scopes = nil
	}
}

// forcedIncludes returns the headers that -include puts before a source.
func (s *scanner) forcedIncludes(f *File) (includes []cpp.Include) {
	if !f.Kind.IsSource() {
		return nil
	}
	var names []string
	for _, flags := range s.flagsOf(f) {
		names = append(names, flags.Forced...)
	}
	for _, flag := range f.Dir.Settings.Copts {
		if flag[0] == "-include" {
			names = append(names, flag[1:]...)
		}
	}
	for _, name := range names {
		includes = append(includes, cpp.Include{Name: name, Line: 1, Passes: f.passes(), Optional: true})
	}
	return includes
}

// flagsOf returns the macros and forced headers of each rule or compilation that has a file.
func (s *scanner) flagsOf(f *File) []workspace.Flags {
	all := slices.Clip(s.compilations[f.Path])
	for _, r := range s.ws.Listing(f.Path) {
		if !r.ImportedHeaders {
			own, imported := r.Flags, r.ImportedFlags
			all = append(all, workspace.Flags{Macros: slices.Concat(own.Macros, imported.Macros), Forced: slices.Concat(own.Forced, imported.Forced)})
		}
	}
	return all
}
