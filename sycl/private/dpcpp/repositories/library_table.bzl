"""What each library of //sycl/lib is made of, and where an installation keeps it."""

visibility("//sycl/...")

MKL_DOMAINS = ["blas", "data_fitting", "dft", "lapack", "rng", "sparse", "stats", "vm"]

def _library(title, remedy, anchor = "compiler", bundled = True, component = "", variables = [], directories = [], headers = [], linked = [], loaded = [], data = []):
    """Describes a library.

    Args:
      title: Its name in messages.
      remedy: What to do if it is not found.
      anchor: What it is installed with and must match: the `compiler`, the `cuda` toolkit, the machine's `rocm` or just the `machine`.
      bundled: Whether programs carry a copy. Those that belong to a machine's driver, or to its ROCm, stay on the machine.
      component: Its directory in oneAPI.
      variables: For the last two, environment variables that may name its directory.
      directories: For the last two, where it is usually installed.
      headers: Paths below an include directory. The first must exist; a later one may end in `*`.
      linked: The shared libraries to link, as `-l` names them.
      loaded: What the names start with of those that they load.
      data: Patterns for the files that those read, relative to the directory above theirs.

    Returns:
      A struct of the arguments.
    """
    return struct(
        anchor = anchor,
        bundled = bundled,
        component = component,
        data = data,
        directories = directories,
        headers = headers,
        linked = linked,
        loaded = loaded,
        remedy = remedy,
        title = title,
        variables = variables,
    )

def _of_oneapi(title, package, **kwargs):
    return _library(title, 'Install {} beside the compiler, or use sycl.conda(version = "2025.3.2").'.format(package), **kwargs)

def _of_cuda(title, package, **kwargs):
    return _library(title, 'Install the toolkit\'s package {}, or use sycl.cuda(version = "12.9") without packages.'.format(package), anchor = "cuda", **kwargs)

def _of_rocm(title, packages, **kwargs):
    remedy = "Install {}, or name ROCm's directory with sycl.rocm(path = ...).".format(packages)
    return _library(title, remedy, anchor = "rocm", bundled = False, directories = ["/opt/rocm", "/usr"], variables = ["HIP_PATH", "ROCM_PATH"], **kwargs)

ROCM_LIBRARIES = {"rocblas": "rocBLAS", "rocfft": "rocFFT", "rocrand": "rocRAND", "rocsolver": "rocSOLVER", "rocsparse": "rocSPARSE"}

# A toolkit may share its directory with other software, so these are named.
_CUDART_HEADERS = (
    "cuda_runtime_api.h builtin_types.h channel_descriptor.h common_functions.h crt cuComplex.h cuda.h cudaTypedefs.h cuda_* cudart_platform.h " +
    "device_* driver_* host_config.h host_defines.h library_types.h math_constants.h math_functions.h nv sm_* surface_* texture_* vector_*"
).split(" ")

LIBRARIES = {
    "cublas": _of_cuda("cuBLAS", "libcublas-dev", headers = ["cublas_v2.h", "cublas*"], linked = ["cublas", "cublasLt"]),
    "cuda": _library(
        "The CUDA driver API",
        'Add sycl.cuda(version = "12.9") to MODULE.bazel, or install the toolkit\'s package cuda-driver-dev.',
        anchor = "cuda",
        bundled = False,
        headers = ["cuda.h", "cudaEGL*", "cudaGL*", "cudaProfiler*", "cudaTypedefs.h"],
        linked = ["cuda"],
    ),
    "cudart": _of_cuda("The CUDA runtime API", "cuda-cudart-dev", headers = _CUDART_HEADERS, linked = ["cudart"]),
    "cufft": _of_cuda("cuFFT", "libcufft-dev", headers = ["cufft.h", "cufftXt.h", "cudalibxt.h"], linked = ["cufft"]),
    "curand": _of_cuda("cuRAND", "libcurand-dev", headers = ["curand.h", "curand*"], linked = ["curand"]),
    "cusolver": _of_cuda("cuSOLVER", "libcusolver-dev", headers = ["cusolverDn.h", "cusolver*"], linked = ["cusolver"]),
    "cusparse": _of_cuda("cuSPARSE", "libcusparse-dev", headers = ["cusparse.h", "cusparse_v2.h"], linked = ["cusparse"]),
    "hip": _of_rocm("The HIP runtime API", "ROCm's hip-dev or the distribution's libamdhip64-dev", headers = ["hip/hip_runtime_api.h", "hip"], linked = ["amdhip64"]),
    "kernel_compiler": _library(
        "The run-time kernel compiler",
        'Use a compiler that has it, such as sycl.conda(version = "2025.3.2").',
        data = [
            # It reaches the headers through bin/.., so some file must be there.
            "bin/sycl-ls",
            "include/CL/**",
            "include/std/**",
            "include/sycl/**",
            "include/unified-runtime/**",
            "include/ur_*",
            "lib/clang/*/include/**",
            "lib/clc/remangled-l64-signed_char.*",
            "lib/devicelib-*.bc",
            "lib/libsycl-*.bc",
            "opt/compiler/include/*",
        ],
        loaded = ["sycl-jit"],
    ),
    "level_zero": _library(
        "Level Zero",
        "Install libze-dev or level-zero-devel, or name its directory with --repo_env=LEVEL_ZERO_V1_SDK_PATH=DIRECTORY.",
        anchor = "machine",
        bundled = False,
        directories = ["/usr/local", "/usr"],
        headers = ["level_zero/ze_api.h", "level_zero"],
        linked = ["ze_loader"],
        variables = ["LEVEL_ZERO_V1_SDK_PATH"],
    ),
    "nvjitlink": _of_cuda("nvJitLink, which cuSPARSE needs,", "libnvjitlink", linked = ["nvJitLink"]),
    "onednn": _of_oneapi(
        "oneDNN",
        "intel-oneapi-dnnl-devel",
        component = "dnnl",
        headers = ["oneapi/dnnl/dnnl_sycl.hpp", "oneapi/dnnl", "dnnl*"],
        linked = ["dnnl"],
    ),
    "onedpl": _of_oneapi("oneDPL", "intel-oneapi-libdpstd-devel", component = "dpl", headers = ["oneapi/dpl/execution", "oneapi/dpl"]),
    "onemkl_core": _of_oneapi(
        "oneMKL",
        "intel-oneapi-mkl-devel",
        component = "mkl",
        headers = ["oneapi/mkl.hpp", "oneapi/mkl", "mkl*", "i_malloc.h"],
        linked = ["mkl_intel_ilp64", "mkl_tbb_thread", "mkl_core"],
        loaded = ["mkl_def", "mkl_avx", "mkl_mc", "mkl_vml_"],
    ),
    "openmp": _of_oneapi("OpenMP", "intel-oneapi-openmp", headers = ["omp.h", "omp-tools.h"], linked = ["iomp5"]),
} | {
    "onemkl_" + domain: _of_oneapi("oneMKL's domain " + domain, "intel-oneapi-mkl-devel", component = "mkl", linked = ["mkl_sycl_" + domain])
    for domain in MKL_DOMAINS
} | {
    name: _of_rocm(title, "ROCm's {0}-dev or the distribution's lib{0}-dev".format(name), headers = ["{0}/{0}.h".format(name), name], linked = [name])
    for name, title in ROCM_LIBRARIES.items()
}
