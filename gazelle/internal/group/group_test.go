package group_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace/workspacetest"
)

type files = workspacetest.Files

// describe gives the changes to a target's files, as in "+srcs[a.cpp] -hdrs[b.h]".
func describe(t *group.Target) string {
	var words []string
	for _, attr := range workspace.FileAttrs {
		if len(t.Add[attr]) > 0 {
			words = append(words, fmt.Sprint("+", attr, t.Add[attr]))
		}
		if len(t.Remove[attr]) > 0 {
			words = append(words, fmt.Sprint("-", attr, t.Remove[attr]))
		}
	}
	if t.Obsolete {
		words = append(words, "obsolete")
	}
	return strings.Join(words, " ")
}

func TestGroup(t *testing.T) {
	const program = "int main() {}"
	for name, c := range map[string]struct {
		files files
		want  map[string]string
	}{
		"a new directory": {
			files{"p/p.cpp": program, "p/a.h": "", "p/a.cpp": `#include "t.inc"`, "p/t.inc": ""},
			map[string]string{"p": "+srcs[p.cpp]", "p_lib": "+srcs[a.cpp] +hdrs[a.h] +textual_hdrs[t.inc]"},
		},
		"units": {
			files{"p/BUILD": "# gazelle:sycl_group unit", "p/a.h": "", "p/a.cpp": `#include "a.h"`, "p/b.h": `#include "a.h"`},
			map[string]string{"a": "+srcs[a.cpp] +hdrs[a.h]", "b": "+hdrs[b.h]"},
		},
		"rivals beside one main": {
			files{"p/run.cpp": program, "p/a.cpp": "void f() {}", "p/b.cpp": "void f() {}"},
			map[string]string{"a": "+srcs[a.cpp]", "b": "+srcs[b.cpp]", "run_a": "+srcs[run.cpp]", "run_b": "+srcs[run.cpp]"},
		},
		"a source joins its header": {
			files{"p/BUILD": `cc_library(name = "mine", hdrs = ["a.h"])`, "p/a.h": "", "p/a.cpp": `#include "a.h"`},
			map[string]string{"mine": "+srcs[a.cpp]"},
		},
		"a rival stays out of an existing library": {
			files{"p/BUILD": `cc_library(name = "p", srcs = ["a.cpp"])`, "p/a.cpp": "void f() {}", "p/old.cpp": "void f() {}"},
			map[string]string{"p": "", "old": "+srcs[old.cpp]"},
		},
		"SYCL stays out of the user's plain library": {
			files{"p/BUILD": `cc_library(name = "p", srcs = ["a.cpp"], copts = ["-O3"])`, "p/a.cpp": "", "p/k.cpp": "#include <sycl/sycl.hpp>"},
			map[string]string{"p": "", "p_lib": "+srcs[k.cpp]"},
		},
		"deleted files": {
			files{"p/BUILD": `cc_library(name = "p", srcs = ["a.cpp"], hdrs = ["gone.h"])` + "\n" + `cc_binary(name = "gone", srcs = ["gone.cpp"])`, "p/a.cpp": ""},
			map[string]string{"p": "-hdrs[gone.h]", "gone": "-srcs[gone.cpp] obsolete"},
		},
		"a glob excludes a file": {
			files{"p/BUILD": `cc_library(name = "p", srcs = glob(["*.cpp"], exclude = ["b.cpp"]))`, "p/a.cpp": "", "p/b.cpp": ""},
			map[string]string{"p": ""},
		},
	} {
		workspacetest.Open(t, c.files, func(ws *workspace.Workspace) {
			got := map[string]string{}
			for _, target := range group.Group(ws, scan.Scan(ws, nil), group.Presets{}).Targets {
				got[target.Name] = describe(target)
			}
			if !maps.Equal(got, c.want) {
				t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
			}
		})
	}
}
