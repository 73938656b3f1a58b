"""Refuses targets that the toolchain cannot build or the runtime cannot tell apart.

parse.bzl and ../settings.bzl call these once the names are known. Each check returns a message, or "" if all is well.
"""

load(":settings/target.bzl", "device_of", "processor_of")
load(":settings/words.bzl", "is_number")

visibility("//sycl/private/...")

# The versions of Intel's compiler are years. Of those of other compilers the catalogue knows nothing.
_FIRST_ICPX = "2020"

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
    return "" if _older(env.compiler_version, _FIRST_ICPX) else _check_range(setting, name, "icpx", bounds, env.compiler_version)

def _check_range(setting, name, tool, bounds, version):
    since, before = bounds
    if _older(version, since):
        return ("{0}: {1} needs {2} {3} or later, but the toolchain has {4}. " +
                "Use an older architecture, or choose a newer {2} in MODULE.bazel.").format(setting, name, tool, since, version)
    if removed(bounds, version):
        return ("{0}: {1} is not supported from {2} {3} on, and the toolchain has {4}. " +
                "Use a newer architecture or an older {2}.").format(setting, name, tool, before, version)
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
        return ("cpu_arch: {} and {} are both given, but the SYCL runtime takes one CPU image without looking at the CPU. " +
                "Choose the one that all your machines can run.").format(a.arch, b.arch)
    if a.backend == "amd" and processor_of(a) == processor_of(b):
        return ("{}: {} and {} are both given, but the SYCL runtime chooses an AMD image by processor alone. " +
                "Choose one; plain {} runs in every mode.").format(setting, a.name, b.name, processor_of(a))
    if a.backend == "amd" and ":" in a.arch and ":" in b.arch:
        return ("{}: {} and {} both name a mode, but the SYCL runtime can find only one such image in a program. " +
                "Leave the mode off all but one; plain {} runs in every mode.").format(setting, a.name, b.name, processor_of(a))
    if a.backend == "intel" and not device_of(a).alias:
        return ("intel_arch: {} cannot be combined with {}, because the compiler does not record which GPU its image is for, " +
                "and the SYCL runtime would take it for any Intel GPU. Build it on its own.").format(a.name, b.name)
    return ""
