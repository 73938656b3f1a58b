package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace/workspacetest"
)

func at(name string) label.Label { return label.New("", "", name) }

func TestPackageOfDirectory(t *testing.T) {
	workspacetest.Open(t, workspacetest.Files{
		"lib/include/lib/a.h": "",
		"lib/src/a.cpp":       "",
		"lone/src/a.cpp":      "",
		"globbed/BUILD":       `filegroup(name = "all_files", srcs = glob(["**"]))`,
		"globbed/deep/a.cpp":  "",
		"flat/BUILD":          "# gazelle:generation_mode update_only",
		"flat/deep/a.cpp":     "",
	}, func(ws *workspace.Workspace) {
		for dir, want := range map[string]string{"lib/include/lib": "lib", "lib/src": "lib", "lone/src": "lone/src", "globbed/deep": "globbed"} {
			if got := ws.Dir(dir).Package().Path; got != want {
				t.Errorf("%s is in the package %s, want %s", dir, got, want)
			}
		}
		if d, _ := ws.Locate("flat/deep/a.cpp"); d == nil || d.Package().Path != "flat" {
			t.Errorf("flat/deep/a.cpp is in %+v, want the package flat", d)
		}
	})
}

func TestOtherRepositoriesAreNotEntered(t *testing.T) {
	workspacetest.Open(t, workspacetest.Files{
		"MODULE.bazel": `local_path_override(module_name = "a", path = "./" + "override/")
use_extension("//:deps.bzl", "deps")`,
		"deps.bzl":            `load(":more.bzl", "more")` + "\npath = 'ours'",
		"more.bzl":            "def more():\n  maybe(new_local_repository, name = 'b', path = 'extension')",
		"override/sub/a.h":    "",
		"extension/a.h":       "",
		"nested/MODULE.bazel": "",
		"ours/a.h":            "",
	}, func(ws *workspace.Workspace) {
		for dir, want := range map[string]bool{"override/sub": true, "extension": true, "nested": true, "ours": false} {
			if ws.InOtherRepository(dir) != want || (ws.Dir(dir) == nil) != want {
				t.Errorf("%s: want InOtherRepository to be %t, and Dir to agree", dir, want)
			}
		}
	})
}

func TestWhatDependenciesProvide(t *testing.T) {
	workspacetest.Open(t, workspacetest.Files{"BUILD": `
cc_library(name = "private", hdrs = ["private.h"])
cc_library(name = "real", hdrs = ["real.h"], defines = ["REAL"], implementation_deps = [":private"])
alias(name = "alias", actual = ":real")
label_flag(name = "flag", build_setting_default = ":alias")
cc_binary(name = "by_alias", deps = [":alias"])
cc_binary(name = "by_flag", deps = [":flag"])
cc_binary(name = "by_select", deps = select({":on": [":real"], "//conditions:default": []}))
`}, func(ws *workspace.Workspace) {
		isPrivate := func(r *workspace.Rule) bool { return r.Name == "private" }
		for name, defined := range map[string]cpp.Truth{"by_alias": cpp.Yes, "by_flag": cpp.Maybe, "by_select": cpp.Maybe} {
			r := ws.Rule(at(name))
			if !slices.Contains(ws.Direct(r), ws.Rule(at("real"))) {
				t.Errorf("%s does not list :real", name)
			}
			if ws.Sees(r, isPrivate) || !ws.Links(r, isPrivate) {
				t.Errorf("%s should link :private, and not see its headers", name)
			}
			if got := ws.InheritedMacro(r, "REAL").Defined; got != defined {
				t.Errorf("%s: REAL is %v, want %v", name, got, defined)
			}
		}
	})
}

func TestUnknownHeaders(t *testing.T) {
	workspacetest.Open(t, workspacetest.Files{"index.json": `{"fmt/core.h": ["@fmt"]}`, "BUILD": `# gazelle:sycl_indexfile index.json
cc_library(name = "indexed", deps = ["@fmt"])
cc_library(name = "resolved", deps = [
    "@zlib",  # by resolve
])
cc_library(name = "toolchain", deps = ["@rules_sycl//sycl/lib:onedpl"], linkopts = ["-lm"])
cc_library(name = "unknown_module", deps = ["@zstd"])
cc_library(name = "unknown_system", linkopts = ["-lz"])
cc_library(name = "unknown_behind", deps = [":unknown_module"])
`}, func(ws *workspace.Workspace) {
		for _, r := range ws.Dir("").Rules {
			if got := ws.Outside(r).UnknownHeaders; got != strings.HasPrefix(r.Name, "unknown") {
				t.Errorf("%s: UnknownHeaders is %t", r.Name, got)
			}
		}
	})
}

func TestWhichRulesMayChange(t *testing.T) {
	workspacetest.Open(t, workspacetest.Files{"BUILD": `
cc_binary(name = "generated", srcs = ["generated.cpp"])
cc_binary(name = "renamed", srcs = ["main.cpp"])
cc_binary(name = "tuned", srcs = ["tuned.cpp"], copts = ["-O3"])
cc_binary(name = "kept", srcs = ["kept.cpp"])  # keep
[cc_binary(name = n, srcs = [n + ".cpp"]) for n in ["looped"]]
`}, func(ws *workspace.Workspace) {
		for name, want := range map[string][2]bool{"generated": {true, false}, "renamed": {}, "tuned": {}, "kept": {false, true}, "looped": {false, true}} {
			if r := ws.Rule(at(name)); [2]bool{r.LooksGenerated, r.Frozen} != want {
				t.Errorf("%s: LooksGenerated and Frozen are %t and %t, want %v", name, r.LooksGenerated, r.Frozen, want)
			}
		}
	})
}

func TestFlags(t *testing.T) {
	workspacetest.Open(t, workspacetest.Files{
		".bazelrc": "build:gpu --copt=-DGPU --cxxopt '-DLEVEL=2' # --copt=-DOLD\r\n",
		"BUILD":    `cc_library(name = "a", copts = ["-I", "./inc", "-iquote q -include pre.h", "-DA=2", "-fsycl"])`,
	}, func(ws *workspace.Workspace) {
		r := ws.Rule(at("a"))
		if got := slices.Concat(r.Flags.Roots, r.Flags.QuoteRoots, r.Flags.Forced); !slices.Equal(got, []string{"inc", "q", "pre.h"}) {
			t.Errorf("got the operands %q", got)
		}
		if !slices.Equal(r.Flags.Macros, []cpp.Macro{{Name: "A", Body: "2", Defined: cpp.Yes}}) || !r.HasOwnSYCL {
			t.Errorf("got the macros %v, and HasOwnSYCL %t", r.Flags.Macros, r.HasOwnSYCL)
		}
		if m := ws.BazelrcMacros; len(m) != 2 || !m["GPU"] || !m["LEVEL"] {
			t.Errorf("got the macros %v from .bazelrc", m)
		}
	})
}
