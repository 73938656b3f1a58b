package settings

import (
	"errors"
	"fmt"
	"strings"
)

// Messages holds the text of every complaint about a setting, for Go and
// Starlark alike. Each {} takes the next argument.
var Messages = map[string]string{
	"unknown":   `{}: "{}" is not {}. The nearest valid value is {}; "syclconfig archs" lists them all.`,
	"misplaced": `{}: "{}" is not {}. It belongs to another setting: use {}={}.`,
	"off_and_on": `{}: "{}" turns the setting off, but "{}" is given too. ` +
		`The values of a repeated flag add up, those in .bazelrc included; remove one of the two.`,
	"no_default": `{}: "{}" names no architecture, and {}`,
	"no_native":  `{}: "{}" is not detected for this setting. {}`,
	"not_detected": `{}: "native" found no {} on this machine. Name an architecture instead, such as {}={}. ` +
		`To find it, run "syclconfig detect" on a compute node, or {}.`,
	"amd_mode":   `hip_arch: "{}" has a mode that {} does not take. {}`,
	"retired":    `host_arch: "{}" is a retired name. {}`,
	"two_hosts":  `host_arch: {} and {} are both given, but host code is compiled for one CPU. Choose one.`,
	"other_isa":  `host_arch: {} is a CPU of the {} instruction set, but the build is for {}.`,
	"both_kinds": `targets: it replaces cuda_arch, hip_arch, intel_arch and cpu_arch, but {} is set too. Use one or the other.`,
	"bare_triple": `targets: "{}" needs an architecture, even to compile with no such GPU present. ` +
		`Name the device, such as {}, or use {} in place of targets.`,
	"no_target": `jit: false leaves no device code at all. Set cuda_arch, hip_arch, intel_arch or cpu_arch, or leave jit on.`,
	"too_old":   `{}: {} needs {} {} or later, but the toolchain has {}.`,
	"too_new":   `{}: {} is not supported from {} {} on, and the toolchain has {}. Use a newer architecture or an older {}.`,
	"two_cpus": `cpu_arch: {} and {} are both given, but the SYCL runtime takes one CPU image without looking at the CPU. ` +
		`Choose the one that all your machines can run.`,
	"two_modes": `{}: {} and {} are both given, but the SYCL runtime chooses an AMD image by processor alone. ` +
		`Choose one; plain {} runs in every mode.`,
	"two_with_modes": `{}: {} and {} both name a mode, but the SYCL runtime can find only one such image in a program. ` +
		`Leave the mode off all but one; plain {} runs in every mode.`,
	"unnamed_intel": `intel_arch: {} cannot be combined with {}, because the compiler does not label its image ` +
		`and the SYCL runtime would take it for any Intel GPU. Build it on its own.`,
	"has_modes": `It takes {}, each at most once and followed by + or -.`,
	"no_modes":  `It takes none.`,
}

// Wording is what the messages say about one setting. A field is empty where
// its message cannot arise.
type Wording struct {
	Kind      string // what the values are
	Example   string // a valid value
	NoDefault string // why ON is refused
	NoNative  string // what to do instead of native
	Hardware  string // what native looks for
	Probe     string // the vendor's way to find the architecture
}

// Wordings holds the Wording of each setting.
var Wordings = map[string]Wording{
	CUDAArch: {
		Kind: "an NVIDIA architecture", Example: "sm_80",
		Hardware: "NVIDIA GPU", Probe: `"nvidia-smi --query-gpu=compute_cap --format=csv"`,
	},
	HIPArch: {
		Kind: "an AMD architecture", Example: "gfx90a",
		NoDefault: "AMD has no default: code for one AMD GPU runs on no other. " +
			"An explicit architecture is needed even to compile with no GPU present, such as hip_arch=gfx90a.",
		Hardware: "AMD GPU", Probe: `"rocminfo | grep gfx"`,
	},
	IntelArch: {
		Kind: "an Intel GPU", Example: "pvc",
		NoDefault: "Intel GPUs have no default. Name one, such as intel_arch=pvc, " +
			"or leave the setting off: the SPIR-V image runs on all of them.",
		Hardware: "Intel GPU of a known kind", Probe: `"sycl-ls --verbose | grep Architecture"`,
	},
	CPUArch: {
		Kind:     "an instruction set of the OpenCL CPU device",
		NoNative: "Name an instruction set, such as cpu_arch=avx2, or leave the setting off: the SPIR-V image is compiled for the CPU that runs it.",
	},
	HostArch: {
		Kind: "a host CPU", Example: "znver3",
		NoDefault: "the compiler's default applies when the setting is off. Name a CPU, such as host_arch=znver3, or use native.",
		Hardware:  "CPU of a known kind", Probe: `"lscpu"`,
	},
	Targets: {
		Kind:      "a supported -fsycl-targets entry",
		NoDefault: "the list has no default. Name its entries, such as targets=spir64,nvidia_gpu_sm_80.",
		NoNative:  "Use cuda_arch=native, hip_arch=native or intel_arch=native in place of targets.",
	},
}

func sentence(key string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(Messages[key], "{}", "%s"), args...)
}

func complain(key string, args ...any) error {
	return errors.New(sentence(key, args...))
}
