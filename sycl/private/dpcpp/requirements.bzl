"""Checks before any compile that a toolchain has what a target needs.

configure.bzl asks for each device target, so that a missing toolkit gives one message and not a failure of every action.
"""

visibility("//sycl/...")

_VENDORS = {"amd": "AMD", "nvidia": "NVIDIA"}

def unmet_requirement(toolchain, target):
    """Says what the toolchain lacks for a target.

    Args:
      toolchain: The SYCL toolchain.
      target: The device target.

    Returns:
      A message, or "".
    """
    cause = _cause(toolchain, target)
    return "Cannot build for {}: {}".format(target.name, cause) if cause else ""

def _cause(toolchain, target):
    toolkit = toolchain.toolkits.get(target.backend)
    if toolkit and toolkit.missing:
        return toolkit.missing
    if target.backend in _VENDORS and not toolchain.backends[target.backend].libspirv:
        return "the SYCL compiler has no libspirv for {} GPUs, the library of their built-in functions. Use sycl.conda, or a compiler built with that backend.".format(_VENDORS[target.backend])
    if target.backend == "cpu" and not toolchain.opencl_aot:
        return "the SYCL compiler has no opencl-aot, or no OpenCL CPU runtime beside it. Use sycl.conda, or leave cpu_arch off: the CPU device also runs SPIR-V."
    if target.backend == "amd":
        present = [file.basename for file in toolkit.compile_files.to_list()]
        for library in ["ocml.bc", "oclc_isa_version_{}.bc".format(target.arch.partition(":")[0].removeprefix("gfx"))]:
            if library not in present:
                return "the ROCm device libraries lack {}. Choose others with sycl.rocm in MODULE.bazel.".format(library)
    return ""
