package features

import "github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"

// HostFeature returns the name of the feature for a host CPU.
func HostFeature(host string) string { return "host_arch_" + host }

// hostFeatures give their flags to device passes too. Those generate no code for the CPU,
// but must see its macros, such as __AVX__, by which libraries lay out their types.
func hostFeatures() []Feature {
	var all []Feature
	for _, h := range catalogue.Hosts() {
		sets := []FlagSet{on([]string{HostCompile, DeviceCompile}, h.Flags...), forAdaptiveCppHost(h.Flags...)}
		all = append(all, Feature{Name: HostFeature(h.Name), Provides: "host_arch", FlagSets: sets})
	}
	return all
}
