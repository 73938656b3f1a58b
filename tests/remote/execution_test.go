package remote

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestFourTargetsBuildAndRunOnTheWorker(t *testing.T) {
	b := firstBuild(t)
	bazeltest.Contains(t, b.result.Output(), "answer: 42")
	if other := b.log.Where(func(s bazeltest.Spawn) bool { return s.Runner != "remote" }); len(other) > 0 {
		t.Errorf("not run on the worker:\n%s", other)
	}
	for mnemonic, atLeast := range map[string]int{"SyclDeviceCompile": 4, "SyclDeviceLink": 4, "SyclHostCompile": 1, "CppLink": 1, "TestRunner": 1} {
		if got := len(b.log.Mnemonic(mnemonic)); got < atLeast {
			t.Errorf("%d %s actions, want at least %d, in:\n%s", got, mnemonic, atLeast, b.log)
		}
	}
	for _, s := range b.log.Mnemonic("SyclDeviceCompile", "SyclDeviceLink", "SyclHostCompile") {
		if _, err := os.Stat(b.ExecPath(s.Outputs[0].Path)); err == nil {
			t.Errorf("a minimal download fetched %s", s.Outputs[0].Path)
		}
	}
}

// The other tests prove that inputs are declared only if an undeclared one fails.
func TestAnUndeclaredInputFailsOnTheWorker(t *testing.T) {
	b := firstBuild(t)
	inputs := b.log.Mnemonic("SyclHostCompile")[0].Inputs
	i := slices.IndexFunc(inputs, func(f bazeltest.File) bool { return strings.HasSuffix(f.Path, "/sycl/sycl.hpp") })
	if i < 0 {
		t.Fatal("the host pass does not declare sycl/sycl.hpp")
	}
	installed, err := filepath.EvalSymlinks(b.ExecPath(inputs[i].Path))
	if err != nil {
		t.Fatal(err)
	}
	hidden := map[string]string{
		"toolchain":   installed,
		"output_base": filepath.Join(b.OutputBase, "server/server.pid.txt"),
		"workspace":   b.Path("answer_test.cpp"),
		"checkout":    bazeltest.Scratch("checkout/first/LICENSE"),
	}
	var rules strings.Builder
	for name, path := range hidden {
		fmt.Fprintf(&rules, "genrule(name = %q, outs = [%q], cmd = %q)\n", name, name+".copy", "cat '"+path+"' > $@")
	}
	b.Write(t, "undeclared/BUILD.bazel", rules.String())

	r := b.Fail(t, "build", "--keep_going", "//undeclared:all")
	for _, path := range hidden {
		bazeltest.Contains(t, r.Stderr, path+": No such file or directory")
	}
	b.Run(t, "build", "--strategy=Genrule=local", "--noremote_upload_local_results", "//undeclared:all")
}

// It has inputs that the first build's actions lack.
func TestCPUTargetRunsOnTheWorker(t *testing.T) {
	result, log := firstBuild(t).Logged(t, "test", "--remote_download_minimal", "--test_output=all", "--@rules_sycl//sycl:cpu_arch=avx2", target)
	bazeltest.Contains(t, result.Output(), "answer: 42")
	remote := log.Where(func(s bazeltest.Spawn) bool { return s.Runner == "remote" })
	if len(remote.Mnemonic("SyclDeviceLink")) == 0 || len(remote) != len(log.Executed()) {
		t.Errorf("want a device link and all else on the worker, got:\n%s", log)
	}
}
