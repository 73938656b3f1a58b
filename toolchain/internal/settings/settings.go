// Package settings turns the values of the architecture settings into device
// targets and a host CPU, or into one message that says what is wrong.
//
// Bazel cannot run Go during analysis, so the rules for that stand in
// sycl/private/settings.bzl, and this package runs that file for syclconfig.
package settings

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/rulessycl/rules_sycl/toolchain/internal/bzl"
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

// MarshalJSON writes nil as empty, at both levels, for Starlark to iterate over.
func (v Values) MarshalJSON() ([]byte, error) {
	set := map[string][]string{}
	for setting, items := range v {
		set[setting] = append([]string{}, items...)
	}
	return json.Marshal(set)
}

// WantsNative reports whether any setting asks for this machine's hardware.
func (v Values) WantsNative() bool { return bzl.As[bool](bzl.Call("settings.bzl", "wants_native", v)) }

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
	// Notes say where this is not quite what was asked for.
	Notes []string
}

// Resolve interprets the settings. With jit, a SPIR-V target joins those that
// the device settings name; a raw list in "targets" is taken as it is.
func Resolve(values Values, jit bool, env Environment) (Resolved, error) {
	result := bzl.As[struct {
		Resolved
		Error string
	}](bzl.Call("settings.bzl", "resolve_settings", values, jit, env.CUDAVersion, env.CompilerVersion, env.Native, cmp.Or(env.ISA, catalogue.X86)))
	if result.Error != "" {
		return Resolved{}, errors.New(result.Error)
	}
	return result.Resolved, nil
}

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
	return bzl.As[Target](bzl.Call("settings.bzl", "target_named", name))
}

// Alias returns the target's own name in -fsycl-targets, or "" if it has none.
func (t Target) Alias() string {
	d, _ := catalogue.Lookup(t.Backend, t.Arch)
	return d.Target
}

// Spellings maps the listed ways to write the values of a setting to their
// canonical names; a group has several, with commas.
func Spellings(setting string) map[string]string {
	return bzl.As[map[string]string](bzl.Call("settings/spelling.bzl", "spellings", setting))
}

// OnWords returns the words that turn a setting on.
func OnWords() []string { return bzl.As[[]string](bzl.Global("settings/words.bzl", "ON_WORDS")) }

// OffWords returns the words that turn a setting off.
func OffWords() []string { return bzl.As[[]string](bzl.Global("settings/words.bzl", "OFF_WORDS")) }

// A Wording is what messages say about one setting.
type Wording struct {
	Kind     string // what the values are
	Hardware string // what native looks for, if anything
}

// WordingOf returns the Wording of a setting.
func WordingOf(setting string) Wording {
	return bzl.As[map[string]Wording](bzl.Global("settings/explain.bzl", "WORDINGS"))[setting]
}
