package cmdline

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/private/intelgpu"
)

// Devices collects the rules' architecture settings from compiler flags.
type Devices struct{ settings map[string][]string }

func (d *Devices) add(setting, value string) {
	if d.settings == nil {
		d.settings = map[string][]string{}
	}
	if value != "" && !slices.Contains(d.settings[setting], value) {
		d.settings[setting] = append(d.settings[setting], value)
	}
}

// Read notes the devices that a flag and its operand name. It reports whether
// they do nothing else, so that the settings can stand for them.
func (d *Devices) Read(f Flag) bool {
	name, list, _ := strings.Cut(f.Name, "=")
	switch name {
	case "-fsycl-targets", "--offload-arch", "--cuda-gpu-arch":
		understood := true
		for target := range strings.SplitSeq(list, ",") {
			understood = d.addTarget(target) && understood
		}
		return understood
	case "-Xsycl-target-backend", "-Xs":
		understood := true
		for words := strings.Fields(f.Operand); len(words) > 0; words = words[1:] {
			if words[0] == "-device" && len(words) > 1 {
				words = words[1:]
				for device := range strings.SplitSeq(words[0], ",") {
					name := intelgpu.Setting(device)
					d.add("intel_arch", name)
					understood = understood && name != ""
				}
			} else if set, ok := strings.CutPrefix(words[0], "-march="); ok {
				d.add("cpu_arch", set)
			} else {
				understood = d.Read(Flag{Name: words[0]}) && understood
			}
		}
		return understood
	}
	return false
}

// addTarget notes an entry of -fsycl-targets or --offload-arch, and reports whether the settings can stand for it.
func (d *Devices) addTarget(target string) bool {
	arch := target
	if _, name, ok := strings.Cut(target, "_gpu_"); ok {
		arch = name
	}
	switch triple, _, _ := strings.Cut(target, "-"); {
	case strings.HasPrefix(arch, "sm_"):
		d.add("cuda_arch", arch)
	case strings.HasPrefix(arch, "gfx"):
		d.add("hip_arch", arch)
	case strings.HasPrefix(target, "intel_gpu_"):
		d.add("intel_arch", arch)
	case triple == "nvptx64":
		d.add("cuda_arch", "ON")
	case triple == "spir64_x86_64":
		d.add("cpu_arch", "ON")
	default:
		// The other triples get their architecture from another flag.
		return triple == "spir64" || triple == "spir64_gen" || triple == "amdgcn"
	}
	return true
}

// Flags returns the settings as flags for Bazel.
func (d *Devices) Flags() (flags []string) {
	for _, setting := range slices.Sorted(maps.Keys(d.settings)) {
		values := d.settings[setting]
		if len(values) > 1 {
			values = slices.DeleteFunc(values, func(value string) bool { return value == "ON" })
		}
		flags = append(flags, "--@rules_sycl//sycl:"+setting+"="+strings.Join(values, ","))
	}
	return flags
}
