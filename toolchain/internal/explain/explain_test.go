package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAReportIsRead(t *testing.T) {
	got, err := Parse([]byte(`{"target": "//a:b", "pass": "host", "header": "none", "repeated": true, "through": "a.h", "options": ["cc"]}`))
	if want := (Pass{Target: "//a:b", Pass: "host", Header: None, Repeated: true, Through: "a.h"}); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestOtherFilesAreNoReports(t *testing.T) {
	for _, text := range []string{"", "header lean\n", `{"header": "fat"}`} {
		if _, err := Parse([]byte(text)); err == nil {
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
