"""Users' flags that the pipeline must know of, or cannot honour."""

visibility("//sycl/...")

# By the start of a flag, why it cannot work.
_REFUSED = {
    "--offload-new-driver": "but the rules do not support the new offload driver. Remove it.",
    "-foffload-lto": "which needs the new offload driver, and the rules do not support that. Remove it.",
    "-fsycl-host-compiler": "but the rules compile the host code of SYCL sources with the SYCL compiler, against the C++ toolchain's " +
                            "standard library. Remove it, and move code that needs another compiler to a cc_library.",
}

# These would leave the SYCL compiler's own bitcode in host objects, which the C++ toolchain's linker cannot read.
_LTO = ("-flto", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fuse-linker-plugin", "-fwhole-program-vtables", "-ipo")

def writes_dumps(flag):
    """Whether a flag leaves files where an action runs, from where Bazel would throw them away."""
    return flag.lstrip("-").partition("=")[0] in ("save-temps", "save-offload-code", "fsycl-dump-device-code")

def note(text):
    print(text)  # buildifier: disable=print

def without_lto(flags):
    """Drops the flags of link-time optimization, each with the -Xarch_host or the like before it."""
    return [
        flag
        for flag, next in zip(flags, flags[1:] + [""])
        if not flag.startswith(_LTO) and not (flag.startswith("-X") and next.startswith(_LTO))
    ]

def has_flag(build, compilation, flag):
    """Says whether the user gives a flag to all of a target's device code."""
    return flag in compilation.copts or any([flag in layer.get("", []) for layer in build.copts])

def check_flags(where, flags, linking):
    """Implements `check_flags` of sycl/private/context.bzl.

    Args:
      where: What to call the place of the flags.
      flags: The user's flags.
      linking: Whether they are for the C++ toolchain's linker.

    Returns:
      An error message, or "".
    """
    if linking and "-fsycl" in flags:
        return "{} has -fsycl, which the C++ toolchain's linker does not know. Remove it: the rules link the SYCL runtime.".format(where)
    for flag in flags:
        for start, reason in _REFUSED.items():
            if flag.startswith(start):
                return "{} has {}, {}".format(where, flag, reason)
        if linking and flag.startswith(("-qmkl", "-mkl")):
            return '{} has {}, which the C++ toolchain\'s linker does not know. Remove it, and depend on "@rules_sycl//sycl/lib:onemkl".'.format(where, flag)
        if flag == "-fopenmp=libgomp" and not linking:
            return ("{} has {}, with which the SYCL compiler ignores OpenMP's pragmas and runs one thread. " +
                    'Remove it, and depend on "@rules_sycl//sycl/lib:openmp".').format(where, flag)
        if writes_dumps(flag) and not linking:
            note("{} has {}, which is left out for SYCL sources, as Bazel keeps no such files. --output_groups=+device_code gives the device code.".format(where, flag))
        if "-fsycl-targets" in flag or "--offload-arch" in flag or "--cuda-gpu-arch" in flag:
            setting = "targets"
            if "sm_" in flag or "nvptx" in flag:
                setting = "cuda_arch"
            elif "gfx" in flag or "amdgcn" in flag:
                setting = "hip_arch"
            elif "intel_gpu" in flag:
                setting = "intel_arch"
            return ("{} has {}, but the rules choose device targets themselves, the same for compiling and linking. " +
                    "Use --@rules_sycl//sycl:{setting} or the attribute {setting}.").format(where, flag, setting = setting)
    return ""
