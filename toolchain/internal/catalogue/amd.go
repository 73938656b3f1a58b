package catalogue

// AMDModes are the settings that an AMD target ID can carry, in the order that
// the compiler writes them: gfx90a:sramecc+:xnack-.
var AMDModes = list("sramecc", "xnack")

var (
	xnack       = list("xnack")
	xnackAndECC = AMDModes
	// Generic targets need version 6 of AMD's code objects. No earlier release has been tried.
	generic = Range{Since: "2025.3"}
)

var amdDevices = withBackend(AMD, []Device{
	{Name: "gfx700", Family: "GCN2", Target: "amd_gpu_gfx700"},
	{Name: "gfx701", Family: "GCN2", Target: "amd_gpu_gfx701"},
	{Name: "gfx702", Family: "GCN2", Target: "amd_gpu_gfx702"},
	{Name: "gfx703", Family: "GCN2"},
	{Name: "gfx704", Family: "GCN2"},
	{Name: "gfx705", Family: "GCN2"},
	{Name: "gfx801", Family: "GCN3", Target: "amd_gpu_gfx801", Modes: xnack},
	{Name: "gfx802", Family: "GCN3", Target: "amd_gpu_gfx802"},
	{Name: "gfx803", Family: "GCN3", Products: "RX 580", Target: "amd_gpu_gfx803"},
	{Name: "gfx805", Family: "GCN3", Target: "amd_gpu_gfx805"},
	{Name: "gfx810", Family: "GCN3", Target: "amd_gpu_gfx810", Modes: xnack},
	{Name: "gfx900", Family: "GCN5", Products: "MI25, RX Vega 56, RX Vega 64", Aliases: list("VEGA900"), Target: "amd_gpu_gfx900", Modes: xnack},
	{Name: "gfx902", Family: "GCN5", Target: "amd_gpu_gfx902", Modes: xnack},
	{Name: "gfx904", Family: "GCN5", Target: "amd_gpu_gfx904", Modes: xnack},
	{Name: "gfx906", Family: "GCN5", Products: "MI50, MI60, Radeon VII", Aliases: list("AMD_GFX906", "VEGA906"), Target: "amd_gpu_gfx906", Modes: xnackAndECC},
	{Name: "gfx908", Family: "CDNA1", Products: "MI100", Aliases: list("AMD_GFX908", "VEGA908"), Target: "amd_gpu_gfx908", Modes: xnackAndECC},
	{Name: "gfx909", Family: "GCN5", Target: "amd_gpu_gfx909", Modes: xnack},
	{Name: "gfx90a", Family: "CDNA2", Products: "MI210, MI250, MI250X, MI200", Aliases: list("AMD_GFX90A", "VEGA90A"), Target: "amd_gpu_gfx90a", Modes: xnackAndECC},
	{Name: "gfx90c", Family: "GCN5", Target: "amd_gpu_gfx90c", Modes: xnack},
	{Name: "gfx940", Family: "CDNA3", Aliases: list("AMD_GFX940"), Target: "amd_gpu_gfx940", Modes: xnackAndECC, ICPX: Range{Before: "2025.2"}},
	{Name: "gfx941", Family: "CDNA3", Target: "amd_gpu_gfx941", Modes: xnackAndECC, ICPX: Range{Before: "2025.2"}},
	{Name: "gfx942", Family: "CDNA3", Products: "MI300, MI300A, MI300X, MI308X, MI325X", Aliases: list("AMD_GFX942", "AMD_GFX942_APU"), Target: "amd_gpu_gfx942", Modes: xnackAndECC},
	{Name: "gfx950", Family: "CDNA4", Products: "MI350, MI350X, MI355X", Aliases: list("AMD_GFX950"), Modes: xnackAndECC, ICPX: Range{Since: "2025.0"}},
	{Name: "gfx1010", Family: "RDNA1", Products: "RX 5600, RX 5700", Target: "amd_gpu_gfx1010", Modes: xnack},
	{Name: "gfx1011", Family: "RDNA1", Target: "amd_gpu_gfx1011", Modes: xnack},
	{Name: "gfx1012", Family: "RDNA1", Products: "RX 5500, W5500", Target: "amd_gpu_gfx1012", Modes: xnack},
	{Name: "gfx1013", Family: "RDNA1", Target: "amd_gpu_gfx1013", Modes: xnack},
	{Name: "gfx1030", Family: "RDNA2", Products: "RX 6800, RX 6900, RX 6950, V620, W6800", Aliases: list("AMD_GFX1030", "NAVI1030"), Target: "amd_gpu_gfx1030"},
	{Name: "gfx1031", Family: "RDNA2", Products: "RX 6700, RX 6750", Target: "amd_gpu_gfx1031"},
	{Name: "gfx1032", Family: "RDNA2", Products: "RX 6600, RX 6650, W6600", Target: "amd_gpu_gfx1032"},
	{Name: "gfx1033", Family: "RDNA2", Target: "amd_gpu_gfx1033"},
	{Name: "gfx1034", Family: "RDNA2", Products: "RX 6500", Target: "amd_gpu_gfx1034"},
	{Name: "gfx1035", Family: "RDNA2", Products: "Radeon 680M", Target: "amd_gpu_gfx1035"},
	{Name: "gfx1036", Family: "RDNA2", Target: "amd_gpu_gfx1036"},
	{Name: "gfx1100", Family: "RDNA3", Products: "RX 7900, W7800, W7900", Aliases: list("AMD_GFX1100"), Target: "amd_gpu_gfx1100"},
	{Name: "gfx1101", Family: "RDNA3", Products: "RX 7700, RX 7800, V710, W7700", Aliases: list("AMD_GFX1101"), Target: "amd_gpu_gfx1101"},
	{Name: "gfx1102", Family: "RDNA3", Products: "RX 7600, W7500, W7600", Target: "amd_gpu_gfx1102"},
	{Name: "gfx1103", Family: "RDNA3", Products: "Radeon 780M", Aliases: list("AMD_GFX1103"), Target: "amd_gpu_gfx1103"},
	{Name: "gfx1150", Family: "RDNA3.5", Products: "Radeon 890M", Target: "amd_gpu_gfx1150"},
	{Name: "gfx1151", Family: "RDNA3.5", Products: "Radeon 8060S", Aliases: list("AMD_GFX1151"), Target: "amd_gpu_gfx1151"},
	{Name: "gfx1152", Family: "RDNA3.5", Products: "Radeon 860M", Aliases: list("AMD_GFX1152"), ICPX: Range{Since: "2025.0"}},
	{Name: "gfx1153", Family: "RDNA3.5", ICPX: Range{Since: "2025.0"}},
	{Name: "gfx1154", Family: "RDNA3.5", ICPX: Range{Since: nextICPX}},
	{Name: "gfx1170", Family: "RDNA4m", ICPX: Range{Since: nextICPX}},
	{Name: "gfx1171", Family: "RDNA4m", ICPX: Range{Since: nextICPX}},
	{Name: "gfx1172", Family: "RDNA4m", ICPX: Range{Since: nextICPX}},
	{Name: "gfx1200", Family: "RDNA4", Products: "RX 9060", Target: "amd_gpu_gfx1200"},
	{Name: "gfx1201", Family: "RDNA4", Products: "RX 9070, R9700", Aliases: list("AMD_GFX1201"), Target: "amd_gpu_gfx1201"},
	{Name: "gfx1250", Family: "GFX12.5", ICPX: Range{Since: "2025.3"}},
	{Name: "gfx1251", Family: "GFX12.5", ICPX: Range{Since: nextICPX}},
	{Name: "gfx1310", Family: "GFX13", ICPX: Range{Since: nextICPX}},

	{Name: "gfx9-generic", Covers: list("gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"), Modes: xnack, ICPX: generic},
	{Name: "gfx9-4-generic", Covers: list("gfx942", "gfx950"), Modes: xnackAndECC, ICPX: generic},
	{Name: "gfx10-1-generic", Covers: list("gfx1010", "gfx1011", "gfx1012", "gfx1013"), Modes: xnack, ICPX: generic},
	{Name: "gfx10-3-generic", Covers: list("gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"), ICPX: generic},
	{Name: "gfx11-generic", Covers: list("gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153", "gfx1154"), ICPX: generic},
	{Name: "gfx11-7-generic", Covers: list("gfx1170", "gfx1171", "gfx1172"), ICPX: Range{Since: nextICPX}},
	{Name: "gfx12-generic", Covers: list("gfx1200", "gfx1201"), ICPX: generic},
	{Name: "gfx12-5-generic", Covers: list("gfx1250", "gfx1251"), ICPX: Range{Since: nextICPX}},
	{Name: "gfx13-generic", Covers: list("gfx1310"), ICPX: Range{Since: nextICPX}},
})
