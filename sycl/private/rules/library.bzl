"""The rule behind sycl_library.

sources.bzl sorts the target's files, and objects.bzl has the toolchain compile them and link their device code.
This file archives the objects and provides CcInfo, so that any C++ rule can depend on the library.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "TOOLCHAINS")
load("//sycl/private:runtime.bzl", "with_runtime_module")
load(":attrs.bzl", "COMMON_ATTRS", "COMPILED", "deps_attr", "like_cc")
load(":configuration.bzl", "context_of")
load(":device_code.bzl", "device_code_below", "named_header", "prebuilt_files", "with_library")
load(":objects.bzl", "build_objects", "collect_runfiles")
load(":sources.bzl", "prepare_sources")
load(":whole_program.bzl", "as_member")

visibility(["//docs", "//sycl/..."])

def _sycl_library_impl(ctx):
    context = context_of(ctx)
    sources = prepare_sources(ctx, context)
    below = device_code_below(ctx.attr, prebuilt_files(ctx.files))
    built = build_objects(ctx, context, sources, below)
    library = _archive(ctx, sources, built)
    return library_providers(ctx, context, sources, built, [library] if library else [], sources.libraries, _files(library))

def library_providers(ctx, context, sources, built, own, prebuilt, files):
    """Returns what a sycl_library or sycl_import provides.

    Args:
      ctx: The rule context.
      context: SyclContextInfo.
      sources: The result of prepare_sources.
      built: The result of build_objects.
      own: The LibraryToLink of `built.outputs`, in a list.
      prebuilt: More libraries.
      files: Its default outputs.

    Returns:
      A list of providers.
    """
    runtime = sources.compilation.runtime

    # cc_shared_library keeps only what a library in its graph owns, so the runtime is listed here.
    linker_input = cc_common.create_linker_input(
        owner = ctx.label,
        libraries = depset(own + built.libraries + prebuilt + runtime.libraries),
        user_link_flags = built.linkopts,
        additional_inputs = depset(built.linker_inputs),
    )
    deps = ctx.attr.deps + getattr(ctx.attr, "implementation_deps", []) + named_header(ctx.attr)
    linking = [dep[CcInfo].linking_context for dep in deps] + [runtime.linking_context]
    return [
        DefaultInfo(files = depset(files), runfiles = collect_runfiles(ctx, sources)),
        CcInfo(
            compilation_context = with_runtime_module(sources.exported, runtime, sources.cc),
            linking_context = cc_common.create_linking_context(
                linker_inputs = depset([linker_input], transitive = [item.linker_inputs for item in linking], order = "topological"),
            ),
        ),
        with_library(ctx.attr, as_member(ctx, context, built, own + built.libraries), built.compiled.device_code if built.compiled and ctx.attr.rdc else {}),
    ] + built.providers

def _archive(ctx, sources, built):
    if not built.outputs.objects and not built.outputs.pic_objects:
        return None

    # The shared library of dynamic mode names the runtime's, to be initialized after it.
    main = sources.compilation.runtime.libraries[0].dynamic_library
    _, linked = cc_common.create_linking_context_from_compilation_outputs(
        name = ctx.label.name,
        compilation_outputs = built.outputs,
        alwayslink = ctx.attr.alwayslink or built.alwayslink,
        disallow_dynamic_library = ctx.attr.linkstatic,
        user_link_flags = built.linkopts + [main.path],
        additional_inputs = built.linker_inputs + [main],
        **sources.cc
    )
    return linked.library_to_link

def _files(library):
    if not library:
        return []
    files = [library.static_library or library.pic_static_library, library.resolved_symlink_dynamic_library]
    return [file for file in files if file]

LIBRARY_ATTRS = COMMON_ATTRS | {
    "alwayslink": attr.bool(doc = like_cc("alwayslink") + " Device images do not need it."),
    "hdrs": attr.label_list(doc = like_cc("hdrs"), allow_files = True, flags = COMPILED),
    "implementation_deps": deps_attr("implementation_deps"),
    "include_prefix": attr.string(doc = like_cc("include_prefix")),
    "linkstatic": attr.bool(doc = like_cc("linkstatic")),
    "rdc": attr.bool(doc = "Whether the kernels of dependent targets may call this library's `SYCL_EXTERNAL` functions."),
    "strip_include_prefix": attr.string(doc = like_cc("strip_include_prefix")),
    "textual_hdrs": attr.label_list(doc = like_cc("textual_hdrs"), allow_files = True),
}

sycl_library = rule(
    implementation = _sycl_library_impl,
    doc = "A C++ library whose sources may hold SYCL kernels. Any C++ rule can depend on it. " +
          "Its architecture attributes apply to its own sources only.",
    attrs = LIBRARY_ATTRS,
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)
