package main

import (
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/features"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

func catalogueTable() string {
	return starlarkFile("The architecture catalogue and the features, from the Go packages in toolchain/internal.", []constant{
		{"The architecture settings.", "SETTINGS", settings.Names},
		{"The order in which settings are offered for a misplaced value.", "OWNERS", settings.Owners},
		{"The characters between the values of a list.", "SEPARATORS", settings.Separators},
		{"The words that turn a setting off.", "OFF_WORDS", settings.OffWords},
		{"The words that turn a setting on.", "ON_WORDS", settings.OnWords},
		{"Stands for an NVIDIA architecture until the toolkit's version is known.", "ANY_NVIDIA", settings.AnyNVIDIA},
		{"What cuda_arch=ON means, if the toolkit has it.", "DEFAULT_NVIDIA", catalogue.DefaultNVIDIA},
		{"What cpu_arch=ON means.", "DEFAULT_CPU", catalogue.DefaultCPU},
		{"The modes of an AMD target ID, in order.", "AMD_MODES", catalogue.AMDModes},
		{"Compiler versions from this one on are those of icpx.", "FIRST_ICPX", settings.FirstICPX},
		{"How much of a wrong value is compared with the valid ones.", "MAX_COMPARED", settings.MaxCompared},
		{"The backends, in the order that their targets are given.", "BACKENDS", backendTable()},
		{"The listed devices of each backend, oldest first.", "DEVICES", deviceTable()},
		{"The host CPUs.", "HOSTS", hostTable()},
		{"Advice for each retired name of a host CPU.", "RETIRED_HOSTS", retiredTable()},
		{"The triples that need an architecture, and the setting that takes one.", "BARE_TRIPLES", sorted(settings.BareTriples, asIs)},
		{"For each setting, the canonical name behind each listed spelling.", "SPELLINGS", spellingTable()},
		{"The complaints about settings.", "MESSAGES", sorted(settings.Messages, asIs)},
		{"What the complaints say about each setting.", "WORDINGS", sorted(settings.Wordings, wording)},
		{"The names of the actions that features apply to.", "ACTIONS", record{
			{"host_compile", features.HostCompile},
			{"device_compile", features.DeviceCompile},
			{"device_link", features.DeviceLink},
			{"driver_compile", features.DriverCompile},
			{"driver_link", features.DriverLink},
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
		d = append(d, entry{h.Name, record{{"isa", h.ISA}, {"icpx", bounds(h.ICPX())}, {"feature", features.HostFeature(h.Name)}}})
	}
	return d
}

func retiredTable() (d dict) {
	for _, r := range catalogue.RetiredHosts() {
		d = append(d, entry{strings.ToLower(r.Name), r.Advice})
	}
	return d
}

func spellingTable() (d dict) {
	for _, setting := range settings.Names {
		var spellings dict
		for _, s := range settings.Spellings(setting) {
			spellings = append(spellings, entry{s.Text, s.Name})
		}
		d = append(d, entry{setting, spellings})
	}
	return d
}

func wording(w settings.Wording) any {
	return record{
		{"kind", w.Kind}, {"example", w.Example}, {"no_default", w.NoDefault},
		{"no_native", w.NoNative}, {"hardware", w.Hardware}, {"probe", w.Probe},
	}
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
