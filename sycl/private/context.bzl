"""Works out, once for a configuration, what to build for and with what."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private/actions:command.bzl", "misplaced_flag")
load("//sycl/private/toolchain:requirements.bzl", "unmet_requirement")
load("//sycl/private/toolchain:standard_library.bzl", "standard_library_flags")
load("//sycl/private/toolchain:versions.bzl", "verified")
load(":error.bzl", "report")
load(":native_info.bzl", "SyclNativeInfo")
load(":overrides.bzl", "SETTINGS_ATTRS", "settings_of")
load(":providers.bzl", "SyclContextInfo", "TOOLCHAIN_TYPE")
load(":settings.bzl", "resolve_settings", "target_named")

_COMMON_FLAGS = [
    "-fPIC",
    "-Qunused-arguments",
    "-Wno-unknown-warning-option",
    # Keep the place and time of the build out of its results.
    "-no-canonical-prefixes",
    "-ffile-compilation-dir=.",
    "-ffile-prefix-map=/proc/self/cwd/=",
    "-Wno-builtin-macro-redefined",
    '-D__DATE__="redacted"',
    '-D__TIME__="redacted"',
    '-D__TIMESTAMP__="redacted"',
]

_PIPELINES = ["auto", "split", "driver"]

def _sycl_context_impl(ctx):
    settings = settings_of(ctx)
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    if not toolchain:
        return _unusable(settings, "SYCL toolchains run on and build for Linux on x86-64, and this build has no such platform.")
    if toolchain.missing:
        return _unusable(settings, toolchain.missing)

    cuda = toolchain.toolkits.get("nvidia")
    resolved = resolve_settings(
        settings.values,
        settings.jit or bool(settings.only),
        cuda_version = cuda.version if cuda else "",
        compiler_version = toolchain.version,
        native = ctx.attr.native[SyclNativeInfo].archs if ctx.attr.native else {},
    )
    targets = [target_named(settings.only)] if settings.only else resolved.targets
    pipeline = ctx.attr._pipeline[BuildSettingInfo].value.lower()
    known = verified(toolchain.version)
    pipeline = known.pipeline if pipeline == "auto" else pipeline
    cc_toolchain = find_cc_toolchain(ctx)
    library_flags, library_error = standard_library_flags(ctx, cc_toolchain, toolchain)
    cpp = ctx.fragments.cpp
    for error in [
        resolved.error,
        "" if pipeline in _PIPELINES else '--@rules_sycl//sycl:pipeline: "{}" is not one of {}.'.format(pipeline, ", ".join(_PIPELINES)),
        misplaced_flag("--copt or --cxxopt", cpp.copts + cpp.cxxopts),
        library_error,
        _unmergeable(targets) if pipeline == "driver" else "",
    ] + [unmet_requirement(toolchain, target) for target in targets]:
        if error:
            return _unusable(settings, error)

    return [SyclContextInfo(
        builder = ctx.attr._builder[DefaultInfo].files_to_run,
        dynamic_mode = ctx.attr.dynamic_mode,
        error = "",
        feature_toolchain = ctx.attr._feature_toolchain[cc_common.CcToolchainInfo],
        flags = toolchain.flags + _COMMON_FLAGS + library_flags,
        host_features = resolved.host_features,
        pipeline = pipeline,
        precompiles = pipeline == "split" and known.precompiles,
        single_pass = bool(settings.only),
        standard_library = cc_toolchain.all_files,
        targets = targets,
        toolchain = toolchain,
    )]

def _unmergeable(targets):
    """Without merging, every NVIDIA GPU gets the lowest architecture's code."""
    nvidia = [target.name for target in targets if target.backend == "nvidia"]
    if len(nvidia) < 2 or nvidia[0][-1].isdigit():
        return ""
    return ("cuda_arch: in the driver pipeline every GPU runs the lowest architecture's code, and that of {0} does not run on {1}. " +
            "Add {2}, or use the split pipeline.").format(nvidia[0], nvidia[1], nvidia[0][:-1])

def _unusable(settings, error):
    return [SyclContextInfo(error = error, single_pass = bool(settings.only))]

# Every rule that runs SYCL actions asks for these, so that all get one execution platform.
TOOLCHAINS = [config_common.toolchain_type(TOOLCHAIN_TYPE, mandatory = False)] + use_cc_toolchain()

CC_TOOLCHAIN_ATTRS = {"_cc_toolchain": attr.label(default = Label("@rules_cc//cc:current_cc_toolchain"))}

sycl_context = rule(
    implementation = _sycl_context_impl,
    doc = "Provides SyclContextInfo, which carries an error instead of raising it.",
    attrs = SETTINGS_ATTRS | CC_TOOLCHAIN_ATTRS | {
        "dynamic_mode": attr.string(doc = "The value of --dynamic_mode."),
        "native": attr.label(doc = "This machine's architectures, if a setting asks for them.", providers = [SyclNativeInfo]),
        "_builder": attr.label(default = "//sycl/private/toolchain:builder"),
        "_feature_toolchain": attr.label(default = "//sycl/private/toolchain:features"),
        "_pipeline": attr.label(default = "//sycl:pipeline"),
    },
    fragments = ["cpp"],
    provides = [SyclContextInfo],
    toolchains = TOOLCHAINS,
)

def _checked_context_impl(ctx):
    context = ctx.attr.context[SyclContextInfo]

    # The configuration that a single pass serves reports the error, if it has it too.
    if context.error and not context.single_pass:
        report(ctx, context.error)
    return [context]

checked_context = rule(
    implementation = _checked_context_impl,
    doc = "Raises a context's error, once for all the targets that depend on it.",
    attrs = {"context": attr.label(providers = [SyclContextInfo])},
    provides = [SyclContextInfo],
)
