"""The rule behind sycl_import.

It is library.bzl with prebuilt files in the place of sources: the toolchain takes the bitcode out of them, and links that as usual.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "TOOLCHAINS")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:runtime.bzl", "cc_arguments")
load(":attrs.bzl", "like_cc")
load(":configuration.bzl", "context_of")
load(":device_code.bzl", "device_code_below")
load(":library.bzl", "LIBRARY_ATTRS", "library_providers")
load(":objects.bzl", "build_objects")
load(":sources.bzl", "prepare_sources")

visibility(["//docs", "//sycl/..."])

def _sycl_import_impl(ctx):
    context = context_of(ctx)
    files, library = _prebuilt(ctx, cc_arguments(ctx))
    sources = prepare_sources(ctx, context, imported = files)
    below = device_code_below(ctx.attr)
    built = build_objects(ctx, context, sources, below)

    # The prebuilt host code knows nothing of the object that registers its images.
    images = [_archive(ctx.label.name + ".images", built.outputs, True, sources.cc)] if files else []
    return library_providers(ctx, context, sources, built, images, [library] if library else [], files)

def _prebuilt(ctx, cc):
    """Chooses one form of the library, as the device code of a second would be registered twice."""
    static = ctx.file.pic_static_library or ctx.file.static_library
    objects = ctx.files.pic_objects or ctx.files.objects
    if static:
        form = "pic_static_library" if ctx.file.pic_static_library else "static_library"
        return [static], cc_common.create_library_to_link(alwayslink = ctx.attr.alwayslink, **(cc | {form: static}))
    if objects:
        outputs = cc_common.create_compilation_outputs(objects = depset(objects), pic_objects = depset(objects))
        return objects, _archive(ctx.label.name + ".objects", outputs, ctx.attr.alwayslink, cc)
    shared, interface = ctx.file.shared_library, ctx.file.interface_library
    if ctx.attr.system_provided and (shared or not interface):
        fail(("{} has system_provided, which goes with interface_library and no shared_library. " +
              "Name the library in interface_library alone, or remove system_provided.").format(label_text(ctx.label)))
    if interface and not shared and not ctx.attr.system_provided:
        fail(("{} has interface_library, which needs shared_library or system_provided. " +
              "Add system_provided = True if the machines that run the program have the library.").format(label_text(ctx.label)))
    if not shared and not interface:
        return [], None
    return [shared or interface], cc_common.create_library_to_link(dynamic_library = shared, interface_library = interface, **cc)

def _archive(name, outputs, alwayslink, cc):
    return cc_common.create_linking_context_from_compilation_outputs(
        name = name,
        compilation_outputs = outputs,
        alwayslink = alwayslink,
        disallow_dynamic_library = True,
        **cc
    )[1].library_to_link

_NOT_FOR_IMPORTS = ["additional_compiler_inputs", "conlyopts", "cxxopts", "implementation_deps", "linkstatic", "local_defines", "precompiled_header", "srcs"]

sycl_import = rule(
    implementation = _sycl_import_impl,
    doc = "Objects, an archive or a shared library that the stock compiler built. The device code in objects and archives is linked here, " +
          "and any C++ rule can depend on the result. Of several forms it takes the first of `pic_static_library`, `static_library`, " +
          "`pic_objects`, `objects` and `shared_library`.",
    attrs = {name: value for name, value in LIBRARY_ATTRS.items() if name not in _NOT_FOR_IMPORTS} | {
        name: attr.label(doc = like_cc(name), allow_single_file = True)
        for name in ["interface_library", "pic_static_library", "shared_library", "static_library"]
    } | {
        name: attr.label_list(doc = like_cc(name), allow_files = [".o"])
        for name in ["objects", "pic_objects"]
    } | {
        "copts": attr.string_list(doc = "Flags for the device link."),
        "system_provided": attr.bool(doc = like_cc("system_provided")),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)
