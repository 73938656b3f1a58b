"""Repositories that give one library of one toolchain one layout, wherever it comes from.

These are the libraries of //sycl/lib, such as oneMKL and cuBLAS; library_table.bzl lists them. One comes from Intel's wheels,
from conda-forge or from an installation. Its repository has the directories that sycl/private/library_files.bzl reads.

A library that is missing is an error only for the targets that depend on it.
"""

load("//sycl/private/repositories:conda.bzl", "install_conda")
load("//sycl/private/repositories:source.bzl", "first_existing", "usual_places", "write_build")
load("//sycl/private/repositories:wheels.bzl", "install_wheels")
load(":cuda_library_lock.bzl", "CUDA_PACKAGES")
load(":library_table.bzl", "LIBRARIES")
load(":wheel_lock.bzl", "WHEELS")

visibility("//sycl/...")

_INCLUDE_DIRECTORIES = ["include", "opt/compiler/include"]
_LIBRARY_DIRECTORIES = ["lib", "lib64", "lib/x86_64-linux-gnu"]

# A stub serves the linker and cannot run, so it will do only for a library that programs do not carry.
_STUB_DIRECTORIES = [directory + "/stubs" for directory in _LIBRARY_DIRECTORIES]

# A library that is installed with the compiler or with CUDA is looked for beside it. This gives the BUILD file of that repository.
_BUILD_FILES = {"compiler": "@{}//:BUILD.bazel", "cuda": "@{}_cuda//:BUILD.bazel"}

def _wheel_library_impl(repository_ctx):
    attr = repository_ctx.attr
    if attr.release not in WHEELS:
        _missing(repository_ctx, "is pinned for releases {} of the compiler, and not for {}".format(", ".join(WHEELS), attr.release))
        return
    root = repository_ctx.path("files")
    install_wheels(repository_ctx, attr.pip, WHEELS[attr.release][attr.library], root)
    found = _find(root, LIBRARIES[attr.library])

    # Most of a wheel is other variants and copies of its libraries, which would only take up room.
    for path in _children(root.get_child("lib")):
        if path not in found.values():
            repository_ctx.delete(path)
    _lay_out(repository_ctx, root, found)

def _conda_library_impl(repository_ctx):
    library, pins = LIBRARIES[repository_ctx.attr.library], CUDA_PACKAGES[repository_ctx.attr.library]
    product = struct(
        title = "CUDA, for " + library.title,
        locks = {version: [packages] for version, packages in pins.items()},
        specs = ["cuda-version={}"] + [package.partition("=")[0] for package in pins.values()[-1]],
    )
    install_conda(repository_ctx, product, repository_ctx.attr.version, {}, repository_ctx.path("files"))
    root = repository_ctx.path("files/targets/x86_64-linux")
    _lay_out(repository_ctx, root, _find(root, library))

def _installed_library_impl(repository_ctx):
    library = LIBRARIES[repository_ctx.attr.library]
    places = _places(repository_ctx, library)
    for place in places:
        for directory in ["include"] + _LIBRARY_DIRECTORIES + _STUB_DIRECTORIES:
            repository_ctx.watch(place.get_child(directory))
        found = _find(place, library)
        if found:
            _lay_out(repository_ctx, place, found)
            return
    _missing(repository_ctx, "was not found" + (" in " + ", ".join([str(place) for place in places]) if places else ""))

def _places(repository_ctx, library):
    attr = repository_ctx.attr
    if not attr.beside:
        named = [repository_ctx.workspace_root.get_child(attr.path)] if attr.path else []
        return named + usual_places(repository_ctx, library.variables, [], library.directories)

    # The repository of the compiler or of CUDA has symbolic links into the installation. Following one finds its root.
    link = repository_ctx.path(attr.beside).dirname.get_child("include/cuda.h" if library.installed_with == "cuda" else "include/sycl")
    if not link.exists:
        return []
    root = link.realpath.dirname.dirname
    if root.dirname.basename != "compiler" or not library.component:
        return [root]

    # A library of another year needs another SYCL runtime. oneDPL is only headers, and numbers its releases apart.
    component = root.dirname.dirname.get_child(library.component)
    latest = component.get_child("latest")
    suits = latest.exists and (not library.linked or latest.realpath.basename[:4] == root.basename[:4])
    return [root, component.get_child(root.basename)] + ([latest] if suits else [])

def _find(root, library):
    """Returns a library's files below root by their paths in the repository, or None if some are absent."""
    found = {}
    if library.headers:
        directories = [root.get_child(directory) for directory in _INCLUDE_DIRECTORIES if root.get_child(directory, library.headers[0]).exists]
        if not directories:
            return None
        for pattern in library.headers:
            names = [pattern] if not pattern.endswith("*") else [path.basename for path in _children(directories[0]) if path.basename.startswith(pattern[:-1])]
            found |= {
                "include/" + name: directories[0].get_child(name)
                for name in names
                if directories[0].get_child(name).exists and name.rpartition("/")[0] not in library.headers
            }
    files = [path for directory in _LIBRARY_DIRECTORIES + ([] if library.bundled else _STUB_DIRECTORIES) for path in _children(root.get_child(directory))]
    for kind, names in {"linked": library.linked, "loaded": library.loaded}.items():
        for name in names:
            matches = _by_soname(files, "lib" + name + (".so" if kind == "linked" else ""))
            if not matches and (kind == "linked" or name == names[0]):
                return None
            found |= {kind + "/" + path.basename: path for path in matches}
    return found

def _by_soname(files, prefix):
    """Picks for each shared library whose name starts with prefix the file that the loader asks for."""
    picked = {}
    for path in files:
        stem, suffix, version = path.basename.partition(".so")
        if path.basename.startswith(prefix) and suffix and (version[1:].isdigit() or not version and stem not in picked):
            picked[stem] = path
    return picked.values()

def _children(directory):
    return sorted(directory.readdir(watch = "no"), key = str) if directory.is_dir else []

def _lay_out(repository_ctx, root, found):
    library = LIBRARIES[repository_ctx.attr.library]
    for name, path in found.items():
        repository_ctx.symlink(path, name)
    for name in {pattern.partition("/")[0]: None for pattern in library.data}:
        if first_existing(root, [name]):
            repository_ctx.symlink(root.get_child(name), "data/" + name)
    _write(repository_ctx, bundled = library.bundled, data = library.data, linked = library.linked)

def _missing(repository_ctx, what):
    library = LIBRARIES[repository_ctx.attr.library]
    _write(repository_ctx, missing = "{} {}. {}".format(library.title, what, library.remedy))

def _write(repository_ctx, **attributes):
    toolchain = repository_ctx.attr.toolchain if LIBRARIES[repository_ctx.attr.library].installed_with in _BUILD_FILES else None
    write_build(repository_ctx, "//sycl/private:library_files.bzl", "library_files", "files", attributes | {"toolchain": toolchain})

_ATTRS = {
    "library": attr.string(doc = "The key in LIBRARIES."),
    "toolchain": attr.string(doc = "The label of the toolchain that it belongs to."),
}

wheel_library = repository_rule(
    implementation = _wheel_library_impl,
    attrs = _ATTRS | {
        "pip": attr.label(doc = "The BUILD file of pip's repository."),
        "release": attr.string(doc = "The compiler's release, such as 2025.3."),
    },
)

conda_library = repository_rule(
    implementation = _conda_library_impl,
    attrs = _ATTRS | {"version": attr.string(doc = "The version of CUDA, such as 12.9.")},
)

installed_library = repository_rule(
    implementation = _installed_library_impl,
    attrs = _ATTRS | {
        "beside": attr.label(doc = "The BUILD file of the repository of the compiler or toolkit that the library is installed with."),
        "path": attr.string(doc = "A directory that the user has named."),
    },
    # Look again in each new Bazel server, which costs little: that installation may have moved.
    local = True,
)

def declare_libraries(repository, conda_version, cuda, rocm_path, pip):
    """Declares a toolchain's repository for each library. Bazel fetches one only when a target needs it.

    Args:
      repository: The name of the toolchain's repository.
      conda_version: The compiler's version, if it comes from conda-forge.
      cuda: The attributes of its CUDA toolkit's repository. If the user has pinned its `packages`, NVIDIA's libraries must be among them.
      rocm_path: The directory that sycl.rocm names, or empty.
      pip: The label of the BUILD file of pip's repository.

    Returns:
      The label of each library's files, by its name.
    """
    labels = {}
    for name, library in LIBRARIES.items():
        # No toolchain's repository has a hyphen in its name.
        common = {"library": name, "name": repository + "-" + name, "toolchain": "@{}//:toolchain".format(repository)}
        if conda_version and name in WHEELS.values()[-1]:
            wheel_library(pip = pip, release = ".".join(conda_version.split(".")[:2]), **common)
        elif name in CUDA_PACKAGES and cuda.get("conda_version") and not cuda.get("packages"):
            conda_library(version = cuda["conda_version"], **common)
        else:
            beside = _BUILD_FILES.get(library.installed_with)
            installed_library(beside = beside.format(repository) if beside else None, path = rocm_path if library.installed_with == "rocm" else "", **common)
        labels[name] = "@{name}//:files".format(**common)
    return labels
