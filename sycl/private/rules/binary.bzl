"""The rules behind sycl_binary and sycl_test.

As for a library, sources.bzl sorts the files and objects.bzl has them compiled. Then program.bzl links the result.
"""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("@rules_cc//cc/common:cc_shared_library_info.bzl", "CcSharedLibraryInfo")
load("//sycl/private:context.bzl", "TOOLCHAINS")
load("//sycl/private:devices.bzl", "DEVICES", "device_named", "test_environment")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:overrides.bzl", "program_transition")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo")
load(":attrs.bzl", "COMMON_ATTRS", "like_cc")
load(":configuration.bzl", "context_of")
load(":device_code.bzl", "device_code_below", "prebuilt_files")
load(":objects.bzl", "build_objects", "collect_runfiles")
load(":options.bzl", "expand")
load(":program.bzl", "link_program", "shared_libraries", "strip_program")
load(":sources.bzl", "prepare_sources")
load(":whole_program.bzl", "members_of")

visibility(["//docs", "//sycl/..."])

def _program_providers(ctx, environment = {}):
    context = context_of(ctx)
    below = device_code_below(ctx.attr, prebuilt_files(ctx.files))
    members = members_of(ctx, context, below, shared_libraries(ctx)[1])
    static = bool(members) or {"fully": False, "off": True}.get(context.dynamic_mode, ctx.attr.linkstatic)
    sources = prepare_sources(ctx, context, ["static_linking_mode" if static else "dynamic_linking_mode"])

    # A prebuilt library needs the runtime's objects as much as the program's own sources would.
    extra_objects = sources.compilation.runtime.objects
    built = build_objects(ctx, context, sources, below, members = members, extra_objects = extra_objects)
    program = link_program(ctx, sources, built, members, static)
    strip_program(ctx, sources.cc, program.file)
    if ctx.configuration.coverage_enabled:
        # For Bazel's collector, which reads the counts of C++ dependencies.
        environment = environment | {"COVERAGE_GCOV_PATH": sources.cc["cc_toolchain"].gcov_executable}
    return [
        DefaultInfo(executable = program.file, files = depset([program.file]), runfiles = collect_runfiles(ctx, sources, program.shared_libraries)),
        CcInfo(compilation_context = sources.exported),
        RunEnvironmentInfo(
            environment = environment | {name: expand(ctx, "env", value) for name, value in ctx.attr.env.items()},
            inherited_environment = getattr(ctx.attr, "env_inherit", []),
        ),
    ] + built.providers

def _sycl_binary_impl(ctx):
    return _program_providers(ctx)

def _sycl_test_impl(ctx):
    name = ctx.attr.device or ctx.attr._device[BuildSettingInfo].value
    environment = test_environment("device of {}".format(label_text(ctx.label)), name, ctx.attr._runtime[SyclRuntimeInfo].test_environment)
    return _program_providers(ctx, environment) + [testing.ExecutionInfo({"requires-gpu": ""} if name and device_named(name).worker else {})]

_PROGRAM_ATTRS = COMMON_ATTRS | {
    "dynamic_deps": attr.label_list(doc = like_cc("dynamic_deps"), providers = [CcSharedLibraryInfo]),
    "env": attr.string_dict(doc = like_cc("env")),
    "malloc": attr.label(doc = like_cc("malloc"), providers = [CcInfo]),
}

sycl_binary = rule(
    implementation = _sycl_binary_impl,
    doc = "A program, or with `linkshared` a shared library, whose sources may hold SYCL kernels. " +
          "Its architecture attributes apply to its dependencies too.",
    attrs = _PROGRAM_ATTRS | {
        "linkshared": attr.bool(doc = like_cc("linkshared")),
        "linkstatic": attr.bool(doc = like_cc("linkstatic"), default = True),
        "stamp": attr.int(doc = like_cc("stamp"), default = -1, values = [-1, 0, 1]),
    },
    cfg = program_transition,
    executable = True,
    fragments = ["cpp"],
    outputs = {"stripped": "%{name}.stripped"},
    provides = [CcInfo],
    toolchains = TOOLCHAINS,
)

sycl_test = rule(
    implementation = _sycl_test_impl,
    doc = "A test whose sources may hold SYCL kernels. Its architecture attributes apply to its dependencies too.",
    attrs = _PROGRAM_ATTRS | {
        "device": attr.string(
            doc = "The device to run on: {}, or a selector such as `cuda:1`. ".format(", ".join(["`%s`" % name for name in DEVICES])) +
                  "Replaces `--@rules_sycl//sycl:device`. The test fails if there is no such device. Not configurable.",
        ),
        "env_inherit": attr.string_list(doc = like_cc("env_inherit")),
        "linkstatic": attr.bool(doc = like_cc("linkstatic")),
        "stamp": attr.int(doc = like_cc("stamp"), default = 0, values = [-1, 0, 1]),
        "_collect_cc_coverage": attr.label(default = "@bazel_tools//tools/test:collect_cc_coverage", executable = True, cfg = "exec"),
        "_device": attr.label(default = "//sycl:device"),
        "_lcov_merger": attr.label(default = configuration_field(fragment = "coverage", name = "output_generator"), executable = True, cfg = "exec"),
    },
    cfg = program_transition,
    fragments = ["cpp"],
    outputs = {"stripped": "%{name}.stripped"},
    provides = [CcInfo],
    test = True,
    toolchains = TOOLCHAINS,
)
