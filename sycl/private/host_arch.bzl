"""Gives the C++ toolchain the instruction set that `host_arch` names.

overrides.bzl adds these flags to --copt below a program, and rules/sources.bzl gives them to a target's C sources.

Libraries such as Eigen align their types by macros such as __AVX__, so all code of a program must have the same.
"""

load("@sycl_host_cpu//:cpu.bzl", "NATIVE_CPU")
load(":catalogue.bzl", "FEATURES", "HOSTS")
load(":settings.bzl", "resolve_settings")

visibility("//sycl/...")

_AVX512 = ["-mavx512" + name for name in ("f", "bw", "cd", "dq", "vl", "bf16", "bitalg", "ifma", "vbmi", "vbmi2", "vnni", "vpopcntdq")] + ["-mgfni"]

# The C++ toolchain may be as old as GCC 11 or Clang 12. A CPU that those do not know is spelled
# as the one before it, with the extensions that change the size of vectors.
_OLDER_SPELLING = {
    name: ["-march=alderlake"]
    for name in ("arrowlake", "arrowlake-s", "lunarlake", "meteorlake", "pantherlake", "raptorlake", "sierraforest")
} | {
    "emeraldrapids": ["-march=sapphirerapids"],
    "graniterapids": ["-march=sapphirerapids"],
    "znver4": ["-march=znver3"] + _AVX512,
    "znver5": ["-march=znver3"] + _AVX512 + ["-mavx512vp2intersect", "-mavxvnni"],
}

def sycl_host_flags(host):
    """Returns the SYCL compiler's flags for the name of a host CPU, or none for ""."""
    return FEATURES[HOSTS[host].feature]["flag_sets"][0].flags if host else []

def cc_host_flags(host):
    """Returns the C++ toolchain's flags for the name of a host CPU, or none for ""."""
    return _OLDER_SPELLING.get(host) or sycl_host_flags(host)

def host_named(items):
    """Returns the name of the CPU in a value of host_arch, or "" if it has none or is wrong."""
    return resolve_settings({"host_arch": items}, True, native = {"host_arch": NATIVE_CPU}).host if items else ""
