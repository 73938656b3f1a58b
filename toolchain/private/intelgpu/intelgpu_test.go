package intelgpu

import "testing"

func TestSetting(t *testing.T) {
	for device, want := range map[string]string{
		"pvc": "pvc", "PVC": "pvc", "acm-g10": "acm_g10", "ats-m150": "acm_g10", "xe-hpg": "dg2", "12.60.7": "12.60.7",
		"0x56a0": "acm_g10", "0x56A0": "acm_g10", "0x0bd5": "pvc", "0xbd5": "pvc",
		"": "", "*": "", "0x1234": "", "56a0": "", "tgllp:dg2": "", "pvc-xt-c0": "", "12.60": "",
	} {
		if got := Setting(device); got != want {
			t.Errorf("Setting(%q) = %q, want %q", device, got, want)
		}
	}
}
