"""Turns the settings of one configuration into what AdaptiveCpp's action needs.

context.bzl calls `configure` once for a configuration, and rules/sources.bzl calls `target_flags` for each target.
Both refuse the flags and features that AdaptiveCpp cannot honour.
"""

load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:overrides.bzl", "COPT_FLAGS")
load("//sycl/private:settings.bzl", "vendors")
load("//sycl/private/toolchain:cc_flags.bzl", "at_least_cxx17", "cc_command", "cc_flags")
load("//sycl/private/toolchain:per_file_copt.bzl", "has_per_file_copt")
load(":targets.bzl", "check_features", "resolve_targets")

visibility("//sycl/...")

# The back ends of the runtime, any of which serves a vendor's GPUs.
_BACKENDS = {"cuda": ["cuda"], "hip": ["hip"], "intel": ["ze", "ocl"]}

def configure(ctx, sycl, settings, native):
    """Implements `configure` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      sycl: SyclToolchainInfo.
      settings: The settings in force.
      native: What "native" stands for in each.

    Returns:
      The `build` that the other functions of this directory take.
    """
    toolchain = sycl.internal
    resolved = resolve_targets(settings.values, settings.jit, native)
    if resolved.error:
        return resolved
    cc = cc_flags(ctx, cc_command(ctx))
    copts = at_least_cxx17(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts)
    for error in [
        "The rules cannot measure coverage with AdaptiveCpp. Choose a DPC++ toolchain for that." if ctx.configuration.coverage_enabled else "",
        check_features(ctx.features),
        _objection_to("--copt or --cxxopt", copts),
        _objection_to("--@rules_sycl//sycl:copt", settings.copts[""]),
        _objection_to_vendor_flags("--@rules_sycl//sycl:{}", {COPT_FLAGS[flow]: settings.copts[flow] for flow in resolved.flows if flow in COPT_FLAGS}),
    ] + [_missing_backend(toolchain, vendor) for vendor in vendors(settings.values) if vendor in _BACKENDS]:
        if error:
            return struct(error = error)
    if has_per_file_copt(ctx):
        print("--per_file_copt does not reach the sources that AdaptiveCpp compiles. Put their flags in copts.")  # buildifier: disable=print
    return struct(
        copts = copts + settings.copts[""],
        description = {
            "compiler": {"flags": cc.library, "kind": "adaptivecpp", "path": sycl.compiler.path, "root": toolchain.root, "version": sycl.version},
            "error": "",
            "host_features": resolved.host_features,
            "runtime": [file.path for file in toolchain.runtime],
            "targets": [target.name for target in resolved.targets],
        },
        error = "",
        features = resolved.features + resolved.host_features,
        flows = resolved.flows,
        host = resolved.host,
        sycl = sycl,
        targets = resolved.targets,
        variables = resolved.variables,
    )

def _missing_backend(toolchain, vendor):
    if any([backend in toolchain.backends for backend in _BACKENDS[vendor]]):
        return ""
    return ("{0}_arch, or a test's device, asks for the {1} back end, but the AdaptiveCpp in {2} was built with only: {3}. " +
            "Leave that out, or use an AdaptiveCpp that has it.").format(vendor, " or ".join(_BACKENDS[vendor]), toolchain.installation, ", ".join(toolchain.backends))

def target_flags(ctx, build, options, _headers):
    """Implements `target_flags` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of `configure`.
      options: The target's expanded attributes.
      _headers: The compilation context that its sources see.

    Returns:
      A struct of its `copts`, and the result of cc_flags as `cc`.
    """
    vendor_copts = {flow + "_copts": options.get(flow + "_copts") for flow in build.flows}
    for error in [_objection_to("{} of {}".format(name, label_text(ctx.label)), flags) for name, flags in options.items() if not name.endswith("defines")] + [
        _objection_to_vendor_flags(label_text(ctx.label) + ": {}", vendor_copts),
    ]:
        if error:
            fail(error)
    return struct(cc = cc_flags(ctx, cc_command(ctx)), copts = options["copts"] + options["cxxopts"])

def _objection_to(where, flags):
    for flag in flags:
        if flag.startswith(("--acpp-targets", "--hipsycl-targets", "--opensycl-targets", "--offload-arch", "--cuda-gpu-arch")):
            return "{} has {}, but the rules choose device targets themselves. Remove it, and use --@rules_sycl//sycl:cuda_arch or hip_arch.".format(where, flag)
        if flag.startswith(("-fsycl", "-fno-sycl", "-Xsycl")):
            return "{} has {}, which is a flag of DPC++ and not of AdaptiveCpp. Put it in a select() on @rules_sycl//sycl:is_dpcpp.".format(where, flag)
        if flag.startswith("--acpp-stdpar"):
            return "{} has {}, but the rules do not support AdaptiveCpp's offloading of standard C++. Remove it.".format(where, flag)
    return ""

def _objection_to_vendor_flags(where, flags):
    """Returns a message if there are flags for one vendor, or else "".

    Args:
      where: What to call the place of the flags, with {} for their name.
      flags: A dict from the name of a setting or attribute to its flags.
    """
    given = [name for name, words in flags.items() if words]
    if not given:
        return ""
    return (where.format(given[0]) + " is set, but AdaptiveCpp takes one set of flags for all its passes. " +
            "Remove it, or give the flags to all passes with copts or --@rules_sycl//sycl:copt.")
