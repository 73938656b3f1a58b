"""C++ toolchains with the machine's GCC and their own headers. ROOT in an attribute stands for this repository."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")

def _config_impl(ctx):
    expand = lambda text: text.replace("ROOT", ctx.label.workspace_root)
    flags = ["-std=c++17"] + [expand(flag) for flag in ctx.attr.flags]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = ctx.label.name,
        target_system_name = "local",
        target_cpu = "k8",
        target_libc = "local",
        compiler = "gcc",
        builtin_sysroot = expand(ctx.attr.sysroot) or None,
        cxx_builtin_include_directories = [expand(directory) for directory in ctx.attr.directories] + ["/usr/include", "/usr/lib/gcc", "/usr/lib64/gcc"],
        features = [
            feature(name = "own", enabled = True, flag_sets = [flag_set(actions = [ACTION_NAMES.cpp_compile], flag_groups = [flag_group(flags = flags)])]),
            # No --sysroot for GCC: Debian's makes it absolute, and Bazel then refuses its headers.
            feature(name = "sysroot"),
        ],
        tool_paths = [tool_path(name = name, path = "/usr/bin/" + name) for name in ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objdump", "strip"]],
    )

_config = rule(
    implementation = _config_impl,
    attrs = {"directories": attr.string_list(), "flags": attr.string_list(), "sysroot": attr.string()},
)

def own_toolchain(name, **kwargs):
    _config(name = name + "_config", **kwargs)
    cc_toolchain(
        name = name + "_cc",
        toolchain_config = name + "_config",
        **{group + "_files": ":headers" for group in ["all", "compiler", "dwp", "linker", "objcopy", "strip"]}
    )
    native.toolchain(name = name, toolchain = name + "_cc", toolchain_type = "@bazel_tools//tools/cpp:toolchain_type")
