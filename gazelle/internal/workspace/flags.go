package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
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

var flagsWithOperand = []string{"-D", "-U", "-I", "-isystem", "-idirafter", "-iquote", "-include", "-imacros"}

func (r *Rule) readFlags(attr string, list buildfile.List) {
	r.UnknownFlags = r.UnknownFlags || list.Opaque
	flag := "" // the flag whose operand comes next
	for _, entry := range list.Entries {
		r.HasOpenMP = r.HasOpenMP || strings.HasSuffix(entry.Value, "openmp") && strings.HasSuffix(attr, "opts")
		r.HasOwnSYCL = r.HasOwnSYCL || strings.HasSuffix(attr, "opts") && ownSYCLFlag.MatchString(entry.Value)
		flags := &r.Flags
		if entry.Mark == ImportMark {
			flags = &r.ImportedFlags
		} else if entry.Mark != "" {
			continue // The directive speaks for itself, and may have changed.
		}
		for _, word := range buildfile.Words(entry.Value) {
			if strings.HasSuffix(attr, "defines") {
				flag = "-D"
			} else if i := slices.IndexFunc(flagsWithOperand, func(f string) bool { return strings.HasPrefix(word, f) }); i >= 0 && flag == "" {
				if flag, word = flagsWithOperand[i], word[len(flagsWithOperand[i]):]; word == "" {
					continue
				}
			}
			switch flag {
			case "":
			case "-D":
				m := ParseDefine(word)
				if entry.Conditional {
					m.Defined = cpp.Maybe
				}
				if flags.Macros = append(flags.Macros, m); attr == "defines" {
					r.Defines = append(r.Defines, m)
				}
			case "-U":
				m := cpp.Macro{Name: word, Opaque: true}
				if entry.Conditional {
					m.Defined = cpp.Maybe
				}
				flags.Macros = append(flags.Macros, m)
			case "-include", "-imacros":
				flags.Forced = append(flags.Forced, word)
			case "-iquote":
				flags.QuoteRoots = append(flags.QuoteRoots, cleanJoin("", word))
			default:
				flags.Roots = append(flags.Roots, cleanJoin("", word))
			}
			r.UnknownFlags = r.UnknownFlags || flag != "" && flag != "-D" && flag != "-U" && (path.IsAbs(word) || strings.Contains(word, "$("))
			flag = ""
		}
	}
}

// ParseDefine parses the operand of -D.
func ParseDefine(define string) cpp.Macro {
	name, body, hasBody := strings.Cut(define, "=")
	if !hasBody {
		body = "1"
	}
	name, _, hasParameters := strings.Cut(name, "(")
	return cpp.Macro{Name: name, Body: body, Defined: cpp.Yes, Opaque: hasParameters}
}
