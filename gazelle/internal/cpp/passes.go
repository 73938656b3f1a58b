package cpp

import "strings"

// Passes is a set of the ways in which a file may be compiled.
type Passes uint8

const (
	// PlainC is a C compiler.
	PlainC Passes = 1 << iota
	// PlainCxx is a C++ compiler without SYCL.
	PlainCxx
	// Host is the host pass of a SYCL compiler.
	Host
	// SPIRV is the device pass for SPIR-V, which Intel devices also use.
	SPIRV
	// NVIDIA is the device pass for any NVIDIA GPU.
	NVIDIA
	// AMD is the device pass for any AMD GPU.
	AMD

	// Device holds the device passes.
	Device = SPIRV | NVIDIA | AMD
	// SYCL holds all passes of a SYCL compiler.
	SYCL = Host | Device
	// All holds every pass.
	All = PlainC | PlainCxx | SYCL
)

// A builtin is a macro of the compiler, the rules or the SYCL headers. Its
// value is never assumed: it depends on versions and options.
type builtin struct {
	always, sometimes Passes
}

var builtins = map[string]builtin{
	"__cplusplus":        {always: All &^ PlainC},
	"__STDC__":           {always: All},
	"__STDC_VERSION__":   {always: PlainC},
	"__GNUC__":           {always: All},
	"__linux__":          {always: All},
	"__linux":            {always: All},
	"__unix__":           {always: All},
	"__unix":             {always: All},
	"__ELF__":            {always: All},
	"__has_include":      {always: All},
	"__has_include_next": {always: All},

	"NDEBUG":                {sometimes: All},
	"__OPTIMIZE__":          {sometimes: All},
	"__aarch64__":           {sometimes: All},
	"__amd64__":             {sometimes: All},
	"__x86_64__":            {sometimes: All},
	"__clang__":             {always: SYCL, sometimes: All},
	"__INTEL_LLVM_COMPILER": {sometimes: SYCL},

	"SYCL_LANGUAGE_VERSION":    {always: SYCL},
	"CL_SYCL_LANGUAGE_VERSION": {sometimes: SYCL},
	"SYCL_EXTERNAL":            {always: SYCL},
	"__SYCL_COMPILER_VERSION":  {sometimes: SYCL},
	"__SYCL_DEVICE_ONLY__":     {always: Device},
	"__SPIR__":                 {always: SPIRV},
	"__NVPTX__":                {always: NVIDIA},
	"__SYCL_CUDA_ARCH__":       {always: NVIDIA},
	"__AMDGCN__":               {always: AMD},
	"__AMDGPU__":               {always: AMD},
}

// builtinFamilies are macros that share a prefix, of which some are defined.
var builtinFamilies = []struct {
	prefix string
	passes Passes
}{
	{"RULES_SYCL_", SYCL},
	{"SYCL_EXT_", SYCL},
	{"SYCL_KHR_", SYCL},
	{"SYCL_BACKEND_", SYCL},
	{"SYCL_FEATURE_SET_", SYCL},
	{"SYCL_IMPLEMENTATION_INTEL", SYCL},
	{"SYCL_IMPLEMENTATION_ONEAPI", SYCL},
	{"__SYCL_", SYCL},
	{"__LIBSYCL_", SYCL},
	{"__SPIR", SPIRV},
	{"__gfx", AMD},
	{"__GFX", AMD},
	{"__amdgcn_", AMD},
	{"__AMDGCN_", AMD},
	{"__AVX", All},
	{"__SSE", All},
	{"__FMA", All},
	{"__ARM_", All},
	{"__GNUC_", All},
	{"__GLIBC", All},
	{"_GLIBCXX_", All},
	{"_POSIX_", All},
	{"__clang_", All},
	{"__cpp_", All &^ PlainC},
	{"__has_", All},
}

func lookupBuiltin(name string) (builtin, bool) {
	if b, ok := builtins[name]; ok {
		return b, true
	}
	if name[0] == '_' || name[0] == 'S' || name[0] == 'R' {
		for _, family := range builtinFamilies {
			if strings.HasPrefix(name, family.prefix) {
				return builtin{sometimes: family.passes}, true
			}
		}
	}
	return builtin{}, false
}
