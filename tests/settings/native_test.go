package settings_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestNativeIsProbedOnlyWhenUsedAndAgainInANewServer(t *testing.T) {
	bin := bazeltest.Scratch("bin")
	probed := filepath.Join(bin, "probed")
	plugIn := func(gpus string) {
		script := "#!/bin/sh\n: >'" + probed + "'\nprintf '" + gpus + "'\n"
		if err := os.WriteFile(filepath.Join(bin, "nvidia-smi"), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.RemoveAll(bin); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(bin, 0o755); err != nil {
		t.Fatal(err)
	}
	w := open(t, "")
	defer w.Shutdown(t) // or the server would remember these GPUs
	const native sample = "cuda_arch=native|host_arch=NATIVE"
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	plugIn("")
	actions(t, w, settingFlag+"cuda_arch=80")
	if _, err := os.Stat(probed); err == nil {
		t.Error("a build without native probed the machine")
	}
	result := w.Fail(t, append([]string{"build", "//:s0"}, native.flags(settingFlag)...)...)
	checkRefusals(t, result.Stderr, native)

	// The same output base, seen from a node that has GPUs.
	plugIn(`9.0\n8.0\n`)
	w.Shutdown(t)
	got := actions(t, w, native.flags(settingFlag)...)["//:s0"]
	agree(t, got, "--cuda_arch=sm_80,sm_90", "--host_arch=native")
}
