"""Refuses wrong tags while their place in MODULE.bazel is still known.

extension.bzl calls this before it declares any repository. Given a tag as an argument, fail() prints its file and line.
"""

visibility("//sycl/...")

_HEX = "0123456789abcdef"
_CONDA_PUNCTUATION = "._-+!"

def check_compiler_tag(kind, tag):
    """Fails if a `conda`, `local` or `archive` tag is wrong.

    Args:
      kind: The tag's name.
      tag: The tag.
    """
    if kind == "conda" and not tag.version:
        _refuse(kind, tag, 'version is empty. Give one such as "2025.3.2"')
    if kind == "archive" and not tag.urls:
        _refuse(kind, tag, "urls is empty. Give the address of an archive, and its sha256")
    _check_source(kind, tag)

def check_toolkit_tags(kind, tags, toolchains):
    """Fails if one module's `cuda`, `rocm` or `ocloc` tags are wrong.

    Args:
      kind: The tags' name.
      tags: The tags.
      toolchains: The names of all toolchains.
    """
    for i, tag in enumerate(tags):
        if tag.toolchain and tag.toolchain not in toolchains:
            _refuse(kind, tag, 'there is no toolchain "{}", only {}'.format(tag.toolchain, ", ".join(toolchains)))
        if tag.toolchain in [earlier.toolchain for earlier in tags[:i]]:
            _refuse(kind, tag, "an earlier tag is for the same toolchains. Remove one, or tell them apart with toolchain = NAME")
        sources = [name for name in ["version", "path", "urls", "archives"] if getattr(tag, name, None)]
        if len(sources) > 1:
            _refuse(kind, tag, "give only one of " + " and ".join(sources))
        if kind == "cuda" and len({url.rpartition("/")[2]: None for url in tag.urls}) > 1 and not tag.sha256:
            _refuse(kind, tag, "urls lists the mirrors of one archive. For several archives, write archives = {URL: SHA256, ...}")
        _check_source(kind, tag)

def _check_source(kind, tag):
    for name, needed in [("packages", "version"), ("sha256", "urls"), ("strip_prefix", "urls"), ("urls", "sha256")]:
        if getattr(tag, name, None) and not getattr(tag, needed):
            _refuse(kind, tag, "{} needs {}".format(name, needed))
    version = getattr(tag, "version", "")
    if version and not all([part.isdigit() for part in version.split(".")]):
        _refuse(kind, tag, 'version "{}" is not numbers with dots between them'.format(version))
    packages = getattr(tag, "packages", {})
    for spec in packages:
        if not _is_exact_package(spec):
            _refuse(kind, tag, '"{}" in packages is not NAME=VERSION=BUILD'.format(spec))
    for digest in packages.values() + getattr(tag, "archives", {}).values() + ([tag.sha256] if getattr(tag, "sha256", "") else []):
        if len(digest) != 64 or digest.strip(_HEX):
            _refuse(kind, tag, '"{}" is not a SHA-256, which has 64 lower-case hexadecimal digits'.format(digest))

def _is_exact_package(spec):
    parts = spec.split("=")
    plain = all([c.isalnum() or c in _CONDA_PUNCTUATION for c in "".join(parts).elems()])
    return plain and len(parts) == 3 and all(parts) and not spec.startswith("-")

def _refuse(kind, tag, reason):
    fail("sycl.{}: {}. See the".format(kind, reason), tag)
