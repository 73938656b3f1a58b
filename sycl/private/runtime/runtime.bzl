"""Puts the SYCL runtime where Bazel's C++ rules make programs look for shared libraries."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:context.bzl", "CC_TOOLCHAIN_ATTRS", "TOOLCHAINS")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo", "TOOLCHAIN_TYPE")

# The runtime's libraries look for each other in their own directory, so all go into this one.
_DIRECTORY = "rules_sycl/"

# What the linked ones need when they are loaded, and so GNU ld when it links against them.
_NEEDED = ("libhwloc", "libiconv", "libicu", "libimf", "libintlc", "libirng", "liblzma", "libsvml", "libur_loader", "libxml2", "libz.")

def _sycl_runtime_impl(ctx):
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    if not toolchain or toolchain.missing:
        return []  # //sycl/private:settings says why
    cc_toolchain = find_cc_toolchain(ctx)
    cc = {
        "actions": ctx.actions,
        "cc_toolchain": cc_toolchain,
        "feature_configuration": cc_common.configure_features(
            ctx = ctx,
            cc_toolchain = cc_toolchain,
            requested_features = ctx.features,
            unsupported_features = ctx.disabled_features + ["header_modules", "layering_check", "parse_headers", "thin_lto"],
        ),
    }
    files = {file.basename: file for file in toolchain.runtime + toolchain.adapters}

    # Intel's libimf calls libm without naming it, and crashes a program that lacks libm and loads
    # a plugin with RTLD_NOW. What libumf loads does name libm, and is relocated before libimf.
    linked = [toolchain.libsycl] + [file for name, file in files.items() if name.startswith("libumf.")]
    shared = [file for name, file in files.items() if ".so" in name and file not in linked]

    # The others are listed with an empty stand-in for the linker,
    # because cc_shared_library passes on the libraries of its dependencies but not their runfiles.
    nothing = ctx.actions.declare_file("nothing.ifso")
    ctx.actions.write(nothing, "/* An empty linker script. */\n")
    libraries = [_library(file, cc) for file in linked] + [
        _library(file, cc, interface_library = nothing, interface_library_symlink_path = _DIRECTORY + nothing.basename)
        for file in shared
    ]
    directory = libraries[0].dynamic_library.short_path.rpartition("/")[0]

    headers = cc_common.create_compilation_context(headers = toolchain.headers, system_includes = depset([toolchain.root + "/include"]))
    loader_variable = toolchain.cpu_environment.keys()[0]
    return [SyclRuntimeInfo(
        compilation_context = cc_common.merge_compilation_contexts(compilation_contexts = [ctx.attr.headers[CcInfo].compilation_context, headers]),
        coverage = _coverage(ctx, toolchain),
        libraries = libraries,
        linking_context = cc_common.create_linking_context(linker_inputs = depset([cc_common.create_linker_input(
            owner = ctx.label,
            libraries = depset([cc_common.create_library_to_link(static_library = file, **cc) for file in toolchain.host_libraries]),
            user_link_flags = ["-pthread"],
            additional_inputs = depset([library.dynamic_library for library in libraries if library.dynamic_library.basename.startswith(_NEEDED)]),
        )])),
        objects = _compile(ctx.file.cpu_device, cc, local_defines = ['LOADER_VARIABLE="{}"'.format(loader_variable)]),
        require_device = _compile(
            ctx.file.require_device,
            cc,
            compilation_contexts = [headers],
            local_defines = ["SYCL_DISABLE_FSYCL_SYCLHPP_WARNING"],
            user_compile_flags = ["-std=c++17", "-w"],
        ),
        runfiles = ctx.runfiles(
            files = [library.dynamic_library for library in libraries],
            symlinks = {directory + "/" + name: file for name, file in files.items() if ".so" not in name},
        ),
    )]

def _coverage(ctx, toolchain):
    files = {file.basename: file for file in toolchain.coverage}
    llvm_cov, library = files.get("llvm-cov"), files.get("libclang_rt.profile.a") or files.get("libclang_rt.profile-x86_64.a")
    if not llvm_cov or not library:
        return None
    script = ctx.file.coverage_script
    return struct(files = toolchain.coverage + [script], header = ctx.file.coverage_header, library = library, llvm_cov = llvm_cov, script = script)

def _library(file, cc, **kwargs):
    return cc_common.create_library_to_link(dynamic_library = file, dynamic_library_symlink_path = _DIRECTORY + file.basename, **(cc | kwargs))

def _compile(source, cc, user_compile_flags = [], **kwargs):
    _, outputs = cc_common.compile(name = source.basename, srcs = [source], user_compile_flags = user_compile_flags + ["-fPIC"], **(cc | kwargs))
    return list(outputs.pic_objects or outputs.objects)

sycl_runtime = rule(
    implementation = _sycl_runtime_impl,
    doc = "Provides SyclRuntimeInfo.",
    attrs = CC_TOOLCHAIN_ATTRS | {
        "coverage_header": attr.label(allow_single_file = True),
        "coverage_script": attr.label(allow_single_file = True),
        "cpu_device": attr.label(allow_single_file = True),
        "headers": attr.label(providers = [CcInfo]),
        "require_device": attr.label(allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = TOOLCHAINS,
)
