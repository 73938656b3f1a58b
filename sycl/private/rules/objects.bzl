"""Turns a target's sources into objects, through either pipeline."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:providers.bzl", "SyclPassesInfo", "SyclRuntimeInfo")
load("//sycl/private/actions:coverage.bzl", "instrumented_files")
load("//sycl/private/actions:driver.bzl", "fat_objects", "linked_image_object")
load("//sycl/private/actions:split.bzl", "device_code", "host_objects", "image_object")
load(":rdc.bzl", "collect_rdc")

def build_objects(ctx, context, sources, shared_passes = [], extra_objects = []):
    """Compiles and device-links a target's SYCL sources.

    Args:
      ctx: The rule context.
      context: SyclContextInfo.
      sources: The result of prepare_sources.
      shared_passes: SyclPassesInfo for work that other configurations do.
      extra_objects: More objects to include.

    Returns:
      A struct of `outputs`, CcCompilationOutputs with all of the target's
      objects; `device_code`, its own code in the form that collect_rdc takes;
      and `instrumented`, its InstrumentedFilesInfo.
    """
    compilation = sources.compilation
    objects, code, notes = [], {}, []
    if compilation.sources and context.pipeline == "driver":
        fat = fat_objects(ctx, context, compilation)
        objects, notes = fat.objects, fat.notes
        code = {"driver": objects}
        rdc = collect_rdc(ctx.attr).code.get("driver", depset())
        objects = objects + [linked_image_object(ctx, context, compilation, objects, rdc)]
    elif compilation.sources:
        passes = split_passes(ctx, context, compilation, shared_passes)
        code = {name: device.bitcode for name, device in passes.device.items()}
        notes = passes.host.notes
        objects = passes.host.objects + [image_object(ctx, context, compilation, passes.device.values())]
    if objects or extra_objects:
        objects = objects + extra_objects + ctx.attr._runtime[SyclRuntimeInfo].objects

    # Position-independent code serves both kinds of link, and a pass is too slow to run twice.
    own = cc_common.create_compilation_outputs(objects = depset(objects), pic_objects = depset(objects))
    return struct(
        outputs = cc_common.merge_compilation_outputs(compilation_outputs = [sources.outputs, own]),
        device_code = code,
        instrumented = instrumented_files(ctx, compilation, notes),
    )

def split_passes(ctx, context, compilation, shared_passes = []):
    """Registers the passes and device links that shared_passes lack.

    Args:
      ctx: The rule context.
      context: SyclContextInfo.
      compilation: The `compilation` from prepare_sources.
      shared_passes: SyclPassesInfo for work that other configurations do.

    Returns:
      SyclPassesInfo with all of the context's targets, in order.
    """
    shared = {name: passes for passes in shared_passes for name in passes.device}
    rdc = collect_rdc(ctx.attr).code
    device = {}
    for target in context.targets:
        if target.name in shared:
            device[target.name] = shared[target.name].device[target.name]
        else:
            device[target.name] = device_code(ctx, context, compilation, target, rdc.get(target.name, depset()))
    first = context.targets[0].name
    if shared_passes and first in shared_passes[0].device:
        return SyclPassesInfo(device = device, host = shared_passes[0].host)
    return SyclPassesInfo(device = device, host = host_objects(ctx, context, compilation, device[first]))

def collect_runfiles(ctx, files = []):
    """Returns the runfiles of a target: some files, its data, its dependencies' and the SYCL runtime."""
    targets = ctx.attr.data + ctx.attr.srcs + ctx.attr.deps + getattr(ctx.attr, "implementation_deps", []) + getattr(ctx.attr, "dynamic_deps", [])
    return ctx.runfiles(files = ctx.files.data + files).merge_all(
        [target[DefaultInfo].default_runfiles for target in targets] + [ctx.attr._runtime[SyclRuntimeInfo].runfiles],
    )
