package check

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
)

// driver stands for a compiler that lacks some flags, and takes -fdependent only together with -fenabling.
const driver = `#!/bin/sh
case " $* " in
  *" -fno-ipa-pta "* | *" -Wlogical-op "* | *" -fstrange "* | *" -Xclang -Wodd "* | *" unfit.hpp "*) exit 1 ;;
  *" -fenabling "*) ;;
  *" -fdependent "*) exit 1 ;;
esac
`

func TestVerdictsOnFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"driver":     driver,
		"g++":        "#!/bin/sh\necho '#define __GLIBCXX__ 1'\n",
		"clang++":    "#!/bin/sh\necho '#define _LIBCPP_VERSION 190000'\n",
		"libsycl.so": "\x00libstdc++.so.6\x00",
	} {
		if err := os.WriteFile(name, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		cxx, args      string
		dropped        []string
		refusal        string
		compilesBodies bool
	}{
		{cxx: "g++", args: "-toolchain-flag=-Wall -build-flag=-O2 -no-bodies=fit.hpp"},
		{cxx: "g++", args: "-toolchain-flag=-fno-ipa-pta -toolchain-flag=-Wall -build-flag=-Wlogical-op", dropped: []string{"-fno-ipa-pta", "-Wlogical-op"}},
		{cxx: "g++", args: "-build-flag=-fdependent -build-flag=-fenabling -build-flag=-Wlogical-op", dropped: []string{"-Wlogical-op"}},
		{cxx: "g++", args: "-toolchain-flag=-fstrange", refusal: "-fstrange, which comes from the C++ toolchain"},
		{cxx: "g++", args: "-build-flag=-fstrange", refusal: "-fstrange, which comes from --copt"},
		{cxx: "g++", args: "-build-flag=-Xclang -build-flag=-Wodd", refusal: "-Xclang -Wodd, which comes from --copt"},
		{cxx: "g++", args: "-sycl-flag=-Wlogical-op", refusal: "-Wlogical-op, which comes from --@rules_sycl//sycl:copt"},
		{cxx: "g++", args: "-no-bodies=unfit.hpp", compilesBodies: true},
		{cxx: "clang++", refusal: "this build uses libc++, but the SYCL runtime is built for libstdc++"},
		{cxx: "absent"},
	} {
		if err := Flags(strings.Fields("-compiler=./driver -output=verdicts -runtime=libsycl.so -cxx=./" + test.cxx + " " + test.args)); err != nil {
			t.Fatalf("%s: %v", test.args, err)
		}
		var got action.Verdicts
		err := action.Load("verdicts", &got)
		refusal := strings.Join(got.Refusals, "\n")
		if err != nil || !slices.Equal(got.Dropped, test.dropped) || (got.NeedsBodies != "") != test.compilesBodies ||
			!strings.Contains(refusal, test.refusal) || (refusal == "") != (test.refusal == "") {
			t.Errorf("%s %s: got %q, %v", test.cxx, test.args, got, err)
		}
	}
}

func TestAFlagIsGroupedWithItsValue(t *testing.T) {
	var got []string
	for _, item := range items(strings.Fields("-O2 -isystem dir -Xclang -a -b -mllvm -c --param x=1 -g")) {
		got = append(got, strings.Join(item, " "))
	}
	if want := []string{"-O2", "-isystem dir", "-Xclang -a", "-b", "-mllvm -c", "--param x=1", "-g"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
