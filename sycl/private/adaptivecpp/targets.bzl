"""What the settings and features mean to AdaptiveCpp. syclconfig runs this file too."""

load("//sycl/private:catalogue.bzl", "ACTIONS", "BACKENDS", "FEATURES")
load("//sycl/private:settings/words.bzl", "ON_WORDS", "words")
load("//sycl/private:settings.bzl", "resolve_settings")

visibility("//sycl/...")

# AdaptiveCpp's "compilation flow" for each backend that it has. The flow `generic` makes portable code that is compiled when the program runs.
_FLOWS = {"amd": "hip", "nvidia": "cuda", "spirv": "generic"}

_GENERIC = struct(name = "generic", id = "generic", backend = "generic", arch = "", triple = "", bundle = "")

# Features that change what the rules do, and so are not in the catalogue.
_OTHER_FEATURES = ["lean_headers", "omit_host_kernels", "per_source_link", "precompiled_header", "whole_program"]

def resolve_targets(values, jit, native = {}, cpu = "x86_64"):
    """Interprets the settings, as resolve_settings does.

    Args:
      values: A dict from setting name to its raw items.
      jit: Whether generic code joins that for the named architectures.
      native: A dict from setting name to the architectures that "native" stands for.
      cpu: The instruction set that host code is built for.

    Returns:
      The struct of resolve_settings, with the target `generic` in place of SPIR-V. If there is no error it also has
      `flows`, those of "generic", "cuda" and "hip" that are used, and the `features` and `variables` that name them to acpp.
    """

    # ON asks for a vendor's GPUs without naming one, which is what generic code is for.
    named = {
        setting: [word for word in words(setting, items) if not (jit and setting != "host_arch" and word.lower() in ON_WORDS)]
        for setting, items in values.items()
    }
    resolved = resolve_settings(named, jit, native = native, cpu = cpu)
    if resolved.error:
        return resolved
    archs = {}
    for target in resolved.targets:
        if target.backend not in _FLOWS:
            return struct(error = "{}: AdaptiveCpp cannot compile for {} ahead of time. Leave it out: generic code runs there.".format(
                "targets" if named.get("targets") else BACKENDS[target.backend].setting,
                target.name,
            ))
        archs.setdefault(_FLOWS[target.backend], []).append(target.arch)
    return struct(
        error = "",
        features = ["sycl_adaptivecpp"],
        flows = archs.keys(),
        host = resolved.host,
        host_features = resolved.host_features,
        notes = resolved.notes,
        targets = [_GENERIC if target.backend == "spirv" else target for target in resolved.targets],
        variables = {"sycl_targets": ";".join([(flow + ":" + ",".join(names)).removesuffix(":") for flow, names in archs.items()])},
    )

def check_features(names):
    """Returns a message if a feature of rules_sycl is among the names and AdaptiveCpp cannot honour it, or else ""."""
    unknown = [name for name in names if name in _OTHER_FEATURES or name in FEATURES and not _has_flags(name)]
    return "AdaptiveCpp does not have the feature {}. Turn it off, or use DPC++.".format(unknown[0]) if unknown else ""

def _has_flags(name):
    return any([ACTIONS.adaptivecpp_compile in flags.actions for flags in FEATURES[name]["flag_sets"]])
