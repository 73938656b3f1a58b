package main

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// A key is a target of //sycl/arch. It matches a build that has any of its members.
type key struct {
	name, vendor string
	members      []string // the canonical names of device targets
}

// keyTable describes the keys. Each lists the wider ones that it lies within, so that select() can prefer the narrower.
func keyTable() (d dict) {
	keys := slices.Concat(
		[]key{{name: "spir64", members: []string{"spir64"}}},
		gpuKeys(catalogue.NVIDIA, "cuda"), gpuKeys(catalogue.AMD, "hip"), gpuKeys(catalogue.Intel, "intel"),
	)
	for _, cpu := range catalogue.DevicesOf(catalogue.CPU) {
		keys = append(keys, key{name: "cpu_" + cpu.Name, members: []string{"cpu_" + cpu.Name}})
	}
	for _, k := range keys {
		var within []string
		for _, other := range keys {
			if other.name != k.name && !slices.ContainsFunc(k.members, func(m string) bool { return !slices.Contains(other.members, m) }) {
				within = append(within, other.name)
			}
		}
		d = append(d, entry{k.name, record{{"vendor", k.vendor}, {"members", k.members}, {"within", within}}})
	}
	return d
}

// gpuKeys returns a key for each of a vendor's architectures, families and groups.
// A family and a group of one name, such as Ampere, share a key.
func gpuKeys(backend catalogue.Backend, vendor string) (keys []key) {
	add := func(name string, d catalogue.Device) {
		name = strings.ToLower(name)
		i := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
		if i < 0 {
			i, keys = len(keys), append(keys, key{name: name, vendor: vendor})
		}
		// An Intel GPU that is newer than the compiler is built under its IP version.
		for _, member := range []string{d.Name, d.IPVersion} {
			if member != "" && !slices.Contains(keys[i].members, member) {
				keys[i].members = append(keys[i].members, member)
			}
		}
	}
	for _, d := range catalogue.DevicesOf(backend) {
		add(d.Name, d)
		if d.Family != "" {
			add(d.Family, d)
		}
	}
	for _, group := range catalogue.Groups[backend] {
		for _, member := range group.Members {
			d, _ := catalogue.Lookup(backend, member)
			add(group.Name, d)
		}
	}
	return keys
}
