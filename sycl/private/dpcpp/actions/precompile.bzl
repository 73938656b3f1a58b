"""Precompiled headers: <sycl/sycl.hpp> for all targets of a configuration, and users' own."""

load("//sycl/private:catalogue.bzl", "ACTIONS")
load("//sycl/private:header_flags.bzl", "INHERITED_FLAGS", "shaping_flags")
load(":actions/builder.bzl", "run_builder")
load(":command.bzl", "base_commands", "command", "with_flags")

visibility("//sycl/...")

_FEATURE = "precompiled_header"
_LEAN_FEATURE = "lean_headers"

def prepare(ctx, build, flags):
    """Implements `prepare` of sycl/private/context.bzl.

    It offers <sycl/sycl.hpp> for each pass and each mix of INHERITED_FLAGS. Bazel builds only those that a pass asks for.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      flags: What to add to the configuration's flags.

    Returns:
      A dict from the result of _key to that of _precompile.
    """
    mixes = [[]]
    for choices in INHERITED_FLAGS:
        mixes = [mix + extra for extra in [[]] + [[flag] for flag in choices] for mix in mixes]
    headers = {}
    fast_math = {optimized: base_commands(ctx, build, build.inherited, optimized, ["fast_math"]) for optimized in (False, True)}
    for feature, commands in {"": build.commands, ".fast_math": fast_math}.items():
        for mix in mixes:
            mixed = with_flags(ctx, build, flags + mix, commands = commands)
            for target in [None] + build.targets:
                one = _command(ctx, build, mixed, target)
                key = _key(target, one)
                if key not in headers:
                    headers[key] = _precompile(ctx, build, target, "".join(mix) + feature, one)
    return headers

def precompile(ctx, build, compilation, header):
    """Implements `precompile` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.
      header: The user's header.

    Returns:
      A dict from the name of a pass to the result of _precompile.
    """
    headers = {}
    for target in build.targets + [None] if _FEATURE not in ctx.disabled_features else []:
        # Only a device pass shows whether the header has kernels.
        device_index = None if target else headers[build.targets[0].name].index
        headers[_name(target)] = _precompile(ctx, build, target, "", _command(ctx, build, compilation.flags, target), header, compilation, device_index)
    return headers

def _command(ctx, build, flags, target):
    return command(ctx, build, flags, ACTIONS.device_compile if target else ACTIONS.host_compile, target)

def _precompile(ctx, build, target, suffix, flags, header = None, compilation = None, device_index = None):
    source = build.toolchain.sources["precompiled.hpp"]
    fixture = build.toolchain.sources["fixture.cpp"] if target and not build.toolchain.checked else None
    file = ctx.actions.declare_file("_sycl/{}/{}{}.pch".format(ctx.label.name, target.id if target else "host", suffix))
    index = ctx.actions.declare_file(file.basename + ".index", sibling = file)
    run_builder(
        ctx,
        build.toolchain,
        verb = "precompile",
        options = {"device-index": device_index, "fixture": fixture, "named": header, "output": file, "pch-index": index, "source": source, "target": target and target.name},
        command = flags,
        inputs = depset([input for input in (source, device_index, fixture) if input]),
        outputs = [file, index],
        compilation = compilation,
        mnemonic = "SyclPrecompile",
        progress_message = "Precompiling {} for {}".format(header.short_path if header else "<sycl/sycl.hpp>", _name(target)),
    )
    return struct(file = file, index = index, source = source)

def _name(target):
    return target.name if target else "host"

def _key(target, flags, macros = []):
    # The driver keeps OpenMP from device passes.
    after = [flag for flag in flags.after if not (target and flag == "-fopenmp")]
    return _name(target), shaping_flags(flags.shape + ["-D" + macro for macro in macros] + after)

def header_for_passes(ctx, compilation, target, flags):
    """Chooses the precompiled header to offer a library's passes for one target.

    Args:
      ctx: The rule context.
      compilation: The result of rules/sources.bzl.
      target: The device target, or None for the host.
      flags: The passes' command.

    Returns:
      A struct of the builder's `options`, and the `inputs` that they name.
    """
    named, name = compilation.precompiled_header, _name(target)
    if _FEATURE in ctx.disabled_features:
        return _without(named, "the feature {} is off".format(_FEATURE))
    if compilation.instrumented and not target:
        return _without(named, "the pass counts lines for coverage")
    if named:
        header = named.results.get(name)
        if not header:
            return _without(named, "{} is not precompiled for {}".format(named.label, name), "Give it the target's architectures and features.")
    else:
        key = _key(target, flags, compilation.context.defines.to_list() + compilation.local_defines)
        header = ([headers[key] for headers in compilation.prepared if key in headers] + [None])[0]
        if not header:
            return _without(
                named,
                "no header is precompiled with " + " ".join(key[1]),
                "Give the target's flags to the whole build with --copt, or to a sycl_precompiled_header that it names.",
            )
    return struct(inputs = [header.file, header.index, header.source], options = {
        "named": named and named.header,
        "named-by": named and named.label,
        "no-lean": "the feature {} is off".format(_LEAN_FEATURE) if target and _LEAN_FEATURE in ctx.disabled_features else None,
        "pch": header.file,
        "pch-index": header.index,
        "pch-source": header.source,
    })

def _without(named, reason, remedy = None):
    return struct(inputs = [], options = {"named": named and named.header, "no-header": reason, "remedy": remedy})
