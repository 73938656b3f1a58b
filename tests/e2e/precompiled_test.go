package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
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

// passResult returns a file that a pass over "TARGET/SOURCE" of //precompiled wrote.
func passResult(t *testing.T, w *bazeltest.Workspace, source, name string) []byte {
	t.Helper()
	return readBin(t, w, "precompiled/_sycl/"+source+"/"+name)
}

// usedHeader checks a pass's report for the kind of header, and for more text.
func usedHeader(t *testing.T, w *bazeltest.Workspace, source, pass, kind string, more ...string) {
	t.Helper()
	bazeltest.Contains(t, string(passResult(t, w, source, pass+".report")), append(more, `"header":"`+kind+`"`, `"repeated":false`)...)
}

func TestPrecompiledHeaderIsUsedOnlyWhereItChangesNothing(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--remote_download_all", "//precompiled:meaning", "//precompiled:has_include", "//precompiled:starts")
	prints(t, alone(t, w.Bin("precompiled/meaning")), "3 0\n")
	for pass, kind := range map[string]string{"spir64": "lean", "host": "whole"} {
		usedHeader(t, w, "meaning/own_header_first.cpp", pass, "none", "precompiled/api.hpp")
		usedHeader(t, w, "starts/c_headers_first.cpp", pass, kind)
		usedHeader(t, w, "meaning/main.cpp", pass, "unneeded")
		usedHeader(t, w, "meaning/macro_first.cpp", pass, "none", "NDEBUG from precompiled/macro_first.cpp:1")
		usedHeader(t, w, "starts/stringized.cpp", pass, "none", "precompiled/stringized.cpp:3")
		usedHeader(t, w, "has_include/has_include.cpp", pass, "none", "precompiled/fake/tbb/tbb.h")
	}
	// syclconfig explain would suggest a precompiled_header if SYCL's own megabytes counted.
	var report struct{ Parsed int }
	if err := json.Unmarshal(passResult(t, w, "starts/c_headers_first.cpp", "host.report"), &report); err != nil || report.Parsed == 0 || report.Parsed > 1<<20 {
		t.Errorf("beside the precompiled header, a small source has parsed %d bytes (%v)", report.Parsed, err)
	}
	if len(passResult(t, w, "meaning/main.cpp", "spir64.bc")) > 0 {
		t.Error("a source without SYCL got a device pass")
	}
}

var headerInput = regexp.MustCompile(`bazel-out/[^\s,\]]*/spir64[^/\s,]*\.pch\b`)

func TestTargetsWithTheSameFlagsShareAHeader(t *testing.T) {
	w := workspace(t)
	header := map[string]string{}
	targets := []string{"launches", "starts", "off", "standard", "same_standard", "selected_standard", "selected_warning", "fast_math", "unique", "three_sources"}
	actions := w.Run(t, "aquery", `mnemonic("SyclDeviceCompile", //precompiled:`+strings.Join(targets, " + //precompiled:")+")").Stdout
	for _, action := range strings.Split(actions, "Target: //precompiled:")[1:] {
		target, _, _ := strings.Cut(action, "\n")
		header[target] = headerInput.FindString(action)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values([]string{"", header["launches"], header["starts"], header["standard"], header["fast_math"], header["three_sources"]})))
	if len(header) != len(targets) || len(distinct) != 6 || header["off"] != "" || header["unique"] != "" ||
		header["same_standard"] != header["standard"] ||
		header["selected_warning"] != header["launches"] || header["selected_standard"] != header["standard"] {
		t.Errorf("the device passes have the headers %q", header)
	}

	w.Run(t, "build", "--remote_download_all", "//precompiled:standard")
	usedHeader(t, w, "standard/c_headers_first.cpp", "spir64", "lean")
	usedHeader(t, w, "standard/c_headers_first.cpp", "host", "whole")
}

func TestAHeaderOfTheUsersOwnComesFirst(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--remote_download_all", "//precompiled:named", "//precompiled:one_line")
	prints(t, alone(t, w.Bin("precompiled/one_line")), "103\n")
	prints(t, alone(t, w.Bin("precompiled/named")), "103\n")
	for pass, kind := range map[string]string{"spir64": "lean", "host": "whole"} {
		usedHeader(t, w, "named/uses_framework.cpp", pass, kind, "//precompiled:framework")
		usedHeader(t, w, "one_line/uses_framework.cpp", pass, kind, "precompiled/framework.hpp")
	}
	messages := w.Fail(t, "build", "--keep_going", "//precompiled:other_macro", "//precompiled:other_standard").Stderr
	bazeltest.Contains(t, messages, "cannot use its precompiled_header", "the pass has -std=c++20", "FRAMEWORK_START")
}

func TestDeviceCopyableCheckStillFires(t *testing.T) {
	result := workspace(t).Fail(t, "build", "//precompiled:not_copyable")
	bazeltest.Contains(t, result.Stderr, "The specified type is not device copyable", "precompiled/not_copyable.cpp:9")
}

// The bitcode includes the mark that a kernel needs fp64.
func TestEachKindOfHeaderGivesThePlainPassesDeviceCode(t *testing.T) {
	w := workspace(t)
	const source = "launches/launches.cpp"
	build, first := w.Read(t, "precompiled/BUILD.bazel"), map[string][]byte{}
	for _, test := range []struct{ feature, kind string }{{"strict_warnings", "lean"}, {"-lean_headers", "whole"}, {"-precompiled_header", "none"}} {
		w.Write(t, "precompiled/BUILD.bazel", strings.Replace(build, `["strict_warnings"]`, `["`+test.feature+`"]`, 1))
		w.Run(t, "build", "--remote_download_all", setting+"cuda_arch=sm_80", "//precompiled:launches")
		for _, pass := range []string{"spir64", "sm_80"} {
			usedHeader(t, w, source, pass, test.kind)
			for _, name := range []string{pass + ".bc", pass + ".header.h"} {
				if got := passResult(t, w, source, name); first[name] == nil {
					first[name] = got
				} else if !bytes.Equal(got, first[name]) {
					t.Errorf("%s differs with %s", name, test.feature)
				}
			}
		}
	}
}

// A lean header hides the standard library from the compiler's search for these faults.
func TestInvalidDeviceCodeBehindTheLibraryIsRejected(t *testing.T) {
	for _, test := range []struct{ name, message, failing, passing string }{
		{"throws", "SYCL kernel cannot use exceptions", "spir64 sm_80", ""},
		{"recursion", "cannot call a recursive function", "spir64 sm_80", ""},
		{"recursion_on_nvidia", "cannot call a recursive function", "sm_80", "spir64"},
		{"pointer", "cannot call through a function pointer", "spir64 sm_80", ""},
		{"undefined", "cannot call an undefined function without SYCL_EXTERNAL", "spir64 sm_80", ""},
	} {
		messages := workspace(t).Fail(t, "build", "--keep_going", setting+"cuda_arch=sm_80", "//precompiled:"+test.name).Stderr
		bazeltest.Contains(t, messages, test.message)
		for pass := range strings.FieldsSeq(test.failing) {
			bazeltest.Contains(t, messages, ".cpp for "+pass+" failed")
		}
		if test.passing != "" && strings.Contains(messages, ".cpp for "+test.passing+" failed") {
			t.Errorf("%s failed for %s too:\n%s", test.name, test.passing, messages)
		}
	}
}

func TestAFaultThatTheOptimizerRemovesRunsRightOrIsRejected(t *testing.T) {
	w := workspace(t)
	bazeltest.Contains(t, w.Run(t, "run", "//precompiled:optimized_away").Stdout, "55\n")
	bazeltest.Contains(t, w.Fail(t, "build", "//precompiled:optimized_away_whole").Stderr, "SYCL kernel cannot call")
}

func TestAHierarchicalKernelGetsTheWholeHeader(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--remote_download_all", "//precompiled:hierarchical")
	bazeltest.Contains(t, string(passResult(t, w, "hierarchical/hierarchical.cpp", "spir64.report")),
		`"header":"whole"`, `"repeated":true`, "precompiled/hierarchical.cpp has parallel_for_work_item")
}
