"""What each library of //sycl/lib is made of, and where an installation keeps it.

library.bzl finds or downloads a library's files by this table.
"""

visibility("//sycl/...")

MKL_DOMAINS = ["blas", "data_fitting", "dft", "lapack", "rng", "sparse", "stats", "vm"]

def _library(title, remedy, installed_with = "compiler", bundled = True, component = "", variables = [], directories = [], headers = [], linked = [], loaded = [], data = []):
    """Describes a library.

    Args:
      title: Its name in messages.
      remedy: What to do if it is not found.
      installed_with: What it is installed with and must match: the `compiler`, the `cuda` toolkit, the machine's `rocm` or just the `machine`.
      bundled: Whether programs carry a copy. Those that belong to a machine's driver, or to its ROCm, stay on the machine.
      component: Its directory in oneAPI.
      variables: For a library of `rocm` or the `machine`, environment variables that may name its directory.
      directories: For such a library, where it is usually installed.
      headers: Paths below an include directory. The first must exist; a later one may end in `*`.
      linked: The shared libraries to link, as `-l` names them.
      loaded: Prefixes of the names of the libraries that those open at run time, such as "mkl_avx" for libmkl_avx2.so.
      data: Patterns for other files that the libraries read at run time, relative to the installation's root.

    Returns:
      A struct of the arguments.
    """
    return struct(
        bundled = bundled,
        component = component,
        data = data,
        directories = directories,
        headers = headers,
        installed_with = installed_with,
        linked = linked,
        loaded = loaded,
        remedy = remedy,
        title = title,
        variables = variables,
    )

def _oneapi_library(title, package, **kwargs):
    return _library(title, 'Install {} beside the compiler, or use sycl.conda(version = "2025.3.2").'.format(package), **kwargs)

def _cuda_library(title, package, **kwargs):
    return _library(title, 'Install the toolkit\'s package {}, or use sycl.cuda(version = "12.9") without packages.'.format(package), installed_with = "cuda", **kwargs)

def _rocm_library(title, packages, **kwargs):
    remedy = "Install {}, or name ROCm's directory with sycl.rocm(path = ...).".format(packages)
    return _library(title, remedy, installed_with = "rocm", bundled = False, directories = ["/opt/rocm", "/usr"], variables = ["HIP_PATH", "ROCM_PATH"], **kwargs)

ROCM_LIBRARIES = {"rocblas": "rocBLAS", "rocfft": "rocFFT", "rocrand": "rocRAND", "rocsolver": "rocSOLVER", "rocsparse": "rocSPARSE"}

# The headers are named one by one, since a toolkit may share its include directory with other software.
_CUDART_HEADERS = (
    "cuda_runtime_api.h builtin_types.h channel_descriptor.h common_functions.h crt cuComplex.h cuda.h cudaTypedefs.h cuda_* cudart_platform.h " +
    "device_* driver_* host_config.h host_defines.h library_types.h math_constants.h math_functions.h nv sm_* surface_* texture_* vector_*"
).split(" ")

LIBRARIES = {
    "cublas": _cuda_library("cuBLAS", "libcublas-dev", headers = ["cublas_v2.h", "cublas*"], linked = ["cublas", "cublasLt"]),
    "cuda": _library(
        "The CUDA driver API",
        'Add sycl.cuda(version = "12.9") to MODULE.bazel, or install the toolkit\'s package cuda-driver-dev.',
        installed_with = "cuda",
        bundled = False,
        headers = ["cuda.h", "cudaEGL*", "cudaGL*", "cudaProfiler*", "cudaTypedefs.h"],
        linked = ["cuda"],
    ),
    "cudart": _cuda_library("The CUDA runtime API", "cuda-cudart-dev", headers = _CUDART_HEADERS, linked = ["cudart"]),
    "cufft": _cuda_library("cuFFT", "libcufft-dev", headers = ["cufft.h", "cufftXt.h", "cudalibxt.h"], linked = ["cufft"]),
    "curand": _cuda_library("cuRAND", "libcurand-dev", headers = ["curand.h", "curand*"], linked = ["curand"]),
    "cusolver": _cuda_library("cuSOLVER", "libcusolver-dev", headers = ["cusolverDn.h", "cusolver*"], linked = ["cusolver"]),
    "cusparse": _cuda_library("cuSPARSE", "libcusparse-dev", headers = ["cusparse.h", "cusparse_v2.h"], linked = ["cusparse"]),
    "hip": _rocm_library("The HIP runtime API", "ROCm's hip-dev or the distribution's libamdhip64-dev", headers = ["hip/hip_runtime_api.h", "hip"], linked = ["amdhip64"]),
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
        installed_with = "machine",
        bundled = False,
        directories = ["/usr/local", "/usr"],
        headers = ["level_zero/ze_api.h", "level_zero"],
        linked = ["ze_loader"],
        variables = ["LEVEL_ZERO_V1_SDK_PATH"],
    ),
    "nvjitlink": _cuda_library("nvJitLink, which cuSPARSE needs,", "libnvjitlink", linked = ["nvJitLink"]),
    "onednn": _oneapi_library(
        "oneDNN",
        "intel-oneapi-dnnl-devel",
        component = "dnnl",
        headers = ["oneapi/dnnl/dnnl_sycl.hpp", "oneapi/dnnl", "dnnl*"],
        linked = ["dnnl"],
    ),
    "onedpl": _oneapi_library("oneDPL", "intel-oneapi-libdpstd-devel", component = "dpl", headers = ["oneapi/dpl/execution", "oneapi/dpl"]),
    "onemkl_core": _oneapi_library(
        "oneMKL",
        "intel-oneapi-mkl-devel",
        component = "mkl",
        headers = ["oneapi/mkl.hpp", "oneapi/mkl", "mkl*", "i_malloc.h"],
        linked = ["mkl_intel_ilp64", "mkl_tbb_thread", "mkl_core"],
        loaded = ["mkl_def", "mkl_avx", "mkl_mc", "mkl_vml_"],
    ),
    "openmp": _oneapi_library("OpenMP", "intel-oneapi-openmp", headers = ["omp.h", "omp-tools.h"], linked = ["iomp5"]),
} | {
    "onemkl_" + domain: _oneapi_library("oneMKL's domain " + domain, "intel-oneapi-mkl-devel", component = "mkl", linked = ["mkl_sycl_" + domain])
    for domain in MKL_DOMAINS
} | {
    name: _rocm_library(title, "ROCm's {0}-dev or the distribution's lib{0}-dev".format(name), headers = ["{0}/{0}.h".format(name), name], linked = [name])
    for name, title in ROCM_LIBRARIES.items()
}
