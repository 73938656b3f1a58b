"""The toolchain features that carry the flags of SYCL actions.

They are defined in toolchain/internal/features, and reach Starlark through catalogue.bzl. This file puts them into a
cc_toolchain that is never registered, so that cc_common can turn a target's features into flags.
"""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:catalogue.bzl", "FEATURES")
load(":per_file_copt.bzl", "WRITE_FLAGS")

visibility("//sycl/...")

def _features():
    return [
        feature(
            name = name,
            provides = [entry["provides"]] if entry["provides"] else [],
            flag_sets = [_flag_set(flags) for flags in entry["flag_sets"]],
        )
        for name, entry in FEATURES.items()
    ]

def _flag_set(entry):
    return flag_set(
        actions = entry.actions,
        flag_groups = [flag_group(flags = entry.flags, iterate_over = entry.iterate_over or None)],
        with_features = [with_feature_set(not_features = entry.unless)] if entry.unless else [],
    )

def _feature_config_impl(ctx):
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "sycl",
        target_system_name = "local",
        target_cpu = "k8",
        target_libc = "local",
        compiler = "sycl",
        action_configs = [WRITE_FLAGS],
        features = [feature(name = "no_legacy_features"), feature(name = "supports_pic")] + _features(),
        # cc_toolchain insists on these; none is run.
        tool_paths = [tool_path(name = name, path = "/bin/false") for name in ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objdump", "strip"]],
    )

feature_config = rule(implementation = _feature_config_impl, doc = "A C++ toolchain configuration that has the SYCL features and no tools.")
