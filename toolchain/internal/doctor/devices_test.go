package doctor

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// A listed device is one as sycl-ls describes it, with what should be read from that.
type listed struct {
	backend, kind, version, architecture string
	want                                 Device
}

var listedDevices = []listed{
	{"opencl", "cpu", "OpenCL 3.0 (Build 0)", "x86_64", Device{Vendor: "cpu"}},
	{"cuda", "gpu", "9.0", "nvidia_gpu_sm_90", Device{Vendor: "nvidia", Architecture: "sm_90"}},
	{"cuda", "gpu", "12.0", "unknown", Device{Vendor: "nvidia", Architecture: "sm_120"}},
	{"hip", "gpu", "gfx90a:sramecc+:xnack-", "amd_gpu_gfx90a", Device{Vendor: "amd", Architecture: "gfx90a:sramecc+:xnack-"}},
	{"level_zero", "gpu", "12.60.7", "intel_gpu_pvc", Device{Vendor: "intel", Architecture: "pvc"}},
	{"opencl", "gpu", "OpenCL 3.0 NEO", "unknown", Device{Vendor: "intel"}},
	{"opencl", "fpga", "OpenCL 1.2", "unknown", Device{Vendor: "any"}},
}

// syclLs writes what sycl-ls --verbose prints for devices, each on a platform of its own.
func syclLs(devices ...listed) (string, []Device) {
	var summary, detail strings.Builder
	want := []Device{}
	for i, d := range devices {
		d.want.Selector, d.want.Name = fmt.Sprintf("%s:%d", d.backend, i), fmt.Sprintf("Model: %d", i)
		d.want.Aspects = []string{d.kind, "fp64"}
		want = append(want, d.want)
		fmt.Fprintf(&summary, "[%s:%s][%s] Platform, %s %s [1.0]\n", d.backend, d.kind, d.want.Selector, d.want.Name, d.version)
		fmt.Fprintf(&detail, `Platform [#%d]:
    Version  : 1.3
    Name     : Platform
    Devices  : 1
        Device [#0]:
        Type              : %s
        Version           : %s
        Name              : %s
        Aspects           : %[2]s fp64
        info::device::sub_group_sizes: 32
        Architecture: %[5]s
`, i+1, d.kind, d.version, d.want.Name, d.architecture)
	}
	return summary.String() + "\nPlatforms: 1\n" + detail.String() + "default_selector()      : cpu, Platform\n", want
}

func TestDevicesAreReadInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		devices := make([]listed, r.IntN(5))
		for i := range devices {
			devices[i] = listedDevices[r.IntN(len(listedDevices))]
		}
		text, want := syclLs(devices...)
		if got := parseDevices(text); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v\nwant %+v", text, got, want)
		}
	}
}

const loaderLog = `<LOADER>[INFO]: failed to load adapter 'libur_adapter_cuda.so.0' with error: libur_adapter_cuda.so.0: cannot open shared object file: No such file or directory
<LOADER>[INFO]: failed to load adapter '/lib/libur_adapter_cuda.so.0' with error: libcuda.so.1: cannot open shared object file: No such file or directory
<LOADER>[INFO]: failed to load adapter 'libur_adapter_hip.so.0' with error: libur_adapter_hip.so.0: cannot open shared object file: No such file or directory
<LOADER>[INFO]: failed to load adapter 'libur_adapter_opencl.so.0' with error: libur_adapter_opencl.so.0: cannot open shared object file: No such file or directory
<LOADER>[INFO]: loaded adapter 0x0x55b55b34a970 (libur_adapter_opencl.so.0) from /lib/libur_adapter_opencl.so.0
`

func TestAdaptersAreAbsentBrokenOrLoaded(t *testing.T) {
	want := []Adapter{
		{Name: "cuda", Error: "libcuda.so.1: cannot open shared object file: No such file or directory"},
		{Name: "hip"},
		{Name: "opencl", Loaded: true},
	}
	if got := parseAdapters(loaderLog); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzSyclLs(f *testing.F) {
	text, _ := syclLs(listedDevices...)
	f.Add(text + loaderLog)
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range parseDevices(text) {
			if d.Selector == "" || d.Vendor == "" {
				t.Errorf("got %+v", d)
			}
		}
		for _, a := range parseAdapters(text) {
			if a.Name == "" || a.Loaded && a.Error != "" {
				t.Errorf("got %+v", a)
			}
		}
	})
}
