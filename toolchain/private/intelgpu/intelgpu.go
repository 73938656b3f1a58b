// Package intelgpu translates the names that ocloc, Intel's GPU compiler, has for
// a device into values of the setting intel_arch. It gives the importers under
// gazelle/ this one use of the catalogue, which Go keeps internal to toolchain/.
package intelgpu

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

var (
	ipVersion  = regexp.MustCompile(`^[1-9]\d?\.\d\d?\.\d\d?$`)
	separators = strings.NewReplacer("-", "", "_", "")
)

// Setting returns the value of intel_arch for one entry of ocloc's -device: a name,
// a family, an IP version or a PCI ID. It returns "" if the setting has none.
func Setting(device string) string {
	device = strings.ToLower(device)
	if ipVersion.MatchString(device) {
		return device
	}
	matches := func(name string) bool { return separators.Replace(strings.ToLower(name)) == separators.Replace(device) }
	id, isID := strings.CutPrefix(device, "0x")
	if len(id) == 3 {
		id = "0" + id
	}
	for _, d := range catalogue.DevicesOf(catalogue.Intel) {
		if matches(d.Name) || slices.ContainsFunc(d.Aliases, matches) || isID && slices.Contains(catalogue.IntelPCIIDs[d.Name], id) {
			return d.Name
		}
	}
	for _, group := range catalogue.Groups[catalogue.Intel] {
		if matches(group.Name) || slices.ContainsFunc(group.Aliases, matches) {
			return group.Name
		}
	}
	return ""
}
