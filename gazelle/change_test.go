package gazelle_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// edit replaces text in a file.
func (w *workspace) edit(name, old, new string) {
	w.Helper()
	text, err := os.ReadFile(w.path(name))
	w.check(err)
	contains(w, string(text), old)
	w.write(files{name: strings.Replace(string(text), old, new, 1)})
}

// TestRulesFollowTheirDirectives changes a directive, then removes it. The
// result must be that of a first run, and the user's own values must stay.
func TestRulesFollowTheirDirectives(t *testing.T) {
	const rule = `
load("@rules_sycl//sycl:defs.bzl", "sycl_binary")

sycl_binary(
    name = "app",
    srcs = ["app.cpp"],
    copts = [
        "-Wall",
        "-Wextra",
    ],
    defines = [
        "MINE",
        "YOURS",
    ],
)
`
	for _, c := range []struct{ old, new, include string }{
		{"sycl_define OLD TILE=8", "sycl_define NEW TILE=16", ""},
		{"sycl_copts -include cstdio -O1", "sycl_copts -include cmath -O2", ""},
		{"sycl_linkopts -lz", "sycl_linkopts -lbz2", ""},
		{"sycl_arch cuda_arch=sm_80,sm_90 jit=false", "sycl_arch hip_arch=gfx90a", ""},
		{"resolve sycl z.h @old//:z", "resolve sycl z.h @new//:z", "#include <z.h>\n"},
		{"sycl_include_root include/a", "sycl_include_root include/b", "#include <z.h>\n"},
	} {
		t.Run(c.old, func(t *testing.T) {
			t.Parallel()
			first := func(directive string) *workspace {
				w := newWorkspace(t, files{"BUILD.bazel": directive + "\n" + rule, "app.cpp": syclProgram + c.include})
				if strings.Contains(c.old, "include/") {
					w.write(files{"include/a/z.h": "", "include/b/z.h": ""})
				}
				w.run()
				return w
			}
			w := first("# gazelle:" + c.old)
			w.edit("BUILD.bazel", c.old, c.new)
			w.run()
			w.compare(w.buildFiles(), first("# gazelle:"+c.new).buildFiles())
			if c.include == "" {
				w.edit("BUILD.bazel", "gazelle:"+c.new, "none")
				w.run()
				w.compare(w.buildFiles(), first("# none").buildFiles())
			}
		})
	}
}

// TestUnmarkedDefineIsAdopted starts from a rule as releases without marks wrote it.
func TestUnmarkedDefineIsAdopted(t *testing.T) {
	w := newWorkspace(t, files{
		"BUILD.bazel": "# gazelle:sycl_define OLD\n\nsycl_binary(name = \"app\", srcs = [\"app.cpp\"], defines = [\"OLD\"])\n",
		"app.cpp":     syclProgram,
	})
	w.run()
	w.edit("BUILD.bazel", "sycl_define OLD", "sycl_define NEW")
	w.run()
	contains(t, w.buildFiles()["BUILD.bazel"], `"NEW"`)
	lacks(t, w.buildFiles()["BUILD.bazel"], "OLD")
}

// TestDependencyTurnsRound checks that a dependency which goes does not count as a cycle.
func TestDependencyTurnsRound(t *testing.T) {
	w := newWorkspace(t, files{"a/a.hpp": syclHeader + `#include "b/b.hpp"`, "b/b.hpp": syclHeader})
	w.run()
	w.write(files{"a/a.hpp": syclHeader, "b/b.hpp": syclHeader + `#include "a/a.hpp"`})
	lacks(t, w.run(), "needs")
	contains(t, w.buildFiles()["b/BUILD.bazel"], `deps = ["//a"]`)
	lacks(t, w.buildFiles()["a/BUILD.bazel"], "deps")
}

// TestUnusedDependencyGoes removes an include from a rule that Gazelle wrote.
func TestUnusedDependencyGoes(t *testing.T) {
	w := newWorkspace(t, files{
		"lib/lib.hpp": "int f();",
		"lib/lib.cpp": syclHeader + "#include \"lib.hpp\"\nint f() { return 0; }",
		"app/app.cpp": syclProgram + `#include "lib/lib.hpp"`,
	})
	w.run()
	contains(t, w.buildFiles()["app/BUILD.bazel"], `deps = ["//lib"]`)

	w.write(files{"app/app.cpp": syclHeader + "int f();\nint main() { return f(); }"})
	w.run("-mode=diff")
	w.write(files{"app/app.cpp": syclProgram})
	w.run()
	lacks(t, w.buildFiles()["app/BUILD.bazel"], "deps")
}

// TestCarriageReturns starts from a build file that an editor on Windows saved.
func TestCarriageReturns(t *testing.T) {
	const text = `load("@rules_sycl//sycl:defs.bzl", "sycl_library", "sycl_test")
sycl_library(name = 'x', srcs = ["x.cpp"])
cc_library(name = "y", deps = ["//lib:x"])
genrule(name = "g", outs = ["g.txt"], cmd = """echo a \
b > $@""")
`
	w := newWorkspace(t, files{"lib/BUILD.bazel": strings.ReplaceAll(text, "\n", "\r\n"), "lib/x.cpp": syclHeader})
	before := w.buildFiles()
	w.run()
	w.compare(w.buildFiles(), before)
	contains(t, w.run("-mode=print"), `name = "x"`)

	w.write(files{"lib/z.cpp": syclHeader})
	w.run()
	contains(t, w.buildFiles()["lib/BUILD.bazel"], `"z.cpp"`, "echo a \\\nb > $@")
}

// TestCorrectionsStay changes by hand what an import could only infer, and imports again.
func TestCorrectionsStay(t *testing.T) {
	g := goldenCases(t, "testdata/cases/own_test_main.txtar")[0]
	const runner, sum = "own_test_main/imported/checks/runner/BUILD.bazel", "own_test_main/imported/checks/sum/BUILD.bazel"
	for name, corrected := range map[string]string{
		"with the mark":    "sycl_binary(\n name = \"start\",  # by sycl_compile_commands\n srcs = [\"start.cpp\"],\n deps = [\"@catch2\"],\n)",
		"without the mark": `sycl_binary(name = "start", srcs = ["start.cpp"], deps = ["@catch2"])`,
		"renamed":          "sycl_binary(\n name = \"mine\",  # by sycl_compile_commands\n srcs = [\"start.cpp\"],\n deps = [\"@catch2\"],\n)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := g.workspace(t, g.input)
			w.run()
			w.write(files{runner: `load("@rules_sycl//sycl:defs.bzl", "sycl_binary")` + "\n" + corrected})
			w.edit(sum, "//own_test_main/imported/checks/runner:start", "@catch2//:catch2_main")
			w.run("-mode=diff")
		})
	}
}

// TestQuestionIsAskedUntilAnswered follows the advice about rival libraries.
func TestQuestionIsAskedUntilAnswered(t *testing.T) {
	g := goldenCases(t, "testdata/cases/plain_rivals.txtar")[0]
	w := g.workspace(t, g.input)
	w.run()
	w.compare(files{messagesFile: w.run("-mode=diff")}, files{messagesFile: g.messages})
	w.edit("plain_rivals/app/BUILD.bazel", `deps = [`, `deps = ["//plain_rivals/timer:fine", `)
	if output := w.run("-mode=diff"); output != "" {
		t.Errorf("unexpected output:\n%s", output)
	}
}

func TestManyWarningsAreSummedUp(t *testing.T) {
	source := syclProgram
	for i := range 150 {
		source += fmt.Sprintf("#include <boost/h%d.hpp>\n#include <h%[1]d.h>\n", i)
	}
	w := newWorkspace(t, files{"app.cpp": source})
	output := w.run()
	contains(t, output, "(and 149 more like it): cannot find <boost/h0.hpp>", "300 warnings: 300 about headers that were not found; -sycl_verbose shows the other 290")
	if lines := strings.Count(output, "\n"); lines != 11 {
		t.Errorf("got %d lines:\n%s", lines, output)
	}
	contains(t, w.run("-sycl_verbose"), "<boost/h149.hpp>", "<h149.h>")
}

func importCase(t *testing.T) *workspace {
	g := goldenCases(t, "testdata/builds/imported_cmake.txtar")[0]
	w := g.workspace(t, g.input)
	w.run()
	return w
}

func TestImportNeedsItsFileNoMore(t *testing.T) {
	w := importCase(t)
	w.check(os.Remove(w.path("imported_cmake/build/compile_commands.json")))
	contains(t, w.run("-mode=diff"), "is gone, so the rules stay as they were imported")
	w.edit("imported_cmake/BUILD.bazel", "# gazelle:sycl_compile_commands build/compile_commands.json\n", "")
	if output := w.run("-mode=diff"); output != "" {
		t.Errorf("unexpected output:\n%s", output)
	}

	w.write(files{"imported_cmake/tools/new.cpp": "#include <solver/solver.hpp>\nint main() { return solve(); }\n"})
	w.run()
	contains(t, w.buildFiles()["imported_cmake/tools/BUILD.bazel"], `"//imported_cmake/build"`, `"//imported_cmake/core:solver"`, `"../build"`)
	w.run("-mode=diff")
}

func TestImportAgain(t *testing.T) {
	w := importCase(t)
	w.edit("imported_cmake/apps/BUILD.bazel", "local_defines = [\n", "local_defines = [\n\"MINE\",\n")
	w.edit("imported_cmake/build/compile_commands.json", "-DREAL=float", "-DREAL=_Float16")
	w.edit("imported_cmake/build/compile_commands.json", `"../core/cpu/cpu.cpp"`, `"../core/cuda/cuda.cpp"`)
	w.run()
	got := w.buildFiles()
	contains(t, got["imported_cmake/apps/BUILD.bazel"], "MINE", "REAL=_Float16")
	lacks(t, got["imported_cmake/apps/BUILD.bazel"], "REAL=float")
	contains(t, got["imported_cmake/core/BUILD.bazel"], "core/cuda:")
	lacks(t, got["imported_cmake/core/BUILD.bazel"]+got["imported_cmake/core/cpu/BUILD.bazel"], "core/cpu:", "cpu.cpp")
	w.run("-mode=diff")
}

// TestImportAfterInference checks that an import replaces the rules of an earlier run.
func TestImportAfterInference(t *testing.T) {
	g := goldenCases(t, "testdata/builds/imported_cmake.txtar")[0]
	w := g.workspace(t, g.input)
	w.write(files{"imported_cmake/BUILD.bazel": "# none\n"})
	w.run()
	w.edit("imported_cmake/BUILD.bazel", "# none\n", g.input["imported_cmake/BUILD.bazel"])
	w.run()
	got := w.buildFiles()
	lacks(t, got["imported_cmake/core/cuda/BUILD.bazel"], "cuda.cpp")
	contains(t, got["imported_cmake/apps/BUILD.bazel"], "REAL=float", "REAL=double", "//imported_cmake/core:core_headers")
	w.run("-mode=diff")
}

func TestWrongFilesStopTheRun(t *testing.T) {
	w := newWorkspace(t, files{
		"app.cpp":       syclProgram,
		"a/BUILD.bazel": "# gazelle:sycl_compile_commands missing.json\n",
		"b/BUILD.bazel": "# gazelle:sycl_compile_commands db.json\n",
		"b/db.json":     `[{"directory": ".", "file": "gone.cpp", "command": "c++ -c gone.cpp"}]`,
		"c/BUILD.bazel": "# gazelle:sycl_indexfile c/index.json\n",
		"c/index.json":  `{"fmt/core.h": [7]}`,
	})
	contains(t, w.fail(),
		"a/BUILD.bazel: gazelle:sycl_compile_commands: a/missing.json: there is no such file",
		"b/db.json: entry 1 (gone.cpp): there is no such source",
		"c/BUILD.bazel: cannot use the index file c/index.json: the entry for fmt/core.h")
}
