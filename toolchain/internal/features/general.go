package features

const (
	// ICPX is the feature that the rules request when the compiler is Intel's.
	ICPX = "icpx"
	// CCToolchainFlags is the feature, and the variable, that holds the flags of the user's C++ toolchain.
	CCToolchainFlags = "cc_toolchain_flags"
	// explicitOptimization is requested when a toolchain or a user gives an -O flag.
	explicitOptimization = "sycl_explicit_optimization"

	codeSplit = "device_code_split"
)

var compiles = []string{HostCompile, DeviceCompile, AdaptiveCppCompile}

// The features that have nothing to do with architectures. Those flags are here that every Clang takes alike.
// The defaults come before the C++ toolchain's flags, and what a user asks for comes after them.
var general = []Feature{
	{Name: ICPX},
	{Name: explicitOptimization},
	// With the C++ toolchain's flags, whether assertions are on is for that toolchain to say.
	{Name: "opt", FlagSets: []FlagSet{on(everything, "-O2"), {Actions: compiles, Flags: []string{"-DNDEBUG"}, Unless: []string{CCToolchainFlags}}}},
	{Name: "dbg", FlagSets: []FlagSet{on(everything, "-O0", "-g")}},
	{Name: "fastbuild"},
	{
		Name:     CCToolchainFlags,
		Doc:      "On by default. Gives SYCL sources the flags and features of the C++ toolchain.",
		FlagSets: []FlagSet{{Actions: everything, Flags: []string{variable(CCToolchainFlags)}, IterateOver: CCToolchainFlags}},
	},
	{
		Name:     "fast_math",
		Doc:      "Lets the compiler reorder and approximate floating-point arithmetic, in host and device code.",
		FlagSets: []FlagSet{on(everything, "-ffast-math")},
	},
	{
		Name: "strict_warnings",
		Doc:  "Turns on a strict set of warnings.",
		FlagSets: []FlagSet{on(compiles,
			"-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wformat=2", "-Wimplicit-fallthrough", "-Wnon-virtual-dtor",
		)},
	},
	{Name: "treat_warnings_as_errors", Doc: "Makes a warning fail the compile.", FlagSets: []FlagSet{on(compiles, "-Werror")}},
	{Name: "device_code_split_off", Doc: "Puts all the kernels of a device link in one image.", Provides: codeSplit},
	{Name: "device_code_split_per_kernel", Doc: "Gives each kernel its own image, so that a program loads only the kernels that it runs.", Provides: codeSplit},
	{Name: "device_code_split_per_source", Doc: "Gives the kernels of each source file their own image.", Provides: codeSplit},
	{Name: "compress_images", Doc: "Compresses device images; the runtime expands one when it first needs it."},
	{Name: "asan", Doc: "Instruments host code for AddressSanitizer."},
	{Name: "device_asan", Doc: "Instruments kernels for AddressSanitizer, on the CPU device and Intel GPUs."},
	{Name: "device_line_info", Doc: "Records source lines in device code, for profilers and sanitizers. The code stays optimized."},
}

var everything = []string{HostCompile, DeviceCompile, DeviceLink, AdaptiveCppCompile}
