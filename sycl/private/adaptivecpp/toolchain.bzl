"""The toolchain rule of AdaptiveCpp.

repository.bzl declares it. It hands the rules this directory's versions of the seven functions that sycl/private/context.bzl specifies.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:providers.bzl", "SyclToolchainInfo")
load(":compile.bzl", "compile")
load(":configure.bzl", "configure", "target_flags")
load(":link.bzl", "link")
load(":runtime.bzl", "runtime")

def _refuse_to_precompile(ctx, _build, _compilation, _header):
    fail(("{}: a precompiled header needs DPC++, and the compiler is AdaptiveCpp. " +
          "Remove it, or use it only under a select() on @rules_sycl//sycl:is_dpcpp.").format(label_text(ctx.label)))

_ACTIONS = struct(
    compile = compile,
    configure = configure,
    link = link,
    precompile = _refuse_to_precompile,
    prepare = lambda ctx, build, flags: {},
    runtime = runtime,
    target_flags = target_flags,
)

def _adaptivecpp_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(missing = "", sycl = SyclToolchainInfo(
        actions = _ACTIONS,
        compiler = ctx.file.compiler,
        compiler_files = depset([ctx.file.compiler] + ctx.files.compiler_files + ctx.files.headers),
        flags = [],
        implementation = "adaptivecpp",
        internal = struct(
            backends = [file.basename.removeprefix("librt-backend-").removesuffix(".so") for file in ctx.files.runtime if file.basename.startswith("librt-backend-")],
            features = ctx.attr._features[cc_common.CcToolchainInfo],
            headers = depset(ctx.files.headers),
            installation = ctx.attr.installation,
            library = ctx.file.library,
            link_flags = ctx.attr.link_flags,
            root = ctx.label.workspace_root,
            runtime = ctx.files.runtime,
            sources = {file.basename: file for file in ctx.files._sources},
        ),
        version = ctx.attr.version,
    ))]

adaptivecpp_toolchain = rule(
    implementation = _adaptivecpp_toolchain_impl,
    doc = "An installed AdaptiveCpp, whose files are at the top of a repository.",
    attrs = {
        "compiler": attr.label(doc = "The acpp driver.", allow_single_file = True),
        "compiler_files": attr.label_list(doc = "Its configuration, its plugin and its Clang.", allow_files = True),
        "headers": attr.label_list(allow_files = True),
        "installation": attr.string(doc = "The directory on the machine."),
        "library": attr.label(doc = "The shared library to link.", allow_single_file = True),
        "link_flags": attr.string_list_dict(doc = "What else acpp would link, for each list of flows such as `generic;cuda`."),
        "runtime": attr.label_list(doc = "What programs load.", allow_files = True),
        "version": attr.string(),
        "_features": attr.label(default = "//sycl/private/toolchain:features"),
        "_sources": attr.label_list(default = [":environment.c", ":require_gpu.cpp"], allow_files = True),
    },
)
