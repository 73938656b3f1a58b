"""Users' flags that the rules must know of, or cannot honour.

configure.bzl and command.bzl pass every flag through here. A flag may be refused with a message, as -fsycl-targets
is, or dropped, as -flto is, or kept from device passes, as -fsanitize is.
"""

visibility("//sycl/...")

# By the start of a flag, why it cannot work.
_REFUSED = {
    "-foffload-lto": "but the rules link device code library by library. Remove it; the feature whole_program gives one device link.",
    "-fsycl-host-compiler": "but the rules compile the host code of SYCL sources with the SYCL compiler, against the C++ toolchain's " +
                            "standard library. Remove it, and move code that needs another compiler to a cc_library.",
} | {
    flag: 'but a dependency supplies oneMKL\'s headers and libraries here. Remove it, and depend on "@rules_sycl//sycl/lib:onemkl".'
    for flag in ["-mkl", "-qmkl"]
}

# Link-time optimization would leave the SYCL compiler's own bitcode in host objects, which the C++ toolchain's linker
# cannot read. Split debug information would go to a file that no action declares, so it stays in the object.
_UNUSABLE = ("-flto", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fuse-linker-plugin", "-fwhole-program-vtables", "-ipo", "-gsplit-dwarf")

# Flags that make host code count its paths, for which a program needs the compiler's own library.
PROFILING = ("--coverage", "-fcs-profile-generate", "-fprofile-arcs", "-fprofile-generate", "-fprofile-instr-generate")

# Instrumentation and hardening that only host code can take.
_HOST_ONLY = PROFILING + (
    "-fcf-protection",
    "-fcoverage-",
    "-finstrument-function",
    "-fno-sanitize",
    "-fpatchable-function-entry",
    "-fprofile-",
    "-fsanitize",
    "-fsplit-stack",
    "-ftest-coverage",
    "-fxray-",
    "-fzero-call-used-regs",
    "-pg",
)

# Flags of the device link, which CMake's users have among the linker's.
_DEVICE_LINK = ("--offload-", "-Xcuda-", "-Xs", "-fno-sycl-", "-foffload-", "-fpreview-breaking-changes", "-fsycl-", "-ftarget-")

def writes_dumps(flag):
    """Whether a flag leaves files where an action runs, from where Bazel would throw them away."""
    return flag.lstrip("-").partition("=")[0] in ("save-temps", "save-offload-code", "fsycl-dump-device-code")

def note(text):
    print(text)  # buildifier: disable=print

def without_unusable(flags):
    """Drops the _UNUSABLE flags, each with the -Xarch_host or the like before it."""
    return [
        flag
        for flag, next in zip(flags, flags[1:] + [""])
        if not flag.startswith(_UNUSABLE) and not (flag.startswith("-X") and next.startswith(_UNUSABLE))
    ]

def for_device(flags):
    """Leaves out the flags that only host code can take, unless -Xarch_device or the like asks for them."""
    return [flag for i, flag in enumerate(flags) if not flag.startswith(_HOST_ONLY) or flags[i - 1].startswith("-X")]

def for_host(flags):
    """Keeps sanitizers from calling functions that the C++ toolchain's libraries for them may be too old to have.

    Args:
      flags: Those of a host pass.

    Returns:
      The flags to add.
    """
    asked = [name for flag in flags if flag.startswith("-fsanitize=") for name in flag.removeprefix("-fsanitize=").split(",")]
    added = ["-fno-sanitize=function"] if "undefined" in asked and "function" not in asked else []

    # ThreadSanitizer sees the plain memcpy just as well.
    return added + (["-mllvm", "-tsan-instrument-memintrinsics=0"] if "thread" in asked else [])

def has_flag(build, compilation, flag):
    """Says whether the user gives a flag to all of a target's device code."""
    return flag in compilation.flags.copts or any([flag in layer.get("", []) for layer in build.copts])

def objection_to(where, flags, linking):
    """Says why some of the user's flags cannot be honoured.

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
        if flag == "-fopenmp=libgomp" and not linking:
            return ("{} has {}, with which the SYCL compiler ignores OpenMP's pragmas and runs one thread. " +
                    'Remove it, and depend on "@rules_sycl//sycl/lib:openmp".').format(where, flag)
        if writes_dumps(flag) and not linking:
            note("{} has {}, which is left out for SYCL sources, as Bazel keeps no such files. --output_groups=+device_code gives the device code.".format(where, flag))
        if flag.startswith(("-flto", "-gsplit-dwarf")) and not linking:
            note("{} has {}, which is left out for SYCL sources. Their objects keep their own machine code and debug information.".format(where, flag))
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
        if linking and flag.startswith(_DEVICE_LINK):
            return ("{} has {}, a flag of the device link, but linkopts go to the C++ toolchain's linker. Move it, with any value, to the cxxopts " +
                    "of each SYCL target whose kernels need it, or give it to all with --@rules_sycl//sycl:copt.").format(where, flag)
    return ""
