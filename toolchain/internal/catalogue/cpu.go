package catalogue

// DefaultCPU is the instruction set that cpu_arch=ON means. Left to itself,
// opencl-aot would compile for whichever machine ran the action.
const DefaultCPU = "avx2"

// The values of opencl-aot's -march option.
var cpuDevices = withBackend(CPU, []Device{
	{Name: "sse4.2", Products: "any CPU with SSE4.2", Aliases: list("sse42", "sse4_2")},
	{Name: "avx", Products: "any CPU with AVX"},
	{Name: "avx2", Products: "any CPU with AVX2"},
	{Name: "avx512", Products: "any CPU with AVX-512 F, CD, DQ, BW and VL"},
	{Name: "wsm", Products: "Westmere"},
	{Name: "snb", Products: "Sandy Bridge"},
	{Name: "ivyb", Products: "Ivy Bridge"},
	{Name: "bdw", Products: "Broadwell"},
	{Name: "cfl", Products: "Coffee Lake"},
	{Name: "adl", Products: "Alder Lake"},
	{Name: "skylake", Products: "Skylake client"},
	{Name: "skx", Products: "Skylake server"},
	{Name: "clk", Products: "Cascade Lake"},
	{Name: "icl", Products: "Ice Lake client"},
	{Name: "icx", Products: "Ice Lake server"},
	{Name: "spr", Products: "Sapphire Rapids"},
	{Name: "gnr", Products: "Granite Rapids"},
})
