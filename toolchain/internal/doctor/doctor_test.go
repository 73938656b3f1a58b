package doctor

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

var (
	cpu  = Device{Selector: "opencl:0", Name: "CPU", Vendor: image.VendorCPU}
	h100 = Device{Selector: "cuda:0", Name: "H100", Vendor: image.VendorNVIDIA, Architecture: "sm_90"}
)

// checkProblems requires one problem that holds all of wants, or none if there are none.
func checkProblems(t *testing.T, name string, r *Report, wants ...string) {
	t.Helper()
	if len(r.Problems) != min(len(wants), 1) {
		t.Errorf("%s: got %+v", name, r.Problems)
	}
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(r.Problems), want) {
			t.Errorf("%s: %q is not in %v", name, want, r.Problems)
		}
	}
}

func TestWhyAGPUIsNotSeen(t *testing.T) {
	for name, test := range map[string]struct {
		machine
		wants []string
	}{
		"seen":       {machine{devices: []Device{cpu, h100}}, nil},
		"no adapter": {machine{}, []string{Warning, "NVIDIA GPU (sm_90)", "Get libur_adapter_cuda.so.0"}},
		"bad adapter": {
			machine{adapters: []Adapter{{Name: "cuda", Error: "libcupti.so.12: cannot open"}}},
			[]string{"libcupti.so.12", "LD_LIBRARY_PATH"},
		},
		"no driver":  {machine{adapters: []Adapter{{Name: "cuda", Loaded: true}}}, []string{"Install NVIDIA's driver"}},
		"filtered":   {machine{filter: "ONEAPI_DEVICE_SELECTOR=opencl:*"}, []string{"Unset or change ONEAPI_DEVICE_SELECTOR"}},
		"no sycl-ls": {machine{listError: errNoSyclLs}, []string{Warning, "on PATH"}},
		"crash":      {machine{listError: errors.New("signal: aborted")}, []string{Error, "signal: aborted"}},
	} {
		if test.devices == nil {
			test.devices = []Device{cpu}
		}
		test.hardware = settings.Values{settings.CUDAArch: {"sm_90"}}
		r := new(Report)
		r.checkMachine(test.machine)
		checkProblems(t, name, r, test.wants...)
		if len(r.Devices) != 2 || r.Devices[1].Architecture != "sm_90" {
			t.Errorf("%s: the GPU is not listed once in %+v", name, r.Devices)
		}
	}
}

func TestAnUnusedDeviceIsAnErrorOnlyIfAllAre(t *testing.T) {
	for name, test := range map[string]struct {
		devices []Device
		images  []image.Image
		wants   []string
	}{
		"all run":     {[]Device{cpu, h100}, []image.Image{spirv(), fatbin("sm_80", "sm_90")}, nil},
		"one runs":    {[]Device{cpu, h100}, []image.Image{spirv()}, []string{Warning, "sycl:cuda_arch=sm_90"}},
		"none runs":   {[]Device{h100}, []image.Image{fatbin("sm_120")}, []string{Error, "sycl:cuda_arch=sm_90"}},
		"wrong order": {[]Device{h100}, []image.Image{fatbin("sm_90"), fatbin("sm_120")}, []string{Error, "into one image"}},
		"worse code":  {[]Device{h100}, []image.Image{fatbin("sm_90"), fatbin("sm_80")}, []string{Warning, "sm_80 ptx", "into one image"}},
		"no kernel":   {[]Device{cpu}, nil, []string{Error, "holds no SYCL kernel"}},
	} {
		r := &Report{Devices: test.devices, Program: &Program{File: "app", images: test.images}}
		r.checkProgram(nil)
		checkProblems(t, name, r, test.wants...)
	}
}

func TestSettingsAreHeldAgainstTheDevices(t *testing.T) {
	mi250 := Device{Selector: "hip:0", Vendor: image.VendorAMD, Architecture: "gfx90a:sramecc+:xnack-"}
	pvc := Device{Selector: "level_zero:0", Vendor: image.VendorIntel, Architecture: "pvc"}
	for targets, wants := range map[string][]string{
		"spir64 sm_80 sm_120 gfx90a gfx942":   nil,
		"sm_90 gfx90a pvc bmg_g21 cpu_avx2":   nil,
		"spir64 sm_120 gfx90a":                {"sycl:cuda_arch=sm_90"},
		"spir64 sm_80 gfx942":                 {"sycl:hip_arch=gfx90a."},
		"sm_80 gfx90a:xnack- bmg_g21 cpu_avx": {"sycl:intel_arch=pvc"},
	} {
		r := &Report{Devices: []Device{cpu, h100, mi250, pvc}, Toolchain: &Toolchain{Targets: strings.Fields(targets)}}
		r.checkConfiguration(nil)
		checkProblems(t, targets, r, wants...)
	}
}
