package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

func TestLimits(t *testing.T) {
	kernel := func(architecture, name string, registers, spills int) image.Usage {
		u := image.Usage{Architecture: architecture, Kernel: image.Kernel{Name: name}, Registers: &registers}
		if spills >= 0 {
			u.SpillBytes = &spills
		}
		return u
	}
	kernels := []image.Usage{kernel("sm_80", "a::Gemm<float>", 64, 8), kernel("sm_80", "Fill", 8, 0), kernel("pvc", "Fill", 128, -1)}
	cuda := []string{"sm_80"}
	for _, test := range []struct {
		limits
		complaint string
	}{
		{limits{128, -1, nil, nil}, "<nil>"},
		{limits{64, 8, nil, cuda}, "<nil>"},
		{limits{8, 0, []string{"Fill"}, cuda}, "<nil>"},
		{limits{63, 0, []string{"Gemm"}, nil}, "a::Gemm<float> on sm_80: 64 is over max_registers = 63\na::Gemm<float> on sm_80: 8 is over max_spill_bytes = 0"},
		{limits{-1, 8, nil, nil}, "Fill on pvc: its code does not record"},
		{limits{128, -1, []string{"Fill", "Gemv"}, nil}, `"Gemv", which is in no kernel's name`},
		{limits{128, -1, nil, []string{"spir64"}}, `"spir64", for which no kernel records its registers and spills`},
	} {
		if got := fmt.Sprint(test.check(kernels)); !strings.Contains(got, test.complaint) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
	if err := (limits{MaxRegisters: 255}).check(nil); err == nil {
		t.Error("limits passed with no kernel to check")
	}
}
