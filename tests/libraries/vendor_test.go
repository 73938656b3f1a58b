package libraries

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
	"github.com/rulessycl/rules_sycl/tests/internal/buildbox"
)

const lib = "@rules_sycl//sycl/lib:"

func TestLibrariesComputeWhatTheHostDoes(t *testing.T) {
	const product, beside = "oneMKL: 4096 of 4096 elements are right\n", "threads: 14\ninterop: 42\ncompiled now: 7\n"
	w := workspace(t)
	// The deployments hold tests; see docs/troubleshooting.md.
	w.Run(t, "test", "--keep_going", "--remote_download_all", "--experimental_retain_test_configuration_across_testonly", "//vendor:all")
	for name, want := range map[string]string{"beside": beside, "math": "2.718 0.500\n", "relu": "64 right\n", "threads": "3 threads\n"} {
		prints(t, alone(t, w.Bin("vendor/"+name)), want)
	}

	// As on a remote worker, no link leads back to the repositories.
	dir := moved(t, w, "vendor/beside_dir", "vendor/product_dir")
	prints(t, alone(t, dir+"/beside_dir/beside"), beside)
	prints(t, alone(t, dir+"/product_dir/matrix_product"), product)
}

func TestNVIDIAsLibrariesMatchTheToolkitAndAreDeployed(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//nvidia:random_dir")
	prints(t, alone(t, moved(t, w, "nvidia/random_dir")+"/random_dir/random"), "CUDA 12090, mean 0.50\n")
}

func TestNVIDIAsLargeLibrariesAreDeployed(t *testing.T) {
	byHand(t)
	w := workspace(t)
	w.Run(t, "build", "//nvidia:versions_dir", "//vendor:product", "--@rules_sycl//sycl:cuda_arch=sm_80")
	prints(t, alone(t, moved(t, w, "nvidia/versions_dir")+"/versions_dir/versions"), "12 11 11 12\n")
}

func TestOneMKLSaysThatItCannotRunOnTheOnlyGPUsOfABuild(t *testing.T) {
	const warning = "oneMKL cannot run on NVIDIA or AMD GPUs"
	w := workspace(t)
	analyse := func(jit string) string {
		return w.Run(t, "build", "--nobuild", "--@rules_sycl//sycl:hip_arch=gfx90a", "--@rules_sycl//sycl:jit="+jit, "//vendor:product").Stderr
	}
	if messages := analyse("true"); strings.Contains(messages, warning) {
		t.Errorf("a build with SPIR-V is warned:\n%s", messages)
	}
	bazeltest.Contains(t, analyse("false"), warning, "built only for gfx90a", ":rocblas")
}

func TestTheStockCompilersFlagForOneMKLNamesTheTarget(t *testing.T) {
	bazeltest.Contains(t, workspace(t).Fail(t, "build", "--nobuild", "//vendor:qmkl").Stderr, "//vendor:qmkl has -qmkl", lib+"onemkl")
}

func TestOneMKLsOtherDomainsCompute(t *testing.T) {
	byHand(t)
	workspace(t).Run(t, "test", "//vendor:domains")
}

func TestLibrariesRunOnAnIsolatedWorker(t *testing.T) {
	byHand(t)
	server, err := buildbox.Start(bazeltest.Root, bazeltest.Scratch("server"))
	must(t, err)
	defer func() { must(t, server.Close()) }()
	w := workspace(t)
	w.Clean(t)
	defer w.Clean(t)
	_, log := w.Logged(t, "test", append(server.Flags(), "--keep_going", "--build_tests_only", "//vendor:all")...)
	if remote := log.Where(func(s bazeltest.Spawn) bool { return s.Runner == "remote" }); len(remote) != len(log) || len(log.Mnemonic("TestRunner")) < 5 {
		t.Errorf("want five tests and all else on the worker, got:\n%s", log)
	}
}

func TestOnlyWhatATargetNeedsIsFetched(t *testing.T) {
	needed := workspace(t).Run(t, "cquery", "filter(':files$', deps(//vendor:sort + //opencl:platforms))").Stdout
	if !strings.Contains(needed, "-onedpl//") || strings.Count(needed, "\n") != 1 {
		t.Errorf("oneDPL and OpenCL need the repositories:\n%s", needed)
	}
}

func TestOpenMPWithoutItsRuntimeSaysWhatToAdd(t *testing.T) {
	w := workspace(t)
	w.Write(t, "vendor/BUILD.bazel", w.Read(t, "vendor/BUILD.bazel")+"# Analysed again.\n")
	bazeltest.Contains(t, w.Run(t, "build", "--nobuild", "//vendor:no_runtime").Stderr, "has -fopenmp", lib+"openmp")
}

func TestTheMachinesOpenCLDriversAreOfferedToo(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "//opencl:all")
	vendors := t.TempDir()
	for name, content := range map[string]string{
		"own.icd": w.Bin("opencl/libdriver.so") + "\n", "again.icd": w.Bin("opencl/libdriver.so"), "gone.icd": "libgone.so\n", "empty.icd": "",
	} {
		write(t, filepath.Join(vendors, name), content)
	}
	for variable, want := range map[string]string{
		"OPENCL_VENDOR_PATH=" + vendors + "/absent": "Intel(R) OpenCL\n",
		"OPENCL_VENDOR_PATH=" + vendors:             "Intel(R) OpenCL\nThe machine's own\n",
		"OCL_ICD_VENDORS=" + vendors + "/own.icd":   "The machine's own\n",
	} {
		cmd := alone(t, w.Bin("opencl/platforms"))
		cmd.Env = []string{variable}
		prints(t, cmd, want)
	}
}

// mockDriver installs a library whose one function returns 42.
func mockDriver(t *testing.T, dir, header, library, function string) {
	write(t, filepath.Join(dir, "include", header), fmt.Sprintf("int %s(int);\n", function))
	write(t, dir+"/lib/source.c", fmt.Sprintf("int %s(int flags) { return 42; }\n", function))
	output(t, exec.Command("cc", "-shared", "-fPIC", "-Wl,-soname,"+library, "-o", dir+"/lib/"+library, dir+"/lib/source.c"))
}

func TestDriverAPIsAreLinkedAndLeftToTheMachine(t *testing.T) {
	w := workspace(t)
	dir := scratch(t)
	mockDriver(t, dir, "hip/hip_runtime_api.h", "libamdhip64.so.6", "hipInit")
	mockDriver(t, dir, "level_zero/ze_api.h", "libze_loader.so.1", "zeInit")
	mockDriver(t, dir, "unused.h", "libcuda.so.1", "cuInit")
	for _, name := range []string{"rocblas", "rocfft", "rocrand", "rocsolver", "rocsparse"} {
		mockDriver(t, dir, name+"/"+name+".h", "lib"+name+".so.1", name+"_mock")
	}
	w.Run(t, "build", "--keep_going", "--repo_env=HIP_PATH="+dir, "--repo_env=LEVEL_ZERO_V1_SDK_PATH="+dir, "//drivers:all")

	for name, library := range map[string]string{"cuda": "libcuda.so.1", "hip": "libamdhip64.so.6", "level_zero": "libze_loader.so.1", "rocm": "librocblas.so.1"} {
		program, err := elf.Open(w.Bin("drivers/" + name))
		must(t, err)
		defer program.Close()
		if needed, err := program.ImportedLibraries(); !slices.Contains(needed, library) {
			t.Errorf("%s needs %q (%v)", name, needed, err)
		}
		cmd := alone(t, w.Bin("drivers/"+name))
		cmd.Env = []string{"LD_LIBRARY_PATH=" + dir + "/lib"}
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 42 {
			t.Errorf("%s did not call the machine's library: %v\n%s", name, cmd.ProcessState, out)
		}
	}
}

// fetched returns the directory into which a repository has installed its files.
func fetched(t *testing.T, w *bazeltest.Workspace, repository string) string {
	t.Helper()
	matches, err := filepath.Glob(w.ExecPath("external/*sycl_2025_3_2" + repository + "/files"))
	if len(matches) != 1 {
		t.Fatalf("the repository %q is at %q (%v)", repository, matches, err)
	}
	return matches[0]
}

// mockToolkit installs a CUDA toolkit that has the runtime, and only the stub of cuBLAS.
func mockToolkit(t *testing.T, dir string) string {
	for _, name := range strings.Fields(`bin/ptxas bin/fatbinary nvvm/libdevice/libdevice.10.bc include/cuda.h include/cuda_runtime_api.h include/cublas_v2.h
		lib64/libcudart.so.12 lib64/stubs/libcublas.so lib64/stubs/libcublasLt.so`) {
		write(t, filepath.Join(dir, name), "")
	}
	return dir
}

func TestAnInstalledOneAPISuppliesItsOwn(t *testing.T) {
	w := workspace(t)
	w.Run(t, "build", "--nobuild", "//vendor:dot")
	dir := scratch(t)
	for repository, place := range map[string]string{"": "compiler/2025.3", "-onemkl_core": "mkl/2025.3", "-onemkl_blas": "mkl/2025.3"} {
		must(t, os.MkdirAll(filepath.Join(dir, place), 0o755))
		output(t, exec.Command("cp", "--archive", "--link", fetched(t, w, repository)+"/.", filepath.Join(dir, place)))
	}
	// This one needs another SYCL runtime.
	write(t, dir+"/dnnl/2026.0/include/oneapi/dnnl/dnnl_sycl.hpp", "")
	write(t, dir+"/dnnl/2026.0/lib/libdnnl.so.3", "")
	must(t, os.Symlink("2026.0", dir+"/dnnl/latest"))

	w.Write(t, "MODULE.bazel", w.Read(t, "MODULE.bazel")+fmt.Sprintf("sycl.local(path = %q, default = True)\nsycl.cuda(path = %q, toolchain = \"local\")\n", dir+"/compiler/2025.3", mockToolkit(t, dir+"/cuda")))
	w.Run(t, "build", "//vendor:dot")
	prints(t, alone(t, w.Bin("vendor/dot")), "32\n")
	bazeltest.Contains(t, output(t, exec.Command("sh", "-c", `readlink -f "$0".runfiles/_main/_solib*/rules_sycl/lib/libmkl_core.so.2`, w.Bin("vendor/dot"))), "/mkl/2025.3/")

	bazeltest.Contains(t, w.Fail(t, "build", "--nobuild", "--keep_going", lib+"onednn", lib+"onemkl_dft", lib+"openmp", lib+"cublas", lib+"cusparse").Stderr,
		"oneDNN was not found in", "intel-oneapi-dnnl-devel", "oneMKL's domain dft was not found", "intel-oneapi-openmp", "cuBLAS was not found in", "libcublas-dev",
		"Cannot use "+lib+"cusparse: ") // for the private library that it needs
	bazeltest.Contains(t, w.Run(t, "cquery", "filter(libcudart, deps("+lib+"cudart))").Stdout, "sycl_local-cudart//:linked/libcudart.so.12")
}
