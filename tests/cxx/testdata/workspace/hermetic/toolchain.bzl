"""C++ toolchains that only state flags. The test replaces VERSION by that of the machine's GCC."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")

def _config_impl(ctx):
    flags = [flag.replace("LIBSTDCXX", "/usr/include/c++/VERSION").replace("CONFIG", "/usr/include/x86_64-linux-gnu/c++/VERSION") for flag in ctx.attr.flags]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = ctx.label.name,
        target_system_name = "local",
        target_cpu = "k8",
        target_libc = "local",
        compiler = "clang",
        cxx_builtin_include_directories = ["/usr/include", "/usr/lib/gcc"],
        features = [feature(name = "own", enabled = True, flag_sets = [flag_set(actions = [ACTION_NAMES.cpp_compile], flag_groups = [flag_group(flags = flags)])])],
        tool_paths = [tool_path(name = name, path = "/usr/bin/" + name) for name in ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objdump", "strip"]],
    )

_config = rule(implementation = _config_impl, attrs = {"flags": attr.string_list()})

def toolchain_with(name, flags):
    _config(name = name + "_config", flags = flags)
    native.filegroup(name = name + "_files")
    cc_toolchain(name = name + "_cc", toolchain_config = name + "_config", **{group + "_files": name + "_files" for group in ["all", "compiler", "dwp", "linker", "objcopy", "strip"]})
    native.toolchain(name = name, toolchain = name + "_cc", toolchain_type = "@bazel_tools//tools/cpp:toolchain_type")
