package doctor

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// fakeRuntime has adapters for OpenCL and CUDA, and a sycl-ls that does something when it loads the second.
func fakeRuntime(t *testing.T, onCUDA string) syclRuntime {
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("LD_LIBRARY_PATH", "")
	dir := t.TempDir()
	listing, _ := syclLs(listedDevices[0])
	for name, text := range map[string]string{
		"libsycl.so.8": "", "libur_adapter_cuda.so.0": "", "libur_adapter_opencl.so.0": "",
		"sycl-ls": "#!/bin/sh\ncase $UR_ADAPTERS_FORCE_LOAD in ''|*_cuda.so.0) " + onCUDA + ";; esac\ncat <<'END'\n" + listing + "END\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return runtimeOf(filepath.Join(dir, "libsycl.so.8"))
}

func TestAnAdapterThatCrashesOrHangsIsNamed(t *testing.T) {
	defer func(old time.Duration) { toolTimeout = old }(toolTimeout)
	toolTimeout = 2 * time.Second
	for behaviour, want := range map[string]string{"kill -SEGV $$": "segmentation fault", "sleep 600": "no answer in 2s"} {
		var m machine
		m.ask(t.Context(), fakeRuntime(t, behaviour))
		r := new(Report)
		r.checkMachine(m)
		checkProblems(t, behaviour, r, Error, "cuda adapter", want, "libur_adapter_cuda.so.0")
		if len(r.Devices) != 1 || r.Devices[0].Selector != "opencl:0" {
			t.Errorf("%s: the devices are %+v", behaviour, r.Devices)
		}
	}
}

func TestWithoutAListerTheFilesAreJudged(t *testing.T) {
	runtime := fakeRuntime(t, ":")
	runtime.syclLs = ""
	m := machine{hardware: map[string][]string{"cuda_arch": {"sm_90"}, "hip_arch": {"gfx90a"}}}
	m.ask(t.Context(), runtime)
	r := new(Report)
	r.checkMachine(m)
	if r.RuntimeAsked || len(r.Problems) != 2 {
		t.Fatalf("got %+v", r)
	}
	checkProblems(t, "hip", &Report{Problems: r.Problems[1:]}, "AMD GPU (gfx90a)", "no hip adapter")
}
