"""Sorts a target's files, and leaves to the C++ rules' own machinery all that is not SYCL.

Every rule that compiles starts here. The result's `compilation` is what the toolchain's functions take; see ../context.bzl.
"""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:host_arch.bzl", "cc_host_flags")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:providers.bzl", "SyclPrecompiledHeaderInfo", "SyclRuntimeInfo")
load("//sycl/private:runtime.bzl", "cc_arguments", "runtime_for")
load(":configuration.bzl", "prepared_for")
load(":device_code.bzl", "named_header")
load(":options.bzl", "expand", "expand_options")

visibility("//sycl/...")

_KINDS = {
    "c": ["c", "S", "s", "asm"],
    "cxx": ["cc", "cpp", "cxx", "c++", "C", "sycl"],
    "header": ["h", "hh", "hpp", "hxx", "h++", "H", "inc", "inl", "ipp", "tcc", "tlh", "tli"],
    "library": ["a", "lo", "so"],
    "object": ["o"],
}
_KIND_OF = {extension: kind for kind, extensions in _KINDS.items() for extension in extensions}

# What to do with the sources of other GPU languages.
_OTHER_LANGUAGES = {
    "cu": "Put it in a cuda_library of rules_cuda, and add that to deps. If it holds only SYCL or C++, rename it to .cpp.",
    "cuh": "Put it in the hdrs of a cuda_library of rules_cuda, and add that to deps. If SYCL sources include it, list it in textual_hdrs.",
    "hip": "Compile it with hipcc in a rule of its own, and add the result to deps, as with rules_cuda's cuda_library for CUDA.",
}

def _kind(file):
    return "library" if ".so." in file.basename else _KIND_OF.get(file.extension)

def prepare_sources(ctx, context, features = [], imported = []):
    """Prepares a target's sources for compiling, and compiles those in C.

    Args:
      ctx: The rule context.
      context: SyclContextInfo.
      features: More features to request of the C++ toolchain.
      imported: Prebuilt files whose device code takes the place of the sources'.

    Returns:
      A struct of `compilation`, what the toolchain needs; `exported`, the compilation
      context for dependents; `outputs`, the C and prebuilt objects; `libraries`, the
      prebuilt ones; and `cc`, the arguments that every cc_common call takes.
    """
    options = expand_options(ctx)
    runtime = runtime_for(ctx.attr._runtime[SyclRuntimeInfo], options["copts"] + options["cxxopts"])
    files = {kind: [] for kind in _KINDS}
    for file in getattr(ctx.files, "srcs", []):
        if file.extension in _OTHER_LANGUAGES:
            fail("srcs of {} has {}, which the SYCL compiler does not compile. {} See \"CUDA beside SYCL\" in docs/monorepo.md of rules_sycl.".format(
                label_text(ctx.label),
                file.short_path,
                _OTHER_LANGUAGES[file.extension],
            ))
        if file.is_directory or not _kind(file):
            fail("srcs of {} has {}, which is not a file of a known kind ({}). A file that is only included belongs in textual_hdrs.".format(
                label_text(ctx.label),
                file.short_path,
                ", ".join(sorted(_KIND_OF)),
            ))
        files[_kind(file)].append(file)

    named = ctx.attr.precompiled_header[SyclPrecompiledHeaderInfo] if named_header(ctx.attr) else None
    first = [named.header] if named else getattr(ctx.files, "precompiled_header", [])
    cc = cc_arguments(ctx, features)
    exported, _ = cc_common.compile(
        name = ctx.label.name,
        public_hdrs = getattr(ctx.files, "hdrs", []) + getattr(ctx.files, "hdr", []),
        private_hdrs = files["header"] + ([] if named else first),
        textual_hdrs = getattr(ctx.files, "textual_hdrs", []),
        include_prefix = getattr(ctx.attr, "include_prefix", ""),
        strip_include_prefix = getattr(ctx.attr, "strip_include_prefix", ""),
        quote_includes = [paths.normalize(paths.join(ctx.bin_dir.path, ctx.label.workspace_root))],
        system_includes = _include_directories(ctx),
        defines = options["defines"],
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps] + [runtime.compilation_context],
        **cc
    )
    private = [dep[CcInfo].compilation_context for dep in getattr(ctx.attr, "implementation_deps", []) + named_header(ctx.attr)]
    seen = cc_common.merge_compilation_contexts(compilation_contexts = [exported] + private) if private else exported
    local_defines = options["local_defines"] + _runfiles_defines(ctx)
    sycl_options = options | {"copts": (["-include", first[0].path] if first else []) + options["copts"]}

    outputs = [cc_common.create_compilation_outputs(objects = depset(files["object"]), pic_objects = depset(files["object"]))]
    if files["c"]:
        outputs.append(cc_common.compile(
            name = ctx.label.name + ".c",
            srcs = files["c"],
            local_defines = local_defines,
            user_compile_flags = cc_host_flags(context.build.host) + options["copts"] + options["conlyopts"],
            compilation_contexts = [seen],
            additional_inputs = ctx.files.additional_compiler_inputs,
            **cc
        )[1])
    compilation = {
        "additional_inputs": getattr(ctx.files, "additional_compiler_inputs", []),
        "context": seen,
        "flags": context.actions.target_flags(ctx, context.build, sycl_options, seen),
        "headers": seen.headers,
        "imported": imported,
        "instrumented": _is_instrumented(ctx),
        "layering": _layering(ctx, cc, files["cxx"], exported, runtime),
        "linkopts": options["linkopts"],
        "local_defines": local_defines,
        "prepared": prepared_for(ctx),
        "runtime": runtime,
        "sources": files["cxx"],
    }
    if first and not named:
        named = struct(header = first[0], label = first[0].short_path, results = context.actions.precompile(ctx, context.build, struct(**compilation), first[0]))
    return struct(
        cc = cc,
        compilation = struct(precompiled_header = named, **compilation),
        exported = exported,
        libraries = [_prebuilt_library(file, cc) for file in files["library"]],
        outputs = cc_common.merge_compilation_outputs(compilation_outputs = outputs),
    )

def _layering(ctx, cc, sources, exported, runtime):
    """Returns the target's `own` files and the `direct` headers that they may include, if the C++ rules would check that."""
    if "layering_check" not in ctx.features or not cc_common.is_enabled(feature_configuration = cc["feature_configuration"], feature_name = "module_maps"):
        return None
    contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps + getattr(ctx.attr, "implementation_deps", []) + named_header(ctx.attr)]
    return struct(
        direct = depset([file for context in contexts for file in context.direct_public_headers + context.direct_textual_headers], transitive = [runtime.compilation_context.headers]),
        own = sources + exported.direct_headers + exported.direct_textual_headers,
    )

def _is_instrumented(ctx):
    """Says whether to instrument a target for coverage. As in C++, it is enough that a direct dependency is, whose headers it may compile."""
    return ctx.configuration.coverage_enabled and (
        ctx.coverage_instrumented() or any([ctx.coverage_instrumented(dep) for dep in ctx.attr.deps])
    )

def _include_directories(ctx):
    directories = []
    for entry in ctx.attr.includes:
        directory = paths.normalize(paths.join(ctx.label.workspace_root, ctx.label.package, expand(ctx, "includes", entry)))
        directories += [directory, paths.normalize(paths.join(ctx.bin_dir.path, directory))]
    return directories

def _runfiles_defines(ctx):
    """Gives the macro that the C++ runfiles library asks its users to pass."""
    deps = ctx.attr.deps + getattr(ctx.attr, "implementation_deps", [])
    uses_runfiles = any([dep.label.name == "runfiles" for dep in deps])
    return ['BAZEL_CURRENT_REPOSITORY="{}"'.format(ctx.label.workspace_name)] if uses_runfiles else []

def _prebuilt_library(file, cc):
    if file.extension in ("a", "lo"):
        return cc_common.create_library_to_link(static_library = file, alwayslink = file.extension == "lo", **cc)
    return cc_common.create_library_to_link(dynamic_library = file, **cc)
