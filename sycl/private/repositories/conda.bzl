"""Installs packages from conda-forge through the user's conda client.

The repositories of the compiler, the toolkits and NVIDIA's libraries use it. A *lock* is a dict from NAME=VERSION=BUILD to
SHA-256, as in dpcpp/repositories/conda_lock.bzl. With one, exactly those packages are installed; without, the client's solver chooses.
"""

load("@bazel_skylib//lib:versions.bzl", "versions")

visibility("//sycl/...")

# Unpacked packages in the client's cache are checked before they are used.
_SETTINGS = {"EXTRA_SAFETY_CHECKS": "true", "REGISTER_ENVS": "false", "SAFETY_CHECKS": "enabled"}

def _settings():
    # Every other installation from the client's cache changes the link counts of hard links. Before
    # 9.2, Bazel takes that for an edit and fetches the repository again: bazelbuild/bazel#29590.
    bazel = versions.get()
    refetches = bazel and versions.is_at_least("8.0.0", bazel) and not versions.is_at_least("9.2.0", bazel)
    return _SETTINGS | ({"ALWAYS_COPY": "true"} if refetches else {})

def install_conda(repository_ctx, product, version, packages, prefix):
    """Installs a product so that its files are the same on every machine.

    Bazel discards a repository whose rule fails or is interrupted, so a partial
    installation is never used.

    Args:
      repository_ctx: The repository context.
      product: A struct of `title`; `locks`, by version; and `specs`, what to ask the solver for when a version has no lock.
      version: The product's version.
      packages: The user's lock, or empty for the built-in one.
      prefix: The directory to create.
    """
    groups = [packages] if packages else product.locks.get(version, [None])
    _install(repository_ctx, product, version, groups[-1], prefix)
    for lock in groups[:-1]:
        more = repository_ctx.path("more")
        _install(repository_ctx, product, version, lock, more)
        merge_into(repository_ctx, more, prefix)
        repository_ctx.delete(more)

def _install(repository_ctx, product, version, lock, prefix):
    specs = lock.keys() if lock else [spec.format(version) for spec in product.specs]
    repository_ctx.report_progress("Installing version {} of {} from conda-forge".format(version, product.title))
    result = repository_ctx.execute(
        [_client(repository_ctx), "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"] + (["--no-deps"] if lock else []) + specs,
        environment = {client + name: value for client in ("CONDA_", "MAMBA_") for name, value in _settings().items()},
        timeout = 3600,
    )

    metadata = prefix.get_child("conda-meta")
    paths = metadata.readdir(watch = "no") if metadata.exists else []
    records = [json.decode(repository_ctx.read(path, watch = "no")) for path in paths if path.basename.endswith(".json")]

    # micromamba exits with 0 when it is interrupted.
    names = [record["name"] for record in records]
    absent = [spec for spec in specs if spec.partition("=")[0] not in names]
    if result.return_code or absent:
        fail("Cannot install version {} of {} from conda-forge{}.\n{}{}".format(
            version,
            product.title,
            " (pinned versions: {})".format(", ".join(product.locks)) if product.locks else "",
            "" if result.return_code else "The conda client ended without installing {}.\n".format(", ".join(absent)),
            result.stderr,
        ))

    installed = {"{name}={version}={build}".format(**record): record.get("sha256") for record in records}
    for spec, sha256 in (lock or {}).items():
        if spec not in installed:
            fail(("The conda client did not install {}, which is pinned for {}. " +
                  "Check that it can reach conda-forge, and any packages that MODULE.bazel lists.").format(spec, product.title))
        if installed[spec] != sha256:
            fail(("The conda package {} has the SHA-256 {}, but {} is pinned. " +
                  "If MODULE.bazel lists it in packages, check the value there. Otherwise clean the conda client's cache, and check its mirror.").format(spec, installed[spec], sha256))
    if not lock:
        # buildifier: disable=print
        print(("Version {} of {} is not pinned. If a build prints several lists for one tag, join them. " +
               "To pin it, add to its tag in MODULE.bazel: packages = {}").format(version, product.title, json.encode_indent(installed)))
    for record in records:
        _undo_relocation(repository_ctx, record, prefix)
    repository_ctx.delete(metadata)

def _client(repository_ctx):
    named = repository_ctx.os.environ.get("RULES_SYCL_CONDA")
    for client in [named] + [repository_ctx.which(name) for name in ("micromamba", "mamba", "conda")]:
        if client:
            return client
    fail("sycl.conda needs micromamba, mamba or conda. Put one on the PATH, or name it with --repo_env=RULES_SYCL_CONDA=PATH.")

def _undo_relocation(repository_ctx, record, prefix):
    """Restores the files into which the client wrote the prefix, which differs between checkouts."""
    for entry in record["paths_data"]["paths"]:
        if entry.get("path_type") == "hardlink" and entry.get("sha256_in_prefix", entry.get("sha256")) != entry.get("sha256"):
            original = "{}/{}".format(record["extracted_package_dir"], entry["_path"])
            _copy(repository_ctx, [original, prefix.get_child(entry["_path"])])

def merge_into(repository_ctx, source, destination):
    """Adds the files of one directory to another, as hard links."""
    _copy(repository_ctx, ["--archive", "--link", "--no-target-directory", source, destination])

def _copy(repository_ctx, arguments):
    result = repository_ctx.execute(["cp", "--remove-destination"] + arguments)
    if result.return_code:
        fail("Cannot copy downloaded files into Bazel's output base. Check that its disk has room.\n" + result.stderr)
