package catalogue

import "slices"

// The instruction sets, named as in @platforms//cpu.
const (
	X86   = "x86_64"
	ARM   = "aarch64"
	POWER = "ppc64le"
	RISCV = "riscv64"
)

// A Host is a CPU that host code is compiled for.
type Host struct {
	// Name is the canonical spelling: Clang's, where Clang has one.
	Name string `json:"name"`
	// ISA is the instruction set.
	ISA string `json:"isa"`
	// Aliases are other accepted spellings, Kokkos's among them.
	Aliases []string `json:"aliases,omitempty"`
	// Flags are what the host compiler is given.
	Flags []string `json:"flags"`
}

// ICPX returns the versions of Intel's compiler that know the CPU.
func (h Host) ICPX() Range {
	return map[string]Range{"knl": {Before: "2024.2"}, "znver5": {Since: "2025.0"}}[h.Name]
}

// A Retired name is one that host_arch recognizes only to refuse it.
type Retired struct {
	Name string
	// Advice is a sentence that says what to do instead.
	Advice string
}

// Hosts returns every host CPU.
func Hosts() []Host { return slices.Clone(hosts) }

// RetiredHosts returns the names of host CPUs that can no longer be built for.
func RetiredHosts() []Retired {
	return []Retired{
		{"EPYC", "Use ZEN or ZEN2, or a later generation up to ZEN5."},
		{"RYZEN", "Use ZEN or ZEN2, or a later generation up to ZEN5."},
		{"KNC", "No SYCL compiler supports Knights Corner; later Intel CPUs with AVX-512 are KNL and SKX."},
		{"BGQ", "No SYCL compiler supports Blue Gene/Q; later IBM CPUs are POWER8 and POWER9."},
	}
}

// x86 describes a CPU that Clang's -march and -mtune know by name.
func x86(name string, aliases ...string) Host {
	return Host{name, X86, aliases, list("-march="+name, "-mtune="+name)}
}

var hosts = []Host{
	{"x86-64", X86, nil, list("-march=x86-64")},
	{"x86-64-v2", X86, nil, list("-march=x86-64-v2")},
	{"x86-64-v3", X86, nil, list("-march=x86-64-v3")},
	{"x86-64-v4", X86, nil, list("-march=x86-64-v4")},

	x86("nehalem"),
	{"westmere", X86, list("WSM"), list("-msse4.2")},
	{"sandybridge", X86, list("SNB"), list("-mavx")},
	x86("ivybridge"),
	{"haswell", X86, list("HSW", "core-avx2"), list("-march=core-avx2", "-mtune=core-avx2")},
	{"broadwell", X86, list("BDW"), list("-march=core-avx2", "-mtune=core-avx2", "-mrtm")},
	x86("skylake", "SKL"),
	x86("skylake-avx512", "SKX"),
	x86("cascadelake"),
	x86("cooperlake"),
	x86("icelake-client", "ICL"),
	x86("icelake-server", "ICX"),
	x86("tigerlake"),
	x86("rocketlake"),
	x86("alderlake"),
	x86("raptorlake"),
	x86("meteorlake"),
	x86("arrowlake"),
	x86("arrowlake-s"),
	x86("lunarlake"),
	x86("pantherlake"),
	x86("sapphirerapids", "SPR"),
	x86("emeraldrapids"),
	x86("graniterapids"),
	x86("sierraforest"),
	x86("knl", "KNL"),

	{"amdavx", X86, list("AMDAVX"), list("-mavx")},
	x86("znver1", "ZEN"),
	x86("znver2", "ZEN2"),
	x86("znver3", "ZEN3"),
	x86("znver4", "ZEN4"),
	x86("znver5", "ZEN5"),

	{"armv8-a", ARM, list("ARMV80"), list("-march=armv8-a")},
	{"armv8.1-a", ARM, list("ARMV81"), list("-march=armv8.1-a")},
	{"armv8.4-a", ARM, list("ARMV84"), list("-march=armv8.4-a")},
	// Kokkos also fixes the vector width, from a probe of the build machine.
	{"armv8.4-a+sve", ARM, list("ARMV84_SVE"), list("-march=armv8.4-a+sve")},
	{"thunderx", ARM, list("ARMV8_THUNDERX"), list("-march=armv8-a", "-mtune=thunderx")},
	{"thunderx2t99", ARM, list("ARMV8_THUNDERX2"), list("-mcpu=thunderx2t99", "-mtune=thunderx2t99")},
	{"a64fx", ARM, list("A64FX"), list("-march=armv8.2-a+sve", "-msve-vector-bits=512")},
	{"neoverse-v2", ARM, list("ARMV9_GRACE"), list("-mcpu=neoverse-v2", "-msve-vector-bits=128")},

	{"power7", POWER, list("POWER7"), list("-mcpu=power7", "-mtune=power7")},
	{"power8", POWER, list("POWER8"), list("-mcpu=power8", "-mtune=power8")},
	{"power9", POWER, list("POWER9"), list("-mcpu=power9", "-mtune=power9")},

	{"sg2042", RISCV, list("RISCV_SG2042"), list("-march=rv64imafdcv")},
	{"rva22v", RISCV, list("RISCV_RVA22V"), list("-march=rv64imafdcv_sscofpmf_sstc_svpbmt_zicbom_zicboz_zicbop_zihintpause")},
	{"u74mc", RISCV, list("RISCV_U74MC"), list("-march=rv64imafdc_zicntr_zicsr_zifencei_zihpm")},
}
