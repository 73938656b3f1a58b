"""Sorts out the flags that change what a precompiled header says.

Such a flag *shapes* the header: one that was precompiled with -DNDEBUG cannot serve a pass without it. The
transitions of overrides.bzl and the actions of dpcpp/actions/precompile.bzl go by the lists here.

These lists only decide which header a pass is offered, and so which headers are
built. Whether it may use that header is for the toolchain's actions to judge.
"""

visibility("//sycl/...")

# Flags that a project tends to give all its targets.
_USUAL = ("-std=", "-ffast-math", "-march=native", "-pthread", "-D_DEFAULT_SOURCE", "-D_FILE_OFFSET_BITS", "-D_POSIX_C_SOURCE", "-D_XOPEN_SOURCE")

# Flags that can arrive without appearing in a target's attributes, such as -fopenmp from a dependency. Every
# configuration declares a precompiled header for each way to take one flag, or none, from each of these lists.
INHERITED_FLAGS = [["-O0", "-O2"], ["-DNDEBUG", "-UNDEBUG"], ["-fopenmp"]]

_SHAPING = _USUAL + (
    "-DNDEBUG",
    "-DSYCL2020_",
    "-DSYCL_DISABLE_",
    "-DSYCL_FALLBACK_ASSERT",
    "-DSYCL_SIMPLE_SWIZZLES",
    "-D_FORTIFY_SOURCE",
    "-D_GLIBCXX_",
    "-O",
    "-UNDEBUG",
    "-U__OPTIMIZE__",
    "-ffinite-math-only",
    "-ffp-",
    "-fno-delete-null-pointer-checks",
    "-fno-exceptions",
    "-fno-fast-math",
    "-fno-math-errno",
    "-fno-rtti",
    "-fno-strict-overflow",
    "-fno-sycl-id-queries-",
    "-fopenmp",
    "-fp-model=",
    "-fsanitize=",
    "-fstack-protector",
    "-funsafe-math-optimizations",
    "-fvisibility",
    "-fwrapv",
    "-m",
)

_DEFAULTS = ["-UNDEBUG", "-std=c++17"]

_FLAG_ATTRIBUTES = ["local_defines", "defines", "copts", "cxxopts"]

# Precompiling costs as much as it saves in about this many passes.
_BREAK_EVEN = 3

def shaping_flags(flags):
    """Reduces a command line to the flags that shape a header.

    Args:
      flags: A list of words.

    Returns:
      A sorted tuple, with the last of the flags that overrule each other.
    """
    last = {}
    for previous, flag in zip([""] + flags, flags):
        if previous in ("-D", "-U"):
            flag = previous + flag
        if not flag.startswith(_SHAPING) or flag.startswith("-mllvm") or previous.startswith(("-X", "-mllvm")):
            continue
        if flag.startswith("-O"):
            last["-O"] = "-O2" if flag in ("-O", "-O1", "-O3") else flag
        else:
            last[flag.partition("=")[0].removeprefix("-D").removeprefix("-U")] = flag
    return tuple(sorted([flag for flag in last.values() if flag not in _DEFAULTS]))

def flags_worth_a_header(attr):
    """Says whether a target's attributes call for headers beyond those for INHERITED_FLAGS.

    A target cannot see whether others share its flags. So it gets such headers for
    usual flags, and for others only if its own sources earn the cost back.

    Args:
      attr: The target's attributes, as a transition sees them.

    Returns:
      The flags to precompile with, or an empty list.
    """
    flags = _beyond_inherited(*[getattr(attr, name, []) for name in _FLAG_ATTRIBUTES])
    sources = [label for label in getattr(attr, "srcs", []) if not label.name.endswith((".h", ".hh", ".hpp"))]
    return flags if len(sources) >= _BREAK_EVEN or all([flag.startswith(_USUAL) for flag in flags]) else []

def may_shape_a_header(kwargs):
    """Says whether flags_worth_a_header could find anything, from a macro's arguments."""
    values = [kwargs.get(name) or [] for name in _FLAG_ATTRIBUTES]

    # Anything but a list of strings is a select(), or an error for the rule to report.
    known = all([type(value) == "list" and all([type(text) == "string" for text in value]) for value in values])
    return not known or any(values) and bool(_beyond_inherited(*values))

def _beyond_inherited(local_defines, defines, copts, cxxopts):
    words = ["-D" + macro for macro in local_defines + defines] + [word for text in copts + cxxopts for word in text.split(" ") if word]
    return [flag for flag in shaping_flags(words) if not any([flag in choices for choices in INHERITED_FLAGS]) and "$" not in flag]
