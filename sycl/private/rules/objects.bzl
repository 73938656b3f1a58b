"""Has the toolchain turn a target's sources into objects.

Libraries, imports and programs come here after sources.bzl. This calls the toolchain's `compile` and `link`; see ../context.bzl.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:providers.bzl", "SyclInfo")
load(":device_code.bzl", "listings", "named_header")

visibility("//sycl/...")

def build_objects(ctx, context, sources, below, members = [], extra_objects = []):
    """Compiles a target's SYCL sources and links their device code.

    Args:
      ctx: The rule context.
      context: SyclContextInfo.
      sources: The result of prepare_sources.
      below: SyclDeviceCodeInfo of the dependencies.
      members: Libraries whose device code is linked with the target's own; see whole_program.bzl.
      extra_objects: More objects to include.

    Returns:
      A struct of `compiled`, as the toolchain gave it, or None; `outputs`, CcCompilationOutputs with all of the target's
      objects; `host_outputs`, those without its images; `alwayslink`, whether the device code needs them all linked;
      `libraries` to link beside them; `linkopts` and their `linker_inputs`; and the `providers` that every SYCL rule returns.
    """
    actions, build, compilation = context.actions, context.build, sources.compilation
    compiled = actions.compile(ctx, build, compilation) if compilation.sources or compilation.imported else None
    units = ([compiled] if compiled else []) + [member.compiled for member in members]
    linked = actions.link(ctx, build, compilation, units, below)

    host_outputs = _with_objects(sources.outputs, compiled.objects if compiled else [])
    outputs = _with_objects(host_outputs, linked.objects + extra_objects + (compilation.runtime.objects if units else []))
    return struct(
        alwayslink = linked.alwayslink,
        compiled = compiled,
        host_outputs = host_outputs,
        libraries = [cc_common.create_library_to_link(pic_static_library = file, alwayslink = True, **sources.cc) for file in linked.archives],
        linker_inputs = ctx.files.additional_linker_inputs + linked.inputs,
        linkopts = linked.flags,
        outputs = outputs,
        providers = [
            OutputGroupInfo(
                compilation_outputs = depset(outputs.pic_objects),
                device_code = listings(ctx.attr, linked.listing),
                sycl_reports = depset(compiled.reports if compilation.sources else []),
                _validation = depset(linked.checks),
            ),
            SyclInfo(
                architectures = [target.name for target in context.build.targets],
                compilation_context = compilation.context,
                copts = compilation.flags.copts,
                local_defines = compilation.local_defines,
                rdc = getattr(ctx.attr, "rdc", False),
                srcs = compilation.sources,
                toolchain = context.toolchain,
            ),
            coverage_common.instrumented_files_info(
                ctx,
                source_attributes = ["srcs", "hdrs", "textual_hdrs"],
                dependency_attributes = ["deps", "implementation_deps", "dynamic_deps", "data"],
                # These become inputs of every test above the target.
                metadata_files = compiled.coverage_files if compiled else [],
            ),
        ],
    )

def _with_objects(outputs, objects):
    # Position-independent code serves both kinds of link, and SYCL is too slow to compile twice.
    more = cc_common.create_compilation_outputs(objects = depset(objects), pic_objects = depset(objects))
    return cc_common.merge_compilation_outputs(compilation_outputs = [outputs, more])

def collect_runfiles(ctx, sources, files = []):
    """Returns the runfiles of a target: some files, its data, its dependencies' and the SYCL runtime."""
    targets = [target for name in ("data", "srcs", "deps", "implementation_deps", "dynamic_deps") for target in getattr(ctx.attr, name, [])]
    targets += named_header(ctx.attr)
    return ctx.runfiles(files = getattr(ctx.files, "data", []) + files).merge_all(
        [target[DefaultInfo].default_runfiles for target in targets] + [sources.compilation.runtime.runfiles],
    )
