package gazelle_test

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

const (
	syclHeader  = "#include <sycl/sycl.hpp>\n"
	syclProgram = syclHeader + "int main() {}\n"
)

// TestTheManualsExample compares a run with the build files that docs/gazelle.md shows.
func TestTheManualsExample(t *testing.T) {
	w, want := newWorkspace(t, nil), files{}
	page, err := os.ReadFile("../docs/gazelle.md")
	w.check(err)
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(?:#|//) (\\w+/\\S+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.HasSuffix(block[1], "BUILD.bazel") {
			want[block[1]] = block[2]
		} else {
			w.write(files{block[1]: block[2]})
		}
	}
	if output := w.run(); output != "" || len(want) != 2 {
		t.Errorf("the manual shows %d build files, and Gazelle printed %q", len(want), output)
	}
	w.compare(w.buildFiles(), want)
}

func TestWrongDirectivesStopTheRun(t *testing.T) {
	w := newWorkspace(t, files{
		"good/app.cpp":    syclProgram,
		"bad/BUILD.bazel": "# Notes.\n\n# gazelle:sycl_group units\n# gazelle:sycl_include_root nowhere\n",
		"far/BUILD.bazel": "\n# gazelle:directive_file more.txt\n",
		"far/more.txt":    "sycl_generate perhaps\n",
	})
	contains(t, w.fail(),
		`bad/BUILD.bazel:3: gazelle:sycl_group: "units" is not valid; write "# gazelle:sycl_group directory|unit"`,
		"bad/BUILD.bazel:4: gazelle:sycl_include_root: there is no directory bad/nowhere",
		"far/BUILD.bazel:2: gazelle:sycl_generate",
		"no build file was changed")
}

func TestUnresolvedIncludeAsError(t *testing.T) {
	w := newWorkspace(t, files{
		"BUILD.bazel": "# gazelle:sycl_unresolved error\n# gazelle:sycl_unresolved ignore boost/**\n",
		"app/app.cpp": syclProgram + "#include <boost/a/b.hpp>\n#include \"gone.hpp\"\n",
	})
	output := w.fail()
	contains(t, output, `app/app.cpp:4: cannot find "gone.hpp"`, "no build file was changed")
	lacks(t, output, "boost")
}

// TestSuggestedDirectiveWorks pastes the advice for an ambiguous include.
func TestSuggestedDirectiveWorks(t *testing.T) {
	w := newWorkspace(t, files{"a/util.hpp": "", "b/util.hpp": "", "app/app.cpp": syclProgram + `#include "util.hpp"`})
	lines := strings.Split(strings.TrimSpace(w.run()), "\n\t")
	w.write(files{"BUILD.bazel": lines[len(lines)-1] + "\n"})
	if output := w.run(); output != "" {
		t.Errorf("still complains:\n%s", output)
	}
	contains(t, w.buildFiles()["app/BUILD.bazel"], `deps = ["//b"]`)
	contains(t, w.buildFiles()["b/BUILD.bazel"], `".",  # by sycl_include_root`)
}

func TestDiffModeWritesNothing(t *testing.T) {
	w := newWorkspace(t, files{"app/app.cpp": syclProgram})
	contains(t, w.fail("-mode=diff"), "+sycl_binary(")
}

func TestFilesThatCannotBeScanned(t *testing.T) {
	w := newWorkspace(t, files{
		"binary/blob.cpp":  "\x7fELF\x00\x00" + syclHeader,
		"wide/utf16.cpp":   "\xff\xfe#\x00i\x00",
		"deep/deep.cpp":    strings.Repeat("#if 1\n", 10000) + strings.Repeat("#endif\n", 10000),
		"open/comment.cpp": "int x;\n/* ...",
		"colon/a:b.cpp":    syclProgram,
		"huge/table.hpp":   "",
		"app/app.cpp":      syclProgram + `#include "../huge/table.hpp"`,
		"links/readme.txt": "",
	})
	w.check(os.Truncate(w.path("huge/table.hpp"), 100<<20))
	w.check(os.Symlink("loop.cpp", w.path("links/loop.cpp")))
	w.check(os.Symlink("..", w.path("links/up")))
	w.check(syscall.Mkfifo(w.path("links/pipe.cpp"), 0o666))

	contains(t, w.run(),
		"binary/blob.cpp:1: cannot scan it for includes: it holds binary data (a NUL byte); it gets no rule",
		`add "# gazelle:exclude blob.cpp" to binary/BUILD.bazel`,
		"wide/utf16.cpp: cannot scan it for includes: it is UTF-16",
		"deep/deep.cpp:1001: cannot scan it for includes: #if is nested more than 1000 deep",
		"open/comment.cpp:2: cannot scan it for includes: the comment has no end",
		`"colon/a:b.cpp": it gets no rule, since its path cannot be part of a label; rename it`,
		"huge/table.hpp: cannot scan it for includes: it is larger than 32 MiB; correct it, or add the libraries that it includes to the deps",
		"links/loop.cpp: cannot scan it for includes: too many levels of symbolic links",
		"links/pipe.cpp: cannot scan it for includes: it is not a regular file",
		"links/up: this symbolic link forms a loop")
	got := w.buildFiles()
	contains(t, got["app/BUILD.bazel"], "sycl_binary(", `deps = ["//huge"]`)
	contains(t, got["huge/BUILD.bazel"], `hdrs = ["table.hpp"]`)
	if len(got) != 2 {
		t.Errorf("got build files %v, want only those of app and huge", got)
	}
}

func TestBrokenFileKeepsItsRule(t *testing.T) {
	w := newWorkspace(t, files{"lib/lib.hpp": syclHeader, "app/app.cpp": "#include \"lib/lib.hpp\"\nint main() {}\n"})
	w.run()
	before := w.buildFiles()
	w.write(files{"app/app.cpp": "#if HALF_WRITTEN\n"})
	contains(t, w.run(), "app/app.cpp:1: cannot scan it for includes: #if has no #endif")
	w.compare(w.buildFiles(), before)
}

// TestUnevaluatedBuildFileIsNotWritten uses files that seem to lack a load. Gazelle's
// parser takes a byte-order mark for a part of the first word, and so misses the load there.
func TestUnevaluatedBuildFileIsNotWritten(t *testing.T) {
	const load, app = `load("@rules_sycl//sycl:defs.bzl", "sycl_binary")` + "\n", `sycl_binary(name="app", srcs=["app.cpp"])` + "\n"
	w := newWorkspace(t, files{
		"bom/BUILD.bazel":   "\xef\xbb\xbf" + load + app,
		"bom/app.cpp":       syclProgram,
		"bom/added.cpp":     syclProgram,
		"wrong/BUILD.bazel": app + "x = 1 + 'a'\n",
		"wrong/app.cpp":     syclProgram,
		"wrong/added.cpp":   syclProgram,
	})
	before := w.buildFiles()
	contains(t, w.run(),
		"//bom: cannot evaluate the build file, so its rules stay as they are",
		"bom/BUILD.bazel starts with a byte-order mark",
		"//wrong: cannot evaluate the build file")
	w.compare(w.buildFiles(), before)
}

func TestLazyRunReadsOnlyWhatItReaches(t *testing.T) {
	w := newWorkspace(t, files{
		"base/base.hpp":      syclHeader,
		"lib/lib.hpp":        `#include "../base/base.hpp"`,
		"lib/lib.cpp":        `#include "lib.hpp"`,
		"other/BUILD.bazel":  "# gazelle:sycl_group wrong\n",
		"app/app.cpp":        "#include <vector>\n#include \"lib/lib.hpp\"\nint main() {}\n",
		"app/below/more.cpp": syclProgram,
	})
	before := w.buildFiles()
	if output := w.run("-index=lazy", "-r=false", "app"); output != "" {
		t.Errorf("unexpected output:\n%s", output)
	}
	got := w.buildFiles()
	contains(t, got["app/BUILD.bazel"], "sycl_binary(", `deps = ["//lib"]`)
	delete(got, "app/BUILD.bazel")
	w.compare(got, before)
}

// TestPartialRunStillBuilds checks that an include root goes to the including
// rule if the header's build file is not being written.
func TestPartialRunStillBuilds(t *testing.T) {
	w := newWorkspace(t, files{"lib/api/api.hpp": syclHeader})
	w.run()
	w.write(files{"app/app.cpp": "#include <api/api.hpp>\nint main() {}\n"})
	w.run("app")
	contains(t, w.buildFiles()["app/BUILD.bazel"], `includes = ["../lib"]`)
	w.run("-mode=diff")
}

func TestOtherLanguagesOnly(t *testing.T) {
	w := newWorkspace(t, files{
		"go/BUILD.bazel":      "# gazelle:lang go\n",
		"go/app.cpp":          syclProgram,
		"ignored/BUILD.bazel": "# gazelle:ignore\n",
		"ignored/app.cpp":     syclProgram,
	})
	w.run("-mode=diff")
}

func TestReservedDirectory(t *testing.T) {
	w := newWorkspace(t, files{"external/lib/lib.hpp": syclHeader})
	contains(t, w.run(), "external/lib: Bazel reserves the top-level directory external")
}

func TestListedAfterGazelleCC(t *testing.T) {
	w := newWorkspace(t, files{"app/app.cpp": syclProgram})
	w.languages = "cc sycl"
	contains(t, w.fail(), "app/app.cpp: gazelle_cc has put this file in a cc_library", `list "@rules_sycl//gazelle" before gazelle_cc`)
}

// TestSystemHeaderNames checks that a header in include/ hides the system's, as
// it will for the compiler, and that one elsewhere does not.
func TestSystemHeaderNames(t *testing.T) {
	w := newWorkspace(t, files{
		"include/search.h": "",
		"app/time.h":       "",
		"app/app.cpp":      syclProgram + "#include <search.h>\n#include <time.h>\n",
	})
	w.run()
	contains(t, w.buildFiles()["app/BUILD.bazel"], `deps = ["//:demo"]`)
}

// TestFilesOutOfSight checks which listed files go if the walk does not find them.
func TestFilesOutOfSight(t *testing.T) {
	w := newWorkspace(t, files{
		"lib/BUILD.bazel": `# gazelle:exclude *_excluded.cpp
configure(name = "config", header = "generated.hpp")
sycl_library(name = "lib", srcs = ["lib_excluded.cpp", "link/linked.cpp"], hdrs = ["generated.hpp"])
sycl_library(name = "mine", srcs = ["mine_excluded.cpp"])
sycl_binary(name = "app_excluded", srcs = ["app_excluded.cpp"])`,
		"lib/lib_excluded.cpp":  "",
		"lib/mine_excluded.cpp": "",
		"lib/app_excluded.cpp":  syclProgram,
		"elsewhere/linked.cpp":  "",
	})
	w.check(os.Symlink("../elsewhere", w.path("lib/link")))
	w.run()
	got := w.buildFiles()["lib/BUILD.bazel"]
	contains(t, got, `srcs = ["link/linked.cpp"]`, `hdrs = ["generated.hpp"]`, `srcs = ["mine_excluded.cpp"]`)
	lacks(t, got, "sycl_binary")
}
