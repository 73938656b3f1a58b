"""The rule behind sycl_library, and its twin that shares passes between configurations."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "TOOLCHAINS")
load("//sycl/private:error.bzl", "report")
load("//sycl/private:overrides.bzl", "passes_transition")
load("//sycl/private:providers.bzl", "SyclContextInfo", "SyclPassesInfo", "SyclRuntimeInfo")
load(":attrs.bzl", "COMMON_ATTRS", "deps_attr", "like_cc")
load(":objects.bzl", "build_objects", "collect_runfiles", "split_passes")
load(":rdc.bzl", "collect_rdc")
load(":sources.bzl", "prepare_sources")

PASSES_SUFFIX = ".passes"

def _sycl_library_impl(ctx):
    context = ctx.attr._context[0][SyclContextInfo]
    if context.error:
        return [CcInfo()]
    sources = prepare_sources(ctx, str(ctx.label))
    if sources.error:
        report(ctx, sources.error)
        return [CcInfo()]
    built = build_objects(ctx, context, sources, [twin[SyclPassesInfo] for twin in _twins(ctx, context)])
    runtime = ctx.attr._runtime[SyclRuntimeInfo]
    library = _archive(ctx, sources, built.outputs, runtime)

    # cc_shared_library keeps only what a library in its graph owns, so the runtime is listed here.
    linker_input = cc_common.create_linker_input(
        owner = ctx.label,
        libraries = depset(([library] if library else []) + sources.libraries + runtime.libraries),
        user_link_flags = sources.linkopts,
        additional_inputs = depset(sources.linker_inputs),
    )
    below = [dep[CcInfo].linking_context for dep in ctx.attr.deps + ctx.attr.implementation_deps] + [runtime.linking_context]
    return [
        DefaultInfo(files = depset(_files(library)), runfiles = collect_runfiles(ctx)),
        CcInfo(
            compilation_context = sources.exported,
            linking_context = cc_common.create_linking_context(
                linker_inputs = depset([linker_input], transitive = [linking.linker_inputs for linking in below], order = "topological"),
            ),
        ),
        OutputGroupInfo(compilation_outputs = depset(built.outputs.pic_objects)),
        collect_rdc(ctx.attr, built.device_code if ctx.attr.rdc else {}),
        built.instrumented,
    ]

def _twins(ctx, context):
    """Returns the twin in each single-pass configuration, that of the first target first."""
    first = context.targets[0].name
    twins = ctx.split_attr.passes
    return [twins[key] for key in sorted(twins, key = lambda key: key != first) if twins[key]]

def _archive(ctx, sources, outputs, runtime):
    if not outputs.objects and not outputs.pic_objects:
        return None

    # The shared library of dynamic mode names libsycl, to be initialized after it.
    libsycl = runtime.libraries[0].dynamic_library
    _, linked = cc_common.create_linking_context_from_compilation_outputs(
        name = ctx.label.name,
        compilation_outputs = outputs,
        alwayslink = ctx.attr.alwayslink,
        disallow_dynamic_library = ctx.attr.linkstatic,
        user_link_flags = sources.linkopts + [libsycl.path],
        additional_inputs = sources.linker_inputs + [libsycl],
        **sources.cc
    )
    return linked.library_to_link

def _files(library):
    if not library:
        return []
    files = [library.static_library or library.pic_static_library, library.resolved_symlink_dynamic_library]
    return [file for file in files if file]

_LIBRARY_ATTRS = COMMON_ATTRS | {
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
    attrs = _LIBRARY_ATTRS | {"passes": attr.label(doc = "Private: set by the macro.", cfg = passes_transition)},
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)

def _sycl_passes_impl(ctx):
    context = ctx.attr._context[0][SyclContextInfo]
    if context.single_pass and not context.error and context.pipeline == "split":
        sources = prepare_sources(ctx, str(ctx.label).removesuffix(PASSES_SUFFIX))
        if not sources.error and sources.compilation.sources:
            return [split_passes(ctx, context, sources.compilation)]
    return [SyclPassesInfo(device = {}, host = None)]

sycl_passes = rule(
    implementation = _sycl_passes_impl,
    doc = "Does a sycl_library's work for one device target; see overrides.bzl.",
    attrs = _LIBRARY_ATTRS,
    fragments = ["cpp"],
    provides = [SyclPassesInfo],
    toolchains = TOOLCHAINS,
)
