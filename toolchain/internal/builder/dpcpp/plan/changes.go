package plan

import (
	"slices"
	"strings"
)

// The prefixes of the macros that the driver derives from the whole list of device targets.
const (
	TargetMacros    = "__SYCL_TARGET_"
	AllHaveMacros   = "__SYCL_ALL_DEVICES_HAVE_"
	AnyHasMacros    = "__SYCL_ANY_DEVICE_HAS_"
	AnyAspectDefine = "-D" + AnyHasMacros + "ANY_ASPECT__=1"
)

// changed makes every deliberate change to a job of the driver's. The table "How a pass
// differs from the stock compiler's" in docs/architecture.md has these, and the flags that the rules choose for some passes only.
// None may let the host and a device disagree about a program; tests/stock compares their macros with the stock compiler's.
func changed(job Job) Job {
	// The driver's temporary files and its random prefix for file-local names would
	// differ from run to run. Package pass supplies stable ones.
	job = job.Without(HeaderFlag, FooterFlag, "-fsycl-unique-prefix=")

	// The host object holds no device code. Package link makes an object that does.
	job = job.Without("-fembed-offload-object=")

	// This would make lld, alone among linkers, search for a library that the rules pass by path.
	job = job.Without("--dependent-lib=sycl")

	// The order of a value's uses means nothing, and is all that a lean precompiled header changes.
	job = job.Without("-emit-llvm-uselists")

	// NVIDIA's architectures share an image, and so one description of a kernel's
	// arguments. None of them may remove an argument that only it leaves unused.
	if strings.HasPrefix(job.Value("-triple"), "nvptx") {
		job = job.Without("-fenable-sycl-dae")
	}

	// Each pass is planned for one target, so its aspect macros would be that target's alone.
	// All passes get those for an unknown device. A source that can tell the
	// difference gets the real ones back; see pass/targets.go.
	job = job.Without("-D"+AllHaveMacros, "-D"+AnyHasMacros).With(AnyAspectDefine)
	if !slices.Contains(job, "-fsycl-is-device") {
		job = job.Without("-D" + TargetMacros)
	}
	return job
}

// WithDeviceHeaders returns a device pass that searches a directory before the system's.
// The rules have a <features.h> there, which keeps _FORTIFY_SOURCE from rewriting a kernel's
// memcpy into a function that no device has, and leaves the macro as the host sees it.
func (j Job) WithDeviceHeaders(directory string) Job {
	return j[:2].With("-internal-isystem", directory).With(j[2:]...)
}

// WithSourceFlags adds those of --per_file_copt to the driver's flags. If they choose a level of
// optimization, a device pass no longer needs the flags by which fastbuild has it behave as at -O0.
func WithSourceFlags(flags, added Job) Job {
	if len(added.Only("-O")) > 0 {
		flags = flags.Without("-U__OPTIMIZE__", "-D__NO_INLINE__", "-fsycl-range-rounding=disable")
	}
	return flags.With(added...)
}
