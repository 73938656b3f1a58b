// Package features defines the compiler flags of SYCL actions, as data from
// which Bazel's C++ toolchain features are generated.
//
// general.go names and explains the features. dpcpp.go and adaptivecpp.go give each compiler's flags for them.
package features

import (
	"fmt"
	"slices"
	"strings"
)

// The actions that features apply to.
const (
	HostCompile   = "sycl-host-compile"   // DPC++'s pass over a source for the host
	DeviceCompile = "sycl-device-compile" // its pass for one device target
	DeviceLink    = "sycl-device-link"    // its link of a library's code for one device target

	AdaptiveCppCompile = "sycl-adaptivecpp-compile" // AdaptiveCpp's only action
)

// A Feature is a named group of flags, as in cc_toolchain_config_lib.
type Feature struct {
	Name string
	// Doc describes a feature that users may request. The rules request the others.
	Doc string
	// Provides names a role that only one enabled feature may have.
	Provides string
	FlagSets []FlagSet
}

// A FlagSet is flags for some actions.
type FlagSet struct {
	Actions []string
	// Flags may refer to a variable as %{name}.
	Flags []string
	// IterateOver names a list variable; Flags are repeated for each of its items.
	IterateOver string
	// Unless names features, any of which turns the set off.
	Unless []string
}

// All returns every feature, in the order that their flags are given.
func All() []Feature {
	all := slices.Concat(offloadFeatures, []Feature{adaptiveCppTargets}, general, hostFeatures())
	for i, feature := range all {
		all[i].FlagSets = slices.Concat(feature.FlagSets, dpcpp[feature.Name], adaptiveCpp[feature.Name])
	}
	return all
}

// A Request is the features that an action enables and the values of their variables.
type Request struct {
	Features []string
	// Variables are strings, or lists of them.
	Variables map[string]any
}

// CommandLine returns the flags that Bazel derives from a request for an action.
func (r Request) CommandLine(action string) []string {
	flags := []string{}
	enabled := func(name string) bool { return slices.Contains(r.Features, name) }
	for _, feature := range All() {
		if !enabled(feature.Name) {
			continue
		}
		for _, set := range feature.FlagSets {
			if slices.Contains(set.Actions, action) && !slices.ContainsFunc(set.Unless, enabled) {
				flags = append(flags, r.expand(set)...)
			}
		}
	}
	return flags
}

func (r Request) expand(set FlagSet) []string {
	items := []any{""}
	if set.IterateOver != "" {
		items, _ = r.Variables[set.IterateOver].([]any)
	}
	var flags []string
	for _, item := range items {
		pairs := []string{variable(set.IterateOver), fmt.Sprint(item)}
		for name, value := range r.Variables {
			pairs = append(pairs, variable(name), fmt.Sprint(value))
		}
		for _, flag := range set.Flags {
			flags = append(flags, strings.NewReplacer(pairs...).Replace(flag))
		}
	}
	return flags
}

func variable(name string) string { return "%{" + name + "}" }

// on returns a flag set for some actions.
func on(actions []string, flags ...string) FlagSet {
	return FlagSet{Actions: actions, Flags: flags}
}
