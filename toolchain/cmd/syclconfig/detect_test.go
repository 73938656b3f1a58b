package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

func TestDetectAndNativeSeeTheSameGPUs(t *testing.T) {
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "nvidia-smi"), []byte("#!/bin/sh\necho 9.0; echo 8.0\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	for args, want := range map[string]string{
		"detect":                   "build --@rules_sycl//sycl:cuda_arch=sm_80,sm_90\n",
		"detect --config=cluster":  "\nbuild:cluster --@rules_sycl//sycl:host_arch=",
		"detect --json":            `"sm_90"`,
		"flags --cuda_arch=native": "spir64 sm_80 sm_90\n",
	} {
		if stdout, stderr, _ := syclconfig(t, strings.Fields(args)...); !strings.Contains(stdout, want) {
			t.Errorf("%s: got %q, %q; want %q", args, stdout, stderr, want)
		}
	}
}

func TestAbsentHardwareIsAComment(t *testing.T) {
	want := `# Found no NVIDIA GPU.
build --@rules_sycl//sycl:hip_arch=gfx90a
# Found no Intel GPU of a known kind.
# Found no CPU of a known kind.
`
	if got := bazelrc(settings.Values{settings.HIPArch: {"gfx90a"}}, ""); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
