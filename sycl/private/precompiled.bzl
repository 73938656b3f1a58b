"""Precompiled headers, which all targets of a configuration share."""

load("//sycl/private/actions:command.bzl", "pass_command", "run_builder")
load(":context.bzl", "TOOLCHAINS")
load(":providers.bzl", "SyclContextInfo", "SyclPrecompiledInfo")

_FEATURE = "precompiled_header"

def _precompiled_headers_impl(ctx):
    context = ctx.attr.context[SyclContextInfo]
    headers = {}
    if not context.error and context.precompiles:
        for target in [None] + context.targets:
            name = target.name if target else "host"
            command = pass_command(ctx, context, target)
            flags = _defining_flags(command.flags)
            if flags == None:
                continue
            file = ctx.actions.declare_file("{}/{}.pch".format(ctx.label.name, target.id if target else name))
            index = ctx.actions.declare_file(file.basename + ".index", sibling = file)
            run_builder(
                ctx,
                context,
                verb = "precompile",
                options = {"output": file, "pch-index": index, "source": ctx.file.header, "target": target.name if target else None},
                flags = flags,
                inputs = depset([ctx.file.header], transitive = [command.files]),
                outputs = [file, index],
                mnemonic = "SyclPrecompile",
                progress_message = "Precompiling <sycl/sycl.hpp> for " + name,
            )
            headers[name] = struct(file = file, index = index, source = ctx.file.header, flags = _without_macros(flags))
    return [SyclPrecompiledInfo(headers = headers)]

precompiled_headers = rule(
    implementation = _precompiled_headers_impl,
    doc = "Precompiles <sycl/sycl.hpp> for each pass, with the flags that all targets have.",
    attrs = {
        "context": attr.label(providers = [SyclContextInfo]),
        "header": attr.label(allow_single_file = True),
    },
    fragments = ["cpp"],
    provides = [SyclPrecompiledInfo],
    toolchains = TOOLCHAINS,
)

def precompiled_header(ctx, name, flags):
    """Finds the precompiled header that a pass may use.

    Include directories and macros are left for the builder to judge, which
    knows what the header reacts to.

    Args:
      ctx: The context of a rule with the `_precompiled` attribute.
      name: The pass's target, or "host".
      flags: The pass's flags.

    Returns:
      A struct of `file`, `index` and `source`, or None.
    """
    if _FEATURE in ctx.disabled_features:
        return None
    splits = ctx.split_attr._precompiled
    header = splits.get(name, splits["command line"])[SyclPrecompiledInfo].headers.get(name)
    defining = _defining_flags(flags)
    return header if header and defining != None and _without_macros(defining) == header.flags else None

_INCLUDE_FLAGS = ("-I", "-isystem", "-iquote")

def _defining_flags(flags):
    """Drops include directories; returns None if a flag names a file that the header's action lacks."""
    if any([flag.startswith(("-include", "--include", "-imacros", "@")) for flag in flags]):
        return None
    return _drop(flags, _INCLUDE_FLAGS)

def _without_macros(flags):
    """Also drops warnings, which the SYCL headers, being system headers, do not give."""
    return [flag for flag in _drop(flags, ("-D", "-U")) if not flag.startswith("-W") or flag.startswith("-Wp,")]

def _drop(flags, prefixes):
    return [flag for i, flag in enumerate(flags) if not flag.startswith(prefixes) and not (i and flags[i - 1] in prefixes)]
