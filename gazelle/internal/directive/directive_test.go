package directive

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/rule"
)

func apply(parent *Settings, dir string, lines ...string) (*Settings, error) {
	f, err := rule.LoadData("/work/"+dir+"/BUILD", dir, []byte("# gazelle:"+strings.Join(lines, "\n# gazelle:")))
	if err != nil {
		return nil, err
	}
	return parent.Apply(dir, f, func(rel string) bool { return !strings.HasSuffix(rel, "missing") })
}

func mustApply(t *testing.T, parent *Settings, dir string, lines ...string) *Settings {
	t.Helper()
	s, err := apply(parent, dir, lines...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestErrorsGivePlaceAndForm(t *testing.T) {
	for line, want := range map[string]string{
		"sycl_generate":             `the value is missing; write "# gazelle:sycl_generate true|false"`,
		"sycl_group unit directory": `"unit directory" is not valid`,
		"sycl_cc_rules none":        "related|all",
		"sycl_files":                "the pattern is missing",
		"sycl_plain_files [a":       `"[a" is not a valid pattern`,
		"sycl_test_files ../x":      "outside this directory",
		"sycl_include_root ../..":   "outside the workspace",
		"sycl_include_root /usr":    "outside the workspace",
		"sycl_include_root missing": "there is no directory pkg/missing",
		"sycl_define -DX":           `"-DX" does not start with the name of a macro`,
		`sycl_define X="a`:          "a quote is not closed",
		"sycl_unresolved zlib.h":    "warn|error|ignore [PATTERN...]",
		"sycl_arch sm_80":           `"sm_80" has no "="`,
		"sycl_arch cuda=sm_80":      "where SETTING is cuda_arch, hip_arch",
		"sycl_arch jit=2":           "jit is true or false",
		"sycl_groups unit":          "the SYCL directives are sycl_arch, sycl_cc_rules",
	} {
		_, err := apply(Default(), "pkg", "prefix example.com", line)
		if err == nil || !strings.HasPrefix(err.Error(), "pkg/BUILD:2: gazelle:sycl_") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %q", line, err, want)
		}
	}
}

func TestInheritance(t *testing.T) {
	parent := mustApply(t, Default(), "a", "sycl_include_root one //two", `sycl_define X=1 Y="b c" # why`, "sycl_files *.cpp")
	child := mustApply(t, parent, "a/b", "sycl_include_root .", `sycl_include_root "../th ree" //`, "sycl_define X", "sycl_plain_files host/")
	if want := []string{"a/b", "a/th ree", "", "a/one", "two"}; !slices.Equal(child.IncludeRoots, want) {
		t.Errorf("got roots %q, want %q", child.IncludeRoots, want)
	}
	if want := []string{`Y="b c"`, "X"}; !slices.Equal(child.Defines, want) {
		t.Errorf("got defines %q, want %q", child.Defines, want)
	}
	for file, want := range map[string][2]bool{
		"a/b/c/x.cpp": {true, true}, "a/b/host/deep/x.cpp": {false, true}, "a/b/c/host/x.hpp": {false, false},
	} {
		if isSYCL, forced := child.SYCLByDirective(file); [2]bool{isSYCL, forced} != want {
			t.Errorf("%s: got %t, %t; want %v", file, isSYCL, forced, want)
		}
	}
}

// FuzzApply checks that no directive crashes or changes the parent's settings.
func FuzzApply(f *testing.F) {
	for _, name := range Names() {
		f.Add(name + ` warn X="y" cuda_arch=a,b`)
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, line string) {
		newParent := func() *Settings {
			return mustApply(t, Default(), "a", "sycl_define X Y", "sycl_include_root . b", "sycl_arch cuda_arch=sm_80 jit=true", "sycl_files *")
		}
		parent := newParent()
		if s, err := apply(parent, "a/b", line); err == nil {
			s.SYCLByDirective("a/b/c.cpp")
			s.IsTest("a/b/c.cpp")
			s.Unresolved("c.hpp")
		}
		if !reflect.DeepEqual(parent, newParent()) {
			t.Errorf("the parent's settings changed to %+v", parent)
		}
	})
}
