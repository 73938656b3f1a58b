"""Sorts a target's files, and leaves to the C++ rules' own machinery all that is not SYCL."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:providers.bzl", "SyclPrecompiledHeaderInfo", "SyclRuntimeInfo")
load("//sycl/private:runtime.bzl", "cc_arguments")
load(":configuration.bzl", "prepared_for")
load(":device_code.bzl", "named_header")
load(":options.bzl", "expand", "expand_options", "generated_root")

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

def prepare_sources(ctx, context, library, features = []):
    """Prepares a target's sources for compiling, and compiles those in C.

    Args:
      ctx: The rule context.
      context: SyclContextInfo.
      library: The label of the target that they belong to, as text.
      features: More features to request of the C++ toolchain.

    Returns:
      A struct of `compilation`, what the toolchain needs; `exported`, the compilation
      context for dependents; `outputs`, the C and prebuilt objects; `libraries`, the
      prebuilt ones; `linkopts`; and `cc`, the arguments that every cc_common call takes.
    """
    options = expand_options(ctx, context, library)
    files = {kind: [] for kind in _KINDS}
    for file in getattr(ctx.files, "srcs", []):
        if file.extension in _OTHER_LANGUAGES:
            fail("srcs of {} has {}, which the SYCL compiler does not compile. {} See \"CUDA beside SYCL\" in docs/monorepo.md.".format(
                library,
                file.short_path,
                _OTHER_LANGUAGES[file.extension],
            ))
        if file.is_directory or not _kind(file):
            fail("srcs of {} has {}, which is not a file of a known kind ({}). A file that is only included belongs in textual_hdrs.".format(
                library,
                file.short_path,
                ", ".join(sorted(_KIND_OF)),
            ))
        files[_kind(file)].append(file)

    cc = cc_arguments(ctx, features)
    exported, _ = cc_common.compile(
        name = ctx.label.name,
        public_hdrs = getattr(ctx.files, "hdrs", []) + getattr(ctx.files, "hdr", []),
        private_hdrs = files["header"],
        textual_hdrs = getattr(ctx.files, "textual_hdrs", []),
        include_prefix = getattr(ctx.attr, "include_prefix", ""),
        strip_include_prefix = getattr(ctx.attr, "strip_include_prefix", ""),
        quote_includes = [paths.normalize(paths.join(generated_root(ctx), ctx.label.workspace_root))],
        system_includes = _include_directories(ctx),
        defines = options.defines,
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps] + [ctx.attr._runtime[SyclRuntimeInfo].compilation_context],
        **cc
    )
    private = [dep[CcInfo].compilation_context for dep in getattr(ctx.attr, "implementation_deps", []) + named_header(ctx.attr)]
    named = ctx.attr.precompiled_header[SyclPrecompiledHeaderInfo] if named_header(ctx.attr) else None
    seen = cc_common.merge_compilation_contexts(compilation_contexts = [exported] + private) if private else exported
    local_defines = options.local_defines + _runfiles_defines(ctx)
    copts = (["-include", named.header.path] if named else []) + options.copts + options.cxxopts

    outputs = [cc_common.create_compilation_outputs(objects = depset(files["object"]), pic_objects = depset(files["object"]))]
    if files["c"]:
        outputs.append(cc_common.compile(
            name = ctx.label.name + ".c",
            srcs = files["c"],
            local_defines = local_defines,
            user_compile_flags = options.copts + options.conlyopts,
            compilation_contexts = [seen],
            additional_inputs = ctx.files.additional_compiler_inputs,
            **cc
        )[1])
    return struct(
        cc = cc,
        compilation = struct(
            additional_inputs = getattr(ctx.files, "additional_compiler_inputs", []),
            context = seen,
            copts = context.actions.library_flags(library, copts, seen) + copts,
            headers = seen.headers,
            instrumented = _is_instrumented(ctx),
            library = library,
            local_defines = local_defines,
            precompiled_header = named,
            prepared = prepared_for(ctx),
            sources = files["cxx"],
            vendor_copts = options.vendor_copts,
        ),
        exported = exported,
        libraries = [_prebuilt_library(file, cc) for file in files["library"]],
        linkopts = options.linkopts,
        outputs = cc_common.merge_compilation_outputs(compilation_outputs = outputs),
    )

def _is_instrumented(ctx):
    """Says whether to count a target's lines. As in C++, that of a direct dependency's headers is reason enough."""
    return ctx.configuration.coverage_enabled and (
        ctx.coverage_instrumented() or any([ctx.coverage_instrumented(dep) for dep in ctx.attr.deps])
    )

def _include_directories(ctx):
    directories = []
    for entry in ctx.attr.includes:
        directory = paths.normalize(paths.join(ctx.label.workspace_root, ctx.label.package, expand(ctx, "includes", entry)))
        directories += [directory, paths.normalize(paths.join(generated_root(ctx), directory))]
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
