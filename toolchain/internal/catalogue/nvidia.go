package catalogue

// DefaultNVIDIA is the architecture that cuda_arch=ON means, unless the toolkit
// no longer has it.
const DefaultNVIDIA = "sm_50"

var nvidiaDevices = withBackend(NVIDIA, []Device{
	{Name: "sm_30", Family: "Kepler", Products: "GTX 680", Aliases: list("KEPLER30"), CUDA: Range{Before: "11.0"}},
	{Name: "sm_32", Family: "Kepler", Products: "Tegra K1", Aliases: list("KEPLER32"), CUDA: Range{Before: "11.0"}},
	{Name: "sm_35", Family: "Kepler", Products: "K20, K40", Aliases: list("KEPLER35"), CUDA: Range{Before: "12.0"}},
	{Name: "sm_37", Family: "Kepler", Products: "K80", Aliases: list("KEPLER37"), CUDA: Range{Before: "12.0"}},
	{Name: "sm_50", Family: "Maxwell", Products: "GTX 750", Aliases: list("MAXWELL50"), Target: "nvidia_gpu_sm_50", CUDA: Range{Before: "13.0"}},
	{Name: "sm_52", Family: "Maxwell", Products: "M40, M60, GTX 970, GTX 980", Aliases: list("MAXWELL52"), Target: "nvidia_gpu_sm_52", CUDA: Range{Before: "13.0"}},
	{Name: "sm_53", Family: "Maxwell", Products: "Jetson Nano", Aliases: list("MAXWELL53"), Target: "nvidia_gpu_sm_53", CUDA: Range{Before: "13.0"}},
	{Name: "sm_60", Family: "Pascal", Products: "P100", Aliases: list("PASCAL60"), Target: "nvidia_gpu_sm_60", CUDA: Range{Before: "13.0"}},
	{Name: "sm_61", Family: "Pascal", Products: "P4, P40, GTX 1050, GTX 1060, GTX 1070, GTX 1080", Aliases: list("PASCAL61"), Target: "nvidia_gpu_sm_61", CUDA: Range{Before: "13.0"}},
	{Name: "sm_62", Family: "Pascal", Products: "Jetson TX2", Target: "nvidia_gpu_sm_62", CUDA: Range{Before: "13.0"}},
	{Name: "sm_70", Family: "Volta", Products: "V100, V100S, Titan V", Aliases: list("VOLTA70"), Target: "nvidia_gpu_sm_70", CUDA: Range{Before: "13.0"}},
	{Name: "sm_72", Family: "Volta", Products: "Jetson Xavier, Jetson AGX Xavier, Jetson Xavier NX", Aliases: list("VOLTA72"), Target: "nvidia_gpu_sm_72", CUDA: Range{Before: "13.0"}},
	{Name: "sm_75", Family: "Turing", Products: "T4, GTX 1650, GTX 1660, RTX 2060, RTX 2070, RTX 2080, Titan RTX", Aliases: list("TURING75"), Target: "nvidia_gpu_sm_75", CUDA: Range{Since: "10.0"}},
	{Name: "sm_80", Family: "Ampere", Products: "A100, A30, A800", Aliases: list("AMPERE80"), Target: "nvidia_gpu_sm_80", CUDA: Range{Since: "11.0"}},
	{Name: "sm_86", Family: "Ampere", Products: "A2, A10, A10G, A16, A40, RTX A2000, RTX A4000, RTX A4500, RTX A5000, RTX A6000, RTX 3050, RTX 3060, RTX 3070, RTX 3080, RTX 3090", Aliases: list("AMPERE86"), Target: "nvidia_gpu_sm_86", CUDA: Range{Since: "11.1"}},
	{Name: "sm_87", Family: "Ampere", Products: "Jetson Orin, Jetson AGX Orin, Jetson Orin NX, Jetson Orin Nano", Aliases: list("AMPERE87"), Target: "nvidia_gpu_sm_87", CUDA: Range{Since: "11.4"}},
	{Name: "sm_88", Family: "Ampere", CUDA: Range{Since: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_89", Family: "Ada", Products: "L4, L20, L40, L40S, RTX 2000 Ada, RTX 4000 Ada, RTX 5000 Ada, RTX 6000 Ada, RTX 4050, RTX 4060, RTX 4070, RTX 4080, RTX 4090", Aliases: list("ADA89"), Target: "nvidia_gpu_sm_89", CUDA: Range{Since: "11.8"}},
	{Name: "sm_90", Family: "Hopper", Products: "H100, H200, GH200, H20, H800", Aliases: list("HOPPER90"), Target: "nvidia_gpu_sm_90", CUDA: Range{Since: "11.8"}},
	{Name: "sm_90a", Family: "Hopper", CUDA: Range{Since: "12.0"}},
	{Name: "sm_100", Family: "Blackwell", Products: "B100, B200, GB200", Aliases: list("BLACKWELL100"), CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.0"}},
	{Name: "sm_100a", Family: "Blackwell", CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_100f", Family: "Blackwell", CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_101", Family: "Blackwell", Products: "DRIVE Thor", CUDA: Range{Since: "12.8", Before: "13.0"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_101a", Family: "Blackwell", CUDA: Range{Since: "12.8", Before: "13.0"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_101f", Family: "Blackwell", CUDA: Range{Since: "12.9", Before: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_103", Family: "Blackwell", Products: "B300, GB300", Aliases: list("BLACKWELL103"), CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_103a", Family: "Blackwell", CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_103f", Family: "Blackwell", CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_110", Family: "Blackwell", Products: "Jetson Thor", CUDA: Range{Since: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_110a", Family: "Blackwell", CUDA: Range{Since: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_110f", Family: "Blackwell", CUDA: Range{Since: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_120", Family: "Blackwell", Products: "RTX PRO 4000, RTX PRO 4500, RTX PRO 5000, RTX PRO 6000, RTX 5050, RTX 5060, RTX 5070, RTX 5080, RTX 5090", Aliases: list("BLACKWELL120"), CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_120a", Family: "Blackwell", CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_120f", Family: "Blackwell", CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_121", Family: "Blackwell", Products: "GB10, DGX Spark", Aliases: list("BLACKWELL121"), CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_121a", Family: "Blackwell", CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_121f", Family: "Blackwell", CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
})

// The names of generations mean what they do in PyTorch's TORCH_CUDA_ARCH_LIST.
var nvidiaGroups = []Group{
	{"Maxwell", nil, list("sm_50", "sm_52")},
	{"Pascal", nil, list("sm_60", "sm_61")},
	{"Volta", nil, list("sm_70")},
	{"Turing", nil, list("sm_75")},
	{"Ampere", nil, list("sm_80", "sm_86")},
	{"Ada", nil, list("sm_89")},
	{"Hopper", nil, list("sm_90")},
	{"Blackwell", nil, list("sm_100", "sm_103", "sm_120", "sm_121")},
}
