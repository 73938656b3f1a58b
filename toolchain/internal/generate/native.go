package main

import (
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/detect"
)

func nativeTables() string {
	var sources block
	for _, s := range detect.Sources {
		sources = append(sources, record{
			{"setting", s.Setting}, {"files", s.Files}, {"command", s.Command}, {"label", s.Label}, {"format", string(s.Format)},
		})
	}
	var cpus dict
	for _, cpu := range detect.CPUs {
		cpus = append(cpus, entry{cpu.Name, strings.Join(cpu.Words, " ")})
	}
	return starlarkFile("How to recognize this machine's hardware, from toolchain/internal/detect.", []constant{
		{"The texts that name GPUs, in the order that they are tried.", "SOURCES", sources},
		{"How long a command may take.", "TIMEOUT_SECONDS", detect.TimeoutSeconds},
		{"The beginning of the PCI ID of an Intel device.", "INTEL_VENDOR", detect.IntelVendor},
		{"The PCI device IDs of each Intel GPU.", "INTEL_DEVICES", sorted(detect.IntelDevices, asIs)},
		{"The file that describes the host CPU.", "CPU_INFO", detect.CPUInfo},
		{"The words that it has for each CPU, in the order that they are tried.", "CPUS", cpus},
	})
}
