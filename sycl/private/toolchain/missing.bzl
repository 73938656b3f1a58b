"""The toolchain that stands where no compiler was found, so that only builds that need one fail.

A compiler's repository declares this in place of a real toolchain. ../context.bzl then reports the reason.
"""

def _missing_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(sycl = None, missing = ctx.attr.reason)]

missing_toolchain = rule(
    implementation = _missing_toolchain_impl,
    doc = "Makes every SYCL target fail with a message.",
    attrs = {"reason": attr.string(doc = "Why there is no compiler, and what to do.")},
)
