package write

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file writes what directives and imports ask for. Each such value has a mark,
// a comment like "# by sycl_define", so that it can follow its directive while the
// user's values stay.

const (
	defineMark = "sycl_define"
	archMark   = "sycl_arch"
)

// onlySYCL matches the flags that the C++ compiler would not know.
var onlySYCL = regexp.MustCompile(`^-(f(no-)?sycl|sycl|Xs|f?fp-model|q)`)

// writeDirectives writes the attributes that sycl_define, sycl_copts, sycl_linkopts and sycl_arch ask for.
func (r Rule) writeDirectives() {
	t, settings := r.Target, r.Target.Package.Settings
	r.writeDefines(settings.Defines)
	var copts, linkopts []string
	if len(t.Sources) > 0 || t.HasUnscanned && !t.HoldsImportedHeaders() {
		copts = words(slices.DeleteFunc(slices.Clone(settings.Copts), func(flag []string) bool { return !t.SYCL && onlySYCL.MatchString(flag[0]) })...)
		linkopts = words(settings.Linkopts...)
	}
	buildfile.SetMarked(r.Rule, "copts", "sycl_copts", copts)
	buildfile.SetMarked(r.Rule, "linkopts", "sycl_linkopts", linkopts)
	if t.SYCL {
		r.writeArchitectures(settings)
	}
}

// words returns the entries of a list attribute that stand for some arguments.
func words(groups ...[]string) (entries []string) {
	for _, word := range slices.Concat(groups...) {
		entries = append(entries, buildfile.Word(word))
	}
	return entries
}

// writeImported marks a rule as imported. If this run imports it, it also writes the flags of its compile command.
func (r Rule) writeImported() {
	t := r.Target
	if t.IsNew() {
		buildfile.Edit(r.Rule, "includes", nil, func(e buildfile.Entry) bool { return !e.Commented })
	}
	buildfile.MarkAttr(r.Rule, "name", workspace.ImportMark)
	c := t.Import.Command
	if c == nil {
		return
	}
	// The rules of one library may need each other, which no order of archives allows.
	isSplit := t.Role == workspace.Library && (t.Import.Primary != nil || t.Import.Extras != nil)
	r.enable("alwayslink", isSplit)
	r.enable("linkstatic", isSplit)

	var includes []string
	var flags [][]string
	for _, root := range t.Import.SearchPath.QuoteRoots {
		flags = append(flags, []string{"-iquote", cmp.Or(root, ".")})
	}
	for _, root := range t.Import.SearchPath.Roots {
		if root == "" {
			flags = append(flags, []string{"-I."})
		} else {
			includes = append(includes, buildfile.Literal(t.Package.Relative(root)))
		}
	}
	for _, header := range c.Forced {
		flags = append(flags, []string{"-include", header})
	}
	buildfile.SetMarked(r.Rule, "includes", workspace.ImportMark, includes)
	buildfile.ProtectOrder(r.Rule, "includes")
	buildfile.SetMarked(r.Rule, "copts", workspace.ImportMark, words(append(flags, c.Flags)...))
	buildfile.SetMarked(r.Rule, "local_defines", workspace.ImportMark, words(c.Defines))
	buildfile.SetMarked(r.Rule, "features", workspace.ImportMark, slices.Sorted(slices.Values(c.Features)))
}

// writeDefines adds macros to defines, each in place of another value for it.
func (r Rule) writeDefines(defines []string) {
	entries := words(defines)
	buildfile.Edit(r.Rule, "defines", nil, func(e buildfile.Entry) bool { return e.Mark == defineMark && !slices.Contains(entries, e.Value) })
	for _, entry := range entries {
		isSameMacro := func(e buildfile.Entry) bool { return directive.MacroName(e.Value) == directive.MacroName(entry) }
		present := buildfile.Read(r.Rule, "defines").Entries
		if slices.ContainsFunc(present, func(e buildfile.Entry) bool { return e.Value == entry || isSameMacro(e) && !e.Removable }) {
			buildfile.MarkEntry(r.Rule, "defines", entry, defineMark)
		} else {
			buildfile.Edit(r.Rule, "defines", buildfile.Entries(defineMark, entry), isSameMacro)
		}
	}
}

// writeArchitectures makes attributes such as cuda_arch agree with
// gazelle:sycl_arch. It leaves alone one that is computed, as with select().
func (r Rule) writeArchitectures(settings *directive.Settings) {
	for _, attr := range append(slices.Clip(directive.ArchitectureAttrs), "jit") {
		values := settings.Architectures[attr]
		switch isSet := values != nil || attr == "jit" && settings.JIT != nil; {
		case r.Attr(attr) != nil && !buildfile.IsConstant(r.Rule, attr):
		case !isSet:
			if buildfile.AttrMark(r.Rule, attr) == archMark {
				r.DelAttr(attr)
			}
		default:
			if attr == "jit" {
				buildfile.Set(r.Rule, attr, *settings.JIT)
			} else if r.Attr(attr) == nil {
				buildfile.Set(r.Rule, attr, values)
			} else {
				others := slices.DeleteFunc(r.AttrStrings(attr), func(value string) bool { return slices.Contains(values, value) })
				r.Edit(attr, buildfile.Entries("", values...), others)
			}
			buildfile.MarkAttr(r.Rule, attr, archMark)
		}
	}
}
