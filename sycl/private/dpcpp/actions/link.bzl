"""Links a target's device code: an action for each device target, and one that wraps all their images in a host object."""

load("//sycl/private:catalogue.bzl", "ACTIONS")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:outputs.bzl", "library_path", "source_output")
load(":actions/builder.bzl", "run_builder")
load(":actions/prebuilt.bzl", "prebuilt_link_flags")
load(":command.bzl", "command")
load(":coverage.bzl", "profile_library")
load(":user_flags.bzl", "has_flag")

visibility("//sycl/...")

# Turned off, it lets through kernels that differ between passes or between sources.
_CHECK_FEATURE = "kernel_check"

# Turned off, all of a target's sources are linked together.
_SOURCE_FEATURE = "per_source_link"

_HUGE = "-flink-huge-device-code"

# One image holds all architectures of NVIDIA's, and the runtime takes AMD's for one kind.
_MERGED = {"amd": "AMD GPUs", "nvidia": "NVIDIA GPUs"}

def link(ctx, build, compilation, units, below):
    """Implements `link` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.
      units: Results of `compile`.
      below: SyclDeviceCodeInfo of the dependencies.

    Returns:
      The struct that context.bzl describes.
    """
    images, listing, objects, archives = [], [], [], []
    if units:
        for target in build.targets:
            arguments = _link_arguments(ctx, build, compilation, target, units, below.callable.get(target.name, depset()))
            apart = len(units) == 1 and len(compilation.sources) > 1 and _SOURCE_FEATURE not in ctx.disabled_features
            images.append(_device_link(ctx, build, target, arguments, _source_links(ctx, build, compilation, target, arguments) if apart else []))
            listing.append(_list_code(ctx, build, target, arguments))
        objects, archives = _wrap(ctx, build, compilation, units, images)
    host = _for_host_linker(ctx, build, compilation, units, below.prebuilt)
    return struct(
        # Other images call into these, and no host code need.
        alwayslink = has_flag(build, compilation, "-fsycl-allow-device-image-dependencies"),
        archives = archives,
        checks = host.checks + (build.checks if units else []),
        flags = host.flags,
        inputs = host.inputs,
        listing = listing,
        objects = objects,
    )

def _link_arguments(ctx, build, compilation, target, units, callable):
    """Returns what _device_link and _list_code both give run_builder."""
    own = [file for unit in units for file in unit.device_code[target.name]]
    if len(units) > 1:
        taken = {file: None for file in own}
        callable = depset([file for file in callable.to_list() if file not in taken])
    backend = build.toolchain.backends[target.backend]
    return {
        "command": command(ctx, build, compilation.flags, ACTIONS.device_link, target),
        "env": backend.environment,
        "inputs": depset(own, transitive = [callable]),
        "options": {
            "input": own,
            "rdc": callable,
            "runtime": compilation.runtime.libraries[0].dynamic_library.basename,
            "target": target.name,
            "tool-dir": backend.tool_dirs,
        },
    }

def _source_links(ctx, build, compilation, target, arguments):
    """Links each source by itself; builder/dpcpp/link/sources.go says when that serves."""
    linked = [source_output(ctx, source, target.id + ".images", directory = True) for source in compilation.sources]
    for source, bitcode, images in zip(compilation.sources, arguments["options"]["input"], linked):
        run_builder(
            ctx,
            build.toolchain,
            verb = "source-link",
            outputs = [images],
            mnemonic = "SyclSourceLink",
            progress_message = "Generating the device code of {} for {}".format(source.short_path, target.name),
            **(arguments | {"inputs": depset([bitcode]), "options": arguments["options"] | {"input": bitcode, "output": images, "rdc": None}})
        )
    return linked

def _device_link(ctx, build, target, arguments, linked):
    images = ctx.actions.declare_directory(library_path(ctx, target.id + ".images"))
    run_builder(
        ctx,
        build.toolchain,
        verb = "device-link",
        outputs = [images],
        mnemonic = "SyclDeviceLink",
        progress_message = "Linking the device code of %{label} for " + target.name,
        **(arguments | {"inputs": depset(linked, transitive = [arguments["inputs"]]), "options": arguments["options"] | {"linked": linked, "output": images}})
    )
    return images

def _list_code(ctx, build, target, arguments):
    """Links once more, as an image holds its code compressed and few builds ask to read it."""
    directory = ctx.actions.declare_directory("{}.device_code/{}".format(ctx.label.name, target.id))
    run_builder(
        ctx,
        build.toolchain,
        verb = "list-code",
        outputs = [directory],
        mnemonic = "SyclListCode",
        progress_message = "Writing out the device code of %{label} for " + target.name,
        **(arguments | {"options": arguments["options"] | {"name": "{}.{}".format(ctx.label.name.rpartition("/")[2], target.id), "output": directory}})
    )
    return directory

def _wrap(ctx, build, compilation, units, images):
    """Returns, each in a list, the object that registers the images and the archive that builder/dpcpp/claims describes."""
    object, claims = [ctx.actions.declare_file(library_path(ctx, name)) for name in ("images.o", "claims.lo")]
    checked = [unit for unit in units if unit.sources and _CHECK_FEATURE not in ctx.disabled_features]
    claimed = [file for unit in checked for file in unit.claims]
    headers = [header for target in build.targets for unit in checked for header in unit.headers[target.name]]
    first = command(ctx, build, compilation.flags, ACTIONS.device_link, build.targets[0])
    compression = {flag: None for flag in first.before + first.after if flag.startswith("--offload-compress")}.keys()
    run_builder(
        ctx,
        build.toolchain,
        verb = "wrap",
        options = {
            "claimed": claimed,
            "claims": claims,
            "header": headers,
            "image-kind": {_MERGED.get(target.backend, target.name): None for target in build.targets}.keys(),
            "input": images,
            "member": [unit.label for unit in units if unit.label != label_text(ctx.label)],
            "output": object,
            "source": [source for unit in checked for source in unit.sources],
        },
        command = struct(before = compression, after = [], files = build.toolchain.files["wrap"], options = {}),
        inputs = depset(images + headers + claimed),
        outputs = [object, claims],
        mnemonic = "SyclWrapImages",
        progress_message = "Wrapping the device images of %{label}",
    )
    return [object], [claims]

def _for_host_linker(ctx, build, compilation, units, prebuilt):
    """Says what a target's code asks of the C++ toolchain's linker."""
    toolchain = build.toolchain
    flags, inputs, checks = [flag for flag in compilation.linkopts if flag != _HUGE], [], []
    if _HUGE in compilation.linkopts or has_flag(build, compilation, _HUGE):
        # gold, which Bazel prefers, cannot add to its default script. GNU ld cannot read what Bazel gives gold.
        script, lld = toolchain.sources["huge.ld"], [file for file in toolchain.host_linker if file.basename == "ld.lld"]
        flags += (["-B" + lld[0].dirname, "-fuse-ld=lld"] if lld else ["-fuse-ld=bfd"]) + ["-Wl,-T," + script.path]
        inputs += [script] + toolchain.host_linker
    if compilation.imported or prebuilt:
        response, libraries = prebuilt_link_flags(ctx, build, compilation, prebuilt)
        flags.append("-Wl,@" + response.path)
        inputs += [response] + libraries
        checks.append(response)
    for library in profile_library(toolchain) if any([unit.counts for unit in units]) else []:
        # The symbol's constructor arranges for the counts to be written.
        flags += ["-Wl,-u,__llvm_profile_runtime"] if not compilation.instrumented else []
        flags.append(library.path)
        inputs.append(library)
    return struct(checks = checks, flags = flags, inputs = inputs)
