"""The repository of one SYCL compiler: oneAPI, conda's packages of it, or intel/llvm.

The module extension declares one for each `sycl.conda`, `sycl.local` and `sycl.archive` tag. It installs or finds
the compiler, links its directories into the repository, and writes a BUILD file that calls sycl_toolchain of ../layout.bzl.
"""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("//sycl/private/dpcpp:layout.bzl", "DRIVERS")
load("//sycl/private/repositories:source.bzl", "SOURCE_ATTRS", "describe", "fetch_source", "first_existing", "is_downloaded", "usual_places", "watch", "write_build")
load(":conda_lock.bzl", "PRODUCTS")
load(":shared_libraries.bzl", "used_libraries")

visibility("//sycl/...")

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
    given = fetch_source(repository_ctx, PRODUCTS["compiler"])
    places = [given] if given else usual_places(
        repository_ctx,
        ["CMPLR_ROOT", "DPCPP_ROOT", "ONEAPI_ROOT"],
        ["icpx", "dpclang++", "clang++"],
        ["/opt/intel/oneapi", repository_ctx.os.environ.get("HOME", "") + "/intel/oneapi"],
    )
    candidates = [root for place in places for root in (place, place.get_child("compiler/latest"))]
    watch(repository_ctx, candidates, ["include/sycl/version.hpp"])
    roots = [root for root in candidates if first_existing(root, DRIVERS) and root.get_child("include/sycl/sycl.hpp").exists and _libsycl(root)]
    if not roots:
        write_build(repository_ctx, "//sycl/private/toolchain:missing.bzl", "missing_toolchain", "toolchain", {"reason": (_NOT_THERE if given else _NOT_FOUND).format(describe(repository_ctx, places))})
        return
    root = roots[0].realpath
    driver = first_existing(root, DRIVERS)
    icpx = root.get_child(DRIVERS[0]).exists
    installed = not is_downloaded(repository_ctx)
    reported = _ask_for_places(repository_ctx, root, driver) if installed else {}
    for name in ["bin", "include", "lib", "lib64", "libexec", "opt", "share"]:
        if root.get_child(name).exists:
            repository_ctx.symlink(root.get_child(name), name)
    libraries = ["lib", "lib/intel-ocl-cpu"]
    for name in _COMPONENTS if root.dirname.basename == "compiler" else []:
        directory = root.dirname.dirname.get_child(name, "latest/lib")
        if directory.exists:
            repository_ctx.symlink(directory, "components/" + name)
            libraries.append("components/" + name)
    reported |= used_libraries(repository_ctx, DRIVERS[0 if icpx else 1], "lib/" + _libsycl(root), libraries)

    write_build(
        repository_ctx,
        "//sycl:toolchain.bzl",
        "sycl_toolchain",
        "toolchain",
        {
            "adapters": repository_ctx.attr.adapters,
            # The project's own tests run the compiler check on these very files.
            "checked": repository_ctx.attr.conda_version == "2025.3.2" and not repository_ctx.attr.packages,
            "loader_variable": _loader_variable(repository_ctx, root),
            "reported": reported,
            "version": _ask_for_version(repository_ctx, driver) if installed and icpx else repository_ctx.attr.version,
        },
        {
            toolkit: 'select({{"@rules_sycl//sycl/private:needs_{}": "@{}{}//:toolkit", "//conditions:default": None}})'.format(
                vendor,
                repository_ctx.attr.toolkit_prefix,
                toolkit,
            )
            for vendor, toolkit in {"cuda": "cuda", "hip": "rocm", "intel": "ocloc"}.items()
        },
    )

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

def _ask_for_places(repository_ctx, root, driver):
    """Reads from the plan of a device link where the compiler keeps its device libraries, resources and tools."""
    plan = repository_ctx.execute([driver, "-no-canonical-prefixes", "-###", "-fsycl", "-fsycl-link", "-x", "c++", "/dev/null"]).stderr
    words = [paths.normalize(word) for word in plan.split('"')[1::2]]
    inside = str(root) + "/"
    own = [(before, word.removeprefix(inside)) for before, word in zip([""] + words, words) if word.startswith(inside)]
    return {
        "device": sorted({paths.dirname(path): None for _, path in own if path.endswith(".bc")}),
        "resources": sorted({path: None for before, path in own if before == "-resource-dir"}),
        "tools": sorted({path: None for _, path in own if root.get_child(path).dirname == driver.dirname}),
    }

def _ask_for_version(repository_ctx, driver):
    banner = repository_ctx.execute([driver, "--intel", "--version"]).stdout
    return banner.partition("Compiler ")[2].partition(" ")[0]

sycl_compiler = repository_rule(
    implementation = _sycl_compiler_impl,
    attrs = SOURCE_ATTRS | {
        "adapters": attr.string_list(),
        "toolkit_prefix": attr.string(doc = "What the names of its toolkits' repositories start with."),
        "version": attr.string(),
    },
)
