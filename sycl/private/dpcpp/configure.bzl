"""Turns the settings of one configuration into what DPC++'s actions need.

sycl/private/context.bzl calls this once for a configuration. It resolves the device targets, refuses what the toolchain
cannot build, and works out the command lines that most targets share. The other files here call the result `build`.
"""

load("//sycl/private:catalogue.bzl", "ACTIONS")
load("//sycl/private:host_arch.bzl", "sycl_host_flags")
load("//sycl/private:overrides.bzl", "COPT_FLAGS")
load("//sycl/private:settings.bzl", "resolve_settings")
load("//sycl/private/toolchain:cc_flags.bzl", "at_least_cxx17", "cc_command")
load("//sycl/private/toolchain:per_file_copt.bzl", "has_per_file_copt")
load(":actions/check.bzl", "check_compiler")
load(":command.bzl", "backend_flags", "base_commands", "feature_flags", "inherited_flags", "own_features")
load(":requirements.bzl", "unmet_requirement")
load(":user_flags.bzl", "note", "objection_to")

visibility("//sycl/...")

_LIBCXX = "This build uses libc++, but the SYCL runtime is built for libstdc++. Choose a C++ toolchain that uses libstdc++; see docs/cxx-toolchain.md of rules_sycl."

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
    cuda = toolchain.toolkits.get("nvidia")
    resolved = resolve_settings(settings.values, settings.jit, cuda_version = cuda.version if cuda else "", compiler_version = sycl.version, native = native)
    copts = [{"": at_least_cxx17(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts)}, settings.copts]
    inherited = inherited_flags(ctx, toolchain, copts, cc_command(ctx))
    for error in [
        resolved.error,
        objection_to("--copt or --cxxopt", copts[0][""], linking = False),
        # Intel builds for no other. With other compilers, the action that checks the flags compares the libraries.
        _LIBCXX if inherited.cc.libcxx and toolchain.icpx else "",
        _new_driver_fault(ctx, sycl, settings, resolved),
    ] + [
        objection_to("--@rules_sycl//sycl:" + COPT_FLAGS[vendor], flags, linking = False)
        for vendor, flags in settings.copts.items()
    ] + [unmet_requirement(toolchain, target) for target in resolved.targets]:
        if error:
            return struct(error = error)
    for text in resolved.notes:
        note(text)

    fields = {
        "copts": copts,
        "error": "",
        "features": (ctx.features, ctx.disabled_features),
        "host": resolved.host,
        "host_flags": sycl_host_flags(resolved.host),
        "inherited": inherited,
        "own_features": own_features(ctx),
        "per_file_copt": has_per_file_copt(ctx),
        "targets": resolved.targets,
        "toolchain": toolchain,
    }
    build = struct(**fields)
    first_of_backend = {target.backend: target for target in resolved.targets[::-1]}
    return struct(
        all_targets_flags = toolchain.flags + feature_flags(ctx, toolchain, ACTIONS.device_compile, resolved.targets, []),
        checks = [] if toolchain.checked else [_check(ctx, build, target) for target in first_of_backend.values()],
        commands = {optimized: base_commands(ctx, build, inherited, optimized) for optimized in (False, True)},
        description = _describe(build, sycl.version, resolved.host_features),
        **fields
    )

def _new_driver_fault(ctx, sycl, settings, resolved):
    """The new offload driver of icpx 2025 splits a debug build's options for ocloc wrongly, and gives fatbinary one that CUDA 13 lacks."""
    if not sycl.version.startswith("2025.") or "--offload-new-driver" not in settings.copts[""]:
        return ""
    backends, cuda = [target.backend for target in resolved.targets], sycl.internal.toolkits.get("nvidia")
    if "intel" in backends and ctx.var["COMPILATION_MODE"] == "dbg":
        return "With --offload-new-driver, icpx {} cannot build for intel_arch under -c dbg. Leave out one of the three.".format(sycl.version)
    if "nvidia" in backends and cuda and cuda.version.startswith("13."):
        return 'With --offload-new-driver, icpx {} cannot use CUDA 13. Leave out the flag, or choose sycl.cuda(version = "12.9").'.format(sycl.version)
    return ""

def _check(ctx, build, target):
    """Checks the compiler with none of the user's flags but the one that chooses its offload driver."""
    toolchain, cc = build.toolchain, build.inherited.cc
    backend = toolchain.backends[target.backend]
    flags = toolchain.flags + cc.library + feature_flags(ctx, toolchain, ACTIONS.device_link, [target], []) + backend_flags(backend)
    return check_compiler(ctx, toolchain, target, struct(
        before = flags + ["-w", "-no-canonical-prefixes"],
        after = [flag for layer in build.copts for flag in layer[""] if flag.endswith("-offload-new-driver")],
        files = depset(toolchain.device_asan if "-fsanitize=address" in flags else [], transitive = [cc.files] + toolchain.files.values() + backend.files.values()),
        options = {},
    ))

def _describe(build, version, host_features):
    toolchain = build.toolchain
    return {
        "adapters": [file.path for file in toolchain.adapters],
        "compiler": {
            "flags": toolchain.flags + build.inherited.cc.library,
            "kind": "icpx" if toolchain.icpx else "clang",
            "path": toolchain.compiler.path,
            "root": toolchain.root,
            "version": version,
        },
        "environment": toolchain.cpu_environment,
        "error": "",
        "host_features": host_features,
        "opencl_aot": toolchain.opencl_aot.path if toolchain.opencl_aot else "",
        "runtime": [file.path for file in toolchain.runtime],
        "targets": [target.name for target in build.targets],
        "toolkits": {backend: {"root": toolkit.root, "version": toolkit.version} for backend, toolkit in toolchain.toolkits.items()},
    }
