"""Carries the architectures that "native" stands for from a repository into analysis.

repositories/native.bzl probes the machine and declares this target. context.bzl reads it if a setting has the value "native".
"""

SyclNativeInfo = provider(
    doc = "The architectures of the machine that Bazel runs on.",
    fields = {"archs": "A dict from setting name to a list of names; the `native` argument of resolve_settings."},
)

def _sycl_native_info_impl(ctx):
    return [SyclNativeInfo(archs = ctx.attr.archs)]

sycl_native_info = rule(
    implementation = _sycl_native_info_impl,
    doc = "Provides the architectures that the sycl_native repository rule found.",
    attrs = {"archs": attr.string_list_dict(doc = "The names found for each setting.")},
    provides = [SyclNativeInfo],
)
