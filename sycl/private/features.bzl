"""The toolchain features that carry the flags of SYCL actions.

They are defined in toolchain/internal/features.
"""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "with_feature_set")
load(":catalogue.bzl", "ACTIONS", "FEATURES")

SYCL_ACTIONS = ACTIONS

def sycl_features():
    """Returns the features, for cc_common.create_cc_toolchain_config_info."""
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
        with_features = [with_feature_set(not_features = [entry.unless])] if entry.unless else [],
    )
