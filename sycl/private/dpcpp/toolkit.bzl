"""What one vendor's targets need beside the compiler: CUDA, ROCm's device libraries or ocloc.

repositories/toolkits.bzl, or a user's BUILD file, declares a toolkit. toolchain.bzl gives its files to that vendor's actions.
"""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("//sycl/private:labels.bzl", "label_text")

SyclToolkitInfo = provider(
    doc = "The files of one toolkit.",
    fields = {
        "compile_files": "depset of the files that a device pass reads.",
        "link_files": "depset of the files that a device link reads.",
        "missing": "Why the toolkit cannot be used and what to do, or empty.",
        "root": "The toolkit's directory.",
        "version": "Its version, or empty.",
    },
)

def directory_of(ctx):
    """Returns the directory that a rule's `path` names, as actions see it."""
    return paths.normalize(paths.join(ctx.label.workspace_root, ctx.label.package, ctx.attr.path))

def files_in(path, patterns, exclude = []):
    """Globs for files below a directory of the package."""
    prefix = "" if paths.normalize(path) == "." else paths.normalize(path) + "/"
    return native.glob([prefix + pattern for pattern in patterns], exclude = [prefix + pattern for pattern in exclude], allow_empty = True)

def _toolkit_impl(ctx):
    return [SyclToolkitInfo(
        compile_files = depset(ctx.files.compile_files),
        link_files = depset(ctx.files.compile_files + ctx.files.link_files),
        missing = ctx.attr.missing,
        root = directory_of(ctx),
        version = ctx.attr.version,
    )]

toolkit = rule(
    implementation = _toolkit_impl,
    doc = "Provides SyclToolkitInfo.",
    attrs = {
        "compile_files": attr.label_list(allow_files = True),
        "link_files": attr.label_list(allow_files = True),
        "missing": attr.string(),
        "path": attr.string(),
        "version": attr.string(),
    },
    provides = [SyclToolkitInfo],
)

# For each kind: what must be there, what passes read, and what else device links read.
_KINDS = {
    "cuda": struct(
        needs = ["bin/fatbinary", "bin/ptxas", "include/cuda.h", "nvvm/libdevice/libdevice.10.bc"],
        # The compiler accepts a toolkit only if bin and lib64 exist, also in a sandbox.
        compile = ["bin/.keep", "bin/nvcc.profile", "include/cuda.h", "lib64/.keep", "lib64/libcudadevrt.a", "nvvm/libdevice/libdevice.10.bc"],
        link = ["bin/fatbinary", "bin/ptxas"],
    ),
    "ocloc": struct(needs = ["bin/ocloc"], compile = [], link = ["bin/**", "lib*/**"]),
    "rocm": struct(needs = ["bitcode/ockl.bc"], compile = ["bitcode/*.bc"], link = []),
}

def sycl_toolkit(name, kind, path = "", version = "", **kwargs):
    """Declares a vendor's toolkit, for the attribute of `sycl_toolchain` that is named like its kind.

    Args:
      name: The target's name.
      kind: `cuda`, for a CUDA toolkit in NVIDIA's layout; `rocm`, for the directory above ROCm's `bitcode`;
        or `ocloc`, for a directory with `bin/ocloc` and all that it needs.
      path: The toolkit's directory, relative to the package.
      version: The version of CUDA, such as `12.9`. With it, an architecture that CUDA lacks is refused before any compile.
      **kwargs: Bazel's common attributes.
    """
    label = label_text(native.package_relative_label(name))
    if kind not in _KINDS:
        fail('kind of {} is "{}", which is not one of {}.'.format(label, kind, ", ".join(_KINDS)))
    files = _KINDS[kind]
    absent = [file for file in files.needs if not files_in(path, [file])]
    toolkit(
        name = name,
        compile_files = files_in(path, files.compile),
        link_files = files_in(path, files.link),
        missing = "the toolkit {} lacks {}. Put that file there, or correct the path of the sycl_toolkit.".format(label, paths.join(path, absent[0])) if absent else "",
        path = path,
        version = version,
        **kwargs
    )
