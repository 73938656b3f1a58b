package scan_test

import (
	"testing"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace/workspacetest"
)

func scanned(t *testing.T, files workspacetest.Files, compilations map[string][]scan.Compilation) (result *scan.Result) {
	workspacetest.Open(t, files, func(ws *workspace.Workspace) { result = scan.Scan(ws, compilations) })
	return result
}

// TestSearchOrder takes away the header that was found, until none is left.
func TestSearchOrder(t *testing.T) {
	order := []string{"p/app/x/h.h", "x/h.h", "root/x/h.h", "dep/inc/x/h.h", "p/include/x/h.h", "far/x/h.h"}
	for i, want := range order {
		files := workspacetest.Files{
			"BUILD":         "# gazelle:sycl_include_root root",
			"root/README":   "",
			"dep/BUILD":     `cc_library(name = "dep", hdrs = glob(["inc/**"]), includes = ["inc"])`,
			"p/app/BUILD":   `cc_binary(name = "app", srcs = ["app.cpp"], deps = ["//dep"])`,
			"p/app/app.cpp": `#include "x/h.h"`,
		}
		for _, header := range order[i:] {
			files[header] = ""
		}
		if got := scanned(t, files, nil).File("p/app/app.cpp").Includes[0].File; got == nil || got.Path != want {
			t.Errorf("found %+v, want %s", got, want)
		}
	}
}

func TestOnlyACompilationSettlesAnAmbiguity(t *testing.T) {
	files := workspacetest.Files{"app/app.cpp": "#include <h.h>", "a/h.h": "", "b/h.h": ""}
	if inc := scanned(t, files, nil).File("app/app.cpp").Includes[0]; inc.File != nil || len(inc.Candidates) != 2 {
		t.Errorf("got %+v, want two candidates", inc.Found)
	}
	compilations := map[string][]scan.Compilation{"app/app.cpp": {{Roots: []string{"b", "a"}}}}
	if inc := scanned(t, files, compilations).File("app/app.cpp").Includes[0]; inc.File == nil || inc.File.Path != "b/h.h" {
		t.Errorf("got %+v, want b/h.h", inc.Found)
	}
}

func TestWhichFilesAreSYCL(t *testing.T) {
	const sycl = "#include <sycl/sycl.hpp>\n"
	result := scanned(t, workspacetest.Files{
		"sycl.h":         sycl,
		"config.h":       "#define GPU\n",
		"indirect.cpp":   `#include "sycl.h"`,
		"configured.cpp": "#include \"config.h\"\n#ifdef GPU\n" + sycl + "#endif",
		"portable.cpp":   "#ifdef SYCL_LANGUAGE_VERSION\n" + sycl + "#endif",
		"off.cpp":        "#ifdef GPU\n" + sycl + "#endif",
		"kernel.sycl":    "int f();",
	}, nil)
	type facts struct {
		sycl  bool
		needs cpp.Truth
	}
	for name, want := range map[string]facts{
		"indirect.cpp": {true, cpp.Yes}, "configured.cpp": {true, cpp.Maybe}, "portable.cpp": {true, cpp.No}, "off.cpp": {}, "kernel.sycl": {true, cpp.Yes},
	} {
		if f := result.File(name); (facts{f.SYCL, f.NeedsSYCL}) != want {
			t.Errorf("%s: SYCL and NeedsSYCL are %t and %v, want %v", name, f.SYCL, f.NeedsSYCL, want)
		}
	}
}

func TestRoles(t *testing.T) {
	const gtest = "#include <gtest/gtest.h>\n"
	result := scanned(t, workspacetest.Files{
		"tool.cpp":        "int main() {}",
		"tool_test.cpp":   "int main() {}",
		"code.cpp":        "int f() { return 0; }",
		"checks/sum.cpp":  gtest + "TEST(A, B) {}",
		"checks/main.cpp": gtest + "int main() { return RUN_ALL_TESTS(); }",
	}, nil)
	for name, want := range map[string]workspace.Role{
		"tool.cpp": workspace.Binary, "tool_test.cpp": workspace.Test, "code.cpp": workspace.Library,
		"checks/sum.cpp": workspace.Test, "checks/main.cpp": workspace.Library,
	} {
		if got := result.File(name).Role; got != want {
			t.Errorf("%s has the role %v, want %v", name, got, want)
		}
	}
	if d := result.File("checks/main.cpp").MainFor; d == nil || d.Path != "checks" {
		t.Errorf("checks/main.cpp is the main for %+v", d)
	}
}

func TestRivals(t *testing.T) {
	result := scanned(t, workspacetest.Files{
		"rival_1.cpp":  "int f(int) { return 1; }",
		"rival_2.cpp":  "int f(int x) { return 2; }",
		"overload.cpp": "int f(float) { return 3; }",
		"static.cpp":   "static int f(int) { return 4; }",
		"scoped.cpp":   "namespace n { int f(int) { return 5; } }",
	}, nil)
	if conflicts := scan.Conflicts(result.Files); len(conflicts) != 2 || conflicts[result.File("rival_1.cpp")] == nil || conflicts[result.File("rival_2.cpp")] == nil {
		t.Errorf("got %d conflicts, want rival_1.cpp and rival_2.cpp", len(conflicts))
	}
}
