"""The rule behind the targets of //sycl/lib.

It takes a library's files from the chosen toolchain's repository (library_files.bzl) and provides CcInfo for them.
If the library is missing, this is where the build fails.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":context.bzl", "CC_TOOLCHAIN_ATTRS", "TOOLCHAINS")
load(":labels.bzl", "label_text")
load(":library_files.bzl", "SyclLibraryFilesInfo")
load(":macros.bzl", "requires_sycl")
load(":providers.bzl", "SyclContextInfo", "SyclRuntimeInfo")
load(":runtime.bzl", "cc_arguments")

visibility("//sycl/...")

_NO_FILES = struct(bundled = True, data = {}, headers = [], include = "", linked = [], loaded = [], missing = "", toolchain = "")

def _vendor_library_impl(ctx):
    context = ctx.attr._context[SyclContextInfo]
    files = ctx.attr.files[SyclLibraryFilesInfo] if ctx.attr.files else _NO_FILES
    compiler = context.toolchain.compiler.owner
    if files.toolchain and files.toolchain != compiler.workspace_name:
        _refuse(ctx, "only the toolchains of MODULE.bazel have it, and that of {} is declared in a BUILD file. ".format(label_text(compiler)) +
                     "Depend on a cc_import of the library instead, or use sycl.local or sycl.conda.")
    if files.missing:
        _refuse(ctx, files.missing)
    if ctx.attr.only_intel:
        _warn_if_no_device(ctx.attr.only_intel, context.build.targets)

    runtime = ctx.attr._runtime[SyclRuntimeInfo]
    cc = cc_arguments(ctx)
    carried = [runtime.carry(file, cc) for file in files.linked + files.loaded] if files.bundled else []
    names, flags = _link_by_name(ctx, files.linked + [_runtime_file(ctx, runtime, name) for name in ctx.attr.runtime_libraries])
    own = CcInfo(
        compilation_context = cc_common.create_compilation_context(
            defines = depset(ctx.attr.defines),
            direct_public_headers = files.headers,
            headers = depset(files.headers),
            system_includes = depset([files.include] if files.headers else []),
        ),
        linking_context = cc_common.create_linking_context(linker_inputs = depset([cc_common.create_linker_input(
            owner = ctx.label,
            libraries = depset(carried),
            user_link_flags = flags + ctx.attr.linkopts,
            additional_inputs = depset(names),
        )])),
    )
    runfiles = ctx.runfiles(
        files = [library.dynamic_library for library in carried],
        symlinks = {runtime.root + "/" + name: file for name, file in files.data.items()},
    )
    return [
        DefaultInfo(runfiles = runfiles.merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps])),
        cc_common.merge_cc_infos(direct_cc_infos = [own], cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]),
    ]

def _refuse(ctx, reason):
    fail("Cannot use @rules_sycl//sycl/lib:{}: {}".format(ctx.attr.part_of or ctx.label.name, reason))

def _warn_if_no_device(title, targets):
    # Only a warning, as a program may call the library on the host or on a CPU queue alone.
    if all([target.backend in ("amd", "nvidia") for target in targets]):
        # buildifier: disable=print
        print((
            "{0} cannot run on NVIDIA or AMD GPUs, and a target that depends on it is built only for {1}. A call on such a GPU's queue will throw. " +
            "Use @rules_sycl//sycl/lib:cublas, :rocblas or the like there; see docs/vendor-libraries.md of rules_sycl."
        ).format(title, ", ".join([target.name for target in targets])))

def _runtime_file(ctx, runtime, name):
    for library in runtime.libraries:
        if library.dynamic_library.basename.startswith("lib{}.so".format(name)):
            return library.dynamic_library
    return _refuse(ctx, "the SYCL compiler has no lib{}.so beside it. Install it there, or use sycl.conda.".format(name))

def _link_by_name(ctx, files):
    """Links shared libraries as a CMake build does, so that a user's own `-lOpenCL` finds them too."""
    if not files:
        return [], []
    stems = {file.basename.partition(".so")[0]: file for file in files}
    links = []
    for name, file in ({stem + ".so": file for stem, file in stems.items()} | {file.basename: file for file in files}).items():
        links.append(ctx.actions.declare_file("{}.link/{}".format(ctx.label.name, name)))
        ctx.actions.symlink(output = links[-1], target_file = file)

    # Vendors' libraries call each other without saying so, and have no run path by which to find those that they name.
    libraries = ["-l" + stem.removeprefix("lib") for stem in stems]
    return links, ["-L" + links[0].dirname, "-Wl,--push-state,--no-as-needed"] + libraries + ["-Wl,--pop-state"]

_vendor_library = rule(
    implementation = _vendor_library_impl,
    attrs = CC_TOOLCHAIN_ATTRS | {
        "defines": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "files": attr.label(providers = [SyclLibraryFilesInfo]),
        "linkopts": attr.string_list(),
        "only_intel": attr.string(doc = "The library's name in messages, if its kernels run only on the CPU and on Intel GPUs."),
        "part_of": attr.string(doc = "For a private target, the name of the public one that messages speak of."),
        "runtime_libraries": attr.string_list(doc = "Shared libraries of the SYCL runtime to link too, as `-l` names them."),
        "_context": attr.label(default = "//sycl/private:settings"),
        "_runtime": attr.label(default = "//sycl/private:runtime"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)

def vendor_library(name, files = None, deps = [], **kwargs):
    """A C++ library that comes with the toolchain.

    Args:
      name: The target's name.
      files: The name of its files in the table of libraries, if it has any.
      deps: The libraries that it needs.
      **kwargs: The other attributes of the rule.
    """
    _vendor_library(
        name = name,
        # AdaptiveCpp has none of them, and the error should name the library that the user asked for.
        files = select({
            "//sycl:is_adaptivecpp": "//sycl/private/adaptivecpp:no_library",
            "//conditions:default": "@sycl_libraries//:" + files if files else None,
        }),
        deps = select({
            "//sycl:is_adaptivecpp": [],
            "//conditions:default": deps,
        }),
        tags = ["manual"],
        target_compatible_with = requires_sycl(),
        **kwargs
    )
