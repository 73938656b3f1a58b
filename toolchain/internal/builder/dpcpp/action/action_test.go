package action

import (
	"slices"
	"testing"
)

func TestAVerbAppliesTheVerdictsToItsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := Save("verdicts", Verdicts{Dropped: []string{"-fipa-pta"}, Refusals: []string{"one", "two"}, NeedsBodies: "a reason"}); err != nil {
		t.Fatal(err)
	}
	a := &Action{}
	args := []string{"-label", "//a", "-output", "out", "-verdicts", "verdicts", "--", "-O2", "-fipa-pta", "-g"}
	if err := a.Do(a.Declare("verb", "a file"), args, func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	if err := a.Unusable(); !slices.Equal(a.Flags, []string{"-O2", "-g"}) || a.NeedsBodies != "a reason" || err == nil || err.Error() != "cannot compile //a: one\ntwo" {
		t.Errorf("got %+v", a)
	}
}

func TestAVerbDoesNotRunWithoutTheVerdictsThatItWasPromised(t *testing.T) {
	t.Chdir(t.TempDir())
	a := &Action{}
	if err := a.Do(a.Declare("verb", "a file"), []string{"-output", "out", "-verdicts", "missing"}, func() error { return nil }); err == nil {
		t.Error("it ran")
	}
}
