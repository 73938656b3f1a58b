package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestOnlyAffectedPassesRerun(t *testing.T) {
	w := workspace(t)
	flags := []string{"//incremental", "--features=-precompiled_header", setting + "cuda_arch=sm_90"}
	rerun := func(t *testing.T, more ...string) []string {
		flags = append(flags, more...)
		_, log := w.Logged(t, "build", flags...)
		return passes(log)
	}
	w.Clean(t)
	rerun(t)

	for _, edit := range []struct {
		header string
		want   []string
	}{
		{"unused.hpp", nil},
		{"nvidia.hpp", []string{"one.cpp sm_90"}},
		{"device.hpp", []string{"one.cpp spir64", "one.cpp sm_90"}},
		{"everywhere.hpp", []string{"one.cpp spir64", "one.cpp sm_90", "one.cpp host"}},
	} {
		w.Write(t, "incremental/"+edit.header, "// edited\n")
		sameSet(t, "editing "+edit.header, rerun(t), edit.want...)
	}
	sameSet(t, "adding an architecture", rerun(t, setting+"cuda_arch=sm_80"), "one.cpp sm_80", "two.cpp sm_80")
	sameSet(t, "adding a vendor", rerun(t, setting+"hip_arch=gfx90a"), "one.cpp gfx90a", "two.cpp gfx90a")

	rerun(t, setting+"jit=false")
	sameSet(t, "adding a first architecture", rerun(t, setting+"cuda_arch=sm_75"), "one.cpp sm_75", "two.cpp sm_75")
}

func TestAnEditGeneratesOnlyItsSourcesDeviceCode(t *testing.T) {
	w := workspace(t)
	run := func(want string, flags ...string) bazeltest.Spawns {
		t.Helper()
		result, log := w.Logged(t, "run", append([]string{"//sources"}, flags...)...)
		bazeltest.Contains(t, result.Stdout, want)
		return log.Mnemonic("SyclSourceLink")
	}
	run("10 20 9\n")
	w.Write(t, "sources/alone.cpp", strings.Replace(w.Read(t, "sources/alone.cpp"), "return 1;", "return 2;", 1))
	if links := run("11 20 9\n"); len(links) != 1 {
		t.Errorf("after an edit to one source:\n%s", links)
	}
	w.Write(t, "sources/callee.cpp", strings.Replace(w.Read(t, "sources/callee.cpp"), "20", "30", 1))
	run("11 30 9\n")
	if links := run("11 30 9\n", "--features=-per_source_link"); len(links) != 0 {
		t.Errorf("without the feature:\n%s", links)
	}
}

// The sources in flags/ check most of this themselves, with 5,000 include directories.
func TestFlagsReachEveryPassUnchanged(t *testing.T) {
	got := workspace(t).Run(t, "run", "//flags", setting+"cuda_arch=sm_80", "-c", "opt", "--cxxopt=-std=c++20", "--copt=-DFROM_COPT", "--copt=-flto").Stdout
	if want := "two  spaces, \"quotes\", $HOME, $(location x), `id`; \\\n7\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUndeclaredInclusionFailsTheBuild(t *testing.T) {
	w := workspace(t)
	build := []string{"build", "//inclusion", "--features=-precompiled_header"}
	for _, flags := range [][]string{
		{"--spawn_strategy=local", setting + `copt=-DHEADER="inclusion/undeclared.hpp"`},
		{setting + "copt=-I" + w.Path("inclusion"), setting + "copt=-DHEADER=<undeclared.hpp>"},
	} {
		bazeltest.Contains(t, w.Fail(t, append(build, flags...)...).Stderr, "undeclared inclusion(s) in rule '//inclusion:inclusion'", "undeclared.hpp")
	}
}

func TestHeaderOutsideTheWorkspaceGetsAWarning(t *testing.T) {
	header := filepath.Join(t.TempDir(), "outside.hpp")
	if err := os.WriteFile(header, []byte("#define VALUE 2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	result := workspace(t).Run(t, "build", "//inclusion", "--features=-precompiled_header", "--spawn_strategy=local", setting+"copt=-DHEADER=<"+header+">")
	bazeltest.Contains(t, result.Stderr, "outside.hpp, which lies outside the workspace")
}

// The SYCL compiler is a clang, and serves as the C++ toolchain once it says so.
func TestLayeringCheckWithClang(t *testing.T) {
	w := workspace(t)
	clang := bazeltest.Scratch("clang")
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" != -v ] || echo clang >&2\nexec '%s' --driver-mode=gcc --gcc-toolchain=/usr \"$@\"\n", stockCompiler(t, w))
	if err := os.WriteFile(clang, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	flags := []string{"--repo_env=CC=" + clang, "--features=layering_check"}
	if got := w.Run(t, append([]string{"run", "//layering"}, flags...)...).Stdout; got != "1 42\n" {
		t.Errorf("the program prints %q", got)
	}
	w.Run(t, append([]string{"build", "//layering:with_runtime"}, flags...)...)
	bazeltest.Contains(t, w.Fail(t, append([]string{"build", "//layering:without_runtime"}, flags...)...).Stderr,
		"does not depend on a module exporting 'sycl/platform.hpp'")
}

func TestSyntaxErrorShowsTheUsersPath(t *testing.T) {
	result := workspace(t).Fail(t, append([]string{"build", "//errors:syntax", "--features=-precompiled_header"}, everyVendor...)...)
	bazeltest.Contains(t, result.Stderr, "\nerrors/syntax.cpp:3:38: error: expected ';' after return statement")
}

func TestStrictWarningsFindWhatOthersMiss(t *testing.T) {
	bazeltest.Contains(t, workspace(t).Fail(t, "build", "//errors:shadow").Stderr, "errors/shadow.cpp:3", "[-Werror,-Wshadow]")
}

func TestMistakesInRulesAreNamedBeforeAnyCompile(t *testing.T) {
	w := workspace(t)
	output := w.Fail(t, "build", "--nobuild", "--keep_going", "//errors:all").Stderr
	bazeltest.Contains(t, output,
		"copts of //errors:sycl_targets has -fsycl-targets=nvidia_gpu_sm_80", "--@rules_sycl//sycl:cuda_arch",
		"copts of //errors:offload_arch has --offload-arch=gfx90a", "--@rules_sycl//sycl:hip_arch",
		"has -fsycl-host-compiler=g++, but", "has -fopenmp=libgomp, with which",
		"errors/BUILD.bazel, which is not a file of a known kind")

	global := w.Fail(t, "build", "--nobuild", "--copt=-fsycl-targets=spir64", "//incremental").Stderr
	bazeltest.Contains(t, global, "Error in fail: --copt or --cxxopt has -fsycl-targets=spir64", "--@rules_sycl//sycl:targets")
}
