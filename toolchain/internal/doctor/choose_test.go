package doctor

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

func imageOf(target string, kinds []string, archs ...string) image.Image {
	img := image.Image{Target: target, Architectures: archs, Linked: true, Kernels: []image.Kernel{{Name: "k"}}}
	for _, arch := range archs {
		for _, kind := range kinds {
			img.Code = append(img.Code, image.Code{Kind: kind, Architecture: arch})
		}
	}
	return img
}

func fatbin(archs ...string) image.Image {
	return imageOf(image.TargetNVIDIA, []string{image.KindPTX, image.KindCubin}, archs...)
}

func bundle(archs ...string) image.Image {
	return imageOf(image.TargetAMD, []string{image.KindCodeObject}, archs...)
}

func zebin(label string, archs ...string) image.Image {
	img := imageOf(image.TargetIntelGPU, []string{image.KindZebin}, archs...)
	img.CompileTarget = label
	return img
}

func cpuBinary(isa string) image.Image {
	return imageOf(image.TargetCPU, []string{image.KindCPUBinary}, isa)
}

func spirv() image.Image { return imageOf(image.TargetSPIRV, []string{image.KindSPIRV}, "spir64") }

func TestWhichCodeRuns(t *testing.T) {
	const jit = "spir64 spirv, compiled at run time"
	type images = []image.Image
	for _, test := range []struct {
		name, device string
		images       images
		want         string
		shadowed     bool
	}{
		{"the last NVIDIA image wins", "nvidia sm_90", images{fatbin("sm_80"), fatbin("sm_90")}, "sm_90 cubin", false},
		{"even over a better one", "nvidia sm_90", images{fatbin("sm_90"), fatbin("sm_80")}, "sm_80 ptx, compiled at run time", true},
		{"even if it cannot run", "nvidia sm_90", images{fatbin("sm_90"), fatbin("sm_120")}, "cannot run: the runtime takes the image for sm_120", true},
		{"the driver chooses in a fatbin", "nvidia sm_90", images{fatbin("sm_80", "sm_90", "sm_120")}, "sm_90 cubin", false},
		{"a cubin serves its major version", "nvidia sm_89", images{fatbin("sm_80", "sm_86", "sm_90")}, "sm_86 cubin", false},
		{"the newest PTX serves later GPUs", "nvidia sm_120", images{fatbin("sm_80", "sm_89", "sm_90a", "sm_100f")}, "sm_89 ptx, compiled at run time", false},
		{"NVIDIA takes no SPIR-V", "nvidia sm_80", images{spirv()}, "cannot run: there is no image for this device", false},
		{"AMD matches the processor", "amd gfx90a:xnack-", images{bundle("gfx90a"), bundle("gfx942")}, "gfx90a code-object", false},
		{"AMD runs nothing else", "amd gfx1100", images{bundle("gfx90a", "gfx942"), spirv()}, "cannot run: the runtime takes the image for gfx90a, gfx942", false},
		{"AMD modes must agree", "amd gfx90a:xnack-", images{bundle("gfx90a:xnack+")}, "cannot run: the runtime takes the image for gfx90a:xnack+", false},
		{"Intel matches the label", "intel pvc", images{zebin("intel_gpu_pvc", "pvc"), zebin("intel_gpu_dg1", "dg1"), spirv()}, "pvc zebin", false},
		{"Intel falls back to SPIR-V", "intel bmg_g21", images{spirv(), zebin("intel_gpu_pvc", "pvc")}, jit, false},
		{"an unlabelled Intel image is always taken", "intel pvc", images{spirv(), zebin("", "dg1")}, "cannot run: the runtime takes the image for dg1", false},
		{"the CPU prefers its own image", "cpu ", images{cpuBinary("avx2"), spirv()}, "avx2 opencl-cpu", false},
		{"even for instructions that it lacks", "cpu ", images{cpuBinary("avx512"), spirv()}, "cannot run: the runtime takes the image for avx512", false},
		{"the CPU falls back to SPIR-V", "cpu ", images{spirv(), fatbin("sm_80")}, jit, false},
	} {
		vendor, arch, _ := strings.Cut(test.device, " ")
		got := choose(Device{Vendor: vendor, Architecture: arch}, []string{"avx", "avx2"}, test.images)
		if len(got) != 1 || got[0].String() != test.want || got[0].Shadowed != test.shadowed {
			t.Errorf("%s: got %#v %[2]v, want %q, shadowed %v", test.name, got, test.want, test.shadowed)
		}
	}
}

func TestKernelsThatFareAlikeAreGrouped(t *testing.T) {
	floats, doubles := spirv(), spirv()
	floats.Kernels = []image.Kernel{{Name: "a"}, {Name: "b"}}
	doubles.Aspects = []string{"fp64", "1000"}
	got := choose(Device{Vendor: image.VendorIntel, Aspects: []string{"gpu"}}, nil, []image.Image{floats, doubles})
	if len(got) != 2 || !slices.Equal(got[0].Kernels, []string{"a", "b"}) || got[0].Code == nil ||
		!got[1].LacksAspect || got[1].String() != "cannot run: the device lacks fp64" {
		t.Errorf("got %#v", got)
	}
}
