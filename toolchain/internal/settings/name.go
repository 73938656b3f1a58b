package settings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// Canonical returns the name of the target or host CPU that a word means in a
// setting, or "" if it means none.
func Canonical(setting, word string) string {
	word = lower(word)
	if name := listed(setting, word); name != "" {
		return name
	}
	switch setting {
	case CUDAArch:
		return nvidiaName(strings.TrimPrefix(word, "nvidia_gpu_"))
	case HIPArch:
		return amdName(strings.TrimPrefix(word, "amd_gpu_"))
	case IntelArch:
		if ipVersion.MatchString(word) {
			return word
		}
		return listed(setting, strings.ReplaceAll(word, "-", "_")) // ocloc writes bmg-g21
	case Targets:
		if arch, ok := strings.CutPrefix(word, "nvidia_gpu_"); ok {
			return nvidiaName(arch)
		}
		if arch, ok := strings.CutPrefix(word, "amd_gpu_"); ok {
			return amdName(arch)
		}
	}
	return ""
}

var (
	nvidiaNumber = regexp.MustCompile(`^(?:sm_|sm|compute_)?([1-9][0-9]?)\.?([0-9][af]?)$`)
	amdProcessor = regexp.MustCompile(`^gfx(?:9|[1-9][0-9])[0-9][0-9a-f]$`)
	ipVersion    = regexp.MustCompile(`^[1-9][0-9]?\.[0-9]{1,2}\.[0-9]{1,2}$`)
)

// smForm rewrites 80, 8.0, sm80 and compute_80 as sm_80, and leaves other words alone.
func smForm(word string) string {
	return nvidiaNumber.ReplaceAllString(word, "sm_$1$2")
}

// nvidiaName accepts a listed architecture, and any from sm_100 on: below that
// NVIDIA adds no more, so an unlisted number is a slip.
func nvidiaName(word string) string {
	if !nvidiaNumber.MatchString(word) {
		return ""
	}
	name := smForm(word)
	_, known := catalogue.Lookup(catalogue.NVIDIA, name)
	if known || len(strings.TrimRight(name, "af")) == len("sm_100") {
		return name
	}
	return ""
}

// amdName accepts a target ID: a processor and its modes, such as gfx90a:xnack+.
func amdName(word string) string {
	parts := strings.Split(word, ":")
	processor, allowed := amdProcessorModes(parts[0])
	if processor == "" {
		return ""
	}
	name := []string{processor}
	for _, mode := range allowed {
		for _, sign := range []string{"+", "-"} {
			if slices.Contains(parts[1:], mode+sign) {
				name = append(name, mode+sign)
				break
			}
		}
	}
	if len(name) != len(parts) {
		return ""
	}
	return strings.Join(name, ":")
}

// amdProcessorModes returns the processor that a word names and the modes that
// it has. An unlisted one is accepted unless a later stepping of it is listed.
func amdProcessorModes(word string) (string, []string) {
	if d, ok := catalogue.Lookup(catalogue.AMD, listed(HIPArch, word)); ok {
		return d.Name, d.Modes
	}
	if !amdProcessor.MatchString(word) {
		return "", nil
	}
	for _, d := range catalogue.DevicesOf(catalogue.AMD) {
		if d.Name[:len(d.Name)-1] == word[:len(word)-1] && d.Name > word {
			return "", nil
		}
	}
	return word, catalogue.AMDModes
}
