package explain

import (
	"slices"
	"strings"
	"testing"
)

func TestTheSuggestedHeaderIsTheOneThatMostSourcesShare(t *testing.T) {
	refused := func(through string) Pass { return Pass{Target: "//a", Pass: "host", Header: None, Through: through} }
	served := func(sources int, parsed int64) []Pass {
		return slices.Repeat([]Pass{{Target: "//a", Pass: "host", Header: Whole, Through: "common.h", Parsed: parsed}}, sources)
	}
	ignored := slices.Repeat([]Pass{
		{Target: "//b", Pass: "host", Header: None, Through: "other.h"},
		{Target: "//a", Pass: "spir64", Header: None, Through: "other.h"},
		{Target: "//a", Pass: "host", Header: Whole, Through: "other.h"},
		{Target: "//a", Pass: "host", Header: None, Through: "other.h", Named: "//a:pch"},
		refused(""),
	}, 5)
	for _, test := range []struct {
		passes []Pass
		want   string
	}{
		{nil, ""},
		{[]Pass{refused("a.h")}, ""},
		{[]Pass{refused("a.h\ncore.h"), refused("b.h\ncore.h"), refused("b.h\ncore.h")}, "3 sources reach SYCL through core.h: include SYCL first"},
		{[]Pass{refused("a.h\nouter.h\ninner.h"), refused("outer.h\ninner.h")}, "2 sources reach SYCL through outer.h:"},
		{served(4, muchText), "4 sources reach SYCL through common.h, and each parses over 2 MB"},
		{served(3, muchText), ""},
		{served(9, muchText-1), ""},
	} {
		if got := SuggestHeader(slices.Concat(ignored, test.passes), "//a"); !strings.HasPrefix(got, test.want) || test.want == "" && got != "" {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
