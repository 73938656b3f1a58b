package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

const (
	spirvName = "spir64"
	cpuPrefix = "cpu_"
	// AnyNVIDIA stands for an architecture until the toolkit's version is known.
	AnyNVIDIA = "sm_default"
)

// A Target is one kind of device code in a program.
type Target struct {
	// Name is unique among all backends: spir64, sm_80, gfx90a:xnack+, pvc, cpu_avx2.
	Name string `json:"name"`
	// ID is Name made safe for a path.
	ID      string            `json:"id"`
	Backend catalogue.Backend `json:"backend"`
	// Arch is what the backend's compiler calls the architecture; empty for SPIR-V.
	Arch   string `json:"arch"`
	Triple string `json:"triple"`
	// Bundle is the target's name in an offload bundle.
	Bundle string `json:"bundle"`
}

// TargetNamed returns the target with a canonical name.
func TargetNamed(name string) Target {
	t := Target{Name: name, Arch: name, Backend: catalogue.Intel}
	switch {
	case name == spirvName:
		t.Backend, t.Arch = catalogue.SPIRV, ""
	case strings.HasPrefix(name, "sm_"):
		t.Backend = catalogue.NVIDIA
	case strings.HasPrefix(name, "gfx"):
		t.Backend = catalogue.AMD
	case strings.HasPrefix(name, cpuPrefix):
		t.Backend, t.Arch = catalogue.CPU, strings.TrimPrefix(name, cpuPrefix)
	}
	t.ID = strings.NewReplacer(":", "_", "+", "_on", "-", "_off").Replace(name)
	t.Triple = t.Backend.Triple()
	t.Bundle = "sycl-" + t.Triple
	if t.Backend == catalogue.NVIDIA || t.Backend == catalogue.AMD || t.Alias() != "" {
		t.Bundle += "-" + t.Arch
	}
	return t
}

// Alias returns the target's own name in -fsycl-targets, or "" if it has none.
func (t Target) Alias() string {
	d, _ := catalogue.Lookup(t.Backend, t.Arch)
	return d.Target
}

// processor returns Arch without an AMD target's modes.
func (t Target) processor() string {
	processor, _, _ := strings.Cut(t.Arch, ":")
	return processor
}

func (t Target) hasModes() bool { return t.Arch != t.processor() }

// device returns the target's catalogue entry, which is empty if it is not listed.
func (t Target) device() catalogue.Device {
	d, _ := catalogue.Lookup(t.Backend, t.processor())
	return d
}

func targetName(d catalogue.Device) string {
	if d.Backend == catalogue.CPU {
		return cpuPrefix + d.Name
	}
	return d.Name
}

// compare orders targets by backend, and NVIDIA's and AMD's by age. An AMD
// target with modes comes last: the HIP adapter does not recognize its name, and
// takes the last image when none matches.
func compare(a, b Target) int {
	return cmp.Or(
		cmp.Compare(slices.Index(catalogue.Backends, a.Backend), slices.Index(catalogue.Backends, b.Backend)),
		cmp.Compare(strings.Count(a.Arch, ":"), strings.Count(b.Arch, ":")),
		cmp.Compare(a.width(), b.width()),
		cmp.Compare(a.Name, b.Name),
	)
}

// width is the length of a numbered name, by which sm_100 sorts after sm_90a.
func (t Target) width() int {
	switch t.Backend {
	case catalogue.NVIDIA:
		return len(strings.TrimRight(t.Arch, "af"))
	case catalogue.AMD:
		return len(t.processor())
	}
	return 0
}
