"""The feature that gives a program and its SYCL libraries one device link.

Each library describes itself with `as_member`, whether or not the feature is on. A program that has the feature links the bitcode
of those *members* with its own, and takes only their host objects, so that the images of their own device links stay out.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

visibility("//sycl/...")

WHOLE_PROGRAM = "whole_program"

def as_member(ctx, context, built, libraries):
    """Describes a library for the programs above it.

    Args:
      ctx: The library's rule context.
      context: SyclContextInfo.
      built: The result of build_objects.
      libraries: Each LibraryToLink that holds a result of its own device link.

    Returns:
      A struct, or None if it has no device code.
    """
    return built.compiled and struct(
        alwayslink = ctx.attr.alwayslink,
        compiled = built.compiled,
        host_outputs = built.host_outputs,
        label = ctx.label,
        libraries = libraries,
        targets = context.build.targets,
    )

def members_of(ctx, context, below, shared):
    """Lists the libraries whose device code a program links with its own, in the order of linking.

    Args:
      ctx: The program's rule context.
      context: SyclContextInfo.
      below: SyclDeviceCodeInfo of its dependencies.
      shared: The labels, as text, of the libraries that are inside its dynamic_deps.

    Returns:
      Results of as_member.
    """
    if WHOLE_PROGRAM not in ctx.features:
        return []
    members = [describe() for describe in below.libraries.to_list()]

    # A library with other architectures has no code for the program's images.
    return [member for member in members if member.targets == context.build.targets and str(member.label) not in shared]

def without_images(ctx, cc, members, inputs):
    """Puts an archive of its host objects in the place of each member.

    Args:
      ctx: The program's rule context.
      cc: The arguments that every cc_common call takes.
      members: The result of members_of.
      inputs: A list of LinkerInput.

    Returns:
      A list of LinkerInput.
    """
    by_label = {member.label: member for member in members}
    result = []
    for i, linker_input in enumerate(inputs):
        member = by_label.get(linker_input.owner)
        if member:
            linker_input = cc_common.create_linker_input(
                owner = member.label,
                libraries = depset(_host_archive(ctx, cc, member, i) + [library for library in linker_input.libraries if library not in member.libraries]),
                user_link_flags = list(linker_input.user_link_flags),
                additional_inputs = depset(linker_input.additional_inputs),
            )
        result.append(linker_input)
    return result

def _host_archive(ctx, cc, member, number):
    if not member.host_outputs.objects and not member.host_outputs.pic_objects:
        return []
    _, linked = cc_common.create_linking_context_from_compilation_outputs(
        name = "_sycl/{}/whole/{}_{}".format(ctx.label.name, number, member.label.name),
        compilation_outputs = member.host_outputs,
        alwayslink = member.alwayslink,
        disallow_dynamic_library = True,
        **cc
    )
    return [linked.library_to_link]
