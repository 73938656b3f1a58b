"""The attributes that the rules share.

library.bzl, binary.bzl and the others add their own to COMMON_ATTRS. docs/rules.md is generated from the `doc` strings.
"""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "CC_TOOLCHAIN_ATTRS")
load("//sycl/private:overrides.bzl", "VENDORS")
load("//sycl/private:providers.bzl", "SyclPrecompiledHeaderInfo")
load("//sycl/private:settings.bzl", "SETTING_NAMES")
load(":configuration.bzl", "CONFIGURATION_ATTRS")
load(":device_code.bzl", "device_code_aspect")

visibility("//sycl/...")

# Marks the attributes in which --compile_one_dependency looks for a file.
COMPILED = ["DIRECT_COMPILE_TIME_INPUT"]

def like_cc(name):
    """Returns the documentation of an attribute that the C++ rules have too."""
    return "As `{}` of the C++ rules.".format(name)

def deps_attr(name):
    """Returns an attribute for C++ and SYCL libraries."""
    return attr.label_list(doc = like_cc(name), providers = [CcInfo], aspects = [device_code_aspect])

COMMON_ATTRS = CC_TOOLCHAIN_ATTRS | CONFIGURATION_ATTRS | {
    name: attr.string_list(doc = like_cc(name))
    for name in ["conlyopts", "copts", "cxxopts", "defines", "includes", "linkopts", "local_defines"]
} | {
    name: attr.label_list(doc = like_cc(name), allow_files = True)
    for name in ["additional_compiler_inputs", "additional_linker_inputs", "data"]
} | {
    name: attr.string_list(doc = "Replaces `--@rules_sycl//sycl:{}`, unless empty.".format(name))
    for name in SETTING_NAMES
} | {
    vendor + "_copts": attr.string_list(
        doc = "Like `copts`, for the passes and the back end of the architectures in `{}_arch` only.".format(vendor),
    )
    for vendor in VENDORS
} | {
    "deps": deps_attr("deps"),
    "jit": attr.bool(doc = "Replaces `--@rules_sycl//sycl:jit`, if given.", default = True),
    "precompiled_header": attr.label(
        doc = "A header to precompile, which each C++ source then includes first. To share one between targets, " +
              "name a `sycl_precompiled_header`, on which the target then depends privately.",
        allow_files = True,
        providers = [SyclPrecompiledHeaderInfo],
    ),
    "srcs": attr.label_list(
        doc = "C++ sources, which the SYCL compiler compiles; C and assembly, which the C++ toolchain compiles; " +
              "private headers; and prebuilt objects and libraries.",
        allow_files = True,
        flags = COMPILED,
    ),
    "_runtime": attr.label(default = "//sycl/private:runtime"),
}
