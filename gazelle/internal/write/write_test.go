package write_test

import (
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/resolve"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/write"
)

func load(t *testing.T, text string) *rule.File {
	f, err := rule.LoadData("BUILD.bazel", "", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func check(t *testing.T, f *rule.File, want string) {
	t.Helper()
	if got := string(f.Format()); got != string(load(t, want).Format()) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestPackage(t *testing.T) {
	f := load(t, `
cc_library(name = "edited", srcs = ["gone.cpp"] + select({":on": ["on.cpp"]}), deps = [":old"], tags = ["mine"])
cc_binary(name = "obsolete", srcs = ["obsolete.cpp"])
`)
	pkg := &workspace.Dir{}
	pkg.Settings = directive.Default()
	rules := write.Package(f, []*resolve.Target{
		{
			Target: &group.Target{
				Package: pkg, Name: "edited", Rule: &workspace.Rule{},
				Add: map[string][]string{"srcs": {"new.cpp"}}, Remove: map[string][]string{"srcs": {"gone.cpp"}},
			},
			SYCL: true, RDC: true,
			Gains: map[string][]buildfile.Entry{"deps": {{Value: ":new"}}}, Losses: map[string][]string{"deps": {":old"}},
		},
		{Target: &group.Target{Package: pkg, Name: "obsolete", Rule: &workspace.Rule{}, Obsolete: true}},
		{Target: &group.Target{Package: pkg, Name: "new", Add: map[string][]string{"hdrs": {"b.h", "a.h"}}}},
	})
	if len(rules) != 2 {
		t.Fatalf("got %d rules, want 2", len(rules))
	}
	rules[1].Insert(f)
	check(t, f, `
sycl_library(name = "edited", srcs = ["new.cpp"] + select({":on": ["on.cpp"]}), rdc = True, deps = [":new"], tags = ["mine"])
cc_library(name = "new", hdrs = ["a.h", "b.h"], visibility = ["//visibility:public"])
`)
}

func TestOmissionsFollowTheirImport(t *testing.T) {
	const directive = "# gazelle:sycl_compile_commands db.json\n"
	f, long := load(t, directive+"# gazelle:sycl_omit old.cpp\n"), strings.Repeat("x", 100)
	write.Omissions(f, []string{"a.cpp", "b.cpp", long})
	check(t, f, directive+"# gazelle:sycl_omit a.cpp b.cpp\n# gazelle:sycl_omit "+long)
}

func TestFinish(t *testing.T) {
	const untidy = "genrule(name='g', cmd = '''a \\\r\nb''')\r\n"
	if f := load(t, untidy); write.Finish(f, true) || string(f.Format()) != string(f.Content) {
		t.Error("a file whose rules are the same would be written")
	}
	f := load(t, untidy)
	f.Rules[0].SetAttr("outs", []string{"g.txt"})
	if !write.Finish(f, true) || load(t, string(f.Format())).Rules[0].AttrString("cmd") != "a b" {
		t.Errorf("a changed file is not written, or lost its continued line:\n%s", f.Format())
	}
	for _, addLoads := range []bool{false, true} {
		if got := write.Finish(load(t, `sycl_library(name = "a")`), addLoads); got != addLoads {
			t.Errorf("Finish(a file that lacks a load, %t) = %t", addLoads, got)
		}
	}
}
