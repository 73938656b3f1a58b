"""The rule behind sycl_library, and the one that shares its work between configurations."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "TOOLCHAINS")
load("//sycl/private:overrides.bzl", "inputs_transition", "passes_transition")
load("//sycl/private:providers.bzl", "SyclPassesInfo", "SyclRuntimeInfo")
load("//sycl/private:runtime.bzl", "with_runtime_module")
load(":attrs.bzl", "COMMON_ATTRS", "deps_attr", "like_cc")
load(":configuration.bzl", "context_of")
load(":device_code.bzl", "device_code_below", "named_header", "prebuilt_files", "with_library")
load(":objects.bzl", "build_objects", "collect_runfiles")
load(":sources.bzl", "prepare_sources")
load(":whole_program.bzl", "as_member")

visibility(["//docs", "//sycl/..."])

PASSES_SUFFIX = ".passes"

def _sycl_library_impl(ctx):
    context = context_of(ctx)
    if context.error:
        return [CcInfo()]
    sources = prepare_sources(ctx, context, str(ctx.label))
    below = device_code_below(ctx.attr, prebuilt_files(ctx.files))
    built = build_objects(ctx, context, sources, below, _shared_work(ctx, context))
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
    runtime = ctx.attr._runtime[SyclRuntimeInfo]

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
        DefaultInfo(files = depset(files), runfiles = collect_runfiles(ctx)),
        CcInfo(
            compilation_context = with_runtime_module(sources.exported, runtime, sources.cc),
            linking_context = cc_common.create_linking_context(
                linker_inputs = depset([linker_input], transitive = [item.linker_inputs for item in linking], order = "topological"),
            ),
        ),
        with_library(ctx.attr, as_member(ctx, context, built, own + built.libraries), built.compiled.device_code if built.compiled and ctx.attr.rdc else {}),
    ] + built.providers

def _shared_work(ctx, context):
    """Returns what each single-pass configuration does, that of the first target first."""
    first = context.build.targets[0].name
    splits = ctx.split_attr.passes
    work = [splits[key][SyclPassesInfo].work for key in sorted(splits, key = lambda key: key != first) if splits[key]]
    return [item for item in work if item]

def _archive(ctx, sources, built):
    if not built.outputs.objects and not built.outputs.pic_objects:
        return None

    # The shared library of dynamic mode names the runtime's, to be initialized after it.
    main = ctx.attr._runtime[SyclRuntimeInfo].libraries[0].dynamic_library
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
    "hdrs": attr.label_list(doc = like_cc("hdrs"), allow_files = True),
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
    attrs = LIBRARY_ATTRS | {"passes": attr.label(doc = "Private: set by the macro.", cfg = passes_transition)},
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)

def _sycl_passes_impl(ctx):
    context = context_of(ctx)
    if context.error or not context.single_pass:
        return [SyclPassesInfo(work = None)]
    compilation = prepare_sources(ctx, context, str(ctx.label).removesuffix(PASSES_SUFFIX)).compilation
    return [SyclPassesInfo(work = context.actions.share(ctx, context.build, compilation) if compilation.sources else None)]

sycl_passes = rule(
    implementation = _sycl_passes_impl,
    doc = "Does a sycl_library's work for one device target; see overrides.bzl.",
    attrs = LIBRARY_ATTRS | {
        name: attr.label_list(allow_files = True, cfg = inputs_transition)
        for name in ["additional_compiler_inputs", "additional_linker_inputs", "data", "deps", "hdrs", "implementation_deps", "srcs", "textual_hdrs"]
    } | {"_inputs": attr.label(default = "//sycl/private:context", cfg = inputs_transition)},
    fragments = ["cpp"],
    provides = [SyclPassesInfo],
    toolchains = TOOLCHAINS,
)
