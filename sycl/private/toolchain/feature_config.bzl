"""A C++ toolchain configuration that has the SYCL features and no tools."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:features.bzl", "sycl_features")

def _feature_config_impl(ctx):
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "sycl",
        target_system_name = "local",
        target_cpu = "k8",
        target_libc = "local",
        compiler = "sycl",
        features = [feature(name = "no_legacy_features")] + sycl_features(),
        # cc_toolchain insists on these; none is run.
        tool_paths = [tool_path(name = name, path = "/bin/false") for name in ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objdump", "strip"]],
    )

feature_config = rule(implementation = _feature_config_impl, doc = "Provides CcToolchainConfigInfo.")
