package buildfile

import (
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
		Edit(f.Rules[0], "srcs", strings.Fields(tc.add), func(value string, _ bool) bool { return value == "old" })
		if got, want := string(f.Format()), string(wrap(tc.after).Format()); got != want {
			t.Errorf("%s:\ngot %swant %s", tc.before, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	f := load(t, `
A = ["variable"] + A
r(srcs = ["plain"] + A + select({"c": ["branch"]}) + glob(["*.h"]), hdrs = LOADED, data = [x for x in A])`)
	srcs := Read(f, f.Rules[0], "srcs")
	want := []Entry{{Value: "plain", Removable: true}, {Value: "variable"}, {Value: "branch", Conditional: true}}
	if !slices.Equal(srcs.Entries, want) || len(srcs.Globs) != 1 || srcs.Opaque {
		t.Errorf("got %+v", srcs)
	}
	for _, attr := range []string{"hdrs", "data"} {
		if !Read(f, f.Rules[0], attr).Opaque {
			t.Errorf("%s is not opaque", attr)
		}
	}
}

func FuzzWord(f *testing.F) {
	f.Add(`A="it's $(x) \ $$"`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Words(Word(text)); text != "" && !slices.Equal(got, []string{text}) {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
