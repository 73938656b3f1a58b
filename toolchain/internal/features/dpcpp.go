package features

import (
	"go.starlark.net/starlark"

	"github.com/rulessycl/rules_sycl/toolchain/internal/bzl"
	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

var (
	host        = []string{HostCompile}
	links       = []string{DeviceLink}
	withDevices = []string{DeviceCompile, DeviceLink}
	ofDPCPP     = []string{HostCompile, DeviceCompile, DeviceLink}
)

// dpcpp holds DPC++'s own flags for the general features.
var dpcpp = map[string][]FlagSet{
	// Intel's compiler defaults to fast math and to calls into Intel's own libraries. intel/llvm does neither, and lacks these flags.
	ICPX: {on(ofDPCPP, "-no-intel-lib"), {Actions: ofDPCPP, Flags: []string{"-fp-model=precise"}, Unless: []string{"fast_math"}}},

	// A program means what it does at -O0. But unoptimized device code is slower to compile as well as to run,
	// so unless someone has chosen a level, kernels are optimized while they see the macros and ranges of -O0.
	"fastbuild": {
		on([]string{HostCompile, DeviceCompile}, "-O0"),
		{Actions: []string{DeviceCompile}, Flags: []string{"-O2", "-U__OPTIMIZE__", "-D__NO_INLINE__", "-fsycl-range-rounding=disable"}, Unless: []string{explicitOptimization}},
		on(links, "-O2"),
	},

	"device_code_split_off":        {on(links, "-fsycl-device-code-split=off")},
	"device_code_split_per_kernel": {on(links, "-fsycl-device-code-split=per_kernel")},
	"device_code_split_per_source": {on(links, "-fsycl-device-code-split=per_source")},
	"compress_images":              {on(links, "--offload-compress")},
	"asan":                         {on(host, "-fsanitize=address", "-fno-omit-frame-pointer")},
	// With -g, a report names the line.
	"device_asan": {{Actions: withDevices, Flags: []string{"-Xarch_device", "-fsanitize=address", "-g"}, Unless: []string{"sycl_nvidia", "sycl_amd"}}},
	// The driver reduces -g to line directives for optimized NVIDIA code, and SPIR-V has no smaller form.
	"device_line_info": {on(withDevices, "-g")},
}

// The catalogue is open, so there is one feature for each backend and not for
// each architecture. The feature sycl_BACKEND reads the list sycl_BACKEND_archs,
// which holds the architectures that -fsycl-targets cannot name by itself.
var offloadFeatures = []Feature{
	{Name: "sycl_offload", FlagSets: []FlagSet{on(withDevices, "-fsycl", "-fsycl-targets=%{sycl_targets}")}},
	backendFeature(catalogue.NVIDIA, withDevices, "--offload-arch="),
	backendFeature(catalogue.AMD, withDevices, "--offload-arch="),
	backendFeature(catalogue.Intel, links, "-device "),
	backendFeature(catalogue.CPU, links, "-march="),
}

func backendFeature(backend catalogue.Backend, actions []string, option string) Feature {
	name := "sycl_" + string(backend)
	return Feature{Name: name, FlagSets: []FlagSet{{
		Actions:     actions,
		Flags:       []string{"-Xsycl-target-backend=" + backend.ShortTriple(), option + variable(name+"_archs")},
		IterateOver: name + "_archs",
	}}}
}

// Offload returns the request that makes an action generate code for targets.
func Offload(targets []settings.Target) Request {
	var list starlark.Tuple
	for _, t := range targets {
		list = append(list, bzl.Call("settings.bzl", "target_named", t.Name))
	}
	return bzl.As[Request](bzl.Call("dpcpp/offload.bzl", "offload", list))
}
