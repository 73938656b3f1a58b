package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/features"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

func catalogueTable() string {
	return starlarkFile("The architecture catalogue and the features, from the Go packages in toolchain/internal.", []constant{
		{"The architecture settings.", "SETTINGS", settings.Names},
		{"What cuda_arch=ON means, if the toolkit has it.", "DEFAULT_NVIDIA", catalogue.DefaultNVIDIA},
		{"What cpu_arch=ON means.", "DEFAULT_CPU", catalogue.DefaultCPU},
		{"The modes of an AMD target ID, in order.", "AMD_MODES", catalogue.AMDModes},
		{"The backends, in the order that their targets are given.", "BACKENDS", backendTable()},
		{"The listed devices of each backend, oldest first.", "DEVICES", deviceTable()},
		{"The names for several devices at once.", "GROUPS", groupTable()},
		{"The keys of //sycl/arch.", "ARCHITECTURE_KEYS", keyTable()},
		{"The name for any Intel GPU.", "INTEL_JIT", catalogue.IntelJIT},
		{"The PCI device IDs of each Intel GPU.", "INTEL_PCI_IDS", sorted(catalogue.IntelPCIIDs)},
		{"The words that /proc/cpuinfo has for each CPU, in the order that they are tried.", "SIGNATURES", signatureTable()},
		{"The host CPUs.", "HOSTS", hostTable()},
		{"Advice for each retired name of a host CPU.", "RETIRED_HOSTS", retiredTable()},
		{"The names of the actions that features apply to.", "ACTIONS", record{
			{"host_compile", features.HostCompile},
			{"device_compile", features.DeviceCompile},
			{"device_link", features.DeviceLink},
			{"adaptivecpp_compile", features.AdaptiveCppCompile},
		}},
		{"The features, in the order that their flags are given.", "FEATURES", featureTable()},
	})
}

func backendTable() (d dict) {
	for _, b := range catalogue.Backends {
		d = append(d, entry{string(b), record{
			{"setting", settings.DeviceSettings[b]}, {"triple", b.Triple()}, {"short_triple", b.ShortTriple()},
		}})
	}
	return d
}

func deviceTable() (d dict) {
	for _, backend := range catalogue.Backends[1:] {
		var devices dict
		for _, dev := range catalogue.DevicesOf(backend) {
			devices = append(devices, entry{dev.Name, record{
				{"alias", dev.Target},
				{"aliases", dev.Aliases},
				{"ip_version", dev.IPVersion},
				{"products", dev.Products},
				{"cuda", bounds(dev.CUDA)},
				{"icpx", bounds(dev.ICPX)},
				{"modes", dev.Modes},
			}})
		}
		d = append(d, entry{string(backend), devices})
	}
	return d
}

func bounds(r catalogue.Range) []string { return []string{r.Since, r.Before} }

func hostTable() (d dict) {
	for _, h := range catalogue.Hosts() {
		d = append(d, entry{h.Name, record{{"isa", h.ISA}, {"aliases", h.Aliases}, {"icpx", bounds(h.ICPX())}, {"feature", features.HostFeature(h.Name)}}})
	}
	return d
}

func retiredTable() (d dict) {
	for _, r := range catalogue.RetiredHosts() {
		d = append(d, entry{strings.ToLower(r.Name), r.Advice})
	}
	return d
}

func groupTable() (d dict) {
	for _, backend := range slices.Sorted(maps.Keys(catalogue.Groups)) {
		var groups dict
		for _, g := range catalogue.Groups[backend] {
			groups = append(groups, entry{g.Name, record{{"aliases", g.Aliases}, {"members", g.Members}}})
		}
		d = append(d, entry{string(backend), groups})
	}
	return d
}

func signatureTable() (d dict) {
	for _, cpu := range catalogue.Signatures {
		d = append(d, entry{cpu.Name, strings.Join(cpu.Words, " ")})
	}
	return d
}

func featureTable() (d dict) {
	for _, f := range features.All() {
		var sets block
		for _, s := range f.FlagSets {
			sets = append(sets, record{
				{"actions", s.Actions}, {"flags", s.Flags}, {"iterate_over", s.IterateOver}, {"unless", s.Unless},
			})
		}
		d = append(d, entry{f.Name, dict{{"provides", f.Provides}, {"flag_sets", sets}}})
	}
	return d
}
