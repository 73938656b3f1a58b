"""The toolchain rule of DPC++: Intel's icpx, or intel/llvm.

layout.bzl declares it with the compiler's files. It hands the rules DPC++'s versions of the seven functions that
sycl/private/context.bzl specifies, and keeps the files and flags that those read in the field `internal`.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:providers.bzl", "SyclToolchainInfo")
load("//sycl/private/dpcpp/runtime:runtime.bzl", "runtime")
load(":actions/compile.bzl", "compile")
load(":actions/link.bzl", "link")
load(":actions/precompile.bzl", "precompile", "prepare")
load(":command.bzl", "target_flags")
load(":configure.bzl", "configure")
load(":toolkit.bzl", "SyclToolkitInfo", "directory_of")

visibility("//sycl/...")

_ACTIONS = struct(compile = compile, configure = configure, link = link, precompile = precompile, prepare = prepare, runtime = runtime, target_flags = target_flags)

# The groups of a compiler's files. layout.bzl says what is in each.
_GROUPS = [
    "amd_builtins",
    "amd_link",
    "bundler",
    "compiler_headers",
    "coverage",
    "cpu_runtime",
    "device_asan",
    "driver_libraries",
    "headers",
    "host_libraries",
    "host_linker",
    "linker",
    "nvidia_builtins",
    "nvidia_link",
    "opencl_aot",
    "runtime",
    "spirv_link",
    "wrapper",
]

# The features' flags that icpx 2024 knows by another name.
_SPELLINGS_OF_2024 = {"-fsycl-range-rounding=disable": "-Xclang=-fsycl-disable-range-rounding"}

def _dpcpp_toolchain_impl(ctx):
    files = ctx.files
    toolkits = {
        backend: toolkit[SyclToolkitInfo]
        for backend, toolkit in {"amd": ctx.attr.rocm, "intel": ctx.attr.ocloc, "nvidia": ctx.attr.cuda}.items()
        if toolkit
    }
    cpu_device = [file for file in files.cpu_runtime if file.basename == "libintelocl.so"]
    cpu_environment = {ctx.attr.loader_variable: cpu_device[0].path if cpu_device else ""}
    driver = [ctx.file.compiler] + files.driver_libraries
    sources = {file.basename: file for file in files._sources}
    internal = struct(
        adapters = files.adapters,
        backends = _backends(files, toolkits, cpu_environment),
        builder = ctx.attr._builder[DefaultInfo].files_to_run,
        checked = ctx.attr.checked,
        compiler = ctx.file.compiler,
        coverage = files.coverage + files.driver_libraries,
        cpu_environment = cpu_environment,
        # The C++ rules search these for SYCL's headers. The SYCL compiler's driver finds them by itself.
        cxx_includes = [sources["cg_types.hpp"].dirname.removesuffix("/sycl/detail"), directory_of(ctx) + "/include"],
        device_asan = files.device_asan,
        features = ctx.attr._features[cc_common.CcToolchainInfo],
        files = {
            "compile": depset(driver + files.headers + files.compiler_headers),
            "driver": depset(driver),
            "link": depset(driver + files.bundler + files.linker + files.wrapper),
            "wrap": depset(driver + files.wrapper),
        },
        flags = ["--intel"] if ctx.attr.icpx else [],
        headers = depset(files.headers),
        host_libraries = files.host_libraries,
        host_linker = files.host_linker + files.driver_libraries,
        icpx = ctx.attr.icpx,
        libsycl = ctx.file.libsycl,
        opencl_aot = files.opencl_aot[0] if files.opencl_aot and cpu_device else None,
        root = directory_of(ctx),
        runtime = [ctx.file.libsycl] + files.runtime + files.cpu_runtime,
        sources = sources,
        spellings = _SPELLINGS_OF_2024 if ctx.attr.version.startswith("2024.") else {},
        toolkits = toolkits,
    )
    return [platform_common.ToolchainInfo(missing = "", sycl = SyclToolchainInfo(
        actions = _ACTIONS,
        compiler = ctx.file.compiler,
        compiler_files = internal.files["compile"],
        flags = internal.flags,
        implementation = "dpcpp",
        internal = internal,
        version = ctx.attr.version,
    ))]

def _backends(files, toolkits, cpu_environment):
    """Says for each backend what its actions need beyond the common files."""
    search_path = {"LD_LIBRARY_PATH": ":".join({file.dirname: None for file in files.cpu_runtime})}
    backends = {
        "cpu": _backend(link = files.spirv_link + files.opencl_aot + files.cpu_runtime, environment = cpu_environment | search_path),
        "spirv": _backend(link = files.spirv_link),
    }
    if "nvidia" in toolkits:
        cuda = toolkits["nvidia"]
        backends["nvidia"] = _backend(cuda, files.nvidia_builtins, files.nvidia_link, ["--cuda-path=" + cuda.root, "-Wno-unknown-cuda-version"])
    if "amd" in toolkits:
        rocm = toolkits["amd"]
        backends["amd"] = _backend(rocm, files.amd_builtins, files.amd_link, ["--rocm-device-lib-path={}/bitcode".format(rocm.root)])
    if "intel" in toolkits:
        ocloc = toolkits["intel"]

        # With -g, ocloc copies uninitialized memory into symbol names. This makes malloc clear it.
        backends["intel"] = _backend(ocloc, link = files.spirv_link, tool_dirs = [ocloc.root + "/bin"], environment = {"MALLOC_PERTURB_": "255"})
    return backends

def _backend(toolkit = None, builtins = [], link = [], flags = [], tool_dirs = [], environment = {}):
    return struct(
        environment = environment,
        files = {
            "compile": depset(builtins, transitive = [toolkit.compile_files] if toolkit else []),
            "link": depset(builtins + link, transitive = [toolkit.link_files] if toolkit else []),
        },
        flags = flags,
        libspirv = builtins[0] if builtins else None,
        tool_dirs = tool_dirs,
    )

dpcpp_toolchain = rule(
    implementation = _dpcpp_toolchain_impl,
    doc = "A SYCL compiler and runtime in one directory, with the toolkits that the build needs.",
    attrs = {name: attr.label_list(allow_files = True) for name in _GROUPS} | {
        "adapters": attr.label_list(doc = "More shared libraries for the runtime.", allow_files = True),
        "checked": attr.bool(doc = "Whether these files are known to pass the compiler check, which builds then skip."),
        "compiler": attr.label(doc = "The clang++ driver.", allow_single_file = True),
        "cuda": attr.label(providers = [SyclToolkitInfo]),
        "icpx": attr.bool(doc = "Whether this is Intel's compiler and not intel/llvm."),
        "libsycl": attr.label(doc = "The runtime, under its soname.", allow_single_file = True),
        "loader_variable": attr.string(doc = "The environment variable that names a library to the OpenCL loader."),
        "ocloc": attr.label(providers = [SyclToolkitInfo]),
        "path": attr.string(doc = "The directory, relative to the package."),
        "rocm": attr.label(providers = [SyclToolkitInfo]),
        "version": attr.string(),
        "_builder": attr.label(default = "//sycl/private/toolchain:builder"),
        "_features": attr.label(default = "//sycl/private/toolchain:features"),
        "_sources": attr.label_list(default = ["//sycl/private/dpcpp:sources", "//sycl/private/dpcpp/runtime:sources"], allow_files = True),
    },
)
