"""Compiles each source with one call of acpp.

acpp runs all passes itself and leaves the device code in the host object. rules/objects.bzl calls this through the toolchain.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:catalogue.bzl", "ACTIONS")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:outputs.bzl", "source_output")
load("//sycl/private/toolchain:cc_flags.bzl", "CC_FLAGS_FEATURE")

visibility("//sycl/...")

def compile(ctx, build, compilation):
    """Implements `compile` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.

    Returns:
      The struct that context.bzl describes.
    """
    if compilation.imported:
        fail("{}: sycl_import is for what DPC++ has built. What AdaptiveCpp has built needs only a cc_import.".format(label_text(ctx.label)))
    flags = _flags(ctx, build, compilation)
    inputs = depset(compilation.additional_inputs, transitive = [compilation.headers, build.sycl.compiler_files, compilation.flags.cc.files])
    objects = [source_output(ctx, source, source.basename + ".o") for source in compilation.sources]
    for source, output in zip(compilation.sources, objects):
        ctx.actions.run(
            executable = build.sycl.compiler,
            arguments = [flags, "-c", source.path, "-o", output.path],
            inputs = depset([source], transitive = [inputs]),
            outputs = [output],
            mnemonic = "SyclAdaptiveCppCompile",
            progress_message = "Compiling " + source.short_path,
            resource_set = _resources,
            toolchain = None,
            use_default_shell_env = True,
        )
    return struct(coverage_files = [], device_code = {"generic": objects}, objects = objects, reports = [])

def _resources(_os, _inputs):
    return {"cpu": 1, "memory": 800}

def _flags(ctx, build, compilation):
    toolchain = build.sycl.internal
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain.features,
        requested_features = ctx.features + build.features + [CC_FLAGS_FEATURE],
        unsupported_features = ctx.disabled_features,
    )
    cc = compilation.context
    args = ctx.actions.args()
    args.add_all(["-fPIC"] + compilation.flags.cc.library)
    variables = build.variables | {CC_FLAGS_FEATURE: _flags_to_inherit(compilation.flags.cc.others)}
    args.add_all(cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTIONS.adaptivecpp_compile,
        variables = cc_common.create_compile_variables(cc_toolchain = toolchain.features, feature_configuration = features, variables_extension = variables),
    ))
    args.add_all(cc.defines, format_each = "-D%s")
    args.add_all(compilation.local_defines, format_each = "-D%s")
    args.add_all(cc.quote_includes, before_each = "-iquote")
    args.add_all(cc.includes, format_each = "-I%s")
    args.add_all(cc.system_includes, before_each = "-isystem")
    args.add_all(cc.external_includes, before_each = "-isystem")
    args.add_all(build.copts + compilation.flags.copts)
    return args

def _flags_to_inherit(flags):
    """Keeps the C++ toolchain's macros, standard and includes. acpp compiles kernels and host code in one pass, so hardening would reach both."""
    with_value = ("-I", "-idirafter", "-imacros", "-include", "-iquote", "-isystem")
    return [
        flag
        for previous, flag in zip([""] + flags, flags)
        if (flag.startswith(("-D", "-U", "-march=", "-std=")) or flag in with_value or previous in with_value) and not flag.startswith("-D_FORTIFY_SOURCE")
    ]
