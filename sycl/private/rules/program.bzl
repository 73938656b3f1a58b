"""Links a program or a shared library with the user's C++ toolchain.

This is the last step of binary.bzl. By now the device images are in ordinary objects.
"""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("@rules_cc//cc/common:cc_shared_library_info.bzl", "CcSharedLibraryInfo")
load(":device_code.bzl", "named_header")
load(":whole_program.bzl", "without_images")

visibility("//sycl/...")

def link_program(ctx, sources, built, members, static):
    """Links a sycl_binary or sycl_test.

    Args:
      ctx: The rule context.
      sources: The result of prepare_sources.
      built: The result of build_objects.
      members: The libraries whose device code is in its images.
      static: Whether to prefer the static form of its libraries.

    Returns:
      A struct of `file` and `shared_libraries`, those that it loads.
    """
    runtime = sources.compilation.runtime
    deps = ctx.attr.deps + named_header(ctx.attr) + ([ctx.attr.malloc] if ctx.attr.malloc else [])
    shared_inputs, inside = shared_libraries(ctx)
    inputs = depset(
        transitive = [dep[CcInfo].linking_context.linker_inputs for dep in deps] + [runtime.linking_context.linker_inputs],
        order = "topological",
    ).to_list()
    inputs = without_images(ctx, sources.cc, members, [item for item in inputs if str(item.owner) not in inside]) + shared_inputs
    inputs = [
        cc_common.create_linker_input(owner = ctx.label, libraries = depset(sources.libraries + built.libraries)),
    ] + inputs + [cc_common.create_linker_input(owner = ctx.label, libraries = depset(runtime.libraries))]

    name = ctx.label.name
    shared = getattr(ctx.attr, "linkshared", False)
    named_as_file = shared and (name.endswith(".so") or ".so." in name)
    linked = cc_common.link(
        name = name,
        compilation_outputs = built.outputs,
        linking_contexts = [cc_common.create_linking_context(linker_inputs = depset(inputs, order = "topological"))],
        user_link_flags = built.linkopts,
        additional_inputs = built.linker_inputs,
        link_deps_statically = static,
        output_type = "dynamic_library" if shared else "executable",
        stamp = ctx.attr.stamp,
        **sources.cc
    )
    file = linked.executable
    if shared:
        file = linked.library_to_link.resolved_symlink_dynamic_library or linked.library_to_link.dynamic_library
    if named_as_file and file.basename != paths.basename(name):
        # cc_common.link always adds "lib" and ".so".
        decorated, file = file, ctx.actions.declare_file(name)
        ctx.actions.symlink(output = file, target_file = decorated, is_executable = True)
    return struct(file = file, shared_libraries = [
        library.dynamic_library
        for linker_input in inputs
        for library in linker_input.libraries
        if library.dynamic_library and not (static and (library.static_library or library.pic_static_library))
    ])

def strip_program(ctx, cc, program):
    """Writes NAME.stripped, a copy of a program without its debug information, as the C++ rules do."""
    ctx.actions.run(
        executable = cc["cc_toolchain"].strip_executable,
        arguments = ["-S", "-p", "-o", ctx.outputs.stripped.path, program.path],
        inputs = depset([program], transitive = [cc["cc_toolchain"].all_files]),
        outputs = [ctx.outputs.stripped],
        mnemonic = "CcStrip",
        progress_message = "Stripping %{label}",
        toolchain = None,
        use_default_shell_env = True,
    )

def shared_libraries(ctx):
    """Reads a program's dynamic_deps.

    Args:
      ctx: The rule context.

    Returns:
      Their linker inputs, and a dict whose keys are the labels, as text, of the libraries that are linked into them.
    """
    inputs = []
    inside = {}
    for dep in ctx.attr.dynamic_deps:
        info = dep[CcSharedLibraryInfo]
        for shared in [info] + info.dynamic_deps.to_list():
            inputs.append(shared.linker_input)
            inside.update({label: True for label in list(shared.exports) + list(shared.link_once_static_libs)})
    return inputs, inside
