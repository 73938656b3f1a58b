package e2e

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func readBin(t *testing.T, w *bazeltest.Workspace, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(w.Bin(name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestPrecompiledHeaderIsUsedOnlyWhereItChangesNothing(t *testing.T) {
	w := workspace(t)
	const results = "precompiled/_sycl/meaning/"
	w.Run(t, "build", "//precompiled:meaning")
	prints(t, alone(t, w.Bin("precompiled/meaning")), "3 0\n")
	for source, want := range map[string]bool{"own_header_first.cpp": true, "macro_first.cpp": false, "main.cpp": false} {
		for _, output := range []string{"spir64.bc", source + ".o"} {
			if used := !bytes.Contains(readBin(t, w, results+source+"/"+output+".unused"), []byte(".pch\n")); used != want {
				t.Errorf("%s: %s uses the precompiled header: %v, want %v", source, output, used, want)
			}
		}
	}
	if bitcode := readBin(t, w, results+"main.cpp/spir64.bc"); len(bitcode) > 0 {
		t.Error("a source without SYCL got a device pass")
	}

	// The bitcode includes the mark that the kernel needs fp64.
	with := readBin(t, w, results+"own_header_first.cpp/spir64.bc")
	w.Write(t, "precompiled/BUILD.bazel", strings.Replace(w.Read(t, "precompiled/BUILD.bazel"), "strict_warnings", "-precompiled_header", 1))
	w.Run(t, "build", "//precompiled:meaning")
	if !bytes.Equal(with, readBin(t, w, results+"own_header_first.cpp/spir64.bc")) {
		t.Error("the device code differs without the precompiled header")
	}
}

func TestOtherLanguageFlagsGetAPlainPass(t *testing.T) {
	actions := workspace(t).Run(t, "aquery", "//precompiled:off + //precompiled:optimization + //precompiled:standard").Stdout
	bazeltest.Contains(t, actions, "SyclDeviceCompile")
	if strings.Contains(actions, ".pch") {
		t.Error("a pass has a precompiled header among its inputs")
	}
}

func TestDeviceCopyableCheckStillFires(t *testing.T) {
	result := workspace(t).Fail(t, "build", "//precompiled:not_copyable")
	bazeltest.Contains(t, result.Stderr, "The specified type is not device copyable", "precompiled/not_copyable.cpp:9")
}

func TestLeanHeaderGivesTheSameDeviceCode(t *testing.T) {
	w := workspace(t)
	const bitcode = "precompiled/_sycl/launches/launches.cpp/sm_80.bc"
	w.Run(t, "build", "--remote_download_all", setting+"cuda_arch=sm_80", "//precompiled:launches")
	lean := readBin(t, w, bitcode)
	w.Write(t, "precompiled/BUILD.bazel", strings.Replace(w.Read(t, "precompiled/BUILD.bazel"), `["strict_warnings"]`, `["-precompiled_header"]`, 1))
	w.Run(t, "build", "--remote_download_all", setting+"cuda_arch=sm_80", "//precompiled:launches")
	if !bytes.Equal(lean, readBin(t, w, bitcode)) {
		t.Error("the device code differs without the precompiled header")
	}
}

func TestRecursionBehindTheLibraryIsRejected(t *testing.T) {
	for _, test := range []struct{ name, jit, failing, passing string }{
		// That the second pass succeeds shows that it had the lean header.
		{"recursion", "true", "spir64", "sm_80"},
		{"recursion", "false", "sm_80", ""},
		{"recursion_on_nvidia", "true", "sm_80", "spir64"},
	} {
		messages := workspace(t).Fail(t, "build", "--keep_going", setting+"cuda_arch=sm_80", setting+"jit="+test.jit, "//precompiled:"+test.name).Stderr
		bazeltest.Contains(t, messages, "cannot call a recursive function", ".cpp for "+test.failing+" failed")
		if test.passing != "" && strings.Contains(messages, ".cpp for "+test.passing+" failed") {
			t.Errorf("%s failed for %s too:\n%s", test.name, test.passing, messages)
		}
	}
}
