"""Device targets: one kind of device code in a program.

../settings.bzl turns each canonical name into such a struct. The toolchains register their passes and device links for each.
"""

load(":catalogue.bzl", "BACKENDS", "DEVICES")

visibility("//sycl/private/...")

_UNLISTED = struct(alias = "", cuda = ["", ""], icpx = ["", ""], ip_version = "", modes = [])

def target_named(name):
    """Describes the target with a canonical name.

    Args:
      name: Such as spir64, sm_80, gfx90a:xnack+, pvc or cpu_avx2.

    Returns:
      A struct of `name`; `id`, which is safe in a path; `backend`; `arch`, as the
      backend's compiler calls it; `triple`; and `bundle`, its name in an offload bundle.
    """
    backend, arch = "intel", name
    if name == "spir64":
        backend, arch = "spirv", ""
    elif name.startswith("sm_"):
        backend = "nvidia"
    elif name.startswith("gfx"):
        backend = "amd"
    elif name.startswith("cpu_"):
        backend, arch = "cpu", name.removeprefix("cpu_")
    triple = BACKENDS[backend].triple
    names_arch = backend in ["nvidia", "amd"] or _lookup(backend, arch).alias
    processor, _, modes = name.partition(":")
    return struct(
        name = name,
        id = "_".join([processor.replace("-", "_")] + [mode.replace("+", "_on").replace("-", "_off") for mode in modes.split(":") if mode]),
        backend = backend,
        arch = arch,
        triple = triple,
        bundle = "sycl-" + triple + ("-" + arch if names_arch else ""),
    )

def _lookup(backend, arch):
    return DEVICES.get(backend, {}).get(arch, _UNLISTED)

def processor_of(target):
    """Returns a target's architecture without AMD's modes."""
    return target.arch.partition(":")[0]

def device_of(target):
    """Returns a target's catalogue entry, which is blank if it is not listed."""
    return _lookup(target.backend, processor_of(target))

def sort_key(target):
    """Orders targets by backend, and NVIDIA's and AMD's by age.

    AMD's generic targets and those with modes come last: the HIP adapter does not
    recognize their names, and takes the last image when none matches.

    Args:
      target: A target.

    Returns:
      A key for sorted().
    """
    widths = {"amd": len(processor_of(target)), "nvidia": len(target.arch.rstrip("af"))}
    return (BACKENDS.keys().index(target.backend), target.arch.count(":"), widths.get(target.backend, 0), target.name)
