package resolve_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/resolve"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace/workspacetest"
)

type files = workspacetest.Files

const (
	sycl   = "#include <sycl/sycl.hpp>\n"
	useAPI = "#include \"api/api.h\"\n"
	callF  = "int main() { return f(); }\n"
	define = useAPI + "int f() { return 0; }\n"
)

func resolved(t *testing.T, tree files) (result *resolve.Result) {
	workspacetest.Open(t, tree, func(ws *workspace.Workspace) {
		scanned := scan.Scan(ws, nil)
		result = resolve.Resolve(ws, scanned, group.Group(ws, scanned, group.Presets{}))
	})
	return result
}

// TestProgram resolves //app, whose function is declared in //api and defined in //impl.
func TestProgram(t *testing.T) {
	existing := func(kind, more string) string { return kind + `(name = "app", srcs = ["app.cpp"], ` + more + ")\n" }
	for name, c := range map[string]struct {
		files files
		// want is the kind and the changes to deps. asks is part of the one problem, if any.
		want, asks string
	}{
		"a new rule gets the one definition": {nil, "sycl_binary +//api +//impl", ""},
		"a new rule gets no rival":           {files{"rival/f.cpp": define}, "sycl_binary +//api", "each of //impl, //rival"},
		"an existing rule gets only what its include proves": {
			files{"app/BUILD": existing("sycl_binary", "")}, "sycl_binary +//api", "f is defined in //impl; add that",
		},
		"a dependency provides the header": {files{"app/BUILD": existing("sycl_binary", `deps = ["//impl"]`)}, "sycl_binary", ""},
		"an alias provides the header": {
			files{"app/BUILD": existing("sycl_binary", `deps = [":f"]`) + `alias(name = "f", actual = "//impl")`}, "sycl_binary", "",
		},
		"an unknown condition proves nothing": {
			files{"app/BUILD": existing("sycl_binary", ""), "app/app.cpp": "#ifndef NDEBUG\n" + useAPI + "#endif\nint main() {}"},
			"sycl_binary", "cannot tell whether any build includes",
		},
		"a source needs SYCL": {files{"app/BUILD": existing("cc_binary", `deps = ["//impl"]`)}, "sycl_binary", ""},
		"the runtime serves host code": {
			files{"app/BUILD": existing("cc_binary", `deps = ["//impl", "@rules_sycl//sycl:runtime"]`)}, "cc_binary", "",
		},
		"a dependency is gone": {files{"app/BUILD": existing("sycl_binary", `deps = ["//gone", "//impl"]`)}, "sycl_binary -//gone", ""},
		"the user's rule keeps an unused dependency": {
			files{"app/BUILD": existing("sycl_binary", `deps = ["//api"], copts = ["-O3"]`), "app/app.cpp": "int main() {}"}, "sycl_binary", "",
		},
		"a generated rule loses it": {
			files{"app/BUILD": existing("sycl_binary", `deps = ["//api"]`), "app/app.cpp": "int main() {}"}, "sycl_binary -//api", "",
		},
	} {
		tree := files{
			"api/BUILD":   `cc_library(name = "api", hdrs = ["api.h"], visibility = ["//visibility:public"])`,
			"api/api.h":   "int f();",
			"impl/BUILD":  `cc_library(name = "impl", srcs = ["f.cpp"], deps = ["//api"], visibility = ["//visibility:public"])`,
			"impl/f.cpp":  define,
			"app/app.cpp": sycl + useAPI + callF,
		}
		maps.Copy(tree, c.files)
		result := resolved(t, tree)
		app := result.Targets["app"][0]
		got := app.Kind()
		for _, entry := range app.Gains[workspace.PublicDeps] {
			got += " +" + entry.Value
		}
		for _, value := range app.Losses[workspace.PublicDeps] {
			got += " -" + value
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if p := result.Problems; len(p) != min(len(c.asks), 1) || len(p) == 1 && !strings.Contains(p[0].Text, c.asks) {
			t.Errorf("%s: got the problems %v, want %q", name, p, c.asks)
		}
	}
}

func TestOnlyCodeRelatedToSYCLIsWritten(t *testing.T) {
	result := resolved(t, files{
		"api/api.h":        "",
		"kernels/k.hpp":    sycl + useAPI,
		"user/main.cpp":    "#include \"kernels/k.hpp\"\nint main() {}",
		"unrelated/a.cpp":  "int main() {}",
		"same_api/use.cpp": useAPI,
	})
	if got := slices.Sorted(maps.Keys(result.Targets)); !slices.Equal(got, []string{"api", "kernels", "user"}) {
		t.Errorf("got rules for %q", got)
	}
}

func TestACycleMergesNewPackages(t *testing.T) {
	result := resolved(t, files{"p/a/a.hpp": sycl + `#include "../b/b.hpp"`, "p/b/b.hpp": `#include "../a/a.hpp"`})
	if len(result.Merge) != 2 || result.Merge[0].Path != "p/a" || result.Merge[1].Path != "p/b" || result.Targets != nil {
		t.Errorf("got %+v, want only to merge p/a and p/b", result)
	}
}
