package report

import (
	"slices"
	"strings"
	"testing"
)

func TestMessages(t *testing.T) {
	var r Report
	for _, place := range []string{"a", "b", "a"} {
		r.Warn(Header, place, "cannot find %s", "x.h")
	}
	r.Warn(Cycle, "c", "a cycle")
	r.Note(strings.Fields("7 6 5 4 3 2 1"), "%s", Count(7, "file"))

	const summary = "3 warnings: 2 about headers that were not found, 1 about cycles"
	for verbose, want := range map[bool][]string{
		false: {
			"a (and 1 more like it): cannot find x.h", "c: a cycle", summary + "; -sycl_verbose shows the other 1",
			"7 files\n\t1\n\t2\n\t3\n\t4\n\t5\n\tand 2 more, which -sycl_verbose lists",
		},
		true: {"a: cannot find x.h", "b: cannot find x.h", "c: a cycle", summary, "7 files\n\t1\n\t2\n\t3\n\t4\n\t5\n\t6\n\t7"},
	} {
		if got, fatal := r.Messages(verbose); !slices.Equal(got, want) || fatal != 0 {
			t.Errorf("Messages(%t) = %q, %d\nwant %q", verbose, got, fatal, want)
		}
	}
}

func TestEveryFatalProblemIsShown(t *testing.T) {
	var r Report
	for _, place := range strings.Split("abcdefghijkl", "") {
		r.Problems = append(r.Problems, Problem{Kind: Header, Place: place, Text: "missing", Fatal: true})
	}
	if got, fatal := r.Messages(false); fatal != 12 || !slices.Contains(got, "l: missing") {
		t.Errorf("got %q, %d", got, fatal)
	}
}
