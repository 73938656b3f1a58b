"""The rules that the toolchain repositories instantiate."""

load("//sycl/private:providers.bzl", "SyclToolkitInfo")

def _sycl_toolkit_impl(ctx):
    return [SyclToolkitInfo(
        compile_files = depset(ctx.files.compile_files),
        link_files = depset(ctx.files.compile_files + ctx.files.link_files),
        missing = ctx.attr.missing,
        root = ctx.label.workspace_root,
        version = ctx.attr.version,
    )]

sycl_toolkit = rule(
    implementation = _sycl_toolkit_impl,
    doc = "Provides SyclToolkitInfo for the repository that it is in.",
    attrs = {
        "compile_files": attr.label_list(allow_files = True),
        "link_files": attr.label_list(allow_files = True),
        "missing": attr.string(),
        "version": attr.string(),
    },
    provides = [SyclToolkitInfo],
)

# The groups of a compiler's files. repositories/compiler.bzl says what is in each.
_GROUPS = [
    "amd_builtins",
    "amd_link",
    "bundler",
    "compiler_headers",
    "coverage",
    "cpu_runtime",
    "driver_libraries",
    "headers",
    "host_libraries",
    "linker",
    "nvidia_builtins",
    "nvidia_link",
    "opencl_aot",
    "runtime",
    "spirv_link",
    "wrapper",
]

def _sycl_toolchain_impl(ctx):
    if ctx.attr.missing:
        return [platform_common.ToolchainInfo(missing = ctx.attr.missing)]
    files = ctx.files
    toolkits = {
        backend: toolkit[SyclToolkitInfo]
        for backend, toolkit in {"amd": ctx.attr.rocm, "intel": ctx.attr.ocloc, "nvidia": ctx.attr.cuda}.items()
        if toolkit
    }
    cpu_device = [file for file in files.cpu_runtime if file.basename == "libintelocl.so"]
    cpu_environment = {ctx.attr.loader_variable: cpu_device[0].path if cpu_device else ""}
    driver = [ctx.file.compiler] + files.driver_libraries
    return [platform_common.ToolchainInfo(
        adapters = files.adapters,
        backends = _backends(files, toolkits, cpu_environment),
        compiler = ctx.file.compiler,
        coverage = files.coverage + files.driver_libraries,
        cpu_environment = cpu_environment,
        files = {
            "bundle": depset(files.bundler),
            "compile": depset(driver + files.headers + files.compiler_headers),
            "link": depset(driver + files.bundler + files.linker + files.wrapper),
            "wrap": depset(driver + files.wrapper),
        },
        flags = ["--intel"] if ctx.attr.icpx else [],
        headers = depset(files.headers),
        host_libraries = files.host_libraries,
        icpx = ctx.attr.icpx,
        libsycl = ctx.file.libsycl,
        missing = "",
        opencl_aot = files.opencl_aot[0] if files.opencl_aot and cpu_device else None,
        root = ctx.label.workspace_root,
        runtime = [ctx.file.libsycl] + files.runtime + files.cpu_runtime,
        toolkits = toolkits,
        version = ctx.attr.version,
    )]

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
        has_builtins = bool(builtins),
        tool_dirs = tool_dirs,
    )

sycl_toolchain = rule(
    implementation = _sycl_toolchain_impl,
    doc = "A SYCL compiler and runtime in the repository that it is in, with the toolkits that the build needs.",
    attrs = {name: attr.label_list(allow_files = True) for name in _GROUPS} | {
        "adapters": attr.label_list(doc = "More shared libraries for the runtime.", allow_files = True),
        "compiler": attr.label(doc = "The clang++ driver.", allow_single_file = True),
        "cuda": attr.label(providers = [SyclToolkitInfo]),
        "icpx": attr.bool(doc = "Whether this is Intel's compiler and not intel/llvm."),
        "libsycl": attr.label(doc = "The runtime, under its soname.", allow_single_file = True),
        "loader_variable": attr.string(doc = "The environment variable that names a library to the OpenCL loader."),
        "missing": attr.string(doc = "Why there is no compiler, and what to do."),
        "ocloc": attr.label(providers = [SyclToolkitInfo]),
        "rocm": attr.label(providers = [SyclToolkitInfo]),
        "version": attr.string(),
    },
)
