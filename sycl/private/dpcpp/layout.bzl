"""Where a DPC++ installation keeps the files that each kind of action reads.

The macro sycl_toolchain sorts the installation's files into groups, and passes them to the rule of toolchain.bzl.
The BUILD file that repositories/compiler.bzl writes calls it, and so may a user's.
"""

load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private/toolchain:missing.bzl", "missing_toolchain")
load(":toolchain.bzl", "dpcpp_toolchain")
load(":toolkit.bzl", "files_in")

visibility("//sycl/...")

# The executables that may be the compiler's driver. Intel's icpx is only a launcher of the first; intel/llvm has the second.
DRIVERS = ["bin/compiler/clang++", "bin/clang++"]

# A pattern below may start with one of these placeholders, or with {bin}, the driver's directory. Each stands
# for several directories: those here, and those that an installed compiler reports (see repositories/compiler.bzl).
_PLACEHOLDERS = {
    # intel/llvm 7 and oneAPI 2026 have the second.
    "{device}": ["lib", "lib/dpcpp-*/sycl"],
    "{resources}": ["lib/clang/*"],
}

def _tools(*names):
    return ["{bin}/" + name for name in names]

def _libspirv(architecture):
    """Lists where releases keep libspirv, the library of a GPU's built-in functions, from the oldest to the newest."""
    remangled = "remangled-l64-signed_char.libspirv"
    return [
        "*/clc/%s-%s*.bc" % (remangled, architecture),
        "{resources}/lib/libclc/%s-%s*.bc" % (remangled, architecture),
        "{resources}/lib/%s*/%s.bc" % (architecture, remangled),
        "{resources}/lib/%s*/libspirv.l64.signed_char.bc" % architecture,
    ]

def _libraries(*names):
    return [directory + name for name in names for directory in ("lib/", "components/*/")]

# Before 2025.3 the driver reaches libspirv through lib/clang/N/../.., so a sandbox needs some file there.
_RESOURCE_DIRECTORY = ["{resources}/include/stddef.h"]

# The files that each kind of action reads; toolchain.bzl combines them.
_GROUPS = {
    "amd_builtins": _libspirv("amdgcn"),
    "amd_link": _tools("lld") + ["{device}/devicelib-*amd*.bc"] + _RESOURCE_DIRECTORY,
    "bundler": _tools("clang-offload-bundler", "clang-offload-packager", "llvm-objcopy", "llvm-offload-binary"),
    "compiler_headers": _tools("append-file") + ["{resources}/include/**", "{resources}/share/*", "opt/compiler/include/*"],
    "coverage": _tools("llvm-cov") + ["{resources}/lib/x86_64*/libclang_rt.profile.a", "{resources}/lib/linux/libclang_rt.profile-x86_64.a"],
    # The device opens these itself, by names that it works out from the processor.
    "cpu_runtime": [
        directory + name
        for directory in ("lib/", "lib/intel-ocl-cpu/")
        for name in ("*.rtl", "cl.cfg", "cllibrary*.o", "libintelocl.so", "*ocl_svml_*.so")
    ] + _libraries("libOpenCL.so.?", "libtbbmalloc.so.?"),
    "device_asan": ["{device}/libsycl-asan*.bc", "{device}/libsycl-asan*.new.o", "{device}/libsycl-sanitizer.o"],
    "driver_libraries": [],
    "headers": ["include/%s/**" % name for name in ("CL", "std", "sycl", "syclcompat", "unified-runtime")] + ["include/syclcompat.hpp", "include/ur_*"],
    "host_libraries": ["lib/libsycl-devicelib-host.a"],
    "host_linker": _tools("ld.lld"),
    # The new offload driver runs clang-linker-wrapper, which calls the tools of the old one.
    "linker": _tools("clang-linker-wrapper", "file-table-tform", "llvm-foreach", "llvm-link", "spirv-to-ir-wrapper", "sycl-post-link"),
    "nvidia_builtins": _libspirv("nvptx64"),
    "nvidia_link": ["{device}/devicelib-*cuda.bc"] + _RESOURCE_DIRECTORY,
    "opencl_aot": ["bin/opencl-aot"],
    # With sycl-ls, `syclconfig doctor` asks a program's own runtime for its devices.
    "runtime": ["bin/sycl-ls"] + _libraries("libsycl-fallback-*.spv", "libsycl-native-*.spv", "libsycl-preview.so.?", "libsycl-preview.so.??", "libur_adapter_*.so.?"),
    # The device libraries are objects for the new offload driver and before oneAPI 2025, and otherwise bitcode.
    "spirv_link": _tools("llvm-spirv") + ["{device}/libsycl-*.bc", "{device}/libsycl-*.o"],
    "wrapper": _tools("clang", "clang-offload-wrapper", "llvm-objcopy"),
}

# What a group's patterns match but its actions do not read.
_UNUSED = {"spirv_link": ["{device}/libsycl-*san*", "{device}/libsycl-*-amdhsa.bc", "{device}/libsycl-*-cuda.bc"]}

_INTEL_LIBRARIES = ["libimf.so", "libintlc.so.?", "libirng.so", "libonnxruntime.*.so", "libstdc++.so.?", "libsvml.so", "libz.so.?"]

# A repository rule asks the binaries which shared libraries belong to these groups; see repositories/shared_libraries.bzl.
# A BUILD file can read no binary, so a toolchain that is declared there gets those that known releases use.
_USUAL_LIBRARIES = {
    "cpu_runtime": _libraries("intel-ocl-cpu/libcommon_clang.so.*", "libcommon_clang.so.*", "libtbb.so.12", *_INTEL_LIBRARIES),
    "driver_libraries": _libraries("libLLVM*.so.*", "libclang-cpp.so.*", "libonnxruntime.*.so", "libz.so.?"),
    "runtime": _libraries(*(_INTEL_LIBRARIES + [
        "libhwloc.so.15",
        "libiconv.so.?",
        "libicudata.so.??",
        "libicuuc.so.??",
        "liblzma.so.?",
        "libpi_*.so",
        "libumf.so.?",
        "libur_*.so.?",
        "libxml2.so.16",
        "libxml2.so.2",
    ])),
}

def sycl_toolchain(name, path = "", version = "", cuda = None, rocm = None, ocloc = None, adapters = [], **kwargs):
    """Declares a SYCL compiler whose files lie in the package, for Bazel's `toolchain` rule.

    Args:
      name: The target's name.
      path: The directory that holds the `bin`, `include` and `lib` of oneAPI's compiler or of intel/llvm, relative to the package.
      version: The version of Intel's compiler, such as `2025.3.2`. With it, an architecture that the compiler lacks is refused before any compile.
      cuda: A `sycl_toolkit`, for NVIDIA targets.
      rocm: A `sycl_toolkit`, for AMD targets.
      ocloc: A `sycl_toolkit`, for Intel GPUs.
      adapters: Runtime adapters, and libraries that they need, to put beside the runtime.
      **kwargs: Bazel's common attributes.
    """
    drivers = [driver for driver in DRIVERS if _files(path, [driver])]
    libsycl = _files(path, ["lib/libsycl.so.?", "lib/libsycl.so.??"])
    if not drivers or not libsycl or not _files(path, ["include/sycl/sycl.hpp"]):
        missing_toolchain(name = name, visibility = kwargs.get("visibility"), reason = (
            'No SYCL compiler was found in "{}", the path of {}. It must hold {}, include/sycl/sycl.hpp and lib/libsycl.so.N.'
        ).format(path, label_text(native.package_relative_label(name)), " or ".join(DRIVERS)))
        return
    reported = kwargs.pop("reported", {})
    places = {"{bin}": [drivers[0].rpartition("/")[0]]} | {key: usual + reported.get(key.strip("{}"), []) for key, usual in _PLACEHOLDERS.items()}
    more = {"linker": reported.get("tools", [])} | {group: reported.get(group) or usual for group, usual in _USUAL_LIBRARIES.items()}
    groups = {
        group: _files(path, _expand_placeholders(patterns + more.get(group, []), places), _expand_placeholders(_UNUSED.get(group, []), places))
        for group, patterns in _GROUPS.items()
    }
    dpcpp_toolchain(
        name = name,
        adapters = adapters,
        compiler = _files(path, drivers[:1])[0],
        cuda = cuda,
        icpx = drivers[0] == DRIVERS[0],
        libsycl = libsycl[0],
        ocloc = ocloc,
        path = path,
        rocm = rocm,
        version = version,
        **(groups | {"loader_variable": "OCL_ICD_VENDORS" if _files(path, ["include/ocl_icd.h"]) else "OCL_ICD_FILENAMES"} | kwargs)
    )

def _expand_placeholders(patterns, places):
    """Replaces the placeholder at the start of each pattern with each of its directories."""
    split = [pattern.partition("/") for pattern in patterns]
    return [place + slash + rest for first, slash, rest in split for place in places.get(first, [first])]

def _files(path, patterns, exclude = []):
    """Globs with patterns in which, unlike in Bazel's, "?" stands for one digit."""
    for _ in range(2):
        patterns = [pattern.replace("?", digit, 1) for pattern in patterns for digit in ("0123456789" if "?" in pattern else "0").elems()]
    return files_in(path, patterns, exclude)
