package gazelle_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
)

// A styledTree is a workspace that builds, written in the styles that people use.
type styledTree struct {
	*rand.Rand
	files     files
	libraries []styledLibrary
}

// A styledLibrary is what a user of a library has to know.
type styledLibrary struct {
	label, include, path, function string
	// define is a macro that the library gives its dependents, or "".
	define string
	// rival is the label of another library with the same symbols, or "".
	rival string
	// behind is a library on which it has a public dependency, or nil.
	behind *styledLibrary
}

const styledMacros = `load("@rules_sycl//sycl:defs.bzl", real = "sycl_library")
load("@rules_cc//cc:defs.bzl", real_cc = "cc_library")
PUBLIC = ["//visibility:public"]
def sycl_library(name, copts = [], **kwargs):
    real(name = name, copts = copts + ["-Wall"], **kwargs)
def cc_library(**kwargs):
    real_cc(**kwargs)
def module(name, **kwargs):
    real(name = name + "_impl", **kwargs)
    native.alias(name = name, actual = name + "_impl", visibility = kwargs.get("visibility"))
`

func (s *styledTree) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// use returns the text, flags and dependencies of a source that calls some libraries,
// and the last of those.
func (s *styledTree) use() (text, sum, attrs string, last *styledLibrary) {
	var deps, copts []string
	sum = "0"
	for _, i := range s.Perm(len(s.libraries))[:min(len(s.libraries), s.IntN(4))] {
		l := s.libraries[i]
		deps, last = append(deps, fmt.Sprintf("%q", l.label)), &l
		switch style := s.IntN(11); {
		case style == 3:
			copts = append(copts, `"-Wall"`) // With a flag, the rule is clearly someone's own.
			continue
		case style == 4 && l.behind != nil:
			text, sum = text+fmt.Sprintf("#include %s\n", l.behind.include), sum+" + "+l.behind.function+"()"
			copts = append(copts, `"-Wall"`)
			continue
		case style == 5 && l.rival != "":
			text, sum = text+fmt.Sprintf("template <class T> int %s_as(T);\n", l.function), sum+" + "+l.function+"_as(1.f)"
			continue
		case style == 0:
			text += fmt.Sprintf("int %s();\n", l.function)
		case style == 1 && l.path != "":
			copts = append(copts, fmt.Sprintf(`"-include", %q`, l.path))
		case style == 2:
			text += fmt.Sprintf("#ifdef FROM_BAZELRC\n#include %s\n#endif\n", l.include)
			continue
		case l.define != "":
			text += fmt.Sprintf("#ifdef %s\n#include %s\n#endif\n", l.define, l.include)
		default:
			text += fmt.Sprintf("#include %s\n", l.include)
		}
		sum += " + " + l.function + "()"
	}
	list := "[" + strings.Join(deps, ", ") + "]"
	list = s.pick(list, list, `select({"//conditions:default": `+list+`})`, "[d for d in "+list+"]")
	return text, sum, fmt.Sprintf("copts = [%s], deps = %s", strings.Join(copts, ", "), list), last
}

// unneeded returns an include of a library that the caller does not depend on.
func (s *styledTree) unneeded() string {
	if len(s.libraries) == 0 {
		return ""
	}
	return "#include " + s.libraries[s.IntN(len(s.libraries))].include + "\n"
}

func (s *styledTree) addLibrary(pkg string) {
	l := styledLibrary{label: "//" + pkg, path: pkg + "/api.hpp", function: "from_" + pkg}
	text, sum, attrs, behind := s.use()
	l.behind = behind
	var before, after string
	write := func(name, content string) { s.files[pkg+"/"+name] = content }

	header := fmt.Sprintf("int %s();\n", l.function)
	switch l.include = `"` + l.path + `"`; s.IntN(4) {
	case 0:
		l.include, l.path = "<"+pkg+".hpp>", pkg+"/new/"+pkg+".hpp"
		write("new/"+pkg+".hpp", header)
		write("legacy/"+pkg+".hpp", "#error hidden by the order of includes\n")
		attrs += fmt.Sprintf(`, hdrs = glob(["*/%s.hpp"]), includes = ["new", "legacy"]`, pkg)
	case 1:
		l.include, l.path = `"virtual/`+pkg+`/api.hpp"`, ""
		write("public/api.hpp", header)
		attrs += fmt.Sprintf(`, hdrs = ["public/api.hpp"], strip_include_prefix = "public", include_prefix = "virtual/%s"`, pkg)
	default:
		write("api.hpp", header)
		// No source includes this header. In a rule that Gazelle could have written, and
		// that no program links, its includes would become dependencies.
		write("unused.hpp", "#include <sycl/sycl.hpp>\n"+s.unneeded())
		attrs += `, hdrs = ["api.hpp", "unused.hpp"], tags = ["mine"]`
	}
	if s.IntN(3) == 0 {
		l.define = "HAVE_" + strings.ToUpper(pkg)
		attrs += fmt.Sprintf(", defines = [%q]", l.define)
	}

	kind := s.pick("cc_library", "sycl_library", "module")
	if kind != "cc_library" {
		text = "#include <rules_sycl/arch.hpp>\n" + text
	}
	if s.IntN(3) == 0 {
		text += "#ifdef __AVX512VBMI2__\n" + s.unneeded() + "#endif\n"
	}
	instance := fmt.Sprintf("template <class T> int %s_as(T) { return 0; }\ntemplate int %[1]s_as<float>(float);\n", l.function)
	write("code.cpp", fmt.Sprintf("%s#include %s\n%sint %s() { return %s; }\n", text, l.include, instance, l.function, sum))
	srcs := `["code.cpp"]`
	switch s.IntN(8) {
	case 4:
		before = `config_setting(name = "gpu", define_values = {"gpu": "1"})` + "\n"
		srcs = `["code.cpp"] + select({":gpu": ["gpu.cpp"], "//conditions:default": []})`
		write("gpu.cpp", "#include <sycl/sycl.hpp>\n"+s.unneeded())
	case 0:
		srcs = `glob(["*.cpp"], exclude = ["windows.cpp"])`
		write("windows.cpp", "#include <sycl/sycl.hpp>\nnot for Linux();\n")
	case 1:
		before, srcs = "SOURCES = "+srcs+"\n", "SOURCES"
	case 2:
		before, srcs = `filegroup(name = "sources", srcs = `+srcs+")\n", `[":sources"]`
	case 3:
		before = `[genrule(name = "make_" + n, outs = ["%s.cpp" % n], cmd = "touch $@") for n in ["b", "a"]]` + "\n"
		srcs = `["code.cpp", "b.cpp", "a.cpp"]`
	}
	if s.IntN(4) == 0 {
		before += `filegroup(name = "samples", srcs = glob(["samples/**"]))` + "\n"
		write("samples/deep/broken.cpp", "#include <sycl/sycl.hpp>\nint main() { broken }\n")
	}

	declare := func(name, more string) string {
		return fmt.Sprintf("%s(name = %s, srcs = %s, %s%s)", kind, name, srcs, attrs, more)
	}
	public := s.pick(", visibility = PUBLIC", `, visibility = ["//visibility:public"]`)
	switch s.IntN(8) {
	case 4:
		after = declare(`"default"`, public) + fmt.Sprintf("\nlabel_flag(name = %q, build_setting_default = \":default\"%s)", pkg, public)
	case 0:
		after = declare(`"private"`, "") + fmt.Sprintf("\nalias(name = %q, actual = \":private\"%s)", pkg, public)
	case 1:
		after = declare(`"private"`, "") + fmt.Sprintf("\ncc_library(name = %q, deps = [\":private\"]%s)", pkg, public)
	case 2:
		after = "[" + declare("n", public) + fmt.Sprintf(" for n in [\"other\", %q]]", pkg)
	case 3:
		after = declare(`"f32"`, `, local_defines = ["F32"]`+public) + "\n" + declare(`"f64"`, `, local_defines = ["F64"]`+public)
		l.label += s.pick(":f32", ":f64")
	default:
		after = declare(fmt.Sprintf("%q", pkg), public)
	}
	loads := s.pick(`load("//:defs.bzl", "PUBLIC", "cc_library", "module", "sycl_library")`,
		`load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_sycl//sycl:defs.bzl", "sycl_library")
load("//:defs.bzl", "PUBLIC", "module")`)
	write("BUILD.bazel", loads+"\n"+before+after+"\n")
	if s.IntN(2) == 0 {
		l.rival = "//" + pkg + "_rival"
		s.files[pkg+"_rival/rival.cpp"] = fmt.Sprintf("%sint %s() { return -1; }\n", instance, l.function)
		s.files[pkg+"_rival/main.cpp"] = fmt.Sprintf("template <class T> int %s_as(T);\nint main() { return %[1]s_as(1.f); }\n", l.function)
		s.files[pkg+"_rival/BUILD.bazel"] = fmt.Sprintf(`load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
cc_library(name = "%s_rival", srcs = ["rival.cpp"], visibility = ["//visibility:public"])
cc_test(name = "main", srcs = ["main.cpp"], deps = [":%[1]s_rival"])
`, pkg)
	}
	if strings.HasPrefix(l.include, "<") && s.IntN(2) == 0 {
		s.files[pkg+"_stub/"+pkg+".hpp"] = header
		s.files[pkg+"_stub/stub.cpp"] = fmt.Sprintf("#include %s\nint %s() { return -1; }\n", l.include, l.function)
		s.files[pkg+"_stub/BUILD.bazel"] = fmt.Sprintf(`load("@rules_cc//cc:defs.bzl", "cc_library")
cc_library(name = "stub", srcs = ["stub.cpp"], hdrs = ["%s.hpp"], includes = ["."], visibility = ["//visibility:public"])
`, pkg)
	}
	s.libraries = append(s.libraries, l)
}

func newStyledTree(seed uint64) *styledTree {
	s := &styledTree{Rand: rand.New(rand.NewPCG(seed, 1)), files: files{"BUILD.bazel": "# gazelle:sycl_cc_rules all\n", "defs.bzl": styledMacros}}
	for i := range 8 {
		s.addLibrary(fmt.Sprint("lib", i))
	}
	for i := range 3 {
		text, sum, attrs, _ := s.use()
		s.files[fmt.Sprintf("app%d/main.cpp", i)] = fmt.Sprintf("%sint main() { return %s; }\n", text, sum)
		s.files[fmt.Sprintf("app%d/BUILD.bazel", i)] = fmt.Sprintf(`load("@rules_cc//cc:defs.bzl", "cc_test")
cc_test(name = %q, srcs = ["main.cpp"], %s)
`, s.pick("app", "main"), attrs)
	}
	return s
}

// newCode returns files that are in no rule yet: programs, SYCL code that uses
// the libraries, and further definitions of their functions.
func (s *styledTree) newCode() files {
	added := files{}
	for i, l := range s.libraries {
		switch s.IntN(4) {
		case 0:
			added[fmt.Sprintf("new%d/main.cpp", i)] = fmt.Sprintf("#include <sycl/sycl.hpp>\n#include %s\nint main() { return %s(); }\n", l.include, l.function)
		case 1:
			added[fmt.Sprintf("new%d/other.cpp", i)] = fmt.Sprintf("#include <sycl/sycl.hpp>\n#include %s\nint %s() { return -2; }\n", l.include, l.function)
		case 2:
			added[fmt.Sprintf("app%d/tool%d.cpp", s.IntN(3), i)] = fmt.Sprintf("int %s();\nint main() { return %[1]s(); }\n", l.function)
		}
	}
	return added
}

// rules returns the calls of all build files by label, with globs and macros expanded.
func (w *workspace) rules() map[label.Label]buildfile.Call {
	rules, buildFiles := map[label.Label]buildfile.Call{}, w.buildFiles()
	evaluator := buildfile.Evaluator{Root: w.dir}
	for name, content := range buildFiles {
		pkg := path.Dir(name)
		f, err := rule.LoadData(name, strings.TrimPrefix(pkg, "."), []byte(content))
		w.check(err)
		calls, err := evaluator.Calls(f, func(include, exclude []string) (found []string) {
			w.check(fs.WalkDir(os.DirFS(w.path(pkg)), ".", func(file string, entry fs.DirEntry, err error) error {
				matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
				if _, isPackage := buildFiles[path.Join(pkg, file, "BUILD.bazel")]; isPackage && file != "." {
					return fs.SkipDir
				} else if !entry.IsDir() && slices.ContainsFunc(include, matches) && !slices.ContainsFunc(exclude, matches) {
					found = append(found, file)
				}
				return err
			}))
			return found
		})
		w.check(err)
		for _, c := range calls {
			rules[label.New("", f.Pkg, c.String("name"))] = c
		}
	}
	return rules
}

// linkedLibraries lists, for each program, the kind and the sources of all that it links.
func (w *workspace) linkedLibraries() files {
	rules, linked := w.rules(), files{}
	for program, c := range rules {
		if !strings.HasSuffix(c.Kind, "_test") && !strings.HasSuffix(c.Kind, "_binary") {
			continue
		}
		found := map[string]bool{}
		var visit func(l label.Label)
		visit = func(l label.Label) {
			c, known := rules[l]
			if !known {
				found[l.String()+"\n"] = true
				return
			}
			found[fmt.Sprintln(l, c.Kind, c.List("srcs").Values())] = true
			for _, attr := range []string{"deps", "implementation_deps", "actual", "build_setting_default"} {
				for _, entry := range c.List(attr).Values() {
					dep, err := label.Parse(entry)
					w.check(err)
					visit(dep.Abs("", l.Pkg))
				}
			}
		}
		visit(program)
		linked[program.String()] = strings.Join(slices.Sorted(maps.Keys(found)), "")
	}
	return linked
}

// TestWorkingBuildsStayTheSame generates workspaces that build. A run must write no
// file of theirs. Once new code lies beside them, a run must give that code rules,
// and still change no existing program's set of linked libraries.
//
// No rule here both looks generated and has a dependency that gives it nothing.
// Gazelle removes those, as TestUnusedDependencyGoes shows.
func TestWorkingBuildsStayTheSame(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			tree := newStyledTree(seed)
			w := newWorkspace(t, tree.files)
			text, before := w.buildFiles(), w.linkedLibraries()
			w.run()
			w.compare(w.buildFiles(), text)

			added := tree.newCode()
			w.write(added)
			w.run()
			after := w.linkedLibraries()
			for name, source := range added {
				if strings.Contains(source, "main") && !strings.Contains(strings.Join(slices.Collect(maps.Values(after)), ""), "//"+path.Dir(name)+":"+strings.TrimSuffix(path.Base(name), ".cpp")) {
					t.Errorf("%s has no program", name)
				}
			}
			maps.DeleteFunc(after, func(program, _ string) bool { return before[program] == "" })
			w.compare(after, before)
		})
	}
}
