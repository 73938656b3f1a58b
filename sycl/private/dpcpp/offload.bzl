"""How device targets are named to the compiler driver. syclconfig runs this file too.

For sm_80, say, the driver gets -fsycl-targets=nvidia_gpu_sm_80. The flags themselves are in the
features (toolchain/internal/features); this file chooses the features and fills in their variables for command.bzl.
"""

load("//sycl/private:catalogue.bzl", "BACKENDS")
load("//sycl/private:settings/target.bzl", "device_of")

visibility("//sycl/...")

def target_alias(target):
    """Returns a target's own name in -fsycl-targets, or "" if it has none."""
    return "" if ":" in target.arch else device_of(target).alias

def offload(targets):
    """Says what makes an action generate code for some targets.

    Args:
      targets: Targets in the order that resolve_settings gives them.

    Returns:
      A struct of `features`, the names to request, and `variables`, the
      variables_extension for cc_common.create_compile_variables.
    """
    features = ["sycl_offload"]
    variables = {}
    entries = []
    for name, backend in BACKENDS.items():
        members = [target for target in targets if target.backend == name]
        if not members:
            continue
        aliases = [target_alias(target) for target in members]
        entries += [alias for alias in aliases if alias] + ([] if all(aliases) else [backend.short_triple])
        if name != "spirv":
            features.append("sycl_" + name)
            variables["sycl_%s_archs" % name] = [target.arch for target in members if not target_alias(target)]
    variables["sycl_targets"] = ",".join(entries)
    return struct(features = features, variables = variables)
