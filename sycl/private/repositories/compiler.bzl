"""The repository of one SYCL compiler: oneAPI, conda's packages of it, or intel/llvm."""

load(":source.bzl", "SOURCE_ATTRS", "describe", "fetch_source", "first_existing", "is_downloaded", "usual_places", "watch", "write_build")

# Intel's icpx only starts the first of these.
_DRIVERS = ["bin/compiler/clang++", "bin/clang++"]

def _tools(*names):
    return ["{bin}/" + name for name in names]

def _libraries(*names):
    return [directory + name for name in names for directory in ("lib/", "components/*/")]

_INTEL_LIBRARIES = ["libimf.so", "libintlc.so.?", "libirng.so", "libsvml.so", "libz.so.?"]

# Before 2025.3 the driver reaches libspirv through lib/clang/N/../.., so a sandbox needs some file there.
_RESOURCE_DIRECTORY = ["lib/clang/*/include/stddef.h"]

# The files that each kind of action reads; toolchain/toolchain.bzl combines them.
_GROUPS = {
    "amd_builtins": ["*/clc/remangled-l64-signed_char.libspirv-amdgcn*.bc"],
    "amd_link": _tools("lld") + ["lib/devicelib-*amd*.bc"] + _RESOURCE_DIRECTORY,
    "bundler": _tools("append-file", "clang-offload-bundler", "clang-offload-packager", "llvm-objcopy"),
    "compiler_headers": ["lib/clang/*/include/**", "lib/clang/*/share/*", "opt/compiler/include/*"],
    "coverage": _tools("llvm-cov") + ["lib/clang/*/lib/x86_64*/libclang_rt.profile.a", "lib/clang/*/lib/linux/libclang_rt.profile-x86_64.a"],
    "cpu_runtime": [
        directory + name
        for directory in ("lib/", "lib/intel-ocl-cpu/")
        for name in ("*.rtl", "cl.cfg", "cllibrary*.o", "libcommon_clang.so.*", "libintelocl.so", "libocl_svml_*.so")
    ] + _libraries("libOpenCL.so.?", "libstdc++.so.?", "libtbb.so.12", "libtbbmalloc.so.?", *_INTEL_LIBRARIES),
    "driver_libraries": ["lib/libz.so.?"],
    "headers": ["include/%s/**" % name for name in ("CL", "std", "sycl", "syclcompat")] + ["include/syclcompat.hpp", "include/ur_*"],
    "host_libraries": ["lib/libsycl-devicelib-host.a"],
    "linker": _tools("file-table-tform", "llvm-foreach", "llvm-link", "sycl-post-link"),
    "nvidia_builtins": ["*/clc/remangled-l64-signed_char.libspirv-nvptx64*.bc"],
    "nvidia_link": ["lib/devicelib-*cuda.bc"] + _RESOURCE_DIRECTORY,
    "opencl_aot": ["bin/opencl-aot"],
    # A conda environment's libraries need its libstdc++. sycl.conda avoids those that do, and has none.
    "runtime": _libraries(*(_INTEL_LIBRARIES + [
        "libOpenCL.so.?",
        "libhwloc.so.15",
        "libiconv.so.?",
        "libicudata.so.??",
        "libicuuc.so.??",
        "liblzma.so.?",
        "libstdc++.so.?",
        "libsycl-fallback-*.spv",
        "libsycl-native-*.spv",
        "libumf.so.?",
        "libur_adapter_*.so.?",
        "libur_loader.so.?",
        "libxml2.so.16",
        "libxml2.so.2",
    ])),
    "spirv_link": _tools("llvm-spirv", "spirv-to-ir-wrapper") + ["lib/libsycl-*.bc"],
    "wrapper": _tools("clang-offload-wrapper", "llvm-objcopy"),
}

_UNUSED = ["lib/libsycl-*san*.bc", "lib/libsycl-*-amdhsa.bc", "lib/libsycl-*-cuda.bc"]

# The separate oneAPI components that the runtime needs, relative to the compiler's directory.
_COMPONENTS = ["tbb", "tcm", "umf"]

_NOT_FOUND = """\
No SYCL compiler was found in {}. Add to MODULE.bazel:

    sycl = use_extension("@rules_sycl//sycl:extensions.bzl", "sycl")
    sycl.conda(version = "2025.3.2")  # or sycl.local(path = ...), sycl.archive(...)

To skip SYCL targets instead, build with --@rules_sycl//sycl:enable=false."""

_NOT_THERE = """\
No SYCL compiler was found in {}.
The directory that MODULE.bazel names, or its compiler/latest, must hold bin/compiler/clang++ or bin/clang++,
include/sycl/sycl.hpp and lib/libsycl.so.N."""

def _sycl_compiler_impl(repository_ctx):
    given = fetch_source(repository_ctx, "compiler")
    places = [given] if given else usual_places(
        repository_ctx,
        ["CMPLR_ROOT", "DPCPP_ROOT", "ONEAPI_ROOT"],
        ["icpx", "clang++"],
        ["/opt/intel/oneapi", repository_ctx.os.environ.get("HOME", "") + "/intel/oneapi"],
    )
    candidates = [root for place in places for root in (place, place.get_child("compiler/latest"))]
    watch(repository_ctx, candidates, ["include/sycl/version.hpp"])
    roots = [root for root in candidates if first_existing(root, _DRIVERS) and root.get_child("include/sycl/sycl.hpp").exists and _libsycl(root)]
    if not roots:
        write_build(repository_ctx, "sycl_toolchain", {"missing": (_NOT_THERE if given else _NOT_FOUND).format(describe(repository_ctx, places))})
        return
    root = roots[0].realpath
    for name in ["bin", "include", "lib", "opt", "share"]:
        if root.get_child(name).exists:
            repository_ctx.symlink(root.get_child(name), name)
    for name in _COMPONENTS if root.dirname.basename == "compiler" else []:
        directory = root.dirname.dirname.get_child(name, "latest/lib")
        if directory.exists:
            repository_ctx.symlink(directory, "components/" + name)

    icpx = root.get_child(_DRIVERS[0]).exists
    driver = _DRIVERS[0 if icpx else 1]
    groups = {name: _glob([pattern.format(bin = driver.rpartition("/")[0]) for pattern in patterns]) for name, patterns in _GROUPS.items()}
    write_build(
        repository_ctx,
        "sycl_toolchain",
        {
            "adapters": repository_ctx.attr.adapters,
            "compiler": driver,
            "icpx": icpx,
            "libsycl": "lib/" + _libsycl(root),
            "loader_variable": _loader_variable(repository_ctx, root),
            "version": repository_ctx.attr.version if is_downloaded(repository_ctx) or not icpx else _probe_version(repository_ctx, driver),
        },
        groups | {
            toolkit: 'select({{"@rules_sycl//sycl/private:needs_{}": "@{}{}//:toolkit", "//conditions:default": None}})'.format(
                vendor,
                repository_ctx.attr.toolkit_prefix,
                toolkit,
            )
            for vendor, toolkit in {"cuda": "cuda", "hip": "rocm", "intel": "ocloc"}.items()
        },
    )

def _glob(patterns):
    """Writes a glob in which, unlike in Bazel's, "?" stands for one digit."""
    for _ in range(2):
        patterns = [pattern.replace("?", digit, 1) for pattern in patterns for digit in ("0123456789" if "?" in pattern else "0").elems()]
    return "glob({}, exclude = {}, allow_empty = True)".format(patterns, _UNUSED)

def _libsycl(root):
    """Returns the runtime's soname, or None."""
    directory = root.get_child("lib")
    names = [path.basename for path in directory.readdir(watch = "no")] if directory.exists else []
    return ([name for name in names if name.startswith("libsycl.so.") and name.removeprefix("libsycl.so.").isdigit()] + [None])[0]

def _loader_variable(repository_ctx, root):
    """Returns what names a library to the OpenCL loader: conda has ocl-icd, and oneAPI the loader of Khronos."""
    loader = root.get_child("lib/libOpenCL.so.1")
    if loader.exists and "OCL_ICD_FILENAMES" not in repository_ctx.read(loader, watch = "no"):
        return "OCL_ICD_VENDORS"
    return "OCL_ICD_FILENAMES"

def _probe_version(repository_ctx, driver):
    banner = repository_ctx.execute([repository_ctx.path(driver), "--intel", "--version"]).stdout
    return banner.partition("Compiler ")[2].partition(" ")[0]

sycl_compiler = repository_rule(
    implementation = _sycl_compiler_impl,
    attrs = SOURCE_ATTRS | {
        "adapters": attr.string_list(),
        "toolkit_prefix": attr.string(doc = "What the names of its toolkits' repositories start with."),
        "version": attr.string(),
    },
)
