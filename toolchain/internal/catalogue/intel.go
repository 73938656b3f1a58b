package catalogue

// IntelJIT is Kokkos's name for "any Intel GPU", which means SPIR-V.
const IntelJIT = "INTEL_GEN"

var intelDevices = of(Intel, []Device{
	{Name: "bdw", IPVersion: "8.0.0", Family: "Gen8", Products: "Broadwell", Target: "intel_gpu_bdw"},
	{Name: "skl", IPVersion: "9.0.9", Family: "Gen9", Products: "Skylake", Target: "intel_gpu_skl"},
	{Name: "kbl", IPVersion: "9.1.9", Family: "Gen9", Products: "Kaby Lake", Target: "intel_gpu_kbl"},
	{Name: "cfl", IPVersion: "9.2.9", Family: "Gen9", Products: "Coffee Lake", Target: "intel_gpu_cfl"},
	{Name: "apl", IPVersion: "9.3.0", Family: "Gen9", Products: "Apollo Lake", Aliases: list("bxt"), Target: "intel_gpu_apl"},
	{Name: "glk", IPVersion: "9.4.0", Family: "Gen9", Products: "Gemini Lake", Target: "intel_gpu_glk"},
	{Name: "whl", IPVersion: "9.5.0", Family: "Gen9", Products: "Whiskey Lake", Target: "intel_gpu_whl"},
	{Name: "aml", IPVersion: "9.6.0", Family: "Gen9", Products: "Amber Lake", Target: "intel_gpu_aml"},
	{Name: "cml", IPVersion: "9.7.0", Family: "Gen9", Products: "Comet Lake", Target: "intel_gpu_cml"},
	{Name: "icllp", IPVersion: "11.0.0", Family: "Gen11", Products: "Ice Lake", Aliases: list("icl"), Target: "intel_gpu_icllp"},
	{Name: "ehl", IPVersion: "11.2.0", Family: "Gen11", Products: "Elkhart Lake, Jasper Lake", Aliases: list("jsl"), Target: "intel_gpu_ehl"},
	{Name: "tgllp", IPVersion: "12.0.0", Family: "Xe-LP", Products: "Tiger Lake", Aliases: list("tgl"), Target: "intel_gpu_tgllp"},
	{Name: "rkl", IPVersion: "12.1.0", Family: "Xe-LP", Products: "Rocket Lake", Target: "intel_gpu_rkl"},
	{Name: "adl_s", IPVersion: "12.2.0", Family: "Xe-LP", Products: "Alder Lake S, Raptor Lake S", Aliases: list("rpl_s"), Target: "intel_gpu_adl_s"},
	{Name: "adl_p", IPVersion: "12.3.0", Family: "Xe-LP", Products: "Alder Lake P, Raptor Lake P", Aliases: list("rpl_p"), Target: "intel_gpu_adl_p"},
	{Name: "adl_n", IPVersion: "12.4.0", Family: "Xe-LP", Products: "Alder Lake N", Target: "intel_gpu_adl_n"},
	{Name: "dg1", IPVersion: "12.10.0", Family: "Xe-LP", Products: "Iris Xe MAX", Aliases: list("INTEL_DG1"), Target: "intel_gpu_dg1"},
	{Name: "12.50.4", IPVersion: "12.50.4", Family: "Xe-HP", Products: "Xe-HP development vehicle", Aliases: list("xehp", "INTEL_XEHP")},
	{Name: "acm_g10", IPVersion: "12.55.8", Family: "Xe-HPG", Products: "Arc A750, Arc A770, Flex 170", Aliases: list("dg2_g10", "ats_m150"), Target: "intel_gpu_acm_g10"},
	{Name: "acm_g11", IPVersion: "12.56.5", Family: "Xe-HPG", Products: "Arc A310, Arc A380, Flex 140", Aliases: list("dg2_g11", "ats_m75"), Target: "intel_gpu_acm_g11"},
	{Name: "acm_g12", IPVersion: "12.57.0", Family: "Xe-HPG", Products: "Arc Pro A60, Arc A570M", Aliases: list("dg2_g12"), Target: "intel_gpu_acm_g12"},
	{Name: "pvc", IPVersion: "12.60.7", Family: "Xe-HPC", Products: "Data Center GPU Max 1100, 1550", Aliases: list("INTEL_PVC"), Target: "intel_gpu_pvc"},
	{Name: "pvc_vg", IPVersion: "12.61.7", Family: "Xe-HPC", Products: "Data Center GPU Max 1550VG", Target: "intel_gpu_pvc_vg"},
	{Name: "mtl_u", IPVersion: "12.70.4", Family: "Xe-LPG", Products: "Meteor Lake U, Arrow Lake U and S", Aliases: list("mtl_s", "arl_u", "arl_s"), Target: "intel_gpu_mtl_u"},
	{Name: "mtl_h", IPVersion: "12.71.4", Family: "Xe-LPG", Products: "Meteor Lake H", Target: "intel_gpu_mtl_h"},
	{Name: "arl_h", IPVersion: "12.74.4", Family: "Xe-LPG", Products: "Arrow Lake H", Target: "intel_gpu_arl_h"},
	{Name: "bmg_g21", IPVersion: "20.1.4", Family: "Xe2", Products: "Arc B570, Arc B580, Arc Pro B60", Target: "intel_gpu_bmg_g21"},
	{Name: "bmg_g31", IPVersion: "20.2.0", Family: "Xe2", Products: "Battlemage G31", Target: "intel_gpu_bmg_g31", ICPX: Range{Since: "2025.2"}},
	{Name: "lnl_m", IPVersion: "20.4.4", Family: "Xe2", Products: "Lunar Lake", Target: "intel_gpu_lnl_m"},
	{Name: "ptl_h", IPVersion: "30.0.4", Family: "Xe3", Products: "Panther Lake H", Target: "intel_gpu_ptl_h", ICPX: Range{Since: "2025.0"}},
	{Name: "ptl_u", IPVersion: "30.1.1", Family: "Xe3", Products: "Panther Lake U", Target: "intel_gpu_ptl_u", ICPX: Range{Since: "2025.0"}},
	{Name: "wcl", IPVersion: "30.3.0", Family: "Xe3", Products: "Wildcat Lake", Target: "intel_gpu_wcl", ICPX: Range{Since: "2025.2"}},
})

// A Group is a name for several Intel GPUs at once. ocloc has such names too,
// but the compiler does not label their images, so each member is built by itself.
type Group struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
	Members []string `json:"members"`
}

// IntelGroups returns the names for several Intel GPUs.
func IntelGroups() []Group {
	return []Group{
		{"gen9", list("INTEL_GEN9"), list("skl", "kbl", "cfl", "apl", "glk", "whl", "aml", "cml")},
		{"gen11", list("INTEL_GEN11"), list("icllp", "ehl")},
		{"gen12lp", list("INTEL_GEN12LP"), list("tgllp", "rkl", "adl_s", "adl_p", "adl_n", "dg1")},
		{"dg2", list("INTEL_DG2"), list("acm_g10", "acm_g11", "acm_g12")},
	}
}
