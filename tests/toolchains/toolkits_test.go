package toolchains_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// These tests stop at analysis, so toolkits are empty files in the real layouts.
// Every layout becomes the same repository, which other packages' tests compile with.

const gpus = "//devices:sm_80 + //devices:gfx90a + //devices:pvc"

// mockCUDA has the layout of NVIDIA's installer.
func mockCUDA(t *testing.T) string {
	return directory(t, map[string]string{
		"bin/fatbinary": "", "bin/ptxas": "", "include/cuda.h": "#define CUDA_VERSION 12060\n", "nvvm/libdevice/libdevice.10.bc": "",
	})
}

func mockROCm(t *testing.T, directories ...string) string {
	files := map[string]string{"bin/hipcc": ""}
	for _, dir := range directories {
		for _, name := range []string{"ockl.bc", "ocml.bc", "opencl.bc", "oclc_isa_version_90a.bc"} {
			files[dir+"/"+name] = ""
		}
		for _, option := range []string{"correctly_rounded_sqrt", "daz_opt", "finite_only", "unsafe_math", "wavefrontsize64"} {
			files[dir+"/oclc_"+option+"_on.bc"], files[dir+"/oclc_"+option+"_off.bc"] = "", ""
		}
	}
	return directory(t, files)
}

func TestMissingToolkitsAreNamed(t *testing.T) {
	w := open(t, conda, `sycl.cuda(path = "/absent/cuda")`, `sycl.rocm(path = "/absent/rocm")`, `sycl.ocloc(path = "/absent/ocloc")`)
	message := refusal(t, w, "//devices:sm_80", "//devices:gfx90a", "//devices:pvc")
	bazeltest.Contains(t, message,
		"sm_80: CUDA's ptxas was not found in /absent/cuda",
		"gfx90a: AMD's device library ockl.bc was not found in /absent/rocm",
		"pvc: Intel's bin/ocloc was not found in /absent/ocloc")
}

func TestInstalledToolkitsAreFound(t *testing.T) {
	installed := []string{conda, "sycl.cuda()", "sycl.rocm()", "sycl.ocloc()"}

	t.Run("by variables", func(t *testing.T) {
		w := open(t, installed...)
		cuda, rocm := mockCUDA(t), mockROCm(t, "amdgcn/bitcode")
		incomplete := directory(t, map[string]string{"bin/ptxas": ""})
		flags := []string{"--repo_env=CUDA_PATH=" + incomplete, "--repo_env=CUDA_HOME=" + cuda, "--repo_env=ROCM_PATH=" + rocm}
		inputs := linkInputs(t, w, "//devices:sm_80 + //devices:gfx90a", flags...)
		comesFrom(t, inputs["ptxas"], cuda)
		comesFrom(t, inputs["ockl.bc"], rocm)

		// Each is too old for one architecture.
		bazeltest.Contains(t, refusal(t, w, append(flags, "//devices:sm_100", "//devices:gfx942")...),
			"sm_100 needs CUDA 12.8 or later, but the toolchain has 12.6", "gfx942: the ROCm device libraries lack oclc_isa_version_942.bc")
	})

	t.Run("on the PATH, in Debian's layout", func(t *testing.T) {
		w := open(t, installed...)
		rocm := mockROCm(t, "lib/x86_64-linux-gnu/amdgcn/bitcode")
		usr := directory(t, map[string]string{
			"bin/fatbinary": "", "bin/ocloc": "", "bin/ptxas": "", "include/cuda.h": "", "lib/libunrelated.so": "",
			"lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc": "",
		})
		for _, program := range []string{usr + "/bin/ptxas", usr + "/bin/ocloc", rocm + "/bin/hipcc"} {
			putOnPath(t, program)
		}
		inputs := linkInputs(t, w, gpus, "--repo_env=RULES_SYCL_OCLOC=")
		comesFrom(t, inputs["libdevice.10.bc"], usr)
		comesFrom(t, inputs["ocloc"], usr)
		comesFrom(t, inputs["ockl.bc"], rocm)
		lacks(t, fmt.Sprint(inputs), "libunrelated.so")
	})
}

func TestROCmIsFoundInEachDistributionsLayout(t *testing.T) {
	for name, directories := range map[string][]string{
		"Debian, the newest": {"lib/llvm-19/lib/clang/19/amdgcn/bitcode", "lib/llvm-9/lib/clang/9/amdgcn/bitcode", "lib/llvm-20/lib/clang/20/include"},
		"Fedora":             {"lib64/rocm/llvm/lib/clang/18/amdgcn/bitcode"},
		"ROCm 7":             {"core-7.10/lib/llvm/lib/clang/22/lib/amdgcn/bitcode", "core-7.9/lib/llvm/amdgcn/bitcode"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := mockROCm(t, directories...)
			w := open(t, conda, fmt.Sprintf("sycl.rocm(path = %q)", dir))
			comesFrom(t, linkInputs(t, w, "//devices:gfx90a")["ockl.bc"], dir+"/"+directories[0])
		})
	}
}

func TestAROCmWithoutWhatTheCompilerNeedsIsNamed(t *testing.T) {
	dir := mockROCm(t, "amdgcn/bitcode")
	must(t, os.Remove(dir+"/amdgcn/bitcode/oclc_daz_opt_off.bc"))
	must(t, os.Remove(dir+"/amdgcn/bitcode/oclc_daz_opt_on.bc"))
	rocm := fmt.Sprintf("sycl.rocm(path = %q)", dir)
	bazeltest.Contains(t, refusal(t, open(t, conda, rocm), "//devices:gfx90a"),
		"gfx90a: the ROCm device libraries in "+dir, "lack oclc_daz_opt_off.bc, oclc_daz_opt_on.bc, which this SYCL compiler needs", `sycl.rocm(version = "6.4.3")`)

	t.Run("a compiler that does without them takes it", func(t *testing.T) {
		compiler := mockCompiler(t, "oclc_wavefrontsize64_on", "lib/clc/remangled-l64-signed_char.libspirv-amdgcn-amd-amdhsa.bc")
		comesFrom(t, linkInputs(t, open(t, fmt.Sprintf("sycl.local(path = %q)", compiler), rocm), "//devices:gfx90a")["ockl.bc"], dir)
	})
}

func TestCUDAComesFromSeveralArchives(t *testing.T) {
	// NVIDIA's archives each have a directory at the top. The last one here has none.
	dir := directory(t, map[string]string{
		"cuda_nvcc-archive/LICENSE": "", "cuda_nvcc-archive/bin/fatbinary": "", "cuda_nvcc-archive/bin/ptxas": "", "cuda_nvcc-archive/include/crt/host_config.h": "",
		"cuda_cudart-archive/LICENSE": "", "cuda_cudart-archive/include/cuda.h": "#define CUDA_VERSION 13000\n",
		"nvvm/libdevice/libdevice.10.bc": "",
	})
	var entries []string
	for _, name := range []string{"cuda_nvcc-archive", "cuda_cudart-archive", "nvvm"} {
		pack(t, dir+"/"+name, dir+"/"+name+".tar")
		entries = append(entries, strings.NewReplacer("urls = [", "", "], sha256 =", ":").Replace(archiveAttributes(t, dir+"/"+name+".tar")))
	}
	with := func(entries []string) *bazeltest.Workspace {
		return open(t, conda, "sycl.cuda(archives = {"+strings.Join(entries, ", ")+"})")
	}

	w := with(entries)
	inputs := linkInputs(t, w, "//devices:sm_80")
	for _, name := range []string{"ptxas", "cuda.h", "libdevice.10.bc"} {
		comesFrom(t, inputs[name], w.OutputBase)
	}
	bazeltest.Contains(t, refusal(t, w, "//devices:sm_50"), "the toolchain has 13.0")
	bazeltest.Contains(t, refusal(t, with(entries[:2]), "//devices:sm_80"), "libdevice.10.bc was not found in the archives", "libnvvm")
}

func TestAllOfANamedOclocIsAnInput(t *testing.T) {
	dir := directory(t, map[string]string{"ocloc/bin/ocloc": "", "ocloc/lib/libigc.so.2": ""})
	pack(t, dir+"/ocloc", dir+"/ocloc.tar")
	for name, attributes := range map[string]string{
		"archive":   archiveAttributes(t, dir+"/ocloc.tar") + `, strip_prefix = "ocloc"`,
		"directory": fmt.Sprintf("path = %q", dir+"/ocloc"),
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, conda, "sycl.ocloc("+attributes+")")
			inputs := linkInputs(t, w, "//devices:pvc")
			from := map[string]string{"archive": w.OutputBase, "directory": dir}[name]
			comesFrom(t, inputs["ocloc"], from)
			comesFrom(t, inputs["libigc.so.2"], from)
		})
	}
}
