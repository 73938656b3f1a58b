// Package settings turns the values of the architecture settings into device
// targets and a host CPU, or into one message that says what is wrong.
//
// Bazel cannot run Go during analysis, so sycl/private/settings.bzl does the
// same from tables that are generated from this package. A test holds the two
// against each other.
package settings

import (
	"cmp"
	"slices"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// The names of the settings.
const (
	CUDAArch  = "cuda_arch"
	HIPArch   = "hip_arch"
	IntelArch = "intel_arch"
	CPUArch   = "cpu_arch"
	HostArch  = "host_arch"
	Targets   = "targets"
)

// Names lists the settings.
var Names = []string{CUDAArch, HIPArch, IntelArch, CPUArch, HostArch, Targets}

// DeviceSettings maps each ahead-of-time backend to its setting.
var DeviceSettings = map[catalogue.Backend]string{
	catalogue.NVIDIA: CUDAArch,
	catalogue.AMD:    HIPArch,
	catalogue.Intel:  IntelArch,
	catalogue.CPU:    CPUArch,
}

// Values maps the name of a setting to its items, each of which may itself be a list.
type Values map[string][]string

// WantsNative reports whether any setting asks for this machine's hardware.
func (v Values) WantsNative() bool {
	for _, items := range v {
		if slices.ContainsFunc(words(items), func(word string) bool { return lower(word) == "native" }) {
			return true
		}
	}
	return false
}

// An Environment is what is known of the toolchain and the machine. An empty
// version is unknown, and rules nothing out.
type Environment struct {
	CUDAVersion     string
	CompilerVersion string
	// Native holds the architectures that "native" stands for.
	Native Values
	// ISA is the instruction set that host code is built for; x86_64 if empty.
	ISA string
}

// Resolved is what a set of values means.
type Resolved struct {
	// Targets has SPIR-V first, then each backend's targets in a fixed order.
	Targets []Target
	// Host is the canonical name of the host CPU, or "" for the compiler's default.
	Host string
}

// Resolve interprets the settings. With jit, a SPIR-V target joins those that
// the device settings name; a raw list in "targets" is taken as it is.
func Resolve(values Values, jit bool, env Environment) (Resolved, error) {
	names := Values{}
	for _, setting := range Names {
		parsed, err := parse(setting, values[setting], env)
		if err != nil {
			return Resolved{}, err
		}
		names[setting] = parsed
	}
	host, err := resolveHost(names[HostArch], env)
	if err != nil {
		return Resolved{}, err
	}
	targets, err := resolveTargets(names, jit, env)
	if err != nil {
		return Resolved{}, err
	}
	return Resolved{Targets: targets, Host: host}, nil
}

func resolveHost(names []string, env Environment) (string, error) {
	if len(names) == 0 {
		return "", nil
	}
	if len(names) > 1 {
		return "", complain("two_hosts", names[0], names[1])
	}
	hosts := catalogue.Hosts()
	h := hosts[slices.IndexFunc(hosts, func(h catalogue.Host) bool { return h.Name == names[0] })]
	if isa := cmp.Or(env.ISA, catalogue.X86); h.ISA != isa {
		return "", complain("other_isa", h.Name, h.ISA, isa)
	}
	return h.Name, checkCompiler(HostArch, h.Name, h.ICPX(), env)
}

func resolveTargets(names Values, jit bool, env Environment) ([]Target, error) {
	all := names[Targets]
	raw := len(all) > 0
	for _, setting := range []string{CUDAArch, HIPArch, IntelArch, CPUArch} {
		if raw && len(names[setting]) > 0 {
			return nil, complain("both_kinds", setting)
		}
		all = append(all, names[setting]...)
	}
	if jit && !raw && !slices.Contains(all, spirvName) {
		all = append(all, spirvName)
	}
	if len(all) == 0 {
		return nil, complain("no_target")
	}

	var targets []Target
	for _, name := range all {
		targets = append(targets, TargetNamed(name))
	}
	slices.SortFunc(targets, compare)
	for _, t := range targets {
		setting := DeviceSettings[t.Backend]
		if raw {
			setting = Targets
		}
		if err := checkVersions(setting, t, env); err != nil {
			return nil, err
		}
		for _, other := range targets {
			if other == t {
				continue
			}
			if err := checkPair(setting, t, other); err != nil {
				return nil, err
			}
		}
	}
	return targets, nil
}
