package fleet

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

var fleet = []string{"--@rules_sycl//sycl:cuda_arch=sm_80,sm_90,sm_120", "--@rules_sycl//sycl:hip_arch=gfx90a,gfx942"}

// fleetCode is what each of a vendor's images must hold.
var fleetCode = map[string][]string{
	"nvidia": {"sm_120 cubin", "sm_120 ptx", "sm_80 cubin", "sm_80 ptx", "sm_90 cubin", "sm_90 ptx"},
	"amd":    {"gfx90a code-object", "gfx942 code-object"},
}

// runHardKernels runs the program on the CPU device and checks that each GPU
// vendor has every kernel exactly once, with code for all its architectures.
func runHardKernels(t *testing.T, flags ...string) (map[string][]image, bazeltest.Spawns) {
	t.Helper()
	w := workspace(t)
	r, log := w.Logged(t, "run", slices.Concat(fleet, flags, []string{"//hard"})...)
	bazeltest.Contains(t, r.Stdout, "0 wrong answers from __SYCL_CUDA_ARCH__ 0 ")
	noDeprecation(t, r)

	images := inspect(t, w.Bin("hard/hard"))
	want := kernels(images["any"])
	if len(want) < 15 {
		t.Errorf("SPIR-V has only the kernels %q", want)
	}
	for vendor, code := range fleetCode {
		if got := kernels(images[vendor]); !slices.Equal(got, want) {
			t.Errorf("%s has other kernels than SPIR-V:\n got %q\nwant %q", vendor, got, want)
		}
		for _, i := range images[vendor] {
			if !slices.Equal(i.code(), code) {
				t.Errorf("the %s image of %v holds %q, want %q", vendor, i.Kernels, i.code(), code)
			}
		}
	}
	return images, log
}

func kernels(images []image) []string {
	var symbols []string
	for _, i := range images {
		for _, kernel := range i.Kernels {
			symbols = append(symbols, kernel.Symbol)
		}
	}
	slices.Sort(symbols)
	return symbols
}

func noDeprecation(t *testing.T, r bazeltest.Result) {
	t.Helper()
	for line := range strings.Lines(r.Stderr) {
		if strings.Contains(line, "fatbinary") {
			t.Errorf("fatbinary complains: %s", line)
		}
	}
}

func TestEveryImageServesEveryArchitecture(t *testing.T) {
	workspace(t).Clean(t) // so that the links' messages are shown
	images, _ := runHardKernels(t)

	// An aspect is a condition for launching only if every architecture uses it.
	for vendor := range fleetCode {
		for kernel, want := range map[string][]string{"::Double": {"fp64"}, "::SometimesHalf": nil} {
			i := slices.IndexFunc(images[vendor], func(i image) bool {
				return len(i.Kernels) == 1 && strings.HasSuffix(i.Kernels[0].Name, kernel)
			})
			if i < 0 {
				t.Errorf("%s has no image of its own for %s", vendor, kernel)
			} else if got := images[vendor][i].Aspects; !slices.Equal(got, want) {
				t.Errorf("on %s, %s needs %q, want %q", vendor, kernel, got, want)
			}
		}
	}
}

func TestImagesPerKernelAreMergedAndCompressed(t *testing.T) {
	workspace(t).Run(t, slices.Concat([]string{"build"}, fleet, []string{"//hard"})...)
	images, log := runHardKernels(t, "--features=device_code_split_per_kernel", "--features=compress_images")
	for vendor := range fleetCode {
		for _, i := range images[vendor] {
			// For a GPU, a SYCL_EXTERNAL function gets an image too, which has no kernel.
			if len(i.Kernels) > 1 || !i.Compressed {
				t.Errorf("want at most one kernel, compressed: %+v", i)
			}
		}
	}
	if links, passes := log.Mnemonic("SyclDeviceLink"), log.Mnemonic("SyclDeviceCompile"); len(links) == 0 || len(passes) > 0 {
		t.Errorf("the features repeated %d links and %d passes, want only links", len(links), len(passes))
	}
}

func TestArchitecturesThatDisagreeFailTheBuild(t *testing.T) {
	r := workspace(t).Fail(t, "build", "--keep_going", "--@rules_sycl//sycl:cuda_arch=sm_80,sm_90", "--@rules_sycl//sycl:jit=false", "//refused:all")
	for source, wants := range map[string][]string{
		"refused/captures.cpp: ": {"line 4", "Captures", "captures other variables for sm_90"},
		"refused/missing.cpp: ":  {"line 5", "Missing", "was not compiled for sm_90"},
		"refused:work_group: ":   {"sm_80 and for sm_90", "Sized", "reqd_work_group_size"},
	} {
		_, message, _ := strings.Cut(r.Stderr, source)
		message, _, _ = strings.Cut(message, "\n")
		if message == "" {
			t.Errorf("no message about %s in:\n%s", source, r.Stderr)
			continue
		}
		bazeltest.Contains(t, message, wants...)
	}
}

// The stock compiler cannot link for CUDA 13, whose fatbinary rejects its arguments.
func TestCUDA13(t *testing.T) {
	w := workspace(t)
	w.Write(t, "MODULE.bazel", w.Read(t, "MODULE.bazel")+`sycl.cuda(version = "13.0")`+"\n")
	r := w.Run(t, "build", "--@rules_sycl//sycl:cuda_arch=sm_90,sm_120", "--@rules_sycl//sycl:jit=false", "--features=-precompiled_header", "//tiny")
	noDeprecation(t, r)
	bazeltest.Contains(t, w.Read(t, "bazel-bin/tiny/tiny"), "release 13.0")
	images := inspect(t, w.Bin("tiny/tiny"))["nvidia"]
	want := []string{"sm_120 cubin", "sm_120 ptx", "sm_90 cubin", "sm_90 ptx"}
	if len(images) != 1 || !slices.Equal(images[0].code(), want) {
		t.Errorf("got %+v, want one image with %q", images, want)
	}
}
