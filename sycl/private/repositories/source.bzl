"""The three places that a compiler or toolkit can come from."""

load(":conda.bzl", "install_conda")

SOURCE_ATTRS = {
    "conda_version": attr.string(),
    "packages": attr.string_dict(),
    "path": attr.string(),
    "sha256": attr.string(),
    "strip_prefix": attr.string(),
    "urls": attr.string_list(),
}

def fetch_source(repository_ctx, product):
    """Downloads a product, or finds the path that the user gave.

    Args:
      repository_ctx: The context of a repository rule with SOURCE_ATTRS.
      product: A key of PRODUCTS in conda.bzl.

    Returns:
      Its directory, or None if it is to be looked for.
    """
    attr = repository_ctx.attr
    directory = repository_ctx.path("files")
    if attr.conda_version:
        install_conda(repository_ctx, product, attr.conda_version, attr.packages, directory)
    elif attr.urls:
        if not attr.sha256:
            fail("The archive {} needs a sha256.".format(attr.urls[0]))
        repository_ctx.download_and_extract(attr.urls, output = directory, sha256 = attr.sha256, stripPrefix = attr.strip_prefix)
    elif attr.path:
        directory = repository_ctx.path(attr.path) if attr.path.startswith("/") else repository_ctx.workspace_root.get_child(attr.path)
    else:
        return None
    return directory

def usual_places(repository_ctx, variables, programs, directories):
    """Lists where an installation may be, best first.

    Args:
      repository_ctx: The repository context.
      variables: Environment variables that may name it.
      programs: Programs in its bin directory, looked for on the PATH.
      directories: Where it is usually installed.

    Returns:
      A list of paths.
    """
    places = [repository_ctx.getenv(variable) for variable in variables]
    repository_ctx.getenv("PATH")  # to be fetched again when it changes
    for program in programs:
        found = repository_ctx.which(program)
        places.append(found.realpath.dirname.dirname if found else None)
    places += [repository_ctx.getenv("CONDA_PREFIX")] + directories
    return [repository_ctx.path(place) for place in places if place]

def first_existing(root, candidates):
    """Returns the first of some paths below root that exists, or None."""
    return ([root.get_child(candidate) for candidate in candidates if root.get_child(candidate).exists] + [None])[0]

def write_build(repository_ctx, rule, attributes, expressions = {}):
    """Writes a BUILD file with the one target of a compiler or toolkit.

    Args:
      repository_ctx: The repository context.
      rule: `sycl_toolchain` or `sycl_toolkit`, which without "sycl_" is the target's name.
      attributes: Attributes as values.
      expressions: Attributes as Starlark text.
    """
    attributes = {"name": rule.removeprefix("sycl_"), "visibility": ["//visibility:public"]} | attributes
    texts = {name: repr(value) for name, value in attributes.items()} | expressions
    repository_ctx.file("BUILD.bazel", 'load("@rules_sycl//sycl/private/toolchain:toolchain.bzl", "{0}")\n\n{0}(\n{1})\n'.format(
        rule,
        "".join(["    {} = {},\n".format(name, text) for name, text in texts.items()]),
    ))
