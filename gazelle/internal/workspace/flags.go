package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// readOptions reads the attributes that affect how a rule's files are compiled.
func (w *Workspace) readOptions(r *Rule, c buildfile.Call) {
	for _, entry := range c.List("includes").Entries {
		if r.Includes = append(r.Includes, r.Dir.RootOf(entry.Value)); entry.Mark != "" {
			r.MarkedIncludes = append(r.MarkedIncludes, entry)
		}
	}
	for _, attr := range []string{"defines", "local_defines", "copts", "cxxopts", "conlyopts"} {
		r.readFlags(attr, c.List(attr))
	}
	for _, m := range r.Defines {
		w.inherited[m.Name] = nil
	}
	linkopts := c.List("linkopts")
	r.UnknownFlags = r.UnknownFlags || linkopts.Opaque || c.List("includes").Opaque
	for _, entry := range linkopts.Entries {
		r.HasOpenMP = r.HasOpenMP || strings.Contains(entry.Value, "openmp") || strings.Contains(entry.Value, "gomp")
		r.HasOwnSYCL = r.HasOwnSYCL || ownSYCLFlag.MatchString(entry.Value)
		isLibrary := strings.HasPrefix(entry.Value, "-l") && !slices.Contains([]string{"-lm", "-ldl", "-lrt", "-lpthread"}, entry.Value)
		r.UnknownFlags = r.UnknownFlags || isLibrary && entry.Mark == ""
	}

	strip, prefix := c.String("strip_include_prefix"), c.String("include_prefix")
	if strip == "" && prefix == "" {
		return
	}
	stripped := cleanJoin(r.Dir.Path, strip)
	if path.IsAbs(strip) {
		stripped = cleanJoin("", strip[1:])
	}
	r.Renamed = map[string]string{}
	for _, m := range r.Members {
		if rest, ok := strings.CutPrefix(m.Path, Join(stripped, "")); ok && m.Attr == Hdrs {
			r.Renamed[path.Join(prefix, rest)] = m.Path
		}
	}
}

// ownSYCLFlag matches the flags of a cc_* rule that has SYCL without these rules.
var ownSYCLFlag = regexp.MustCompile(`^(-fsycl|-lsycl\d*|-lacpp-rt)$`)

// readFlags reads the macros and include directories in an attribute such as copts or defines.
func (r *Rule) readFlags(attr string, list buildfile.List) {
	r.UnknownFlags = r.UnknownFlags || list.Opaque
	var waiting []string // a flag whose operand is the next entry
	for _, entry := range list.Entries {
		words := append(waiting, buildfile.Words(entry.Value)...)
		if waiting = nil; strings.HasSuffix(attr, "defines") {
			words = append([]string{"-D"}, words...)
		}
		for _, f := range cmdline.Parse(words) {
			r.HasOpenMP, r.HasOwnSYCL = r.HasOpenMP || f.IsOpenMP(), r.HasOwnSYCL || ownSYCLFlag.MatchString(f.Name)
			switch {
			case f.LacksOperand():
				waiting = []string{f.Name}
			case entry.Mark == "":
				r.readFlag(&r.Flags, f, attr, entry.Conditional)
			case entry.Mark == ImportMark: // Values with another mark are skipped, since their directive may have changed.
				r.readFlag(&r.ImportedFlags, f, attr, entry.Conditional)
			}
		}
	}
}

func (r *Rule) readFlag(flags *Flags, f cmdline.Flag, attr string, conditional bool) {
	switch f.Name {
	case "-D", "-U":
		m := cpp.ParseDefine(f.Operand)
		if f.Name == "-U" {
			m = cpp.Macro{Name: f.Operand, Opaque: true}
		}
		if conditional {
			m.Defined = cpp.Maybe
		}
		if flags.Macros = append(flags.Macros, m); attr == "defines" {
			r.Defines = append(r.Defines, m)
		}
		return
	case "-include", "-imacros":
		flags.Forced = append(flags.Forced, f.Operand)
	case "-iquote":
		flags.QuoteRoots = append(flags.QuoteRoots, cleanJoin("", f.Operand))
	case "-I", "-isystem", "-idirafter":
		flags.Roots = append(flags.Roots, cleanJoin("", f.Operand))
	default:
		return
	}
	r.UnknownFlags = r.UnknownFlags || path.IsAbs(f.Operand) || strings.Contains(f.Operand, "$(")
}
