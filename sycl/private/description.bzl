"""Describes the toolchain and settings in force, for syclconfig.

`syclconfig doctor` builds //sycl:description and reads the JSON file; see toolchain/internal/doctor/toolchain.go.
"""

load(":providers.bzl", "SyclContextInfo")

visibility("//sycl/...")

def _sycl_description_impl(ctx):
    context = ctx.attr._context[SyclContextInfo]
    output = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(output, json.encode_indent({"error": context.error} if context.error else context.build.description))
    return [DefaultInfo(files = depset([output]))]

sycl_description = rule(
    implementation = _sycl_description_impl,
    doc = "Writes NAME.json, with paths as actions see them.",
    attrs = {"_context": attr.label(default = "//sycl/private:context")},
)
