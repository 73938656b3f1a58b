"""Where a compiler or toolkit comes from: conda-forge, archives, or an installation on the machine.

The repository rules of both compilers and of the toolkits share these functions. Such a rule calls `fetch_source`,
searches `usual_places` if the user named no source, and ends with `write_build`.
"""

load(":conda.bzl", "install_conda", "merge_into")

visibility("//sycl/...")

SOURCE_ATTRS = {
    "archives": attr.string_dict(),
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
      product: What install_conda takes, or None if conda-forge does not have it.

    Returns:
      Its directory, or None if it is to be looked for.
    """
    attr = repository_ctx.attr
    directory = repository_ctx.path("files")
    if attr.conda_version:
        install_conda(repository_ctx, product, attr.conda_version, attr.packages, directory)
    elif attr.urls:
        repository_ctx.download_and_extract(attr.urls, output = directory, sha256 = attr.sha256, stripPrefix = attr.strip_prefix)
    elif attr.archives:
        for url, sha256 in attr.archives.items():
            _add_archive(repository_ctx, url, sha256, directory)
    elif attr.path:
        directory = repository_ctx.path(attr.path) if attr.path.startswith("/") else repository_ctx.workspace_root.get_child(attr.path)
    else:
        return None
    return directory

def _add_archive(repository_ctx, url, sha256, directory):
    """Unpacks one of several archives over the others. NVIDIA wraps each in a directory that is named like the archive."""
    unpacked = repository_ctx.path("unpacked")
    repository_ctx.download_and_extract(url, output = unpacked, sha256 = sha256)
    top = unpacked.readdir(watch = "no")
    is_wrapped = len(top) == 1 and top[0].is_dir and top[0].basename not in ["bin", "include", "lib", "lib64", "nvvm", "targets"]
    merge_into(repository_ctx, top[0] if is_wrapped else unpacked, directory)
    repository_ctx.delete(unpacked)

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
    for program in programs:
        found = _which(repository_ctx, program)
        places += [str(path.dirname.dirname) for path in (found.realpath, found)] if found else []
    places += [repository_ctx.getenv("CONDA_PREFIX")] + directories
    return [repository_ctx.path(place) for place in {place: None for place in places if place and place.startswith("/")}]

def _which(repository_ctx, program):
    """Like repository_ctx.which, but has Bazel search again when the program comes or goes."""
    for directory in repository_ctx.getenv("PATH", "").split(":"):
        if directory.startswith("/"):
            path = repository_ctx.path(directory).get_child(program)
            repository_ctx.watch(path)
            if path.exists:
                return path
    return None

def is_downloaded(repository_ctx):
    """Returns whether the files come from conda-forge or an archive, and so never change."""
    return bool(repository_ctx.attr.urls or repository_ctx.attr.archives or repository_ctx.attr.conda_version)

def watch(repository_ctx, places, names):
    """Has Bazel search again when a file appears, changes or goes.

    Args:
      repository_ctx: The context of a repository rule with SOURCE_ATTRS.
      places: Directories.
      names: The files to watch in each.
    """
    if not is_downloaded(repository_ctx):
        for place in places:
            for name in names:
                repository_ctx.watch(place.get_child(name))

def describe(repository_ctx, places):
    """Names what was searched, for an error message.

    Args:
      repository_ctx: The context of a repository rule with SOURCE_ATTRS.
      places: The directories that were searched, if nothing was downloaded.

    Returns:
      Text that follows "was not found in".
    """
    if repository_ctx.attr.urls:
        return 'the archive {} (with strip_prefix = "{}")'.format(repository_ctx.attr.urls[0], repository_ctx.attr.strip_prefix)
    if repository_ctx.attr.archives:
        return "the archives " + ", ".join(repository_ctx.attr.archives)
    return "the conda packages" if repository_ctx.attr.conda_version else ", ".join([str(place) for place in places])

def first_existing(root, candidates):
    """Returns the first of some paths below root that exists, or None."""
    return ([root.get_child(candidate) for candidate in candidates if root.get_child(candidate).exists] + [None])[0]

def strings_in(repository_ctx, files, pattern):
    """Returns the strings in some binary files that match an extended regular expression, sorted and each once."""
    options = ["--text", "--only-matching", "--no-filename", "--extended-regexp"]
    matches = repository_ctx.execute(["grep"] + options + [pattern] + files, environment = {"LC_ALL": "C"}).stdout
    return sorted({match: None for match in matches.splitlines()})

def matching(root, pattern):
    """Expands the versions in a path.

    Args:
      root: Where to start.
      pattern: A relative path. A part that ends in `*` stands for the names that go on with a version.

    Returns:
      Paths, the highest versions first. What follows the last version may not exist.
    """
    found = [root]
    for part in pattern.split("/") if pattern else []:
        if part.endswith("*"):
            found = [child for parent in found if parent.is_dir for child in _versions(parent, part.removesuffix("*"))]
        else:
            found = [parent.get_child(part) for parent in found]
    return found

def _versions(directory, prefix):
    # Bazel fails once a directory whose listing it watches has been deleted.
    versions = {path: path.basename.removeprefix(prefix).split(".") for path in directory.readdir(watch = "no") if path.basename.startswith(prefix)}
    numbered = [path for path, numbers in versions.items() if all([number.isdigit() for number in numbers])]
    return sorted(numbered, key = lambda path: [int(number) for number in versions[path]], reverse = True)

def write_build(repository_ctx, bzl, rule, name, attributes, expressions = {}):
    """Writes a BUILD file with the one target of a compiler or toolkit.

    Args:
      repository_ctx: The repository context.
      bzl: The file of rules_sycl that exports the rule.
      rule: The rule's name.
      name: The target's name.
      attributes: Attributes as values.
      expressions: Attributes as Starlark text.
    """
    attributes = {"name": name, "visibility": ["//visibility:public"]} | attributes
    texts = {key: repr(value) for key, value in attributes.items()} | expressions
    repository_ctx.file("BUILD.bazel", 'load("@rules_sycl{0}", "{1}")\n\n{1}(\n{2})\n'.format(
        bzl,
        rule,
        "".join(["    {} = {},\n".format(key, text) for key, text in texts.items()]),
    ))
