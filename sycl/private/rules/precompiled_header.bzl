"""The rule behind sycl_precompiled_header.

It has the toolchain precompile the header for each pass. sources.bzl hands the results to the targets that name this one.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "TOOLCHAINS")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:providers.bzl", "SyclPrecompiledHeaderInfo")
load(":attrs.bzl", "COMMON_ATTRS")
load(":configuration.bzl", "context_of")
load(":device_code.bzl", "device_code_aspect", "device_code_below", "listings")
load(":objects.bzl", "collect_runfiles")
load(":sources.bzl", "prepare_sources")

visibility(["//docs", "//sycl/..."])

def _sycl_precompiled_header_impl(ctx):
    context = context_of(ctx)
    header = ctx.file.hdr
    sources = prepare_sources(ctx, context)
    results = context.actions.precompile(ctx, context.build, sources.compilation, header)
    return [
        DefaultInfo(runfiles = collect_runfiles(ctx, sources)),
        CcInfo(
            compilation_context = sources.exported,
            linking_context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).linking_context,
        ),
        OutputGroupInfo(device_code = listings(ctx.attr)),
        SyclPrecompiledHeaderInfo(header = header, label = label_text(ctx.label), results = results),
        device_code_below(ctx.attr),
    ]

_NOT_FOR_HEADERS = ["additional_linker_inputs", "conlyopts", "data", "linkopts", "precompiled_header", "srcs"]

sycl_precompiled_header = rule(
    implementation = _sycl_precompiled_header_impl,
    doc = "A header that is precompiled once for the host and once for each device target, for all the targets that name it in " +
          "`precompiled_header`. They need the same flags as it has; one that would change the header is an error.",
    attrs = {name: value for name, value in COMMON_ATTRS.items() if name not in _NOT_FOR_HEADERS} | {
        "deps": attr.label_list(doc = "The libraries whose headers it includes.", providers = [CcInfo], aspects = [device_code_aspect]),
        "hdr": attr.label(doc = "The header.", allow_single_file = True, mandatory = True),
    },
    fragments = ["cpp"],
    provides = [CcInfo, SyclPrecompiledHeaderInfo],
    toolchains = TOOLCHAINS,
)
