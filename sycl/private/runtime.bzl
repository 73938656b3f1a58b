"""The toolchain's runtime, for the SYCL rules and for C++ rules.

//sycl/private:runtime has the toolchain make its runtime linkable, once for a configuration, and every SYCL rule depends on
it. //sycl:runtime offers the same as a C++ library.
"""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":context.bzl", "CC_TOOLCHAIN_ATTRS", "TOOLCHAINS")
load(":overrides.bzl", "SETTINGS_ATTRS", "settings_of")
load(":providers.bzl", "SyclRuntimeInfo", "TOOLCHAIN_TYPE")

visibility("//sycl/...")

def cc_arguments(ctx, requested = [], unsupported = []):
    """Returns the arguments that every cc_common call takes.

    Args:
      ctx: The rule context.
      requested: More features to request of the C++ toolchain.
      unsupported: More features to turn off.

    Returns:
      A dict.
    """
    cc_toolchain = find_cc_toolchain(ctx)
    return {
        "actions": ctx.actions,
        "cc_toolchain": cc_toolchain,
        "feature_configuration": cc_common.configure_features(
            ctx = ctx,
            cc_toolchain = cc_toolchain,
            requested_features = ctx.features + requested,
            # The C++ compiler cannot check headers that hold kernels.
            unsupported_features = ctx.disabled_features + unsupported + ["header_modules", "layering_check", "parse_headers"],
        ),
    }

def as_module(name, headers, cc):
    """Gives a compilation context a module map of all its headers, which layering_check reads.

    Args:
      name: The name of the map.
      headers: The compilation context.
      cc: The arguments that every cc_common call takes.

    Returns:
      A compilation context.
    """
    if not _has_modules(cc):
        return headers
    return cc_common.compile(name = name, textual_hdrs = headers.headers.to_list(), compilation_contexts = [headers], **cc)[0]

def with_runtime_module(own, runtime, cc):
    """Lets the direct dependents of a library with the compilation context `own` include SYCL's headers under layering_check."""
    if not _has_modules(cc):
        return own
    return cc_common.merge_cc_infos(direct_cc_infos = [CcInfo(compilation_context = context) for context in (own, runtime.compilation_context)]).compilation_context

def runtime_for(runtime, flags):
    """Returns the variant of a SyclRuntimeInfo that code with some compiler flags needs."""
    return ([variant for flag, variant in runtime.variants.items() if flag in flags] + [runtime])[0]

def _has_modules(cc):
    return cc_common.is_enabled(feature_configuration = cc["feature_configuration"], feature_name = "module_maps")

def _sycl_runtime_impl(ctx):
    resolved = ctx.toolchains[TOOLCHAIN_TYPE]
    if not resolved or not resolved.sycl:
        return []  # //sycl/private:settings says why
    cc = cc_arguments(ctx, unsupported = ["thin_lto"])
    runtime = resolved.sycl.actions.runtime(ctx, resolved.sycl, cc, ctx.attr.headers[CcInfo].compilation_context)
    return [runtime_for(runtime, ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + settings_of(ctx).copts[""])]

sycl_runtime = rule(
    implementation = _sycl_runtime_impl,
    doc = "Provides SyclRuntimeInfo.",
    attrs = CC_TOOLCHAIN_ATTRS | SETTINGS_ATTRS | {
        "headers": attr.label(providers = [CcInfo]),
        "_device": attr.label(default = "//sycl:device"),
        "_test_environment_header": attr.label(default = ":test_environment.h", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = TOOLCHAINS,
)

def _runtime_library_impl(ctx):
    runtime = ctx.attr._runtime[SyclRuntimeInfo]
    if hasattr(runtime, "not_for_cc"):
        fail("Cannot use @rules_sycl//sycl:runtime: " + runtime.not_for_cc)

    # Nothing that a C++ compiler makes refers to these objects.
    _, linked = cc_common.create_linking_context_from_compilation_outputs(
        name = "sycl_runtime",
        compilation_outputs = cc_common.create_compilation_outputs(objects = depset(runtime.objects), pic_objects = depset(runtime.objects)),
        alwayslink = True,
        disallow_dynamic_library = True,
        **cc_arguments(ctx)
    )
    own = cc_common.create_linker_input(owner = ctx.label, libraries = depset([linked.library_to_link] + runtime.libraries))
    return [
        DefaultInfo(runfiles = runtime.runfiles),
        runtime,
        CcInfo(
            compilation_context = runtime.compilation_context,
            linking_context = cc_common.create_linking_context(
                linker_inputs = depset([own], transitive = [runtime.linking_context.linker_inputs], order = "topological"),
            ),
        ),
    ]

runtime_library = rule(
    implementation = _runtime_library_impl,
    doc = "The runtime as a C++ library.",
    attrs = CC_TOOLCHAIN_ATTRS | {
        "_runtime": attr.label(default = "//sycl/private:runtime"),
        "_settings": attr.label(doc = "Says why, if there is no toolchain.", default = "//sycl/private:settings"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)
