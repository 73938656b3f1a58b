package features

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// Modes are the values of Bazel's --compilation_mode, each of which is a feature.
var Modes = []string{"fastbuild", "dbg", "opt"}

// A Step is one kind of action in a build, with the flags that features give it.
type Step struct {
	Action string `json:"action"`
	// Target names the one target that a device action is for.
	Target string   `json:"target,omitempty"`
	Flags  []string `json:"flags"`
}

// Enabled returns all the features of a build: those for its settings, and the extra ones.
func Enabled(r settings.Resolved, extra []string) []string {
	return slices.Concat(Offload(r.Targets).Features, hostRequest(r, extra).Features)
}

func hostRequest(r settings.Resolved, extra []string) Request {
	if r.Host == "" {
		return Request{Features: extra}
	}
	return Request{Features: append([]string{HostFeature(r.Host)}, extra...)}
}

// Plan returns DPC++'s steps, as they are without the C++ toolchain's flags.
func Plan(r settings.Resolved, extra []string) []Step {
	host := hostRequest(r, extra)
	flags := func(action string, target settings.Target) []string {
		request := Offload([]settings.Target{target})
		request.Features = append(request.Features, host.Features...)
		return request.CommandLine(action)
	}
	steps := []Step{{HostCompile, "", host.CommandLine(HostCompile)}}
	for _, action := range []string{DeviceCompile, DeviceLink} {
		for _, t := range r.Targets {
			steps = append(steps, Step{action, t.Name, flags(action, t)})
		}
	}
	return steps
}

// Public returns the features that users may request.
func Public() []Feature {
	return slices.DeleteFunc(All(), func(f Feature) bool { return f.Doc == "" })
}

// CheckPublic refuses names that are not features for users, or that exclude each other.
func CheckPublic(names []string) error {
	var known []string
	providers := map[string]string{}
	for _, f := range Public() {
		known = append(known, f.Name)
		if f.Provides == "" || !slices.Contains(names, f.Name) {
			continue
		}
		if other := providers[f.Provides]; other != "" {
			return fmt.Errorf("%s and %s exclude each other", other, f.Name)
		}
		providers[f.Provides] = f.Name
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is not one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
