// Package catalogue lists the processors that SYCL code can be built for: their
// names and aliases, and what each needs of the compiler and the toolkit.
//
// It holds data only. Starlark tables, the architecture header and the
// reference page are generated from it; after a change, run
//
//	go generate ./toolchain/...
package catalogue

import (
	"slices"
	"strconv"
	"strings"
)

// A Backend is a kind of device code.
type Backend string

// The backends.
const (
	SPIRV  Backend = "spirv"  // portable code, compiled when the program runs
	NVIDIA Backend = "nvidia" // cubin and PTX
	AMD    Backend = "amd"    // AMDGPU code objects
	Intel  Backend = "intel"  // Intel GPU code from ocloc
	CPU    Backend = "cpu"    // code for the OpenCL CPU device
)

// Backends lists the backends in the order that their targets are given.
var Backends = []Backend{SPIRV, NVIDIA, AMD, Intel, CPU}

// Triple returns the backend's normalized LLVM target triple.
func (b Backend) Triple() string {
	return map[Backend]string{
		SPIRV:  "spir64-unknown-unknown",
		NVIDIA: "nvptx64-nvidia-cuda",
		AMD:    "amdgcn-amd-amdhsa",
		Intel:  "spir64_gen-unknown-unknown",
		CPU:    "spir64_x86_64-unknown-unknown",
	}[b]
}

// ShortTriple returns the triple as it is written in -fsycl-targets.
func (b Backend) ShortTriple() string {
	return strings.TrimSuffix(b.Triple(), "-unknown-unknown")
}

// A Range is the versions from Since up to, but not including, Before. An empty
// bound is open.
type Range struct {
	Since  string `json:"since,omitempty"`
	Before string `json:"before,omitempty"`
}

// The ranges for Intel's compiler come from trying each name with 2024.2, 2025.1,
// 2025.2 and 2025.3. A name that none of them knows needs at least the next release.
const nextICPX = "2026.0"

// A Device is one architecture that device code is compiled for.
type Device struct {
	// Name is the canonical spelling, which the backend's compiler takes.
	Name    string  `json:"name"`
	Backend Backend `json:"backend"`
	// Family is the vendor's name for the generation.
	Family string `json:"family,omitempty"`
	// Products names some hardware that has the architecture, with commas between.
	// Each name of a GPU is accepted in the settings, so it must fit no other architecture.
	Products string `json:"products,omitempty"`
	// Aliases are other accepted spellings, Kokkos's among them.
	Aliases []string `json:"aliases,omitempty"`
	// Target is the device's own name in -fsycl-targets, if every compiler that
	// knows the device has one for it.
	Target string `json:"target,omitempty"`
	// IPVersion is an Intel GPU's graphics IP version.
	IPVersion string `json:"ip_version,omitempty"`
	// Modes are the settings that an AMD target ID can turn on or off.
	Modes []string `json:"modes,omitempty"`
	// Covers lists the processors on which code for one of AMD's generic targets runs, oldest first.
	Covers []string `json:"covers,omitempty"`
	// CUDA is the CUDA toolkits that can generate code for the device.
	CUDA Range `json:"cuda,omitzero"`
	// ICPX is the versions of Intel's compiler that know the device.
	ICPX Range `json:"icpx,omitzero"`
}

// A Group is a name for several devices at once.
type Group struct {
	Name    string
	Aliases []string
	Members []string
}

// Groups holds the groups of each backend.
var Groups = map[Backend][]Group{NVIDIA: nvidiaGroups, Intel: intelGroups}

// Devices returns every device, backend by backend and oldest first.
func Devices() []Device {
	return slices.Concat(nvidiaDevices, amdDevices, intelDevices, cpuDevices)
}

// DevicesOf returns the devices of one backend, oldest first.
func DevicesOf(backend Backend) []Device {
	return slices.DeleteFunc(Devices(), func(d Device) bool { return d.Backend != backend })
}

// Lookup returns the device with a canonical name.
func Lookup(backend Backend, name string) (Device, bool) {
	for _, d := range DevicesOf(backend) {
		if d.Name == name {
			return d, true
		}
	}
	return Device{}, false
}

// Number orders the architectures of one vendor. It is the value of
// RULES_SYCL_ARCH in the device's pass, and 0 for the CPU device.
func (d Device) Number() int {
	switch d.Backend {
	case NVIDIA: // as __CUDA_ARCH__: 860 for sm_86
		n, _ := strconv.Atoi(strings.TrimRight(strings.TrimPrefix(d.Name, "sm_"), "af"))
		return n * 10
	case AMD: // the name read as hexadecimal: 0x90a for gfx90a
		n, _ := strconv.ParseInt(strings.TrimPrefix(d.Name, "gfx"), 16, 32)
		return int(n)
	case Intel: // 1260 for IP version 12.60.7
		major, rest, _ := strings.Cut(d.IPVersion, ".")
		minor, _, _ := strings.Cut(rest, ".")
		high, _ := strconv.Atoi(major)
		low, _ := strconv.Atoi(minor)
		return high*100 + low
	}
	return 0
}

// withBackend sets the Backend of each device in a table.
func withBackend(backend Backend, devices []Device) []Device {
	for i := range devices {
		devices[i].Backend = backend
	}
	return devices
}

func list(names ...string) []string { return names }
