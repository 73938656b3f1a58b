package workspace

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/walk"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
)

// This file reads what a build file means for its package as a whole: which
// names and files its rules have taken, whatever their language.

// otherRules holds what a build file has besides cc_* and sycl_* rules.
type otherRules struct {
	calls map[string]buildfile.Call // by name
	// mentioned holds each string in those calls.
	mentioned map[string]bool
	// hasMacros says that one of them may declare names and outputs of its own.
	hasMacros         bool
	defaultVisibility buildfile.List
	defaultTestOnly   bool
}

var (
	// builtinKinds are part of Bazel, and declare no more than their attributes name.
	builtinKinds = []string{
		"alias", "config_setting", "constraint_setting", "constraint_value", "exports_files", "filegroup", "genquery", "genrule",
		"label_flag", "label_setting", "licenses", "package", "package_group", "platform", "test_suite", "toolchain", "toolchain_type",
	}
	// plainFamilies are the first words of kinds, such as go in go_library, that
	// generate no C or C++ file but those that their attributes name.
	plainFamilies = []string{"cc", "sycl", "go", "gazelle", "java", "proto", "py", "rust", "sh"}
)

// isMacro reports whether a call is of an unfamiliar kind, which may declare any target or file.
func isMacro(c buildfile.Call) bool {
	family, _, _ := strings.Cut(c.Kind, "_")
	return !slices.Contains(builtinKinds, c.Kind) && !slices.Contains(plainFamilies, family)
}

// IsNative reports whether Bazel 7 knows a kind of rule without a load.
func IsNative(kind string) bool {
	family, _, _ := strings.Cut(kind, "_")
	return slices.Contains(builtinKinds, kind) || slices.Contains([]string{"android", "cc", "java", "objc", "proto", "py", "sh"}, family)
}

// Declares reports whether a rule other than cc_* and sycl_* has a name.
func (d *Dir) Declares(name string) bool {
	_, declared := d.others.calls[name]
	return declared
}

// MayDeclare reports whether a rule other than cc_* and sycl_* may make a target or a file
// of a name. With a macro that cannot be evaluated, any name may be taken.
func (d *Dir) MayDeclare(name string) bool {
	return d.Declares(name) || d.others.hasMacros || d.others.mentioned[name]
}

// HasMacroFor reports whether a macro is named after a source and lists none, so
// that it may find the source by its name.
func (d *Dir) HasMacroFor(source string) bool {
	c, ok := d.others.calls[Stem(source)]
	return ok && isMacro(c) && len(c.List(Srcs).Entries) == 0
}

// Reserved reports whether a rule excludes a file, or has it for data or input.
// Such a file is not there to be compiled.
func (w *Workspace) Reserved(file string) bool { return w.reserved[file] }

// readBuildFile evaluates the build file of d, and records its rules and the files that they name.
func (w *Workspace) readBuildFile(d *Dir) {
	calls, err := w.evaluator.Calls(d.File, func(include, exclude []string) []string { return w.glob(d, include, exclude) })
	if err != nil {
		// Its globs may reach into any directory below.
		d.BuildError, d.others.hasMacros, d.subdirsJoin = err, true, true
	}
	for _, load := range d.File.Loads {
		if l, err := label.Parse(load.Name()); err == nil && l.Repo == "" {
			pkg := l.Abs("", d.Path).Pkg
			w.keepInPackage(pkg, Join(pkg, l.Name))
		}
	}
	for _, c := range calls {
		if _, _, known := d.kindOf(c); !known {
			w.readOther(d, c)
		}
	}
	for _, c := range calls {
		w.readMentions(d, c)
	}
	// Reading a rule may lead to a subdirectory, so the steps above come first.
	for _, c := range calls {
		r := w.readRule(d, c)
		if r == nil {
			continue
		}
		// The order of these lists can decide among headers or definitions.
		ordered := []string{Srcs, "includes", PublicDeps, PrivateDeps}
		if buildfile.KeepOrder(c.Kind, ordered...); c.Rule != nil {
			buildfile.KeepOrder(c.Rule.Kind(), ordered...)
		}
		d.Rules, w.rules[r.Label()] = append(d.Rules, r), r
		for _, m := range r.Members {
			if listed := w.listed[m.Path]; len(listed) == 0 || listed[len(listed)-1] != r {
				w.listed[m.Path] = append(listed, r)
			}
		}
	}
}

// readOther records a call that is no cc_* or sycl_* rule, with the files that it generates.
func (w *Workspace) readOther(d *Dir, c buildfile.Call) {
	others, name := &d.others, c.String("name")
	if others.calls == nil {
		others.calls, others.mentioned = map[string]buildfile.Call{}, map[string]bool{}
	}
	others.calls[name] = c
	others.hasMacros = others.hasMacros || isMacro(c) || c.List("outs").Opaque || c.List("name").Opaque
	for _, key := range c.Keys() {
		for _, value := range c.List(key).Values() {
			if !slices.Contains(FileAttrs, key) && key != "actual" {
				others.mentioned[value] = true
			}
			if (key == "out" || key == "outs") && !slices.Contains(d.GenFiles, value) {
				d.GenFiles = append(slices.Clip(d.GenFiles), value)
			}
		}
	}
	switch c.Kind {
	case "package":
		others.defaultVisibility, others.defaultTestOnly = c.List("default_visibility"), c.IsSet("default_testonly")
	case "cc_proto_library", "cc_grpc_library":
		attr, suffix := PublicDeps, ".pb.h"
		if c.Kind == "cc_grpc_library" {
			attr, suffix = Srcs, ".grpc.pb.h"
		}
		for _, proto := range w.labels(d, c.List(attr)) {
			key := protoOutput{proto, suffix}
			w.protos[key] = append(w.protos[key], label.New("", d.Path, name))
		}
	}
}

// A protoOutput is one of the headers that are made from a proto_library.
type protoOutput struct {
	proto  label.Label
	suffix string
}

// ProtoLibraries returns the libraries that make the header with a suffix, such as
// ".pb.h", from a .proto file of a package.
func (w *Workspace) ProtoLibraries(pkg *Dir, proto, suffix string) (labels []label.Label) {
	for name, c := range pkg.others.calls {
		if slices.Contains(c.List(Srcs).Values(), pkg.Relative(proto)) {
			labels = append(labels, w.protos[protoOutput{label.New("", pkg.Path, name), suffix}]...)
		}
	}
	slices.SortFunc(labels, func(a, b label.Label) int { return strings.Compare(a.String(), b.String()) })
	return labels
}

// labels returns the absolute labels in a list of a package.
func (w *Workspace) labels(d *Dir, list buildfile.List) (labels []label.Label) {
	for _, entry := range list.Entries {
		if l, err := label.Parse(entry.Value); err == nil {
			labels = append(labels, w.Local(l.Abs("", d.Path)))
		}
	}
	return labels
}

// readMentions notes the files that a rule names, such as its data. A build
// file in one of their directories would break the rule.
func (w *Workspace) readMentions(d *Dir, c buildfile.Call) {
	_, _, compiles := d.kindOf(c)
	for _, key := range c.Keys() {
		for _, entry := range c.List(key).Entries {
			name := strings.TrimPrefix(strings.TrimPrefix(entry.Value, "//"+d.Path+":"), ":")
			if group, ok := d.others.calls[name]; ok && key == "data" && group.Kind == "filegroup" {
				for _, member := range group.List(Srcs).Values() {
					w.reserved[path.Join(d.Path, member)] = true
				}
			}
			isData := KindOf(name) != OtherFile && (key == "data" || !compiles && c.Kind != "filegroup" && c.Kind != "exports_files")
			if strings.IndexByte(name, '/') <= 0 && !isData || name[0] == '@' || strings.HasPrefix(name, "..") {
				continue
			}
			file := path.Join(d.Path, name)
			if isData {
				w.reserved[file] = true
			}
			if rel, _ := Split(file); rel == d.Path || w.namedFromAbove[rel] {
				continue
			}
			if info, err := os.Lstat(path.Join(w.Config.RepoRoot, file)); err == nil && !info.IsDir() || key == "outs" || key == "out" {
				w.keepInPackage(d.Path, file)
			}
		}
	}
}

// glob returns the files of a package that match. It also reserves the C and C++ files that the patterns
// exclude, or match in a subdirectory that they name: the user has dealt with those, so they get no new
// rule.
func (w *Workspace) glob(pkg *Dir, include, exclude []string) (found []string) {
	deep := slices.ContainsFunc(include, func(pattern string) bool { return strings.Contains(pattern, "/") || pattern == "**" })
	var search func(rel string)
	search = func(rel string) {
		info, err := walk.GetDirInfo(rel)
		if err != nil || rel != pkg.Path && info.File != nil {
			return
		}
		for _, name := range info.RegularFiles {
			file := Join(rel, name)
			inPackage := pkg.Relative(file)
			matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, inPackage) }
			i := slices.IndexFunc(include, matches)
			if i < 0 {
				continue
			}
			excluded := slices.ContainsFunc(exclude, matches)
			if coversAll := strings.Trim(include[i], "*/") == ""; (excluded || !coversAll && rel != pkg.Path) && KindOf(name) != OtherFile {
				w.reserved[file] = true
			}
			if !excluded {
				found = append(found, inPackage)
				w.keepInPackage(pkg.Path, file)
			}
		}
		for _, name := range info.Subdirs {
			if deep {
				search(Join(rel, name))
			}
		}
	}
	search(pkg.Path)
	slices.Sort(found)
	return found
}

// keepInPackage keeps the directories between pkg and a file from becoming
// packages, unless one of them already is.
func (w *Workspace) keepInPackage(pkg, file string) {
	var between []string
	for rel, _ := Split(file); len(rel) > len(pkg) && !w.namedFromAbove[rel]; rel, _ = Split(rel) {
		if !w.IsDir(rel) {
			continue
		}
		if info, _ := walk.GetDirInfo(rel); info.File != nil {
			return
		}
		between = append(between, rel)
	}
	for _, rel := range between {
		w.namedFromAbove[rel] = true
		if d := w.dirs[rel]; d != nil {
			d.JoinsParent = true
		}
	}
}
