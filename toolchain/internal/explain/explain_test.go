package explain

import (
	"slices"
	"strings"
	"testing"
)

func TestAReportIsRead(t *testing.T) {
	got, err := Parse([]byte(`{"target": "//a:b", "pass": "host", "header": "none", "repeated": true, "through": "a.h", "parsed": 7, "options": ["cc"]}`))
	if want := (Pass{Target: "//a:b", Pass: "host", Header: None, Repeated: true, Through: "a.h", Parsed: 7}); err != nil || got != want {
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
