package buildfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/rule"
)

func load(t *testing.T, text string) *rule.File {
	t.Helper()
	f, err := rule.LoadData("BUILD", "", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEdit(t *testing.T) {
	for _, tc := range []struct{ before, add, after string }{
		{`["a", "old"]`, "b", `["a", "b"]`},
		{`None`, "b", `["b"]`},
		{`["old"] + glob(["*"])`, "", `glob(["*"])`},
		{`glob(["*"])`, "b", `["b"] + glob(["*"])`},
		{`X + ["old"]`, "b", `X + ["b"]`},
		{`select({"c": ["old"]})`, "", `select({"c": ["old"]})`},
		{"[\n# Heading.\n\"old\",\n\"z\"]", "", "[\n# Heading.\n\"z\"]"},
		{"[\"old\", # keep\n]", "b", "[\"b\",\n\"old\", # keep\n]"},
		{"[\"old\"], # keep\n", "b", "[\"old\"], # keep\n"},
	} {
		wrap := func(value string) *rule.File { return load(t, "r(\nname = \"r\",\nsrcs = "+value+"\n)") }
		f := wrap(tc.before)
		Edit(f.Rules[0], "srcs", Entries("", strings.Fields(tc.add)...), func(e Entry) bool { return e.Value == "old" })
		if got, want := string(f.Format()), string(wrap(tc.after).Format()); got != want {
			t.Errorf("%s:\ngot %swant %s", tc.before, got, want)
		}
	}
}

func TestCalls(t *testing.T) {
	e := Evaluator{Root: t.TempDir()}
	macros := `
load("@other//:defs.bzl", "FOREIGN", real = "cc_library")
EXTRA = ["extra"]
def cc_library(name, deps = [], **kwargs):
    real(name = name, deps = deps + EXTRA, **kwargs)
    native.filegroup(name = name + "_files", srcs = native.glob(["*.h"]) + FOREIGN)
`
	if err := os.WriteFile(filepath.Join(e.Root, "defs.bzl"), []byte(macros), 0o666); err != nil {
		t.Fatal(err)
	}
	glob := func(include, _ []string) []string { return []string{"a" + include[0][1:]} }
	calls, err := e.Calls(load(t, `
load(":defs.bzl", "cc_library")
cc_library(name = "lib", deps = ["plain"] + select({"c": ["branch"]}))
[cc_test(name = f[:-4], srcs = [f]) for f in glob(["*.cpp"])]`), glob)
	if err != nil || len(calls) != 3 {
		t.Fatalf("got %v, %v", calls, err)
	}
	want := []Entry{{Value: "plain", Removable: true}, {Value: "branch", Conditional: true}, {Value: "extra"}}
	if c := calls[0]; c.Kind != "cc_library" || c.Rule == nil || !slices.Equal(c.List("deps").Entries, want) {
		t.Errorf("the wrapped library is %+v", c)
	}
	if srcs := calls[1].List("srcs"); !srcs.Opaque || !slices.Equal(srcs.Values(), []string{"a.h"}) {
		t.Errorf("the filegroup has %+v", srcs)
	}
	if c := calls[2]; c.Rule != nil || c.String("name") != "a" || c.String("srcs") != "a.cpp" {
		t.Errorf("the test is %+v", c)
	}

	for src, want := range map[string]string{
		"load('@other//:defs.bzl', 'NAMES')\n[r(name = n) for n in NAMES]": "BUILD:2: another repository's value",
		"[0 for i in range(1 << 30) if False]":                             "too many steps",
	} {
		if _, err := e.Calls(load(t, src), glob); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

// FuzzCalls checks that no build file makes the evaluator crash.
func FuzzCalls(f *testing.F) {
	f.Add("A = [1]\nA.append(A)\nr(name = 'r%s' % x.y, srcs = A + select({k: glob()}) + z[0], **dict(a = Label()))")
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := rule.LoadData("BUILD", "", []byte(text)); err == nil {
			calls, _ := (&Evaluator{Root: t.TempDir()}).Calls(file, func(_, _ []string) []string { return nil })
			for _, c := range calls {
				for _, key := range c.Keys() {
					c.List(key)
				}
			}
		}
	})
}

func FuzzWord(f *testing.F) {
	f.Add(`A="it's $(x) \ $$"`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Words(Word(text)); text != "" && !strings.ContainsAny(text, "\r\n") && !slices.Equal(got, []string{text}) {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
