// Package project decides which targets a tree of C++ and SYCL sources needs.
//
// Gazelle asks for the rules of one directory at a time, but the answer depends
// on other directories: whether a file is SYCL, on the headers that it reaches;
// a library's include paths, on how others spell its headers. So Load studies
// the tree as a whole, in these steps, each linear in its size:
//
//	tree.go, rules.go       list directories; read directives and existing rules
//	read.go, lookup.go      scan each file once and find the files it includes
//	macros.go               let conditions see macros from other files
//	classify.go             spread "is SYCL" and the like along includes
//	assign.go, names.go     divide each package's files among targets
//	links.go, cycles.go     connect the targets
//
// The package edits no build file.
package project

import (
	"errors"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/walk"
)

// Options describe one run of Gazelle.
type Options struct {
	// Config is Gazelle's configuration before any directive is applied.
	Config *config.Config
	// ReadDir lists a workspace-relative directory. It is called only during
	// Load.
	ReadDir func(rel string) (walk.DirInfo, error)
	// Update holds the directories whose build files will be written, along
	// with their subdirectories if Recursive is set.
	Update    []string
	Recursive bool
	// BesideCC says that another language writes the cc_* rules.
	BesideCC bool
}

// A Project is the outcome of Load.
type Project struct {
	Options

	dirs    map[string]*dir
	files   map[string]*file
	listed  map[string][]*existingRule // by the path of a file
	pinned  map[string]bool            // directories that a rule above reaches into
	headers headerIndex

	scanned []*file // by file.id
	queue   []*file // to be scanned
	// externalMacros are SYCL_EXTERNAL and the macros that stand for it.
	externalMacros map[string]bool

	targets   []*Target            // by Target.id
	providers map[string][]*Target // by header, made on demand
	warnings  map[string][]string
	errs      []error
}

// Load plans the targets of the directories to update. It fails if a directive
// is wrong, since going on without it could rewrite many rules.
func Load(opts Options) (*Project, error) {
	p := &Project{
		Options:  opts,
		dirs:     map[string]*dir{},
		files:    map[string]*file{},
		listed:   map[string][]*existingRule{},
		pinned:   map[string]bool{},
		warnings: map[string][]string{},
	}
	if p.lazy() {
		for _, rel := range p.Update {
			p.visit(p.dir(rel), p.Recursive, p.open)
		}
	} else {
		p.visit(p.dir(""), true, p.open)
	}
	p.scanQueue()
	p.shareMacros()
	if err := errors.Join(p.errs...); err != nil {
		return nil, err
	}
	p.classify()
	for p.plan(); p.foldCycles(); {
		p.plan()
	}
	p.reportCycles()
	p.reportFiles()
	p.finishTargets()
	return p, nil
}

// lazy reports whether to read only what the updated directories lead to.
func (p *Project) lazy() bool { return p.Config.IndexLazy || !p.Config.IndexLibraries }

// plan makes the targets anew.
func (p *Project) plan() {
	p.targets = nil
	var packages []*dir
	files := map[*dir][]*file{}
	for _, d := range p.dirs {
		if d.targets, d.byName, d.headerless = nil, nil, nil; d.opened && !d.folded {
			packages = append(packages, d)
		}
	}
	for _, f := range p.scanned {
		pkg := f.dir.pkg()
		f.library, f.implementers, f.rivals = nil, nil, nil
		files[pkg] = append(files[pkg], f)
	}
	slices.SortFunc(packages, func(a, b *dir) int { return strings.Compare(a.rel, b.rel) })
	for _, pkg := range packages {
		slices.SortFunc(files[pkg], byPath)
		p.planPackage(pkg, files[pkg])
	}
	p.link()
	p.chooseTargets()
}

// Targets returns the targets whose rules are to be written in a directory.
func (p *Project) Targets(rel string) []*Target {
	var targets []*Target
	if d := p.dirs[rel]; d != nil {
		for _, t := range d.targets {
			if t.written {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// Warnings returns the messages about a package's files.
func (p *Project) Warnings(rel string) []string { return p.warnings[rel] }

// Claims reports whether a file belongs to a target that Targets returns.
func (p *Project) Claims(path string) bool {
	f := p.files[path]
	return f != nil && f.claimed
}

// IncludedDirs returns the directories of the headers that the targets of a
// directory include, for another language to index in a lazy run.
func (p *Project) IncludedDirs(rel string) (dirs []string) {
	for _, t := range p.Targets(rel) {
		for _, f := range t.files {
			for _, e := range f.edges {
				if e.file != nil && !e.file.claimed {
					dirs = append(dirs, e.file.dir.rel)
				}
			}
		}
	}
	return dirs
}

func (p *Project) warn(pkg *dir, message string) {
	p.warnings[pkg.rel] = append(p.warnings[pkg.rel], message)
}
