"""Where SYCL actions put their results.

All are below _sycl/TARGET/ in the package's output directory. The actions of both compilers use these functions.
"""

visibility("//sycl/...")

def library_path(ctx, name):
    """Returns the package-relative path of a result that belongs to the whole target."""
    return "_sycl/{}/{}".format(ctx.label.name, name)

def source_output(ctx, source, name, directory = False):
    """Declares a result in a directory of the source's own, so that same-named sources do not collide.

    Args:
      ctx: The rule context.
      source: The source file.
      name: The result's base name.
      directory: Whether the result is a directory.

    Returns:
      The declared file.
    """
    package = "../{}/{}".format(ctx.label.workspace_name, ctx.label.package) if ctx.label.workspace_name else ctx.label.package
    prefix = package.rstrip("/") + "/" if package else ""
    place = source.short_path.removeprefix(prefix)
    if not source.short_path.startswith(prefix) or place.startswith("../"):
        place = "_/" + place.replace("../", "external/")
    elif place.startswith("_"):
        place = "_" + place  # leaves "_" to the sources of other packages
    declare = ctx.actions.declare_directory if directory else ctx.actions.declare_file
    return declare(library_path(ctx, "{}/{}".format(place, name)))
