package pch

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// The judgement needs only a preprocessor, so these tests use the system's
// compiler and a miniature SYCL. tests/e2e has the real ones.
var miniature = map[string]string{
	"root/include/sycl/sycl.hpp": `#pragma once
#include <sycl/queue.hpp>
#include <sycl/vector.hpp>
#include <cstdlib>
#include <cmath>
#ifndef TUNING
#define SYCL_FEATURE 1
#endif
#if 0
DEAD_BRANCH
#endif
#define assert_(x) x
#undef __unix
#undef min_
enum { first = __COUNTER__ };
`,
	"root/include/sycl/queue.hpp":  "#pragma once\n#undef STDLIB_MAX\nnamespace sycl { int size(); int submit(int); inline int f(int count) { return abs_(count) + size(); } }\n",
	"root/include/sycl/vector.hpp": "#pragma once\n#ifdef VECTORS\n#error\n#endif\n#define VECTORS\nnamespace sycl { int submit(long); }\n",
	"root/include/sycl/ext.hpp":    "#pragma once\n#include <sycl/queue.hpp>\nnamespace sycl { int extension(); }\n",
	"root/include/CL/sycl.hpp":     "#pragma GCC diagnostic push\n#pragma GCC diagnostic pop\n#include <sycl/sycl.hpp>\n",
	"usr/c++/1/cstdlib": `#pragma once
#define STDLIB_MAX 1
#define END_OF_FILE (-1)
#define PARALLEL <tbb/other.h>
#if __has_include(<tbb/tbb.h>) || __has_include(PARALLEL)
#define HAS_TBB 1
#endif
#if 0
#include <unused.h>
#endif
int abs_(int);
`,
	"usr/c++/1/cmath":   "#pragma once\ndouble abs_(double);\nnamespace std { template <class T> T gcd(T, T); template <class T> struct hash; }\n",
	"usr/c++/1/tidy":    "#define size length\n#undef size\n",
	"usr/c++/1/leaky":   "#define size length\n",
	"usr/c++/1/undoing": "#undef END_OF_FILE\n",
	"usr/c++/1/posix":   "#define count(x) x\n#define size size\n#define POSIX_ONLY 1\nnamespace std { int sleep(); }\n",

	"macros.hpp":  "#ifndef MACROS_HPP\n#define MACROS_HPP\n#include <cstdlib>\n#define TWICE(x) (2 * (x))\n#endif\n",
	"outer.hpp":   "#pragma once\n#include \"wrapper.hpp\"\n",
	"own.hpp":     "#ifndef OWN_HPP\n#define OWN_HPP\n#include <cstdlib>\nnamespace app { int size(int n); }\nvoid launch();\n#endif\n",
	"probes.hpp":  "#pragma once\n#ifdef SYCL_FEATURE\n#define HAS_FEATURE\n#endif\n",
	"wrapper.hpp": "#pragma once\n#include <sycl/sycl.hpp>\n#ifdef SYCL_FEATURE\n#endif\n",

	"shadow/cmath":       "",
	"tbb/tbb/tbb.h":      "",
	"other/tbb/other.h":  "",
	"harmless/unused.h":  "",
	"precompiled.hpp":    sycl,
	"scratch/.directory": "",

	// GCC's preprocessor, given the flags of clang's that these tests meet.
	"cpp": `#!/bin/sh
for a; do
  shift
  case $a in
    -cc1 | -remap-file) continue ;;
    *\;*) [ -n "$copy" ] || { copy=$(mktemp -d "$(pwd -P)/../copy.XXXXXX"); cp -r . "$copy"; }; : >"$copy/${a%;*}"; continue ;;
    -dependency-file) a=-MF ;;
    -sys-header-deps) a=-MD ;;
  esac
  set -- "$@" "$a"
done
cd "${copy:-.}" && exec g++ "$@"
`,
}

const sycl = "#include <sycl/sycl.hpp>\n"

func setUp(t *testing.T) (*plan.Compiler, plan.Job, *Index) {
	if _, err := exec.LookPath("g++"); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for name, text := range miniature {
		write(t, name, text)
	}
	c := &plan.Compiler{Root: "root", TempDir: "scratch"}
	options := plan.Job{"./cpp", "-cc1", "-nostdinc", "-idirafter", "root/include", "-idirafter", "usr/c++/1"}
	made := newIndex()
	made.Source = "precompiled.hpp"
	if err := newSurvey(made).run(c, options); err != nil {
		t.Fatal(err)
	}
	index := &Index{}
	if err := errors.Join(action.Save("index", made), action.Load("index", index)); err != nil || !reflect.DeepEqual(index, made) {
		t.Fatalf("the index does not read back: %v", err)
	}
	return c, options, index
}

func write(t *testing.T, name, text string) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}

// checkRefusal expects no refusal if want is empty, and else one that says it.
func checkRefusal(t *testing.T, name string, got *Refusal, want string) {
	t.Helper()
	if got == nil && want != "" || got != nil && (want == "" || !strings.Contains(got.Reason, want)) {
		t.Errorf("%s: got the refusal %+v, want %q", name, got, want)
	}
}

func TestWhatMayPrecedeThePrecompiledHeader(t *testing.T) {
	c, options, index := setUp(t)
	for _, test := range []struct{ name, source, flags, refusal string }{
		{"nothing", "\uFEFF// comment\n" + sycl + "#define TUNING\n", "", ""},
		{"a library header", "#include <cstdlib>\n" + sycl, "", ""},
		{"a library that removes its macro", "#include <tidy>\n" + sycl, "", ""},
		{"a library outside the header", "#include <posix>\n" + sycl, "", ""},
		{"an own header of directives", "#include \"macros.hpp\"\n" + sycl, "", ""},
		{"that header as a flag", sycl, "-include macros.hpp", ""},
		{"a wrapper", "#include \"wrapper.hpp\"\n", "", ""},
		{"the old name", "#include <CL/sycl.hpp>\n", "", ""},
		{"an extension", "#include <sycl/ext.hpp>\n" + sycl, "", ""},
		{"an unrelated macro", "#define MINE 1\n" + sycl, "-DOTHER", ""},
		{"a macro of a dead branch", "#define DEAD_BRANCH 1\n" + sycl, "", ""},
		{"a test in a dead branch", "#if 0\n#if SYCL_FEATURE\n#endif\n#endif\n" + sycl, "", ""},
		{"code in a dead branch", "#if 0\nint a;\n#endif\n" + sycl, "", ""},
		{"a pragma about messages", "#pragma GCC diagnostic ignored \"-Wshadow\"\n" + sycl, "", ""},
		{"a file that changes nothing", sycl, "-I harmless", ""},

		{"a tested macro", "#define TUNING\n" + sycl, "", "TUNING from source.cpp:1"},
		{"a tested macro as a flag", sycl, "-DTUNING", "TUNING on the command line"},
		{"a macro that renames", "#define size length\n" + sycl, "", "macro size"},
		{"a macro that is hidden for a while", "#define TUNING\n#pragma push_macro(\"TUNING\")\n#undef TUNING\n#pragma pop_macro(\"TUNING\")\n" + sycl, "", "TUNING"},
		{"a macro that it sets", "#define SYCL_FEATURE 2\n" + sycl, "", "changes the macro SYCL_FEATURE"},
		{"a macro that it removes", sycl, "-Dmin_", "changes the macro min_"},
		{"a library that leaves its macro", "#include <leaky>\n" + sycl, "", "changes the macro size"},
		{"a library that removes one of its macros", "#include <undoing>\n" + sycl, "", "changes the macro END_OF_FILE"},

		{"a test of its macro", "#include \"probes.hpp\"\n" + sycl, "", "probes.hpp:3 depends on a macro"},
		{"an indirect test", "#define MINE SYCL_FEATURE\n#if !MINE\n#define SLOW\n#endif\n" + sycl, "", "source.cpp:3 depends"},
		{"a test that decides an include", "#ifndef SYCL_FEATURE\n#include <posix>\n#endif\n" + sycl, "", "source.cpp:2 depends"},
		{"a test that decides its own include", "#ifndef SYCL_FEATURE\n" + sycl + "#endif\n", "", "source.cpp:2 depends"},
		{"its macro by pasting", "#define JOIN(a, b) a##b\n#if JOIN(SYCL_, FEATURE)\nint a;\n#endif\n" + sycl, "", "source.cpp:3 depends"},
		{"the counter", "#if __COUNTER__ == 0\n#define FIRST\n#endif\n" + sycl, "", "source.cpp:2 depends"},

		{"a shadowing directory", sycl, "-I shadow", "shadow/cmath"},
		{"one that is joined to its flag", sycl, "-Ishadow", "shadow/cmath"},
		{"a file that it asks for", sycl, "-isystem tbb", "tbb/tbb/tbb.h"},
		{"a file that it asks for by a macro", sycl, "-I other", "other/tbb/other.h"},

		{"a declaration", "#include <cstdlib>\nint abs_(long);\n" + sycl, "", "source.cpp:2 has code before"},
		{"one in an own header", "#include \"own.hpp\"\n" + sycl, "", "own.hpp:4 has code before"},
		{"one in a header that a flag includes", sycl, "-include own.hpp", "own.hpp:4 has code before"},
		{"directives in a raw string", "auto s = R\"(\n#define size\n# 1 \"x\" 2\n)\";\n" + sycl, "", "source.cpp:1 has code before"},
		{"a pragma", "#pragma pack(1)\n" + sycl, "", "source.cpp:1 has code before"},
		{"an open scope", "namespace app {\n" + sycl + "}\n", "", "source.cpp:1 has code before"},

		{"only a part of SYCL", "#include <sycl/queue.hpp>\n", "", "does not include <sycl/sycl.hpp>"},
		{"SYCL that is never included", "#if 0\n" + sycl + "#endif\n", "", "no SYCL"},
		{"output without line markers", sycl, "-P", "not recognised"},
	} {
		write(t, "source.cpp", test.source)
		_, refusal := ReadStart(c, options.With(strings.Fields(test.flags)...), "source.cpp", "deps", index)
		checkRefusal(t, test.name, refusal, test.refusal)
	}
}

func TestAPassDependsOnACopyOfAPrecompiledFile(t *testing.T) {
	c, options, index := setUp(t)
	write(t, "copied/cmath", miniature["usr/c++/1/cmath"])
	write(t, "source.cpp", sycl)
	if _, refusal := ReadStart(c, options.With("-I", "copied"), "source.cpp", "deps", index); refusal != nil || !slices.Contains(index.Files(), "copied/cmath") {
		t.Errorf("got %+v and the files %q", refusal, index.Files())
	}
}

func TestWhichSourcesHaveNoDeviceCode(t *testing.T) {
	c, options, _ := setUp(t)
	for source, want := range map[string]bool{
		"#include \"own.hpp\"\nint f() { return 0; }\n": true,
		"#include <sycl/queue.hpp>\n":                   false,
		"__attribute__((sycl_device)) int f();\n":       false,
		"#include \"absent.hpp\"\n":                     false,
	} {
		write(t, "source.cpp", source)
		_, refusal := ReadStart(c, options, "source.cpp", "deps", nil)
		if read, _ := plan.ReadDepfile("deps"); (refusal == NoSYCL) != want || want && !slices.Contains(read, "own.hpp") {
			t.Errorf("%q: got %+v and the files %q", source, refusal, read)
		}
	}
	write(t, "source.cpp", "int f();\n")
	if _, refusal := ReadStart(c, options.With("-P"), "source.cpp", "deps", nil); refusal == NoSYCL {
		t.Error("output that is not recognised was taken for a source without SYCL")
	}
}

func TestTheHeadersThatLeadToSYCLAreNamed(t *testing.T) {
	c, options, index := setUp(t)
	for source, want := range map[string][]string{
		"#include \"outer.hpp\"\n":                         {"outer.hpp", "wrapper.hpp"},
		"int a;\n#include \"outer.hpp\"\n":                 {"outer.hpp", "wrapper.hpp"},
		"#include \"own.hpp\"\n#include \"wrapper.hpp\"\n": {"wrapper.hpp"},
		"int a;\n" + sycl + "#include \"outer.hpp\"\n":     nil,
	} {
		write(t, "source.cpp", source)
		if got, _ := ReadStart(c, options, "source.cpp", "deps", index); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestWhichIntegrationHeadersMustComeFirst(t *testing.T) {
	_, _, index := setUp(t)
	index.Classes["Fill"] = true
	checkRefusal(t, "unrelated names", index.CheckIntegration([]string{"OTHER", "__unix"}, []string{"Copy"}), "")
	checkRefusal(t, "a tested macro", index.CheckIntegration([]string{"TUNING"}, nil), "define TUNING")
	checkRefusal(t, "a class of the header", index.CheckIntegration(nil, []string{"Fill"}), "kernel name Fill")
}

func TestWhichFlagsKeepTheHeader(t *testing.T) {
	index := newIndex()
	index.Flags, index.Options = []string{"-O2"}, significant(strings.Fields("cc -O2 -ferror-limit 19 -D A -std=c++17"))
	for _, test := range []struct{ flags, options, refusal string }{
		{"-O2 -O3 -std=c++17 -w", "cc -O3 -w -ferror-limit 1 -I dir -D B -Wall -std=c++17 -debug-info-kind=limited", ""},
		{"-O2 -Wall -std=c++20", "cc -O2 -Wall -std=c++20", "the pass has -std=c++20 and the header was precompiled without"},
		{"-O2 -O0", "cc -O0 -std=c++17", "the pass has -O0"},
		{"-O2 -fnew-flag", "cc -O2 -std=c++17 -funknown", "the pass has -fnew-flag"},
		{"", "cc -O0 -std=c++17", "precompiled with -O2"},
	} {
		checkRefusal(t, test.flags, index.CheckFlags(&plan.Compiler{Flags: strings.Fields(test.flags)}, strings.Fields(test.options)), test.refusal)
	}
}

func TestCommentsAndSpacingDoNotChangeTokens(t *testing.T) {
	pieces := []string{"name", "1'000", `"// \" no comment"`, `'"'`, `R"x(a)" /* )x"`, "#", "(", "\n"}
	gaps := []string{" ", "\t", "/* \" */", " \\\n ", " \\\r\n"}
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var want []string
		text := ""
		for range r.IntN(8) {
			want = append(want, pieces[r.IntN(len(pieces))])
			text += want[len(want)-1] + gaps[r.IntN(len(gaps))]
		}
		if got := slices.Collect(tokens(spliced([]byte(text)))); !slices.Equal(got, want) {
			t.Fatalf("tokens(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzPreprocessorOutput(f *testing.F) {
	f.Add("# 1 \"a.cpp\"\n# 1 \"b.h\" 1\n#define A R\"(\n)\"\nnamespace std { using a::f; int f(); }\n# 2 \"a.cpp\" 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		for token := range tokens(text) {
			if token == "" {
				t.Fatal("empty token")
			}
		}
		places := placesOf(&plan.Compiler{Root: "root"}, nil)
		for _, visit := range []func(line) bool{
			newReader(newIndex(), places).visit,
			func(l line) bool { newSurvey(newIndex()).visit(l); return true },
		} {
			_, _ = readOutput(strings.NewReader(text), places, visit)
		}
	})
}
