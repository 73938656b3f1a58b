"""Describes the toolchain and settings in force, for syclconfig.

`syclconfig doctor` builds //sycl:description and reads the JSON file; see toolchain/internal/doctor/toolchain.go.
"""

load(":providers.bzl", "SyclContextInfo")

visibility("//sycl/...")

def _sycl_description_impl(ctx):
    context = ctx.attr._context[SyclContextInfo]
    output = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(output, json.encode_indent({"error": context.error} if context.error else context.build.description))
    checks = [] if context.error else getattr(context.build, "checks", [])
    return [DefaultInfo(files = depset([output])), OutputGroupInfo(compiler_checks = depset(checks))]

sycl_description = rule(
    implementation = _sycl_description_impl,
    doc = "Writes NAME.json, with paths as actions see them. Its output group compiler_checks runs the compiler check.",
    attrs = {"_context": attr.label(default = "//sycl/private:context")},
)
