package project

import (
	"slices"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
)

// Role is what a target builds.
type Role uint8

// The roles.
const (
	Library Role = iota
	Binary
	Test
)

// A Target is a rule that exists, or should.
type Target struct {
	Name string
	Role Role
	// SYCL chooses between the sycl_* and cc_* rules.
	SYCL bool
	// Obsolete says that the rule has lost all its files.
	Obsolete bool
	// Add and Remove hold changes to the rule's files, by attribute.
	Add, Remove map[string][]string
	// Includes are entries to add to the attribute of that name.
	Includes []string
	// NeedsRootPath says that the workspace's root must be on the path for
	// <...>, which the includes attribute cannot express.
	NeedsRootPath bool
	// RDC says that the library defines SYCL_EXTERNAL functions.
	RDC bool
	// TestMain says that the library supplies main to tests.
	TestMain bool

	id   int
	pkg  *dir
	rule *existingRule // nil if the rule is new
	// files are its files that have been scanned; sources, the compiled ones.
	files, sources              []*file
	hasHeaders, hasUnknownFiles bool
	// automatic says that the target is new, or has the name of a generated one.
	automatic bool
	// uses are the libraries whose headers it includes; links, those that only
	// define functions that it may call.
	uses, links []*Target
	// active says that the target is SYCL or has to do with SYCL; written, that
	// this language also maintains its rule.
	active, written bool
}

// Kind returns the rule's kind.
func (t *Target) Kind() string {
	family := "cc_"
	if t.SYCL {
		family = "sycl_"
	}
	return family + [...]string{Library: "library", Binary: "binary", Test: "test"}[t.Role]
}

// ChangesKind reports whether an existing cc_* rule becomes a sycl_* rule.
func (t *Target) ChangesKind() bool { return t.rule != nil && t.SYCL && !t.rule.isSYCL }

// Settings returns the directives that apply to the target.
func (t *Target) Settings() *directive.Settings { return t.pkg.settings }

// Label returns the target's absolute label.
func (t *Target) Label() label.Label { return label.New("", t.pkg.rel, t.Name) }

// editable reports whether the target's rule may be created or changed.
func (t *Target) editable() bool { return t.pkg.writable() && (t.rule == nil || !t.rule.frozen) }

// hold records that a file is in an attribute of the target.
func (t *Target) hold(attr string, f *file) {
	if t.Role == Library && (f.library == nil || attr != Srcs && !f.isSource()) {
		f.library = t
	}
	t.files = append(t.files, f)
	if attr == Srcs && f.isSource() {
		t.sources = append(t.sources, f)
	}
	t.hasHeaders = t.hasHeaders || attr != Srcs
	t.SYCL = t.SYCL || f.isSYCL && t.editable() && (t.rule == nil || !t.rule.aliased)
	t.Obsolete = false
}

// add puts a file that the rule does not list yet where it belongs.
func (t *Target) add(f *file) {
	attr := TextualHdrs
	if f.compiled() {
		attr = Srcs
	} else if f.kind == header {
		attr = Hdrs
	}
	t.hold(attr, f)
	entry := t.pkg.relative(f.path)
	if slices.Contains(t.Remove[attr], entry) {
		t.Remove[attr] = slices.DeleteFunc(t.Remove[attr], func(e string) bool { return e == entry })
	} else {
		t.Add = appendTo(t.Add, attr, entry)
	}
}

func (t *Target) remove(m member) { t.Remove = appendTo(t.Remove, m.attr, m.entry) }

func appendTo(m map[string][]string, key, value string) map[string][]string {
	if m == nil {
		m = map[string][]string{}
	}
	m[key] = append(m[key], value)
	return m
}

// provider returns the library that t needs in order to include f, or nil if
// t holds the file itself or no library does.
func (p *Project) provider(t *Target, f *file) *Target {
	if f == nil || p.holds(t, f) {
		return nil
	}
	return f.library
}

func (p *Project) holds(t *Target, f *file) bool {
	return f.library == t || t.rule != nil && t.Role != Library && slices.Contains(p.listed[f.path], t.rule)
}

// target returns the target that has a label, or nil.
func (p *Project) target(l label.Label) *Target {
	if d := p.dirs[l.Pkg]; d != nil && l.Repo == "" {
		return d.byName[l.Name]
	}
	return nil
}
