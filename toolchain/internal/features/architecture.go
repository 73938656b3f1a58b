package features

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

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
	r := Request{Features: []string{"sycl_offload"}, Lists: map[string][]string{}}
	var entries []string
	for _, backend := range catalogue.Backends {
		var archs, aliases []string
		for _, t := range targets {
			if t.Backend == backend {
				archs, aliases = append(archs, t.Arch), append(aliases, t.Alias())
			}
		}
		if archs == nil {
			continue
		}
		if backend == catalogue.NVIDIA {
			// The runtime takes the last NVIDIA image on any GPU, and only the
			// lowest architecture's PTX runs on them all.
			slices.Reverse(archs)
			slices.Reverse(aliases)
		}
		// The driver puts aliases ahead of a triple's architectures, so to keep
		// the order a backend is written wholly in one form or the other.
		if slices.Contains(aliases, "") {
			entries = append(entries, backend.ShortTriple())
		} else {
			entries, archs = append(entries, aliases...), []string{}
		}
		if backend != catalogue.SPIRV {
			name := "sycl_" + string(backend)
			r.Features = append(r.Features, name)
			r.Lists[name+"_archs"] = archs
		}
	}
	r.Strings = map[string]string{"sycl_targets": strings.Join(entries, ",")}
	return r
}

// HostFeature returns the name of the feature for a host CPU.
func HostFeature(host string) string { return "host_arch_" + host }

func hostFeatures() []Feature {
	var all []Feature
	for _, h := range catalogue.Hosts() {
		all = append(all, Feature{Name: HostFeature(h.Name), Provides: "host_arch", FlagSets: hostOnly(h.Flags...)})
	}
	return all
}
