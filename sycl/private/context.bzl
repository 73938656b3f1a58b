"""Works out, once for a configuration, what to build for and with what.

The rules know a compiler only as seven functions, the `actions` of its SyclToolchainInfo.
A `compilation` is a target's sources, headers and flags; rules/sources.bzl makes it.

configure(ctx, toolchain, settings, native) -> build
    Interprets the settings, once for a configuration. `build` has `error`. If that is empty it has the device
    `targets`, the name of the `host` CPU or "", a `description` for syclconfig, and what the functions below need.
runtime(ctx, toolchain, cc, headers) -> SyclRuntimeInfo
    Makes the runtime linkable, once for a configuration. `cc` holds the arguments that every
    cc_common call takes, and `headers` is the compilation context of <rules_sycl/arch.hpp>.
prepare(ctx, build, flags) -> dict
    Registers work that serves all targets of a configuration, or those with some `flags` of
    header_flags.bzl. The targets find the results, by keys of the toolchain's choice, in `compilation.prepared`.
target_flags(ctx, build, options, headers) -> flags
    Interprets a target's features and its `options` from rules/options.bzl, given the compilation context that its sources
    see. It fails on any that cannot be honoured. The result is `compilation.flags`, and has the `copts` for SyclInfo.
precompile(ctx, build, compilation, header) -> dict
    Precompiles a header of the user's. The targets that name it find the result in their `compilation`.
compile(ctx, build, compilation) -> compiled
    Compiles a target's sources, or reads the prebuilt files that it imports. `compiled` has the host `objects`; `device_code`,
    a dict of lists of files; `coverage_files`; the `reports` that `syclconfig explain` reads; and what `link` needs.
link(ctx, build, compilation, units, below) -> linked
    Links the device code of `units`, which are results of `compile`: none or one, or several under the feature whole_program.
    `below` is the dependencies' SyclDeviceCodeInfo. `linked` has `objects` for the target's library; `alwayslink`, whether that must
    be linked whole; more `archives` that must be; the `flags` and `inputs` of the C++ toolchain's linker; the `listing` for the
    output group `device_code`; and `checks`, the outputs of actions that run beside the build and can fail it.
"""

load("@rules_cc//cc:find_cc_toolchain.bzl", "use_cc_toolchain")
load("//sycl/private/toolchain:per_file_copt.bzl", "PER_FILE_COPT_ATTRS")
load(":native_info.bzl", "SyclNativeInfo")
load(":overrides.bzl", "SETTINGS_ATTRS", "settings_of")
load(":providers.bzl", "SyclContextInfo", "SyclPreparedInfo", "TOOLCHAIN_TYPE")

visibility("//sycl/...")

# Every rule that runs SYCL actions asks for these, so that all get one execution platform.
TOOLCHAINS = [config_common.toolchain_type(TOOLCHAIN_TYPE, mandatory = False)] + use_cc_toolchain()

CC_TOOLCHAIN_ATTRS = {"_cc_toolchain": attr.label(default = Label("@rules_cc//cc:current_cc_toolchain"))}

def _sycl_context_impl(ctx):
    resolved = ctx.toolchains[TOOLCHAIN_TYPE]
    if not resolved:
        return _unusable("SYCL toolchains run on and build for Linux on x86-64, and this build has no such platform. " +
                         "Check --platforms and the execution platforms, or skip SYCL targets with --@rules_sycl//sycl:enable=false.")
    toolchain = resolved.sycl
    if not toolchain:
        return _unusable(resolved.missing)
    build = toolchain.actions.configure(ctx, toolchain, settings_of(ctx), ctx.attr.native[SyclNativeInfo].archs if ctx.attr.native else {})
    if build.error:
        return _unusable(build.error)
    return [SyclContextInfo(
        actions = toolchain.actions,
        build = build,
        dynamic_mode = ctx.attr.dynamic_mode,
        error = "",
        toolchain = toolchain,
    )]

def _unusable(error):
    return [SyclContextInfo(error = error)]

sycl_context = rule(
    implementation = _sycl_context_impl,
    doc = "Provides SyclContextInfo, which carries an error instead of raising it.",
    attrs = SETTINGS_ATTRS | CC_TOOLCHAIN_ATTRS | PER_FILE_COPT_ATTRS | {
        "dynamic_mode": attr.string(doc = "The value of --dynamic_mode."),
        "native": attr.label(doc = "This machine's architectures, if a setting asks for them.", providers = [SyclNativeInfo]),
    },
    fragments = ["cpp"],
    provides = [SyclContextInfo],
    toolchains = TOOLCHAINS,
)

# syclconfig prints the settings' messages too, so they name it by itself. A user of Bazel may not have installed it.
_HOW_TO_RUN_SYCLCONFIG = "\nTo run syclconfig: bazel run @rules_sycl//toolchain/cmd/syclconfig -- COMMAND"

def _checked_context_impl(ctx):
    context = ctx.attr.context[SyclContextInfo]
    if context.error:
        fail(context.error + (_HOW_TO_RUN_SYCLCONFIG if "syclconfig" in context.error else ""))
    return [context, ctx.attr.prepared[SyclPreparedInfo]]

checked_context = rule(
    implementation = _checked_context_impl,
    doc = "Raises a context's error and gathers the prepared results, once for all the targets that depend on it.",
    attrs = {
        "context": attr.label(providers = [SyclContextInfo]),
        "prepared": attr.label(providers = [SyclPreparedInfo]),
    },
    provides = [SyclContextInfo, SyclPreparedInfo],
)

def _sycl_prepared_impl(ctx):
    context = ctx.attr.context[SyclContextInfo]
    return [SyclPreparedInfo(results = {} if context.error else context.actions.prepare(ctx, context.build, settings_of(ctx).header_flags))]

sycl_prepared = rule(
    implementation = _sycl_prepared_impl,
    doc = "Has the toolchain do the work that serves all targets of a configuration.",
    attrs = SETTINGS_ATTRS | CC_TOOLCHAIN_ATTRS | {"context": attr.label(providers = [SyclContextInfo])},
    fragments = ["cpp"],
    provides = [SyclPreparedInfo],
    toolchains = TOOLCHAINS,
)
