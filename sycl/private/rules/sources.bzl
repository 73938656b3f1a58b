"""Sorts a target's files, and leaves to the C++ rules' own machinery all that is not SYCL."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo")
load("//sycl/private/actions:coverage.bzl", "is_instrumented")
load(":options.bzl", "expand", "expand_options")

_KINDS = {
    "c": ["c", "S", "s", "asm"],
    "cxx": ["cc", "cpp", "cxx", "c++", "C", "sycl"],
    "header": ["h", "hh", "hpp", "hxx", "h++", "H", "inc", "inl", "ipp", "tcc", "tlh", "tli"],
    "library": ["a", "lo", "so"],
    "object": ["o"],
}
_KIND_OF = {extension: kind for kind, extensions in _KINDS.items() for extension in extensions}

def _kind(file):
    return "library" if ".so." in file.basename else _KIND_OF.get(file.extension)

def prepare_sources(ctx, library, features = []):
    """Prepares a target's sources for compiling, and compiles those in C.

    Args:
      ctx: The rule context.
      library: The label of the target that they belong to, as text.
      features: More features to request of the C++ toolchain.

    Returns:
      A struct. If its `error` is empty it has `compilation`, what SYCL passes
      need; `exported`, the compilation context for dependents; `outputs`, the C
      and precompiled objects; `libraries`, the precompiled ones; `linkopts` and
      their `linker_inputs`; and `cc`, the arguments that every cc_common call takes.
    """
    options = expand_options(ctx)
    if options.error:
        return options
    files = {kind: [] for kind in _KINDS}
    for file in ctx.files.srcs:
        if file.is_directory or not _kind(file):
            return struct(error = "srcs of {} has {}, which is not a file of a known kind ({}). A file that is only included belongs in textual_hdrs.".format(
                library,
                file.short_path,
                ", ".join(sorted(_KIND_OF)),
            ))
        files[_kind(file)].append(file)

    coverage = None
    if files["cxx"] and is_instrumented(ctx):
        coverage = ctx.attr._runtime[SyclRuntimeInfo].coverage
        if not coverage:
            return struct(error = "Coverage of {} needs llvm-cov and libclang_rt.profile.a, which the SYCL compiler lacks. ".format(library) +
                                  "Use sycl.conda, or leave the target out with --instrumentation_filter.")
    counters = [coverage.library] if coverage else []

    cc_toolchain = find_cc_toolchain(ctx)
    cc = {
        "actions": ctx.actions,
        "cc_toolchain": cc_toolchain,
        "feature_configuration": cc_common.configure_features(
            ctx = ctx,
            cc_toolchain = cc_toolchain,
            requested_features = ctx.features + features,
            # The C++ compiler cannot check headers that hold kernels.
            unsupported_features = ctx.disabled_features + ["header_modules", "layering_check", "parse_headers"],
        ),
    }
    exported, _ = cc_common.compile(
        name = ctx.label.name,
        public_hdrs = getattr(ctx.files, "hdrs", []),
        private_hdrs = files["header"],
        textual_hdrs = getattr(ctx.files, "textual_hdrs", []),
        include_prefix = getattr(ctx.attr, "include_prefix", ""),
        strip_include_prefix = getattr(ctx.attr, "strip_include_prefix", ""),
        system_includes = _include_directories(ctx),
        defines = options.defines,
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps] + [ctx.attr._runtime[SyclRuntimeInfo].compilation_context],
        **cc
    )
    private = [dep[CcInfo].compilation_context for dep in getattr(ctx.attr, "implementation_deps", [])]
    context = cc_common.merge_compilation_contexts(compilation_contexts = [exported] + private) if private else exported
    local_defines = options.local_defines + _runfiles_defines(ctx)

    outputs = [cc_common.create_compilation_outputs(objects = depset(files["object"]), pic_objects = depset(files["object"]))]
    if files["c"]:
        outputs.append(cc_common.compile(
            name = ctx.label.name + ".c",
            srcs = files["c"],
            local_defines = local_defines,
            user_compile_flags = options.copts + options.conlyopts,
            compilation_contexts = [context],
            additional_inputs = ctx.files.additional_compiler_inputs,
            **cc
        )[1])
    return struct(
        error = "",
        cc = cc,
        compilation = struct(
            additional_inputs = ctx.files.additional_compiler_inputs,
            context = context,
            copts = options.copts + options.cxxopts,
            coverage = coverage,
            headers = context.headers,
            library = library,
            local_defines = local_defines,
            sources = files["cxx"],
        ),
        exported = exported,
        libraries = [_precompiled_library(file, cc) for file in files["library"]],
        linker_inputs = ctx.files.additional_linker_inputs + counters,
        linkopts = options.linkopts + [file.path for file in counters],
        outputs = cc_common.merge_compilation_outputs(compilation_outputs = outputs),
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

def _precompiled_library(file, cc):
    if file.extension in ("a", "lo"):
        return cc_common.create_library_to_link(static_library = file, alwayslink = file.extension == "lo", **cc)
    return cc_common.create_library_to_link(dynamic_library = file, **cc)
