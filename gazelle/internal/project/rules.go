package project

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// The attributes that list a target's files.
const (
	Srcs        = "srcs"
	Hdrs        = "hdrs"
	TextualHdrs = "textual_hdrs"
)

// FileAttrs holds the attributes that list a target's files.
var FileAttrs = []string{Srcs, Hdrs, TextualHdrs}

// An existingRule is a rule in a build file that compiles or provides C++.
type existingRule struct {
	name   string
	role   Role
	isSYCL bool
	// frozen says that the rule has "# keep" or is of some other kind.
	frozen bool
	// aliased says that the rule is a macro whose kind must stay.
	aliased bool
	// customized says that it has attributes or comments that Gazelle would
	// not write.
	customized bool
	alwaysLink bool

	members []member
	// hasLabels says that the rule lists other targets among its files; opaque,
	// that one of its lists of files cannot be read.
	hasLabels, hasGlobs, opaque bool

	deps   []label.Label
	macros []cpp.Macro
	// roots are the workspace-relative directories of its includes attribute;
	// localRoots those of -I in its copts.
	roots, localRoots []string
	// virtual gives the path of each header that has a name through
	// strip_include_prefix or include_prefix.
	virtual map[string]string
}

// A member is a file that an existing rule lists.
type member struct {
	attr, entry, path string
	removable         bool
}

var roleBySuffix = map[string]Role{"library": Library, "import": Library, "binary": Binary, "test": Test}

// generatedAttrs are the attributes that Gazelle may write on a library.
var generatedAttrs = []string{
	"name", Srcs, Hdrs, TextualHdrs, "includes", "defines", "deps", "implementation_deps", "rdc", "visibility",
}

func (p *Project) readRules(d *dir) {
	for _, r := range d.info.File.Rules {
		p.pinMentioned(d, r)
		e := p.readRule(d, r)
		d.hasOtherRules = d.hasOtherRules || r.Kind() != "package" && (e == nil || e.frozen || d.mapped != nil || d.aliased != nil)
		if e != nil {
			d.rules = append(d.rules, e)
			for _, m := range e.members {
				p.listed[m.path] = append(p.listed[m.path], e)
			}
		}
	}
	for _, stmt := range d.info.File.File.Stmt {
		if _, declaresRules := stmt.(*bzl.Comprehension); declaresRules {
			d.hasOtherRules = true
		}
	}
}

// readRule returns nil for a rule that has nothing to do with C++.
func (p *Project) readRule(d *dir, r *rule.Rule) *existingRule {
	kind, aliased := d.aliased[r.Kind()]
	if !aliased {
		kind = r.Kind()
	}
	for range len(d.mapped) {
		if from, ok := d.mapped[kind]; ok {
			kind = from
		}
	}
	family, suffix, _ := strings.Cut(kind, "_")
	_, known := roleBySuffix[suffix]
	known = known && suffix != "import" && (family == "cc" || family == "sycl")
	role, compiles := roleBySuffix[kind[strings.LastIndexByte(kind, '_')+1:]]
	if r.Name() == "" || !compiles && r.Attr(Hdrs) == nil {
		return nil
	}
	e := &existingRule{
		name:       r.Name(),
		role:       role,
		isSYCL:     family == "sycl",
		frozen:     !known || r.ShouldKeep(),
		aliased:    aliased,
		alwaysLink: r.Attr("alwayslink") != nil,
		customized: len(r.Comments()) > 0 ||
			slices.ContainsFunc(r.AttrKeys(), func(key string) bool { return !slices.Contains(generatedAttrs, key) }),
	}
	for _, attr := range FileAttrs {
		p.readMembers(d, e, attr, buildfile.Read(d.info.File, r, attr), true)
	}
	if !known {
		e.opaque = false
		e.members = slices.DeleteFunc(e.members, func(m member) bool { return m.attr == Srcs && kindOf(m.path) == otherFile })
		if len(e.members) == 0 {
			return nil
		}
	}
	p.readOptions(d, r, e)
	return e
}

// readMembers adds the files of a list to e. With direct, the list is the
// rule's own, and may name a filegroup.
func (p *Project) readMembers(d *dir, e *existingRule, attr string, list buildfile.List, direct bool) {
	e.opaque = e.opaque || list.Opaque
	e.hasGlobs = e.hasGlobs || len(list.Globs) > 0
	for _, entry := range list.Entries {
		name := strings.TrimPrefix(entry.Value, ":")
		i := -1
		if kindOf(name) == otherFile {
			i = slices.IndexFunc(d.info.File.Rules, func(r *rule.Rule) bool { return r.Name() == name })
		}
		if i < 0 && !strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "@") {
			e.members = append(e.members, member{attr, entry.Value, path.Join(d.rel, name), direct && entry.Removable})
			continue
		}
		e.hasLabels = true
		if i >= 0 && direct && d.info.File.Rules[i].Kind() == "filegroup" {
			p.readMembers(d, e, attr, buildfile.Read(d.info.File, d.info.File.Rules[i], Srcs), false)
		}
	}
	for _, glob := range list.Globs {
		p.glob(d, d.rel, glob, func(file string) {
			e.members = append(e.members, member{attr: attr, path: file})
			p.pin(d, file)
		})
	}
}

// glob calls found for the files of pkg, in and below rel, that match.
func (p *Project) glob(pkg *dir, rel string, glob rule.GlobValue, found func(path string)) {
	info, err := p.ReadDir(rel)
	if err != nil || rel != pkg.rel && info.File != nil {
		return
	}
	for _, name := range info.RegularFiles {
		file := join(rel, name)
		matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, pkg.relative(file)) }
		if slices.ContainsFunc(glob.Patterns, matches) && !slices.ContainsFunc(glob.Excludes, matches) {
			found(file)
		}
	}
	if slices.ContainsFunc(glob.Patterns, func(pattern string) bool { return strings.Contains(pattern, "/") || pattern == "**" }) {
		for _, name := range info.Subdirs {
			p.glob(pkg, join(rel, name), glob, found)
		}
	}
}

// readOptions reads the attributes that affect how files are compiled.
func (p *Project) readOptions(d *dir, r *rule.Rule, e *existingRule) {
	values := func(attr string) []string { return buildfile.Read(d.info.File, r, attr).Values() }
	for _, entry := range append(values("deps"), values("implementation_deps")...) {
		if l, err := label.Parse(entry); err == nil {
			e.deps = append(e.deps, p.Local(l.Abs("", d.rel)))
		}
	}
	for _, entry := range values("includes") {
		e.roots = append(e.roots, cleanJoin(d.rel, strings.ReplaceAll(entry, "$$", "$")))
	}
	for _, attr := range []string{"defines", "local_defines", "copts", "cxxopts"} {
		for _, entry := range buildfile.Read(d.info.File, r, attr).Entries {
			for _, word := range buildfile.Words(entry.Value) {
				if root, ok := strings.CutPrefix(word, "-I"); ok {
					e.localRoots = append(e.localRoots, cleanJoin("", root))
				} else if define, ok := strings.CutPrefix(word, "-D"); ok || strings.HasSuffix(attr, "defines") {
					m := macroOf(define)
					if entry.Conditional {
						m.Defined = cpp.Maybe
					}
					e.macros = append(e.macros, m)
				}
			}
		}
	}

	strip, prefix := r.AttrString("strip_include_prefix"), r.AttrString("include_prefix")
	if strip == "" && prefix == "" {
		return
	}
	stripped := cleanJoin(d.rel, strip)
	if path.IsAbs(strip) {
		stripped = cleanJoin("", strip[1:])
	}
	e.virtual = map[string]string{}
	for _, m := range e.members {
		if rest, ok := strings.CutPrefix(m.path, join(stripped, "")); ok && m.attr == Hdrs {
			e.virtual[path.Join(prefix, rest)] = m.path
		}
	}
}

// macroOf parses the operand of -D.
func macroOf(define string) cpp.Macro {
	name, body, hasBody := strings.Cut(define, "=")
	if !hasBody {
		body = "1"
	}
	return cpp.Macro{Name: name, Body: body, Defined: cpp.Yes}
}

// cleanJoin is path.Join, but with "" for the workspace's root.
func cleanJoin(dir, rel string) string {
	if joined := path.Join(dir, rel); joined != "." {
		return joined
	}
	return ""
}

// pinMentioned pins the directories of the files that any rule names, such as
// its data. A build file in one of them would break the rule.
func (p *Project) pinMentioned(d *dir, r *rule.Rule) {
	pin := func(expr bzl.Expr, _ []bzl.Expr) {
		s, ok := expr.(*bzl.StringExpr)
		if !ok || strings.IndexByte(s.Value, '/') <= 0 || s.Value[0] == '@' {
			return
		}
		file := path.Join(d.rel, strings.TrimPrefix(s.Value, ":"))
		if rel, _ := split(file); p.pinned[rel] || strings.HasPrefix(s.Value, "..") {
			return
		}
		if info, err := os.Lstat(path.Join(p.Config.RepoRoot, file)); err == nil && !info.IsDir() {
			p.pin(d, file)
		}
	}
	for _, key := range r.AttrKeys() {
		bzl.Walk(r.Attr(key), pin)
	}
	for _, arg := range r.Args() {
		bzl.Walk(arg, pin)
	}
}

// pin keeps the directories between pkg and a file from becoming packages,
// unless one of them already is.
func (p *Project) pin(pkg *dir, file string) {
	var between []string
	for rel, _ := split(file); len(rel) > len(pkg.rel) && !p.pinned[rel]; rel, _ = split(rel) {
		if info, _ := p.ReadDir(rel); info.File != nil {
			return
		}
		between = append(between, rel)
	}
	for _, rel := range between {
		p.pinned[rel] = true
	}
}
