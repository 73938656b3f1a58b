"""Describes the toolchain and settings in force, for syclconfig."""

load(":providers.bzl", "SyclContextInfo")

def _sycl_description_impl(ctx):
    context = ctx.attr._context[SyclContextInfo]
    output = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(output, json.encode_indent({"error": context.error} if context.error else _describe(context)))
    return [DefaultInfo(files = depset([output]))]

def _describe(context):
    toolchain = context.toolchain
    return {
        "adapters": [file.path for file in toolchain.adapters],
        "compiler": {
            "flags": context.flags,
            "kind": "icpx" if toolchain.icpx else "clang",
            "path": toolchain.compiler.path,
            "root": toolchain.root,
            "version": toolchain.version,
        },
        "environment": toolchain.cpu_environment,
        "error": "",
        "host_features": context.host_features,
        "opencl_aot": toolchain.opencl_aot.path if toolchain.opencl_aot else "",
        "pipeline": context.pipeline,
        "precompiled_headers": context.precompiles,
        "runtime": [file.path for file in toolchain.runtime],
        "targets": [target.name for target in context.targets],
        "toolkits": {backend: {"root": toolkit.root, "version": toolkit.version} for backend, toolkit in toolchain.toolkits.items()},
    }

sycl_description = rule(
    implementation = _sycl_description_impl,
    doc = "Writes NAME.json, with paths as actions see them.",
    attrs = {"_context": attr.label(default = "//sycl/private:context")},
)
