"""Refuses targets that the toolchain cannot build or the runtime cannot tell apart."""

load(":catalogue.bzl", "FIRST_ICPX")
load(":settings/spelling.bzl", "is_number", "message")
load(":settings/target.bzl", "alias_of", "device_of", "processor_of")

def check_versions(setting, target, env):
    """Checks that the toolkit and the compiler have a target.

    Args:
      setting: The name of the setting that asked for it.
      target: The target.
      env: A struct with `cuda_version` and `compiler_version`.

    Returns:
      A message, or "".
    """
    device = device_of(target)
    error = _check_range(setting, target.name, "CUDA", device.cuda, env.cuda_version)
    return error or check_compiler(setting, target.name, device.icpx, env)

def check_compiler(setting, name, bounds, env):
    """Returns a message if the compiler is an icpx outside a range of versions, or else ""."""
    return "" if _older(env.compiler_version, FIRST_ICPX) else _check_range(setting, name, "icpx", bounds, env.compiler_version)

def _check_range(setting, name, tool, bounds, version):
    since, before = bounds
    if _older(version, since):
        return message("too_old", setting, name, tool, since, version)
    if removed(bounds, version):
        return message("too_new", setting, name, tool, before, version, tool)
    return ""

def removed(bounds, version):
    """Returns whether a version is known to be past the end of a range."""
    return bool(bounds[1] and _numbers(version)) and not _older(version, bounds[1])

def _older(a, b):
    x, y = _numbers(a), _numbers(b)
    return bool(x and y) and x < y

def _numbers(version):
    parts = (version + ".0").split(".")[:2]
    return [int(part, 10) for part in parts] if all([is_number(part, 1, 9) for part in parts]) else []

def check_pair(setting, a, b):
    """Checks that the SYCL runtime can choose between two targets.

    Args:
      setting: The name of the setting that asked for them.
      a: A target.
      b: Another.

    Returns:
      A message, or "".
    """
    if a.backend != b.backend:
        return ""
    if a.backend == "cpu":
        return message("two_cpus", a.arch, b.arch)
    if a.backend == "amd" and processor_of(a) == processor_of(b):
        return message("two_modes", setting, a.name, b.name, processor_of(a))
    if a.backend == "amd" and ":" in a.arch and ":" in b.arch:
        return message("two_with_modes", setting, a.name, b.name, processor_of(a))
    if a.backend == "intel" and not alias_of(a):
        return message("unnamed_intel", a.name, b.name)
    return ""
