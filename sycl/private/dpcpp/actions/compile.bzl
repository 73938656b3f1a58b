"""Compiles a target's sources: an action for each device target of each source, and then one for the host."""

load("//sycl/private:catalogue.bzl", "ACTIONS")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:outputs.bzl", "library_path", "source_output")
load("//sycl/private/toolchain:per_file_copt.bzl", "per_file_flags")
load(":actions/builder.bzl", "run_builder")
load(":actions/prebuilt.bzl", "import_code")
load(":actions/precompile.bzl", "header_for_passes")
load(":command.bzl", "command")
load(":coverage.bzl", "coverage_tools", "instrumentation")
load(":user_flags.bzl", "PROFILING", "note")

visibility("//sycl/...")

# Turned off, host passes compile the bodies of kernels as the stock compiler's do.
_NO_BODIES_FEATURE = "omit_host_kernels"

def compile(ctx, build, compilation):
    """Implements `compile` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.

    Returns:
      The struct that context.bzl describes. For `link`, it also has the target's `label`, its `sources`, their `claims`,
      their integration `headers` for each device target, and whether it `counts` lines or paths.
    """
    if not compilation.sources:
        code = {target.name: [import_code(ctx, build, compilation.imported, target)] for target in build.targets}
        return struct(claims = [], counts = False, coverage_files = [], device_code = code, label = label_text(ctx.label), objects = [], sources = [])

    # The files that all passes of a source read, by the builder's option for each.
    macros = _target_macros(ctx, build, compilation)
    shared = {source: {"source": source, "target-macros": macros} | _source_flags(ctx, build, source) for source in compilation.sources}
    devices = {target.name: _device_passes(ctx, build, compilation, shared, target) for target in build.targets}
    host = _host_passes(ctx, build, compilation, shared, devices[build.targets[0].name])
    coverage = coverage_tools(ctx, build, compilation)
    return struct(
        claims = host.claims,
        counts = bool(coverage) or host.counts,
        coverage_files = host.notes + coverage.files if coverage else [],
        device_code = {name: device.bitcode for name, device in devices.items()},
        headers = {name: device.headers for name, device in devices.items()},
        label = label_text(ctx.label),
        objects = host.objects,
        reports = [report for device in devices.values() for report in device.reports] + host.reports,
        sources = compilation.sources,
    )

def _source_flags(ctx, build, source):
    if build.per_file_copt and source.extension == "sycl":
        note("--per_file_copt does not reach {}, as Bazel does not take it for C++. Rename it to .cpp.".format(source.short_path))
    elif build.per_file_copt:
        return {"source-flags": per_file_flags(ctx, build.toolchain.features, source)}
    return {}

def _target_macros(ctx, build, compilation):
    """Returns the one input of the passes that depends on the whole list of targets; see builder/dpcpp/pass/targets.go."""
    output = ctx.actions.declare_file(library_path(ctx, "target_macros"))
    run_builder(
        ctx,
        build.toolchain,
        verb = "target-macros",
        options = {"declared": compilation.sources, "output": output, "target-flag": build.all_targets_flags},
        command = struct(before = build.copts[0][""] + build.copts[1][""], after = compilation.flags.copts, files = build.toolchain.files["driver"], options = {}),
        compilation = compilation,
        inputs = depset(compilation.sources),
        outputs = [output],
        mnemonic = "SyclTargetMacros",
        progress_message = "Looking for tests of the device targets in %{label}",
    )
    return output

def _device_passes(ctx, build, compilation, shared, target):
    flags = command(ctx, build, compilation.flags, ACTIONS.device_compile, target)
    bitcode, headers, footers, reports = [
        [source_output(ctx, source, target.id + suffix) for source in compilation.sources]
        for suffix in (".bc", ".header.h", ".footer.h", ".report")
    ]
    precompiled = header_for_passes(ctx, compilation, target, flags)
    for source, output, header, footer, report in zip(compilation.sources, bitcode, headers, footers, reports):
        _run_pass(
            ctx,
            build,
            precompiled,
            shared[source],
            name = target.name,
            verb = "device-pass",
            options = {"footer": footer, "header": header, "output": output, "report": report, "target": target.name},
            command = flags,
            compilation = compilation,
            outputs = [output, header, footer, report],
            mnemonic = "SyclDeviceCompile",
        )
    return struct(bitcode = bitcode, headers = headers, footers = footers, reports = reports)

def _host_passes(ctx, build, compilation, shared, device):
    flags = command(ctx, build, compilation.flags, ACTIONS.host_compile, None)
    precompiled = header_for_passes(ctx, compilation, None, flags)
    layering = {"direct-header": compilation.layering.direct, "own-header": compilation.layering.own} if compilation.layering else {}
    no_bodies = [] if _NO_BODIES_FEATURE in ctx.disabled_features else [build.toolchain.sources["no_kernel_bodies.hpp"]]
    objects, claims, reports, notes = [], [], [], []
    for source, device_header, device_footer in zip(compilation.sources, device.headers, device.footers):
        header, footer = device_header, device_footer

        # Without SPIR-V a new architecture may become the first. Paths that
        # do not name it keep the host pass cached.
        if build.targets[0].backend != "spirv":
            header, footer = [source_output(ctx, source, name) for name in ("header.h", "footer.h")]
            ctx.actions.symlink(output = header, target_file = device_header)
            ctx.actions.symlink(output = footer, target_file = device_footer)
        output, claimed, report = [source_output(ctx, source, name) for name in (source.basename + ".o", "claims", "host.report")]
        coverage = instrumentation(ctx, build, compilation, source)
        _run_pass(
            ctx,
            build,
            precompiled,
            shared[source],
            name = "host",
            verb = "host-pass",
            options = layering | {"claims": claimed, "footer": footer, "header": header, "no-bodies": no_bodies, "output": output, "readable": coverage.inputs, "report": report},
            command = struct(before = flags.before, after = flags.after + coverage.flags, files = flags.files, options = flags.options),
            compilation = compilation,
            inputs = [header, footer] + no_bodies + coverage.inputs,
            outputs = [output, claimed, report] + coverage.outputs,
            mnemonic = "SyclHostCompile",
        )
        objects.append(output)
        claims.append(claimed)
        reports.append(report)
        notes += coverage.notes
    counts = any([flag.startswith(PROFILING) for flag in flags.before + flags.after])
    return struct(claims = claims, counts = counts, notes = notes, objects = objects, reports = reports)

def _run_pass(ctx, build, precompiled, shared, *, name, options, inputs = [], **kwargs):
    run_builder(
        ctx,
        build.toolchain,
        options = options | precompiled.options | shared,
        inputs = depset(inputs + precompiled.inputs + shared.values()),
        unused = ctx.actions.declare_file(options["output"].basename + ".unused", sibling = options["output"]),
        progress_message = "Compiling {} for {}".format(shared["source"].short_path, name),
        **kwargs
    )
