package stock

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// The only macros that may differ. "How a pass differs from the stock compiler's" in docs/architecture.md has the reasons.
var (
	timeOfBuild = regexp.MustCompile(`^__(DATE|TIME|TIMESTAMP)__$`)
	// These may differ only in a source that never tests them.
	ofAllTargets = regexp.MustCompile(`^__SYCL_(TARGET_|ALL_DEVICES_HAVE_|ANY_DEVICE_HAS_)`)
)

func TestEachPassSeesTheStockCompilersMacros(t *testing.T) {
	w := workspace(t)
	for _, test := range []struct {
		bazel, stock string
		passes       string // in the order of the stock compiler's plan
	}{
		{"", "-O0", "spir64 host"},
		{
			"cuda_arch=sm_80,sm_90 hip_arch=gfx90a host_arch=haswell",
			"-O0 -march=haswell -fsycl-targets=spir64,nvidia_gpu_sm_80,nvidia_gpu_sm_90,amd_gpu_gfx90a", "spir64 sm_80 sm_90 gfx90a host",
		},
		{
			"-c opt --features=fast_math jit=false intel_arch=pvc cpu_arch=avx2 host_arch=znver3",
			"-O2 -DNDEBUG -ffast-math -march=znver3 -fsycl-targets=intel_gpu_pvc,spir64_x86_64", "pvc cpu_avx2 host",
		},
		{"-c dbg --cxxopt=-std=c++20 --copt=-mavx2 cuda_arch=sm_80", "-O0 -g -std=c++20 -mavx2 -fsycl-targets=spir64,nvidia_gpu_sm_80", "spir64 sm_80 host"},
		{"--copt=-O1 copt=--offload-new-driver", "-O1 --offload-new-driver", "spir64 host"},
	} {
		t.Run(test.stock, func(t *testing.T) {
			flags := strings.Fields(test.bazel)
			for i, flag := range flags {
				if strings.Contains(flag, "=") && flag[0] != '-' {
					flags[i] = setting + flag
				}
			}
			// tests/cxx compares what the C++ toolchain adds.
			w.Run(t, append([]string{"build", "--features=-cc_toolchain_flags", "--output_groups=sycl_reports", "//macros:all"}, flags...)...)
			stock := stockPasses(t, w, strings.Fields(test.stock))
			names := strings.Fields(test.passes)
			if len(stock) != len(names) {
				t.Fatalf("the stock compiler has %d passes", len(stock))
			}
			for i, name := range names {
				want := w.Macros(t, stock[i])
				for _, source := range []string{"curious", "indifferent"} {
					got := w.Macros(t, w.PassOptions(t, "macros/_sycl/"+source+"/"+source+".cpp/"+name+".report"))
					for _, macro := range bazeltest.Differing(got, want) {
						if !timeOfBuild.MatchString(macro) && (source == "curious" || !ofAllTargets.MatchString(macro)) {
							t.Errorf("%s.cpp for %s has %s as %q, and with the stock compiler as %q", source, name, macro, got[macro], want[macro])
						}
					}
				}
			}
		})
	}
}

// stockPasses returns the passes of the stock compiler's plan, less the files that they read and write.
func stockPasses(t *testing.T, w *bazeltest.Workspace, flags []string) (passes [][]string) {
	toolkits, _ := filepath.Glob(filepath.Join(w.OutputBase, "external/*sycl_2025_3_2_cuda"))
	for _, cuda := range toolkits {
		flags = append(flags, "--cuda-path="+cuda)
	}
	flags = append(flags, "-nogpulib", "-fno-sycl-libspirv", "-###", "-c", "-x", "c++", "/dev/null")
	for line := range strings.Lines(output(t, w, append(icpx(t, w), flags...)...)) {
		job := bazeltest.Words(line)
		if len(job) < 3 || job[len(job)-2] != "c++" {
			continue
		}
		job = job[:len(job)-3]
		for _, flag := range []string{"-o", "-include-internal-header", "-include-internal-footer", "-dependency-filter", "-dependency-filter"} {
			if i := slices.Index(job, flag); i >= 0 {
				job = slices.Delete(job, i, i+2)
			}
		}
		passes = append(passes, slices.DeleteFunc(job, func(flag string) bool {
			return strings.HasPrefix(flag, "-emit-") || strings.HasPrefix(flag, "-fsycl-int-") || strings.HasPrefix(flag, "-fembed-offload")
		}))
	}
	return passes
}
