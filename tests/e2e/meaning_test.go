package e2e

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestKernelsOfOneNameEachRunTheirOwnCode(t *testing.T) {
	if got, want := workspace(t).Run(t, "run", "//identity").Stdout, "111111111111\n222222222222\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestWhatNeedsOneDeviceLinkGetsItOrFailsTheBuild(t *testing.T) {
	w := workspace(t)
	for _, program := range []string{"//whole:apart", "//whole:apart_dynamic"} {
		bazeltest.Contains(t, w.Fail(t, "build", program).Stderr,
			"the device_image_scope global scoped", "the weak hook (_Z4hookv)", "add the feature whole_program")
	}
	w.Run(t, "build", "//whole", "//whole:whole_test")
	for _, program := range []string{"whole/whole", "whole/whole_test"} {
		prints(t, alone(t, w.Bin(program)), "scoped 7 ordinary 7 hook 2\n")
	}
}

func TestGlobalsThatWouldFailAtRunTimeFailTheBuild(t *testing.T) {
	result := workspace(t).Fail(t, "build", "--keep_going", "//whole:without_rdc", "//whole:copy")
	bazeltest.Contains(t, result.Stderr, "ordinary", "which it cannot reach", "rdc = True",
		"whole/copy.cpp copies to or from a device_image_scope global", "spir64 and AMD GPUs")
}

func TestDeviceCodeIsReachedThroughVtablesAndSharedLibraries(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//reach:all")
	prints(t, alone(t, w.Bin("reach/virtual")), "4\n")
	prints(t, alone(t, w.Bin("reach/across_shared")), "42\n")
}

// A real overflow takes 2 GB of disk, so this checks the layout that prevents it.
func TestHugeDeviceCodeLiesBehindAllElse(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//reach:virtual")
	program, err := elf.Open(w.Bin("reach/virtual"))
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	last := slices.MaxFunc(program.Sections, func(a, b *elf.Section) int { return cmp.Compare(a.Addr, b.Addr) })
	if !strings.HasPrefix(last.Name, "__CLANG_OFFLOAD_BUNDLE__") {
		t.Errorf("the last section is %s", last.Name)
	}
	if len(bazeltest.Inspect(t, w.Bin("reach/virtual")).Images) == 0 {
		t.Error("syclconfig finds no image")
	}
}
