"""Works out, once for a configuration, what to build for and with what.

The rules know a compiler only as the `actions` of its SyclToolchainInfo:

configure(ctx, toolchain, settings, native) -> build
    Interprets the settings, once for a configuration. `build` has `error`; if that is empty it
    has `targets`, a `description` for syclconfig, and whatever the other functions need.
runtime(ctx, toolchain, cc, headers) -> SyclRuntimeInfo
    Makes the runtime linkable, once for a configuration. `cc` holds the arguments that every
    cc_common call takes, and `headers` is the compilation context of <rules_sycl/arch.hpp>.
prepare(ctx, build, flags) -> anything
    Registers work whose results serve all targets of a configuration, or those with some `flags` of header_flags.bzl.
precompile(ctx, build, compilation, header) -> anything
    Precompiles the header of a sycl_precompiled_header. The targets that name it find the result in their `compilation`.
check_flags(where, flags, linking) -> str
    Says why a target's own flags cannot be honoured, or returns "".
library_flags(where, flags, headers) -> list of str
    Returns the flags that the targets of //sycl/lib in the compilation context `headers` add to a target's own.
share(ctx, build, compilation) -> anything
    Registers the part of `compile` and `link` that one device target decides; see overrides.bzl.
compile(ctx, build, compilation, shared) -> compiled
    Compiles a target's sources. `shared` lists results of `share`. `compiled` has the host `objects`;
    `device_code`, a dict of lists of files; `link_inputs`, files for the linker's command line;
    `coverage_files`; and the `reports` that `syclconfig explain` reads.
unpack(ctx, build, compilation, files) -> compiled
    Like `compile`, for the device code in the prebuilt files of a sycl_import.
link(ctx, build, compilation, units, callable) -> linked
    Links the device code of some results of `compile`, which may call that in SyclDeviceCodeInfo.callable.
    There are several only under the feature whole_program. `linked` has `objects` for the target's library;
    `alwayslink`, whether the code needs that library linked whole; and more `archives` that must be.
listing(ctx, build, compilation, units, callable) -> list of files
    Writes the code that `link` makes out for people to read, as the output group `device_code`.
host_link(ctx, build, compilation, runtime, linkopts, prebuilt) -> struct
    Turns a target's linkopts into the `flags` and `inputs` of the C++ toolchain's linker. `prebuilt` has its
    `imported` files and a depset of the `others` that it links. `checks` lists the outputs of actions that examine them.

`compilation` comes from rules/sources.bzl.
"""

load("@rules_cc//cc:find_cc_toolchain.bzl", "use_cc_toolchain")
load(":native_info.bzl", "SyclNativeInfo")
load(":overrides.bzl", "SETTINGS_ATTRS", "prepared_transition", "settings_of")
load(":providers.bzl", "SyclContextInfo", "SyclPreparedInfo", "TOOLCHAIN_TYPE")

visibility("//sycl/...")

# Every rule that runs SYCL actions asks for these, so that all get one execution platform.
TOOLCHAINS = [config_common.toolchain_type(TOOLCHAIN_TYPE, mandatory = False)] + use_cc_toolchain()

CC_TOOLCHAIN_ATTRS = {"_cc_toolchain": attr.label(default = Label("@rules_cc//cc:current_cc_toolchain"))}

def _sycl_context_impl(ctx):
    settings = settings_of(ctx)
    resolved = ctx.toolchains[TOOLCHAIN_TYPE]
    if not resolved:
        return _unusable(ctx, settings, "SYCL toolchains run on and build for Linux on x86-64, and this build has no such platform.")
    toolchain = resolved.sycl
    if not toolchain:
        return _unusable(ctx, settings, resolved.missing)
    build = toolchain.actions.configure(ctx, toolchain, settings, ctx.attr.native[SyclNativeInfo].archs if ctx.attr.native else {})
    if build.error:
        return _unusable(ctx, settings, build.error)
    return [SyclContextInfo(
        actions = toolchain.actions,
        bin_dir = ctx.bin_dir.path,
        build = build,
        dynamic_mode = ctx.attr.dynamic_mode,
        error = "",
        single_pass = bool(settings.only),
        toolchain = toolchain,
    )]

def _unusable(ctx, settings, error):
    return [SyclContextInfo(bin_dir = ctx.bin_dir.path, error = error, single_pass = bool(settings.only))]

sycl_context = rule(
    implementation = _sycl_context_impl,
    doc = "Provides SyclContextInfo, which carries an error instead of raising it.",
    attrs = SETTINGS_ATTRS | CC_TOOLCHAIN_ATTRS | {
        "dynamic_mode": attr.string(doc = "The value of --dynamic_mode."),
        "native": attr.label(doc = "This machine's architectures, if a setting asks for them.", providers = [SyclNativeInfo]),
    },
    fragments = ["cpp"],
    provides = [SyclContextInfo],
    toolchains = TOOLCHAINS,
)

def _checked_context_impl(ctx):
    context = ctx.attr.context[SyclContextInfo]

    # The configuration that a single pass serves reports the error, if it has it too.
    if context.error and not context.single_pass:
        fail(context.error)
    return [context, SyclPreparedInfo(results = prepared_results(ctx.split_attr.prepared))]

checked_context = rule(
    implementation = _checked_context_impl,
    doc = "Raises a context's error and gathers the prepared results, once for all the targets that depend on it.",
    attrs = {
        "context": attr.label(providers = [SyclContextInfo]),
        "prepared": attr.label(cfg = prepared_transition),
    },
    provides = [SyclContextInfo, SyclPreparedInfo],
)

def prepared_results(splits):
    """Returns what sycl_prepared made in each branch of a split attribute."""
    return {key: dep[SyclPreparedInfo].results for key, dep in splits.items() if dep}

def _sycl_prepared_impl(ctx):
    context = ctx.attr.context[SyclContextInfo]
    return [SyclPreparedInfo(results = None if context.error else context.actions.prepare(ctx, context.build, settings_of(ctx).header_flags))]

sycl_prepared = rule(
    implementation = _sycl_prepared_impl,
    doc = "Has the toolchain do the work that serves all targets of a configuration.",
    attrs = SETTINGS_ATTRS | {"context": attr.label(providers = [SyclContextInfo])},
    fragments = ["cpp"],
    provides = [SyclPreparedInfo],
    toolchains = TOOLCHAINS,
)
