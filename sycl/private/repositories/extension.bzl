"""The `sycl` module extension.

A build starts here. The extension reads the tags of MODULE.bazel and declares a repository for each compiler, toolkit
and library. It fetches none of them: hub.bzl and library_hub.bzl lead a build to those that it needs.
"""

load("//sycl/private/adaptivecpp:repository.bzl", "adaptivecpp_compiler")
load("//sycl/private/dpcpp/repositories:compiler.bzl", "sycl_compiler")
load("//sycl/private/dpcpp/repositories:library.bzl", "declare_libraries")
load("//sycl/private/dpcpp/repositories:library_table.bzl", "LIBRARIES")
load("//sycl/private/dpcpp/repositories:toolkits.bzl", "cuda_toolkit", "ocloc_toolkit", "rocm_toolkit")
load(":check.bzl", "check_compiler_tag", "check_toolkit_tags")
load(":hub.bzl", "sycl_toolchains")
load(":library_hub.bzl", "sycl_libraries")
load(":native.bzl", "sycl_native")
load(":routing.bzl", "routing_of", "test_routing")
load(":wheels.bzl", "pip")

visibility("//sycl/...")

_TOOLKITS = {"cuda": cuda_toolkit, "ocloc": ocloc_toolkit, "rocm": rocm_toolkit}

# What sycl.conda brings if no other toolkit is named.
_CONDA_TOOLKITS = {"cuda": {"conda_version": "12.9"}, "rocm": {"conda_version": "6.4.3"}}

def _sycl_impl(module_ctx):
    # With no tag anywhere, an installed compiler is looked for.
    compilers = _compilers(module_ctx) or {"local": struct(kind = "local", tag = None, module = None)}
    for module in module_ctx.modules:
        for toolkit in _TOOLKITS:
            check_toolkit_tags(toolkit, getattr(module.tags, toolkit), [name for name, compiler in compilers.items() if compiler.kind != "adaptivecpp"])

    repositories, libraries = {}, {}
    for name, compiler in compilers.items():
        repository = _repository_name(name, repositories.values())
        repositories[name] = repository
        if compiler.kind == "adaptivecpp":
            adaptivecpp_compiler(name = repository, path = compiler.tag.path)
            libraries[name] = {library: "@rules_sycl//sycl/private/adaptivecpp:no_library" for library in LIBRARIES}
            continue
        for toolkit, rule in _TOOLKITS.items():
            for_compiler = {"compiler": "@{}//:BUILD.bazel".format(repository)} if toolkit == "rocm" else {}
            rule(name = repository + "_" + toolkit, **(_toolkit_source(module_ctx, toolkit, name, compiler) | for_compiler))
        sycl_compiler(
            name = repository,
            toolkit_prefix = repository + "_",
            adapters = [str(label) for label in getattr(compiler.tag, "adapters", [])],
            version = getattr(compiler.tag, "version", ""),
            conda_version = compiler.tag.version if compiler.kind == "conda" else "",
            **_source(compiler.tag)
        )
        libraries[name] = declare_libraries(
            repository,
            conda_version = compiler.tag.version if compiler.kind == "conda" else "",
            cuda = _toolkit_source(module_ctx, "cuda", name, compiler),
            rocm_path = _toolkit_source(module_ctx, "rocm", name, compiler).get("path", ""),
            pip = "@sycl_pip//:BUILD.bazel",
        )

    sycl_toolchains(name = "sycl_toolchains", repositories = repositories, default = _default(compilers), **routing_of(module_ctx))
    sycl_libraries(name = "sycl_libraries", toolchains = json.encode(libraries), default = _default(compilers))
    pip(name = "sycl_pip")
    sycl_native(name = "sycl_native")
    return module_ctx.extension_metadata(reproducible = True)

def _compilers(module_ctx):
    """Returns the toolchains by name. The root module's come first and hide others of the same name."""
    compilers = {}
    for index, module in enumerate(module_ctx.modules):
        names = []
        for kind in ["conda", "local", "archive", "adaptivecpp"]:
            for tag in getattr(module.tags, kind):
                check_compiler_tag(kind, tag)
                name = tag.name or getattr(tag, "version", "") or kind
                if name in names:
                    fail('Two SYCL toolchains are named "{}". Give one of them another name:'.format(name), tag)
                names.append(name)
                compilers.setdefault(name, struct(kind = kind, tag = tag, module = index))
    return compilers

def _default(compilers):
    """Chooses among the toolchains of the first module that has any."""
    first = compilers.values()[0].module
    marked = [name for name, compiler in compilers.items() if compiler.module == first and getattr(compiler.tag, "default", False)]
    if len(marked) > 1:
        fail("Only one SYCL toolchain can have default = True, but these do: {}. Remove it from all but one in MODULE.bazel.".format(", ".join(marked)))
    return (marked or compilers.keys())[0]

def _repository_name(name, others):
    repository = "sycl_" + "".join([c if c.isalnum() else "_" for c in name.elems()])
    if repository in ["sycl_libraries", "sycl_native", "sycl_pip", "sycl_toolchains"] + others or repository.rpartition("_")[2] in _TOOLKITS:
        # No other name has a dot.
        return "{}.{}".format(repository, len(others))
    return repository

def _source(tag):
    return {name: getattr(tag, name) for name in ["archives", "packages", "path", "sha256", "strip_prefix", "urls"] if getattr(tag, name, None)}

def _toolkit_source(module_ctx, toolkit, name, compiler):
    """Takes the root module's tag, or else that of the module whose toolchain it is."""
    for index, module in enumerate(module_ctx.modules):
        if module.is_root or index == compiler.module:
            tags = {tag.toolchain: tag for tag in getattr(module.tags, toolkit)}
            tag = tags.get(name, tags.get(""))
            if tag != None:
                return _source(tag) | {"conda_version": getattr(tag, "version", "")}
    return _CONDA_TOOLKITS.get(toolkit, {}) if compiler.kind == "conda" else {}

_COMPILER_ATTRS = {
    "adapters": attr.label_list(
        doc = "Runtime adapters such as `libur_adapter_cuda.so.0`, and libraries that they need, to put beside the runtime.",
    ),
    "default": attr.bool(
        doc = "Whether to use this toolchain when `--@rules_sycl//sycl:toolchain` is not given. " +
              "Without it the root module's first is used, in the order `conda`, `local`, `archive`, `adaptivecpp`.",
    ),
    "name": attr.string(doc = "The name for `--@rules_sycl//sycl:toolchain`. By default the version, or else the tag's name."),
}

_ARCHIVE_ATTRS = {
    "sha256": attr.string(doc = "The archive's SHA-256."),
    "strip_prefix": attr.string(doc = "A directory to strip from the paths in the archive."),
    "urls": attr.string_list(doc = "Where to download an archive."),
}

_PACKAGES_ATTR = {
    "packages": attr.string_dict(doc = "The conda packages to install in place of the built-in list: `NAME=VERSION=BUILD` to SHA-256."),
}

def _toolkit_tag(doc, path, version = None, **more):
    return tag_class(
        doc = doc + " With no attribute, an installed one is looked for.",
        attrs = _ARCHIVE_ATTRS | more | {
            "path": attr.string(doc = path),
            "toolchain": attr.string(doc = "The toolchain that this is for; by default all."),
        } | (_PACKAGES_ATTR | {"version": attr.string(doc = version)} if version else {}),
    )

sycl = module_extension(
    implementation = _sycl_impl,
    doc = "Provides and registers SYCL toolchains. With no tag, it looks for an installed compiler.",
    tag_classes = {
        "adaptivecpp": tag_class(
            doc = "An installed AdaptiveCpp. It uses the LLVM, CUDA and ROCm that it was built with.",
            attrs = {name: _COMPILER_ATTRS[name] for name in ["default", "name"]} | {
                "path": attr.string(doc = "The directory with `bin/acpp`. By default `ACPP_ROOT`, the `PATH` and the usual places are searched."),
            },
        ),
        "archive": tag_class(
            doc = "A compiler from an archive: a release of intel/llvm, or a copy of an installation.",
            attrs = _COMPILER_ATTRS | _ARCHIVE_ATTRS | {
                "urls": attr.string_list(doc = "Where to download the archive.", mandatory = True),
                "version": attr.string(doc = "The version of Intel's compiler, such as 2025.3.2. With it, an architecture that the compiler lacks is refused before any compile."),
            },
        ),
        "conda": tag_class(
            doc = "Intel's compiler, runtime and CPU device from conda-forge, with CUDA 12.9 and ROCm 6.4.3 when a build needs them.",
            attrs = _COMPILER_ATTRS | _PACKAGES_ATTR | {
                "version": attr.string(doc = "The compiler's version: 2025.3.2, 2025.2.0, 2025.1.0 and 2024.2.1 are pinned.", mandatory = True),
            },
        ),
        "cuda": _toolkit_tag(
            "The CUDA toolkit for NVIDIA targets.",
            "An installed toolkit.",
            "A version from conda-forge: 12.9 and 13.0 are pinned.",
            archives = attr.string_dict(doc = "Several archives that together make a toolkit, as NVIDIA's redistributable ones do: URL to SHA-256."),
        ),
        "local": tag_class(
            doc = "An installed oneAPI, intel/llvm or conda compiler.",
            attrs = _COMPILER_ATTRS | {"path": attr.string(doc = "Its directory. By default the usual places are searched.")},
        ),
        "ocloc": _toolkit_tag("The offline compiler for Intel GPUs.", "A directory with `bin/ocloc` and all that it needs."),
        "rocm": _toolkit_tag("The ROCm device libraries for AMD targets.", "An installed ROCm.", "A version from conda-forge: 6.4.3 is pinned."),
        "test_routing": test_routing,
    },
)
