"""The runtime for code that is compiled with -fpreview-breaking-changes.

That flag gives the headers the binary interface of the next major release. Such code must
link libsycl-preview in place of libsycl; all other files of the runtime are the same.
"""

load("//sycl/private:providers.bzl", "SyclRuntimeInfo")

def _preview_runtime_impl(ctx):
    if SyclRuntimeInfo not in ctx.attr.runtime:
        return []  # There is no compiler, and //sycl/private:settings says why.
    preview = getattr(ctx.attr.runtime[SyclRuntimeInfo], "preview", None)
    if not preview:
        fail("-fpreview-breaking-changes needs lib/libsycl-preview.so, which this SYCL compiler lacks. Remove the flag, or choose another compiler.")
    return [preview]

preview_runtime = rule(
    implementation = _preview_runtime_impl,
    doc = "Provides the SyclRuntimeInfo that has libsycl-preview.",
    attrs = {"runtime": attr.label(doc = "The usual runtime.")},
)
