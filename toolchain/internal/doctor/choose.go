package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

// This file predicts the two choices that decide which code runs. First the
// SYCL runtime picks one image for a kernel, mostly by vendor alone; of equal
// candidates it takes the one registered last. Then the device's driver picks
// code within that image, and there is no going back to another image.

// A Choice is what one device does with some of a program's kernels.
type Choice struct {
	Kernels []string `json:"kernels"`
	// Code is what runs: its architecture and kind. It is nil if nothing does.
	Code *image.Code `json:"code,omitempty"`
	// Failure says why nothing runs.
	Failure string `json:"failure,omitempty"`
	// Shadowed says that a better image exists, which the runtime passes over.
	Shadowed bool `json:"shadowed,omitempty"`
	// LacksAspect says that the kernels need a feature that the device has not.
	LacksAspect bool `json:"lacks_aspect,omitempty"`
}

// choose returns what device does with each kernel in images, which are in the
// order of their registration. Kernels with the same outcome share a Choice.
func choose(device Device, cpuFlags []string, images []image.Image) []Choice {
	var kernels []image.Kernel
	candidates := map[image.Kernel][]*image.Image{}
	for i := range images {
		for _, k := range images[i].Kernels {
			if candidates[k] == nil {
				kernels = append(kernels, k)
			}
			candidates[k] = append(candidates[k], &images[i])
		}
	}
	var choices []Choice
	for _, k := range kernels {
		slices.Reverse(candidates[k])
		c := chooseForKernel(device, cpuFlags, candidates[k])
		i := slices.IndexFunc(choices, func(other Choice) bool { return other.String() == c.String() && other.Shadowed == c.Shadowed })
		if i < 0 {
			i, choices = len(choices), append(choices, c)
		}
		choices[i].Kernels = append(choices[i].Kernels, k.Name)
	}
	return choices
}

func (c Choice) String() string {
	switch {
	case c.Code == nil:
		return "cannot run: " + c.Failure
	case c.Code.Kind == image.KindSPIRV || c.Code.Kind == image.KindPTX:
		return fmt.Sprintf("%s %s, compiled at run time", c.Code.Architecture, c.Code.Kind)
	}
	return strings.TrimSpace(c.Code.Architecture + " " + c.Code.Kind)
}

// chooseForKernel takes one kernel's images, the last registered first.
func chooseForKernel(device Device, cpuFlags []string, candidates []*image.Image) Choice {
	picked := runtimeChoice(device, candidates)
	for _, aspect := range cmp.Or(picked, candidates[0]).Aspects {
		_, err := strconv.Atoi(aspect) // one that the reader cannot name
		if err != nil && device.Aspects != nil && !slices.Contains(device.Aspects, aspect) {
			return Choice{Failure: "the device lacks " + aspect, LacksAspect: true}
		}
	}
	if picked == nil {
		return Choice{Failure: "there is no image for this device"}
	}
	code, rank := driverChoice(device, cpuFlags, picked)
	c := Choice{Code: code}
	if code == nil {
		c.Failure = "the runtime takes the image for " + strings.Join(picked.Architectures, ", ")
	}
	for _, other := range candidates {
		if _, otherRank := driverChoice(device, cpuFlags, other); other.Target == picked.Target && otherRank > rank {
			c.Shadowed = true
		}
	}
	return c
}

func runtimeChoice(device Device, candidates []*image.Image) *image.Image {
	first := func(target string, accept func(*image.Image) bool) *image.Image {
		for _, img := range candidates {
			if img.Target == target && (accept == nil || accept(img)) {
				return img
			}
		}
		return nil
	}
	var native *image.Image
	switch device.Vendor {
	case image.VendorNVIDIA:
		return first(image.TargetNVIDIA, nil)
	case image.VendorAMD:
		// The adapter does not recognize a processor that is followed by modes.
		hasProcessor := func(img *image.Image) bool { return slices.Contains(img.Architectures, processor(device.Architecture)) }
		return cmp.Or(first(image.TargetAMD, hasProcessor), first(image.TargetAMD, nil))
	case image.VendorIntel:
		native = first(image.TargetIntelGPU, func(img *image.Image) bool {
			return img.CompileTarget == "" || img.CompileTarget == "intel_gpu_"+device.Architecture
		})
	case image.VendorCPU:
		native = first(image.TargetCPU, nil)
	}
	return cmp.Or(native, first(image.TargetSPIRV, nil))
}

// driverChoice returns the code in img that suits device best, and a rank that
// is higher for better code and 0 for none.
func driverChoice(device Device, cpuFlags []string, img *image.Image) (best *image.Code, bestRank int) {
	for _, code := range img.Code {
		rank := 0
		switch img.Target {
		case image.TargetNVIDIA:
			rank = rankNVIDIA(code, device.Architecture)
		case image.TargetAMD:
			if suitsAMD(code.Architecture, device.Architecture) {
				rank = 1
			}
		case image.TargetIntelGPU:
			if code.Architecture == device.Architecture || device.Architecture == "" {
				rank = 1
			}
		case image.TargetCPU:
			if flag := isaFlags[code.Architecture]; flag == "" || cpuFlags == nil || slices.Contains(cpuFlags, flag) {
				rank = 1
			}
		default:
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = &code, rank
		}
	}
	return best, bestRank
}

// isaFlags gives the word in /proc/cpuinfo for each instruction set of the CPU device.
var isaFlags = map[string]string{"sse4.2": "sse4_2", "avx": "avx", "avx2": "avx2", "avx512": "avx512vl"}

// rankNVIDIA follows CUDA's rules: a cubin runs on later GPUs of its major
// version, and PTX on all later GPUs. The suffix f keeps PTX to its major
// version too, and a keeps either to one GPU. Any cubin beats PTX.
func rankNVIDIA(code image.Code, gpu string) int {
	built, suffix := smNumber(code.Architecture)
	actual, _ := smNumber(gpu)
	sameMajor := built/10 == actual/10
	switch {
	case built > actual, suffix == "a" && built != actual, suffix == "f" && !sameMajor:
		return 0
	case code.Kind == image.KindPTX:
		return 2*built + len(suffix)
	case code.Kind == image.KindCubin && sameMajor:
		return 1<<20 + 2*built + len(suffix)
	}
	return 0
}

func smNumber(arch string) (number int, suffix string) {
	plain := strings.TrimRight(arch, "af")
	number, _ = strconv.Atoi(strings.TrimPrefix(plain, "sm_"))
	return number, arch[len(plain):]
}

// processor returns the gfx90a of gfx90a:xnack+.
func processor(targetID string) string {
	name, _, _ := strings.Cut(targetID, ":")
	return name
}

// suitsAMD reports whether code is for the GPU's processor and demands no mode that the GPU is not in.
func suitsAMD(code, gpu string) bool {
	gpuModes := strings.Split(gpu, ":")[1:]
	opposite := strings.NewReplacer("+", "-", "-", "+")
	for _, mode := range strings.Split(code, ":")[1:] {
		if slices.Contains(gpuModes, opposite.Replace(mode)) {
			return false
		}
	}
	return processor(code) == processor(gpu)
}
