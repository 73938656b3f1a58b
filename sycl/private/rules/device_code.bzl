"""Carries device code up the graph, through plain C++ libraries too.

A device link needs the bitcode of the `rdc` libraries below it, and CcInfo has no room for that. So SYCL rules provide
SyclDeviceCodeInfo, and an aspect adds it to the other rules in their `deps`.
"""

load("//sycl/private:providers.bzl", "SyclDeviceCodeInfo", "SyclPrecompiledHeaderInfo")

visibility("//sycl/...")

_ATTRIBUTES = ["deps", "implementation_deps"]
_PREBUILT_ATTRIBUTES = ["objects", "pic_objects", "pic_static_library", "shared_library", "srcs", "static_library"]

def named_header(attrs):
    """Returns the sycl_precompiled_header that a rule names, if any, in a list. It counts as a private dependency."""
    named = getattr(attrs, "precompiled_header", None)
    return [named] if type(named) == "Target" and SyclPrecompiledHeaderInfo in named else []

def _deps(attrs):
    return [dep for name in _ATTRIBUTES if type(getattr(attrs, name, None)) == "list" for dep in getattr(attrs, name)] + named_header(attrs)

def _infos(attrs):
    return [dep[SyclDeviceCodeInfo] for dep in _deps(attrs) if SyclDeviceCodeInfo in dep]

def device_code_below(attrs, prebuilt = []):
    """Gathers the device code of a rule's dependencies.

    Args:
      attrs: The rule's attributes.
      prebuilt: The rule's own prebuilt files.

    Returns:
      SyclDeviceCodeInfo.
    """
    below = _infos(attrs)
    return SyclDeviceCodeInfo(
        callable = _callable(below, {}),
        libraries = depset(transitive = [info.libraries for info in below], order = "topological"),
        prebuilt = depset(prebuilt, transitive = [info.prebuilt for info in below]),
    )

def _callable(below, own):
    sets = {key: [] for key in own}
    for info in below:
        for key, files in info.callable.items():
            sets.setdefault(key, []).append(files)
    return {key: depset(own.get(key, []), transitive = sets[key]) for key in sets}

def with_library(attrs, member, code):
    """Adds a SYCL library to the SyclDeviceCodeInfo of its dependencies.

    Args:
      attrs: The library's attributes.
      member: The library as whole_program.bzl reads it, or None if it has no device code.
      code: What other targets may call, as a dict of lists of files.

    Returns:
      SyclDeviceCodeInfo.
    """

    # Bazel limits the depth of a depset, so each library adds just one level.
    below = _infos(attrs)
    return SyclDeviceCodeInfo(
        callable = _callable(below, code),
        # A depset cannot hold a value with lists in it, but can hold a function.
        libraries = depset([lambda: member] if member else [], transitive = [info.libraries for info in below], order = "topological"),
        prebuilt = depset(),
    )

def prebuilt_files(files):
    """Returns the objects and libraries among a rule's `files`."""
    return [
        file
        for name in _PREBUILT_ATTRIBUTES
        for file in getattr(files, name, [])
        if file.extension in ("a", "lo", "o", "so") or ".so." in file.basename
    ]

def listings(attrs, own = []):
    """Returns a rule's output group `device_code`: its own files and those of its dependencies."""
    return depset(own, transitive = [_listing(dep) for dep in _deps(attrs) if _listing(dep)])

def _listing(target):
    return getattr(target[OutputGroupInfo], "device_code", None) if OutputGroupInfo in target else None

def _device_code_aspect_impl(target, ctx):
    if SyclDeviceCodeInfo in target:
        return []
    prebuilt = prebuilt_files(ctx.rule.files) if ctx.rule.kind.startswith("cc_") else []
    return [device_code_below(ctx.rule.attr, prebuilt)] + ([OutputGroupInfo(device_code = listings(ctx.rule.attr))] if _listing(target) == None else [])

device_code_aspect = aspect(implementation = _device_code_aspect_impl, attr_aspects = _ATTRIBUTES)
