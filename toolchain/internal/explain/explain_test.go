package explain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAReportKeepsAnyText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\n", `"`, `\`, "\xff", "header "}
	for range 500 {
		reason := ""
		for range r.IntN(8) {
			reason += pieces[r.IntN(len(pieces))]
		}
		got, err := Parse(fmt.Sprintf("target \"@@//a:b\"\nheader \"none\"\nrepeated \"true\"\nreason %q\n", reason))
		if want := (Pass{Target: "//a:b", Header: None, Repeated: true, Reason: reason}); err != nil || got != want {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestOtherFilesAreNoReports(t *testing.T) {
	for _, text := range []string{"", "header lean\n", "header \"fat\"\n"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}

func TestReportsAreListedOnce(t *testing.T) {
	const set = `{"namedSetOfFiles": {"files": [{"name": "a/host.report", "pathPrefix": ["bazel-out", "k8", "bin"]}, {"name": "a/other"}]}}`
	got, err := reportsIn(strings.NewReader(`{"started": {}}` + set + set))
	if err != nil || !slices.Equal(got, []string{"bazel-out/k8/bin/a/host.report"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := reportsIn(strings.NewReader(set[:40])); err == nil {
		t.Error("events that are cut short were read")
	}
}

func TestTheSuggestedHeaderIsTheOneThatMostSourcesShare(t *testing.T) {
	refused := func(through string) Pass { return Pass{Target: "//a", Pass: "host", Header: None, Through: through} }
	ignored := []Pass{
		{Target: "//b", Pass: "host", Header: None, Through: "other.h"},
		{Target: "//a", Pass: "spir64", Header: None, Through: "other.h"},
		{Target: "//a", Pass: "host", Header: Whole, Through: "other.h"},
		{Target: "//a", Pass: "host", Header: None, Through: "other.h", Named: "//a:pch"},
		refused(""),
	}
	for want, passes := range map[string][]Pass{
		" 0":        nil,
		"core.h 3":  {refused("a.h\ncore.h"), refused("b.h\ncore.h"), refused("b.h\ncore.h")},
		"outer.h 2": {refused("a.h\nouter.h\ninner.h"), refused("outer.h\ninner.h")},
	} {
		header, sources := SuggestHeader(slices.Concat(ignored, passes), "//a")
		if got := fmt.Sprint(header, " ", sources); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("header \"lean\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		if pass, err := Parse(text); err == nil && pass.Header == "" {
			t.Errorf("%q has no header", text)
		}
	})
}
