package main

import (
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/explain"
)

func TestPassesThatWentAlikeShareAnEntry(t *testing.T) {
	var out strings.Builder
	err := printPasses(&out, []explain.Pass{
		{Target: "//a", Source: "a.cpp", Pass: "host", Header: explain.None, Reason: "a macro", Remedy: "Remove it."},
		{Target: "//a", Source: "a.cpp", Pass: "spir64", Header: explain.None, Reason: "a macro", Remedy: "Remove it."},
		{Target: "//a", Source: "plain.cpp", Pass: "host", Header: explain.Unneeded, Reason: "the source has no SYCL"},
		{Target: "//a", Source: "z.cpp", Pass: "host", Header: explain.None, Reason: "a macro", Remedy: "Remove it."},
		{Target: "//b", Source: "b.cpp", Pass: "spir64", Header: explain.Whole, Named: "//b:h", Repeated: true, Reason: "f is recursive"},
	})
	const want = `//a
  a.cpp for host, spir64: no precompiled header
  z.cpp for host: no precompiled header
    why: a macro
    fix: Remove it.
  plain.cpp for host: needs no header
//b
  b.cpp for spir64: whole header //b:h, at the second attempt
    not lean: f is recursive

Passes over SYCL: 4. With a precompiled header: 1. With a second attempt: 1.
`
	if err != nil || out.String() != want {
		t.Errorf("got %v and:\n%s", err, &out)
	}
}

func TestWhatHoldsForAWholeTargetComesFirst(t *testing.T) {
	var passes []explain.Pass
	for _, source := range []string{"a.cpp", "b.cpp"} {
		passes = append(passes, explain.Pass{Target: "//a", Source: source, Pass: "host", Header: explain.None, Dropped: "-fipa-pta", Through: "core.h"})
	}
	const want = `//a
  harmless flags that the SYCL compiler lacks: -fipa-pta
  2 sources reach SYCL through core.h: include SYCL first in that file, or name it in the target's precompiled_header
  a.cpp for host: no precompiled header
  b.cpp for host: no precompiled header
`
	var out strings.Builder
	if err := printPasses(&out, passes); err != nil || !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %v and:\n%s", err, &out)
	}
}
