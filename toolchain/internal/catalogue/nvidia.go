package catalogue

// DefaultNVIDIA is the architecture that cuda_arch=ON means, unless the toolkit
// no longer has it.
const DefaultNVIDIA = "sm_50"

var nvidiaDevices = of(NVIDIA, []Device{
	{Name: "sm_30", Family: "Kepler", Products: "GTX 680", Aliases: list("KEPLER30"), CUDA: Range{Before: "11.0"}},
	{Name: "sm_32", Family: "Kepler", Products: "Tegra K1", Aliases: list("KEPLER32"), CUDA: Range{Before: "11.0"}},
	{Name: "sm_35", Family: "Kepler", Products: "K20, K40", Aliases: list("KEPLER35"), CUDA: Range{Before: "12.0"}},
	{Name: "sm_37", Family: "Kepler", Products: "K80", Aliases: list("KEPLER37"), CUDA: Range{Before: "12.0"}},
	{Name: "sm_50", Family: "Maxwell", Products: "GTX 750", Aliases: list("MAXWELL50"), Target: "nvidia_gpu_sm_50", CUDA: Range{Before: "13.0"}},
	{Name: "sm_52", Family: "Maxwell", Products: "M40, GTX 980", Aliases: list("MAXWELL52"), Target: "nvidia_gpu_sm_52", CUDA: Range{Before: "13.0"}},
	{Name: "sm_53", Family: "Maxwell", Products: "Jetson Nano", Aliases: list("MAXWELL53"), Target: "nvidia_gpu_sm_53", CUDA: Range{Before: "13.0"}},
	{Name: "sm_60", Family: "Pascal", Products: "P100", Aliases: list("PASCAL60"), Target: "nvidia_gpu_sm_60", CUDA: Range{Before: "13.0"}},
	{Name: "sm_61", Family: "Pascal", Products: "P40, GTX 1080", Aliases: list("PASCAL61"), Target: "nvidia_gpu_sm_61", CUDA: Range{Before: "13.0"}},
	{Name: "sm_62", Family: "Pascal", Products: "Jetson TX2", Target: "nvidia_gpu_sm_62", CUDA: Range{Before: "13.0"}},
	{Name: "sm_70", Family: "Volta", Products: "V100", Aliases: list("VOLTA70"), Target: "nvidia_gpu_sm_70", CUDA: Range{Before: "13.0"}},
	{Name: "sm_72", Family: "Volta", Products: "Jetson Xavier", Aliases: list("VOLTA72"), Target: "nvidia_gpu_sm_72", CUDA: Range{Before: "13.0"}},
	{Name: "sm_75", Family: "Turing", Products: "T4, RTX 2080", Aliases: list("TURING75"), Target: "nvidia_gpu_sm_75", CUDA: Range{Since: "10.0"}},
	{Name: "sm_80", Family: "Ampere", Products: "A100, A30", Aliases: list("AMPERE80"), Target: "nvidia_gpu_sm_80", CUDA: Range{Since: "11.0"}},
	{Name: "sm_86", Family: "Ampere", Products: "A40, RTX 3090", Aliases: list("AMPERE86"), Target: "nvidia_gpu_sm_86", CUDA: Range{Since: "11.1"}},
	{Name: "sm_87", Family: "Ampere", Products: "Jetson Orin", Aliases: list("AMPERE87"), Target: "nvidia_gpu_sm_87", CUDA: Range{Since: "11.4"}},
	{Name: "sm_88", Family: "Ampere", CUDA: Range{Since: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_89", Family: "Ada", Products: "L4, L40, RTX 4090", Aliases: list("ADA89"), Target: "nvidia_gpu_sm_89", CUDA: Range{Since: "11.8"}},
	{Name: "sm_90", Family: "Hopper", Products: "H100, H200, GH200", Aliases: list("HOPPER90"), Target: "nvidia_gpu_sm_90", CUDA: Range{Since: "11.8"}},
	{Name: "sm_90a", Family: "Hopper", CUDA: Range{Since: "12.0"}},
	{Name: "sm_100", Family: "Blackwell", Products: "B200, GB200", Aliases: list("BLACKWELL100"), CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.0"}},
	{Name: "sm_100a", Family: "Blackwell", CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_101", Family: "Blackwell", Products: "Jetson Thor", CUDA: Range{Since: "12.8", Before: "13.0"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_101a", Family: "Blackwell", CUDA: Range{Since: "12.8", Before: "13.0"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_103", Family: "Blackwell", Products: "B300, GB300", Aliases: list("BLACKWELL103"), CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_110", Family: "Blackwell", Products: "Jetson Thor", CUDA: Range{Since: "13.0"}, ICPX: Range{Since: nextICPX}},
	{Name: "sm_120", Family: "Blackwell", Products: "RTX 5090, RTX PRO 6000", Aliases: list("BLACKWELL120"), CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_120a", Family: "Blackwell", CUDA: Range{Since: "12.8"}, ICPX: Range{Since: "2025.2"}},
	{Name: "sm_121", Family: "Blackwell", Products: "GB10", Aliases: list("BLACKWELL121"), CUDA: Range{Since: "12.9"}, ICPX: Range{Since: nextICPX}},
})
