// Package cxx tests that a source in a SYCL rule means what it would in a cc_library.
package cxx

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

func workspace(t *testing.T) *bazeltest.Workspace {
	return bazeltest.Open(t, "workspace", bazeltest.Options{Flags: []string{"--remote_download_all"}})
}

// run returns what a command prints, whether or not it fails.
func run(dir string, command ...string) string {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	output, _ := cmd.CombinedOutput()
	return string(output)
}

func report(t *testing.T, w *bazeltest.Workspace, name string) string {
	t.Helper()
	return w.Read(t, "bazel-bin/"+name+".report")
}

func TestTheToolchainsFlagsReachSYCLSources(t *testing.T) {
	w := workspace(t)
	command := []string{"run", "--repo_env=BAZEL_CXXOPTS=-std=c++20:-DHOUSE_CHECKS", "//:sizes"}
	bazeltest.Contains(t, w.Run(t, command...).Stdout, "16 16 2020 2020")
	bazeltest.Contains(t, w.Run(t, append(command, "--features=-cc_toolchain_flags")...).Stdout, "16 4 2020 2017")
}

func TestInstrumentationAndHardeningGuardTheHost(t *testing.T) {
	w, dir := workspace(t), t.TempDir()
	w.Clean(t) // so that Bazel repeats any warning
	if built := w.Run(t, "build", "//:hardened", "//:profiled", "//:tsan", "//:ubsan", "//:ubsan.stripped").Stderr; strings.Contains(built, "warning") {
		t.Errorf("the build warns:\n%s", built)
	}
	bazeltest.Contains(t, run(dir, w.Outputs(t, "//:hardened")[0], "overrun"), "42\n", "buffer overflow detected")
	bazeltest.Contains(t, run(dir, w.Bin("ubsan.stripped"), "overflow"), "42\n", "signed integer overflow")
	bazeltest.Contains(t, run(dir, w.Bin("profiled"), "overflow"), "42\n", "signed integer overflow")
	if profiles, _ := filepath.Glob(dir + "/*.profraw"); len(profiles) != 1 {
		t.Errorf("the program wrote the profiles %q", profiles)
	}
	// GCC 12's ThreadSanitizer cannot start under the address randomization of recent kernels.
	bazeltest.Contains(t, run(dir, "setarch", "-R", w.Bin("tsan"), "race"), "ThreadSanitizer: data race")

	object, err := elf.Open(w.Bin("_sycl/profiled/faults.cpp/faults.cpp.o"))
	if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	if names, err := object.Section(".debug_str").Data(); err != nil || !strings.Contains(string(names), "\x00fault\x00") {
		t.Errorf("with -gsplit-dwarf, the object does not describe its variables (%v)", err)
	}
}

func TestAFlagOfGCCIsDroppedOnlyIfItCannotChangeMeaning(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--copt=-mno-avx256-split-unaligned-load", "--output_groups=+sycl_reports", "//:as_sycl")
	bazeltest.Contains(t, report(t, w, "_sycl/as_sycl/light.cpp/host"), `-mno-avx256-split-unaligned-load","header"`)
	bazeltest.Contains(t, w.Fail(t, "build", "--copt=-fno-weak", "//:as_sycl").Stderr, "//:as_sycl", "does not accept -fno-weak, which comes from --copt")
}

func TestDeviceLinkFlagsInLinkoptsAreSentToTheirPlace(t *testing.T) {
	bazeltest.Contains(t, workspace(t).Fail(t, "build", "//:link_flags").Stderr, "-fsycl-device-code-split=per_kernel, a flag of the device link", "cxxopts")
}

func TestBazelsOptionsForCppApply(t *testing.T) {
	w := workspace(t)
	bazeltest.Contains(t, w.Fail(t, "build", "--keep_going", "//:external", "//:per_file").Stderr, "unused variable", "ONLY_HERE")
	w.Run(t, "build", "--features=external_include_paths", `--per_file_copt=chosen\.cpp@-DONLY_HERE=1`, "//:external", "//:per_file")

	w.Clean(t)
	w.Run(t, "build", "--compile_one_dependency", "record.cpp")
	if _, err := os.Stat(w.Bin("_sycl/record/record.cpp/record.cpp.o")); err != nil {
		t.Error(err)
	}
}

func TestLayeringCheckCoversSYCLSources(t *testing.T) {
	clang, err := exec.LookPath("clang")
	if err != nil {
		t.Fatal(err)
	}
	messages := workspace(t).Fail(t, "build", "--keep_going", "--repo_env=CC="+clang, "//layers:all").Stderr
	bazeltest.Contains(t, messages, "//layers:indirect", "layers/bottom.h")
	if strings.Contains(messages, "//layers:direct") {
		t.Errorf("a direct dependency's header is refused:\n%s", messages)
	}
}

func TestAFeatureTestMacroKeepsThePrecompiledHeader(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--output_groups=sycl_reports", "//posix")
	bazeltest.Contains(t, report(t, w, "posix/_sycl/posix/one.cpp/spir64"), `"header":"lean"`)
	bazeltest.Contains(t, report(t, w, "posix/_sycl/posix/one.cpp/host"), `"header":"whole"`)
}

func TestHermeticToolchainsKeepTheirHeadersOrAreRefused(t *testing.T) {
	w := workspace(t)
	version := strings.TrimSpace(run(".", "/usr/bin/gcc", "-dumpversion"))
	w.Write(t, "hermetic/toolchain.bzl", strings.ReplaceAll(w.Read(t, "hermetic/toolchain.bzl"), "VERSION", version))
	with := func(name string) []string {
		return []string{"build", "--extra_toolchains=//hermetic:" + name, "--output_groups=compilation_outputs", "//:headers"}
	}
	w.Run(t, with("ml")...)
	w.Run(t, with("llvm_libstdcxx")...)
	for _, name := range []string{"llvm_libcxx", "zig"} {
		bazeltest.Contains(t, w.Fail(t, with(name)...).Stderr, "uses libc++", "built for libstdc++")
	}
}
