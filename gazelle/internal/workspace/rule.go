package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// The attributes that list a rule's files and dependencies.
const (
	Srcs        = "srcs"
	Hdrs        = "hdrs"
	TextualHdrs = "textual_hdrs"
	PublicDeps  = "deps"
	PrivateDeps = "implementation_deps"
)

// FileAttrs holds the attributes that list a rule's files.
var FileAttrs = []string{Srcs, Hdrs, TextualHdrs}

// ImportMark is the mark on the rules and values that an import wrote: the comment
// "# by sycl_compile_commands". Package buildfile explains marks.
const ImportMark = "sycl_compile_commands"

// Role is what a rule builds.
type Role uint8

// The roles.
const (
	Library Role = iota
	Binary
	Test
)

// A Rule is a rule in a build file that compiles or provides C++, or that stands
// for such rules, as an alias does.
type Rule struct {
	Dir  *Dir
	Name string
	Role Role
	SYCL bool
	// Frozen says that the rule must not change: it has "# keep", is of another
	// kind, or is declared by a macro or a comprehension.
	Frozen bool
	// Wrapped says that its statement calls a macro of the user's, so its kind stays.
	Wrapped bool
	// LooksGenerated says that Gazelle could have written the rule: it has a name
	// that Gazelle gives, plain lists, no comment and no attribute of the user's.
	LooksGenerated bool
	// Imported says that the rule has ImportMark. ImportedHeaders says that it is
	// also a library without sources, which holds the headers of its package.
	Imported, ImportedHeaders bool
	// Replaced says that this run imports a compile_commands.json, which decides anew which files the rule
	// has. Release has then moved those that may be removed from Members to Released.
	Replaced bool
	TestOnly bool

	// Members are the files in its srcs, hdrs and textual_hdrs.
	Members, Released []Member
	Deps              []Dep
	// Flags are those that the user wrote, and ImportedFlags those with ImportMark.
	Flags, ImportedFlags Flags
	// Defines are the macros that its dependents get too.
	Defines []cpp.Macro
	// Includes are the directories of the attribute includes.
	Includes []string
	// MarkedIncludes are those of its entries that a directive wrote.
	MarkedIncludes []buildfile.Entry
	// Renamed gives the path of each header that has another name through
	// strip_include_prefix or include_prefix.
	Renamed map[string]string
	// HasOpenMP says that its flags choose an OpenMP runtime.
	HasOpenMP bool
	// HasOwnSYCL says that its flags bring in SYCL, as -fsycl and -lsycl do.
	HasOwnSYCL bool

	// ListsTargets says that it has other targets among its files. ComputedFiles
	// says that one of its lists of files is more than text, as a glob is.
	ListsTargets, ComputedFiles bool
	// UnknownFiles and UnknownDeps say that such a list cannot be evaluated.
	// UnknownFlags says that its flags may bring in any header or library.
	UnknownFiles, UnknownDeps, UnknownFlags bool

	visibility buildfile.List
	// These are made on demand.
	direct                      *directDeps
	ownOutside, exportedOutside *Outside
}

// A Member is a file that a rule lists.
type Member struct {
	buildfile.Entry
	Attr, Path string
}

// A Dep is a dependency that a rule lists.
type Dep struct {
	buildfile.Entry
	Label label.Label
	// Private says that it is in implementation_deps.
	Private bool
}

// Flags are what a rule's copts and defines say about compiling its files.
type Flags struct {
	Macros []cpp.Macro
	// Forced, Roots and QuoteRoots are the operands of -include, -I and -iquote.
	// A root is a directory of the include path.
	Forced, Roots, QuoteRoots []string
}

// Label returns the rule's absolute label.
func (r *Rule) Label() label.Label { return label.New("", r.Dir.Path, r.Name) }

// Forwards reports whether the rule only passes on its dependencies, as an alias or a library without files does.
func (r *Rule) Forwards() bool {
	return r.Role == Library && len(r.Members) == 0 && !r.ListsTargets && !r.UnknownFiles
}

// Release takes from a rule the files that may be removed, and the flags that an
// import wrote, so that a new import can decide about them.
func (w *Workspace) Release(r *Rule) {
	r.Replaced, r.ImportedFlags = true, Flags{}
	r.Members = slices.DeleteFunc(r.Members, func(m Member) bool {
		if m.Removable {
			r.Released = append(r.Released, m)
			w.listed[m.Path] = slices.DeleteFunc(w.listed[m.Path], func(other *Rule) bool { return other == r })
		}
		return m.Removable
	})
}

// Rule returns the rule that has a label, or nil.
func (w *Workspace) Rule(l label.Label) *Rule {
	if l.Repo != "" || w.Dir(l.Pkg) == nil {
		return nil
	}
	return w.rules[label.New("", l.Pkg, l.Name)]
}

// Listing returns the rules that list a file.
func (w *Workspace) Listing(file string) []*Rule { return w.listed[file] }

var roleBySuffix = map[string]Role{"library": Library, "import": Library, "binary": Binary, "test": Test}

// kindOf returns the kind of rule that a call stands for. It is known if it is
// one of the six that this language writes.
func (d *Dir) kindOf(c buildfile.Call) (kind string, isMapped, known bool) {
	if kind = c.Kind; c.Rule != nil {
		kind = c.Rule.Kind()
	}
	if original, ok := d.aliased[kind]; ok {
		kind = original
	}
	for range len(d.mapped) {
		if from, ok := d.mapped[kind]; ok {
			kind, isMapped = from, true
		}
	}
	family, suffix, _ := strings.Cut(kind, "_")
	if _, known = roleBySuffix[suffix]; known && suffix != "import" && (family == "cc" || family == "sycl") {
		return kind, isMapped, true
	}
	return c.Kind, false, false
}

// readRule returns nil for a rule that has nothing to do with C++.
func (w *Workspace) readRule(d *Dir, c buildfile.Call) *Rule {
	kind, isMapped, known := d.kindOf(c)
	suffix := kind[strings.LastIndexByte(kind, '_')+1:]
	role, compiles := roleBySuffix[suffix]
	r := &Rule{
		Dir:        d,
		Name:       c.String("name"),
		Role:       role,
		SYCL:       strings.HasPrefix(kind, "sycl_") || strings.HasPrefix(c.Kind, "sycl_"),
		Frozen:     !known || c.Rule == nil || c.Rule.ShouldKeep() || d.BuildError != nil,
		TestOnly:   role == Test || c.IsSet("testonly") || d.others.defaultTestOnly,
		visibility: d.others.defaultVisibility,
	}
	if slices.Contains(c.Keys(), "visibility") {
		r.visibility = c.List("visibility")
	}
	if attr := forwardingAttrs[kind]; attr != "" {
		// A flag may stand for its default, or for any value that .bazelrc gives it.
		list := c.List(attr)
		list.Entries = slices.Concat(list.Entries, buildfile.Entries("", w.flagValues[r.Label()]...))
		w.readDeps(r, list, false, kind != "alias")
		return r
	}
	for _, attr := range FileAttrs {
		w.readMembers(d, r, attr, c.List(attr), 0)
		r.ComputedFiles = r.ComputedFiles || c.Rule == nil || buildfile.Read(c.Rule, attr).Opaque
	}
	hasCode := slices.ContainsFunc(r.Members, func(m Member) bool { return KindOf(m.Path) != OtherFile })
	switch {
	case known && r.Name != "":
	case kind == "filegroup":
		return nil
	case r.Name == "" || kind == "genrule" || !compiles && len(c.List(Hdrs).Entries) == 0 && !r.SYCL || !hasCode:
		for _, m := range r.Members {
			w.reserved[m.Path] = true
		}
		return w.readWrapper(r, c)
	default: // It compiles C++ in its own way, as cuda_library does.
		r.UnknownFiles, r.UnknownFlags = false, !r.SYCL
	}
	w.readDeps(r, c.List(PublicDeps), false, false)
	w.readDeps(r, c.List(PrivateDeps), true, false)
	r.UnknownDeps = r.UnknownDeps || slices.Contains(c.Keys(), "dynamic_deps")
	w.readOtherHeaders(r, c)
	w.readOptions(r, c)
	if !r.Frozen {
		r.Imported = buildfile.AttrMark(c.Rule, "name") == ImportMark
		r.ImportedHeaders = r.Imported && role == Library && len(c.List(Srcs).Entries) == 0
		r.LooksGenerated = !r.ComputedFiles && w.hasGeneratedName(r) && hasGeneratedAttrs(c)
		// A mapped kind can change only into another mapped kind.
		r.Wrapped = !d.callsRuleDirectly(c.Rule.Kind(), kind) && !(isMapped && d.isMapped("sycl_"+suffix))
	}
	return r
}

// readOtherHeaders adds the headers that reach a rule's compiler by other attributes
// than its lists of files: its further inputs, and its precompiled header with the
// dependencies of that.
func (w *Workspace) readOtherHeaders(r *Rule, c buildfile.Call) {
	inputs := c.List("additional_compiler_inputs").Values()
	inputs = slices.DeleteFunc(inputs, func(name string) bool { return KindOf(name) != Header && KindOf(name) != Fragment })
	w.readMembers(r.Dir, r, Srcs, buildfile.List{Entries: buildfile.Entries("", inputs...)}, 1)
	for _, l := range w.labels(r.Dir, c.List("precompiled_header")) {
		if pkg := w.Dir(l.Pkg); l.Repo == "" && pkg != nil && pkg.Declares(l.Name) {
			precompiled := pkg.others.calls[l.Name]
			w.readMembers(pkg, r, Srcs, precompiled.List("hdr"), 1)
			for _, dep := range w.labels(pkg, precompiled.List(PublicDeps)) {
				r.Deps = append(r.Deps, Dep{Label: dep, Private: true})
			}
		}
	}
}

// readWrapper takes a rule of the user's own kind, such as one that applies a
// transition, to stand for the targets that it names. It returns nil for other rules.
func (w *Workspace) readWrapper(r *Rule, c buildfile.Call) *Rule {
	if r.Name == "" || !isMacro(c) {
		return nil
	}
	r.Role, r.Members, r.ListsTargets, r.UnknownFiles, r.UnknownFlags = Library, nil, false, false, true
	for _, key := range c.Keys() {
		list := c.List(key)
		list.Entries = slices.DeleteFunc(slices.Clone(list.Entries), func(e buildfile.Entry) bool {
			return key == "visibility" || !strings.HasPrefix(e.Value, ":") && !strings.HasPrefix(e.Value, "//")
		})
		w.readDeps(r, list, false, true)
	}
	return r
}

// forwardingAttrs gives, for each kind of rule that stands for another, the
// attribute that names the other.
var forwardingAttrs = map[string]string{"alias": "actual", "label_flag": "build_setting_default", "label_setting": "build_setting_default"}

func (w *Workspace) readDeps(r *Rule, list buildfile.List, private, conditional bool) {
	r.UnknownDeps = r.UnknownDeps || list.Opaque
	for _, entry := range list.Entries {
		if l, err := label.Parse(entry.Value); err == nil {
			entry.Conditional = entry.Conditional || conditional
			r.Deps = append(r.Deps, Dep{entry, w.Local(l.Abs("", r.Dir.Path)), private})
		}
	}
}

// callsRuleDirectly reports whether a statement calls the rule of rules_sycl or
// rules_cc, and not a macro that the user has put in its place.
func (d *Dir) callsRuleDirectly(called, kind string) bool {
	for _, load := range d.File.Loads {
		if load.Has(called) {
			return called == kind && (strings.Contains(load.Name(), "//sycl:") || strings.Contains(load.Name(), "//cc:")) && load.Name()[0] == '@'
		}
	}
	return called == kind
}

func (d *Dir) isMapped(kind string) bool {
	for _, from := range d.mapped {
		if from == kind {
			return true
		}
	}
	return false
}

// hasGeneratedName reports whether a rule is named after its directory or one of its files.
func (w *Workspace) hasGeneratedName(r *Rule) bool {
	isFrom := func(base string) bool {
		rest, ok := strings.CutPrefix(r.Name, base)
		return ok && slices.Contains([]string{"", "_lib", "_bin", "_test", "_testing"}, rest)
	}
	return isFrom(w.LibraryNames(r.Dir)[0]) || slices.ContainsFunc(r.Members, func(m Member) bool { return isFrom(TargetName(Stem(m.Path))) })
}

// generatedAttrs are the attributes that Gazelle may write on any rule.
var generatedAttrs = []string{"name", Srcs, Hdrs, TextualHdrs, "includes", "defines", PublicDeps, PrivateDeps, "rdc", "visibility"}

// hasGeneratedAttrs reports whether a rule has no comment, and only values that Gazelle could have written.
func hasGeneratedAttrs(c buildfile.Call) bool {
	return len(c.Rule.Comments()) == 0 && !slices.ContainsFunc(c.Keys(), func(key string) bool {
		list := buildfile.Read(c.Rule, key)
		if slices.Contains(generatedAttrs, key) || buildfile.AttrMark(c.Rule, key) != "" {
			return list.Opaque
		}
		return list.Opaque || slices.ContainsFunc(list.Entries, func(e buildfile.Entry) bool { return e.Mark == "" && e.Value != "-I." && e.Value != "-fopenmp" })
	})
}

// readMembers adds to r the files of a list in the package d, following labels
// of files and filegroups.
func (w *Workspace) readMembers(d *Dir, r *Rule, attr string, list buildfile.List, depth int) {
	const maxDepth = 8
	r.UnknownFiles = r.UnknownFiles || list.Opaque && r.Name != ""
	for _, entry := range list.Entries {
		pkg, name := d, strings.TrimPrefix(entry.Value, ":")
		if strings.HasPrefix(name, "//") || strings.HasPrefix(name, "@") {
			l, err := label.Parse(name)
			if pkg, name = nil, l.Name; err == nil && w.Local(l).Repo == "" {
				pkg = w.Dir(l.Pkg)
			}
		}
		if pkg != nil && !pkg.Declares(name) {
			entry.Removable = entry.Removable && depth == 0 && pkg == d
			r.Members = append(r.Members, Member{entry, attr, path.Join(pkg.Path, name)})
			continue
		}
		if r.ListsTargets = true; pkg == nil || depth == maxDepth {
			continue
		}
		first := len(r.Members)
		if c := pkg.others.calls[name]; c.Kind == "filegroup" {
			w.readMembers(pkg, r, attr, c.List(Srcs), depth+1)
		} else {
			w.readMembers(pkg, r, attr, c.List("out"), maxDepth)
			w.readMembers(pkg, r, attr, c.List("outs"), maxDepth)
		}
		for i := first; i < len(r.Members) && entry.Conditional; i++ {
			r.Members[i].Conditional = true
		}
	}
}
