"""The files of one library of //sycl/lib, as its repository lays them out.

dpcpp/repositories/library.bzl writes a BUILD file that calls this, and vendor_library.bzl makes a C++ library of the result.
"""

SyclLibraryFilesInfo = provider(
    doc = "The files of one library.",
    fields = {
        "bundled": "Whether programs carry its shared libraries. If not, the machine that runs them has its own.",
        "data": "Files that those read, by their paths below the directory above theirs.",
        "headers": "Its headers.",
        "include": "The directory of the headers.",
        "linked": "The shared libraries to link, in order.",
        "loaded": "The shared libraries that those load.",
        "missing": "Why the library cannot be used and what to do, or empty.",
        "toolchain": "The name of the repository of the compiler that it matches, or empty if it matches any.",
    },
)

def _library_files_impl(ctx):
    data = ctx.label.workspace_root + "/data/"
    return [SyclLibraryFilesInfo(
        bundled = ctx.attr.bundled,
        data = {file.path.removeprefix(data): file for file in ctx.files.data},
        headers = ctx.files.headers,
        include = ctx.label.workspace_root + "/include",
        linked = ctx.files.linked,
        loaded = ctx.files.loaded,
        missing = ctx.attr.missing,
        toolchain = ctx.attr.toolchain,
    )]

_library_files = rule(
    implementation = _library_files_impl,
    attrs = {name: attr.label_list(allow_files = True) for name in ["data", "headers", "linked", "loaded"]} | {
        "bundled": attr.bool(),
        "missing": attr.string(),
        "toolchain": attr.string(),
    },
    provides = [SyclLibraryFilesInfo],
)

def library_files(name, toolchain, linked = [], data = [], **kwargs):
    """Declares the files in the directories `include`, `linked`, `loaded` and `data` of a repository.

    Args:
      name: The target's name.
      toolchain: The label of the toolchain that they match, or None.
      linked: The libraries in `linked`, as `-l` names them, in order.
      data: Patterns for the files in `data`.
      **kwargs: Passed on to the rule.
    """
    _library_files(
        name = name,
        data = native.glob(["data/" + pattern for pattern in data], allow_empty = True),
        headers = native.glob(["include/**"], allow_empty = True),
        linked = [file for library in linked for file in native.glob(["linked/lib{}.so*".format(library)])],
        loaded = native.glob(["loaded/*"], allow_empty = True),
        toolchain = native.package_relative_label(toolchain).workspace_name if toolchain else "",
        **kwargs
    )
