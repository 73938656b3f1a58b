"""Repositories that give CUDA, ROCm's device libraries and ocloc one layout each, wherever they come from.

The module extension declares the three for each compiler. Each writes a BUILD file with a target of ../toolkit.bzl,
on which the toolchain depends only when the settings name that vendor.

None fails if its toolkit is missing: that is an error only for the builds that need it.
"""

load("//sycl/private/dpcpp:layout.bzl", "DRIVERS")
load("//sycl/private/repositories:source.bzl", "SOURCE_ATTRS", "describe", "fetch_source", "first_existing", "matching", "strings_in", "usual_places", "watch", "write_build")
load(":conda_lock.bzl", "PRODUCTS")

visibility("//sycl/...")

def _missing(repository_ctx, what, places, remedy):
    _refuse(repository_ctx, "{} was not found in {}. {}".format(what, describe(repository_ctx, places), remedy))

def _refuse(repository_ctx, message):
    write_build(repository_ctx, "//sycl/private/dpcpp:toolkit.bzl", "toolkit", "toolkit", {"missing": message})

def _found(repository_ctx, kind, version = ""):
    write_build(repository_ctx, "//sycl:toolchain.bzl", "sycl_toolkit", "toolkit", {"kind": kind, "version": version})

_CUDA_FILES = {
    "bin/fatbinary": ["bin/fatbinary"],
    "bin/ptxas": ["bin/ptxas"],
    "include/cuda.h": ["include/cuda.h", "targets/x86_64-linux/include/cuda.h"],
    "nvvm/libdevice/libdevice.10.bc": ["nvvm/libdevice/libdevice.10.bc", "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"],
}

def _cuda_toolkit_impl(repository_ctx):
    given = fetch_source(repository_ctx, PRODUCTS["cuda"])
    places = [given] if given else usual_places(repository_ctx, ["CUDA_PATH", "CUDA_HOME"], ["ptxas"], ["/usr/local/cuda", "/opt/cuda"])
    remedy = 'Add sycl.cuda(version = "12.9") or sycl.cuda(path = ...) to MODULE.bazel.'
    if repository_ctx.attr.urls or repository_ctx.attr.archives:
        remedy = "Name NVIDIA's cuda_nvcc and cuda_cudart, and from CUDA 13 on libnvvm too, in sycl.cuda(archives = {URL: SHA256, ...})."
    watch(repository_ctx, places, [candidate for name in ("bin/ptxas", "include/cuda.h") for candidate in _CUDA_FILES[name]])
    roots = [place for place in places if place.get_child("bin/ptxas").exists]
    if not roots:
        _missing(repository_ctx, "CUDA's ptxas", places, remedy)
        return

    # A conda environment or a Python package may have ptxas and little else.
    found = [{name: first_existing(root, candidates) for name, candidates in _CUDA_FILES.items()} for root in roots]
    complete = [files for files in found if all(files.values())]
    if not complete:
        absent = [name for name, file in found[0].items() if not file][0]
        watch(repository_ctx, roots[:1], _CUDA_FILES[absent])
        _missing(repository_ctx, "CUDA's " + absent, roots[:1], remedy)
        return
    for name, file in complete[0].items():
        repository_ctx.symlink(file, name)

    # The compiler accepts a toolkit only if these directories exist, also in a sandbox.
    for marker in ["bin/.keep", "lib64/.keep"]:
        repository_ctx.file(marker, executable = False)
    number = int(repository_ctx.read("include/cuda.h", watch = "no").partition("#define CUDA_VERSION")[2].partition("\n")[0].strip() or "0")
    _found(repository_ctx, "cuda", "{}.{}".format(number // 1000, number % 1000 // 10) if number else "")

# Where AMD's packages, conda, Debian and Fedora have kept the device libraries.
_ROCM_DIRECTORIES = [
    directory + "amdgcn/bitcode"
    for directory in ["", "lib/", "lib64/", "lib/llvm/", "lib/x86_64-linux-gnu/"] + [
        llvm + "/clang/*/" + below
        for llvm in ["lib/llvm/lib", "lib/llvm-*/lib", "lib64/rocm/llvm/lib", "lib"]
        for below in ["lib/", ""]
    ]
] + [""]

def _rocm_toolkit_impl(repository_ctx):
    needed = _rocm_libraries_needed(repository_ctx)
    given = fetch_source(repository_ctx, PRODUCTS["rocm"])
    places = [given] if given else usual_places(repository_ctx, ["HIP_DEVICE_LIB_PATH", "ROCM_PATH"], ["hipcc"], ["/opt/rocm", "/usr"])
    remedy = 'Add sycl.rocm(version = "6.4.3") or sycl.rocm(path = ...) to MODULE.bazel.'
    for place in places:
        roots = [place] + matching(place, "core-*")
        directories = [path for root in roots for directory in _ROCM_DIRECTORIES for path in matching(root, directory)]
        watch(repository_ctx, directories, ["ockl.bc"])
        found = [directory for directory in directories if directory.get_child("ockl.bc").exists]
        if not found:
            continue
        watch(repository_ctx, found[:1], needed)
        absent = [name for name in needed if not found[0].get_child(name).exists]
        if absent:
            _refuse(repository_ctx, "the ROCm device libraries in {} lack {}, which this SYCL compiler needs. Later releases of ROCm have dropped some libraries. {}".format(
                describe(repository_ctx, found[:1]),
                ", ".join(absent),
                remedy,
            ))
        else:
            repository_ctx.symlink(found[0], "bitcode")
            _found(repository_ctx, "rocm", repository_ctx.attr.conda_version)
        return
    _missing(repository_ctx, "AMD's device library ockl.bc", places, remedy)

def _rocm_libraries_needed(repository_ctx):
    """Lists the files without which the compiler takes a directory for no ROCm at all.

    Each library oclc_NAME_on or oclc_NAME_off sets one option of AMD's code. Which
    of them a compiler asks for has changed over time, and its executable has their names.
    """
    driver = first_existing(repository_ctx.path(repository_ctx.attr.compiler).dirname, DRIVERS)
    options = strings_in(repository_ctx, [driver], "oclc_[a-z0-9_]+_(on|off)") if driver else []
    return ["ocml.bc", "opencl.bc"] + [option + ".bc" for option in options]

def _ocloc_toolkit_impl(repository_ctx):
    root = fetch_source(repository_ctx, None)
    named = repository_ctx.getenv("RULES_SYCL_OCLOC")
    if not root and named:
        root = repository_ctx.path(named)

    places = [root] if root else usual_places(repository_ctx, [], ["ocloc"], ["/usr"])
    watch(repository_ctx, places, ["bin/ocloc"])
    found = [place for place in places if place.get_child("bin/ocloc").exists]
    if not found:
        _missing(repository_ctx, "Intel's bin/ocloc", places, "Install intel-ocloc, or add sycl.ocloc(path = ...) or sycl.ocloc(urls = ...) to MODULE.bazel.")
        return

    # A directory that was named holds all that ocloc needs; an installed ocloc uses the machine's libraries.
    whole = root and str(root) not in ["/", "/usr", "/usr/local"]
    for name in [name for name in ["bin", "lib", "lib64", "libexec"] if root.get_child(name).exists] if whole else ["bin/ocloc"]:
        repository_ctx.symlink(found[0].get_child(name), name)
    _found(repository_ctx, "ocloc")

cuda_toolkit = repository_rule(implementation = _cuda_toolkit_impl, attrs = SOURCE_ATTRS)
rocm_toolkit = repository_rule(
    implementation = _rocm_toolkit_impl,
    attrs = SOURCE_ATTRS | {"compiler": attr.label(doc = "The BUILD file of the compiler's repository.")},
)
ocloc_toolkit = repository_rule(implementation = _ocloc_toolkit_impl, attrs = SOURCE_ATTRS)
