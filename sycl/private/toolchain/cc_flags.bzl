"""Asks the user's C++ toolchain how it would compile a source, and restates that for the SYCL compiler.

Both compilers' configure.bzl use this, so that SYCL sources see the standard library and the macros of the C++ that they are linked with.
"""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

visibility("//sycl/...")

# On unless turned off. Without it, SYCL sources take only the standard library from the C++ toolchain.
CC_FLAGS_FEATURE = "cc_toolchain_flags"

# Features whose flags need a file that only the C++ rules make, or whose work the SYCL rules do in their own way.
_IGNORED_FEATURES = [
    "coverage",
    "gcc_coverage_map_format",
    "header_modules",
    "layering_check",
    "llvm_coverage_map_format",
    "module_maps",
    "thin_lto",
    "use_header_modules",
    "use_module_maps",
]

# Flags whose value may be the next word, or follow in the same word after nothing, a space or "=".
_DIRECTORY_FLAGS = ("-I", "-cxx-isystem", "-idirafter", "-iquote", "-isystem", "-stdlib++-isystem")
_VALUE_FLAGS = _DIRECTORY_FLAGS + ("--gcc-install-dir", "--gcc-toolchain", "--sysroot", "--target", "-B", "-D", "-U", "-imacros", "-include", "-resource-dir", "-target", "-x")

# These say where the C++ toolchain's compiler is installed and how it is run, so they are dropped.
# Its target can go too, since both compilers build for Linux on x86-64.
_COMPILER_SETUP_FLAGS = ("--target", "-B", "-c", "-fPIE", "-fno-pic", "-fno-pie", "-fpie", "-nostdinc++", "-resource-dir", "-target", "-x")

# A file in each include directory of libstdc++, in the order that they are searched.
_LIBSTDCXX_FILES = ["/bits/stl_vector.h", "/bits/c++config.h", "/backward_warning.h"]

def cc_command(ctx):
    """Asks how a cc_library that has the rule's features compiles C++.

    Args:
      ctx: The rule context.

    Returns:
      The command line, less file names.
    """
    cc_toolchain = find_cc_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = cc_toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features + _IGNORED_FEATURES,
    )
    arguments = dict(feature_configuration = features, action_name = ACTION_NAMES.cpp_compile)
    variables = cc_common.create_compile_variables(cc_toolchain = cc_toolchain, feature_configuration = features, use_pic = True)
    return [cc_common.get_tool_for_action(**arguments)] + cc_common.get_memory_inefficient_command_line(variables = variables, **arguments)

def cc_flags(ctx, command):
    """Sorts the flags of the C++ toolchain.

    Args:
      ctx: The rule context.
      command: The result of cc_command.

    Returns:
      A struct of `library`, the flags that choose the sysroot and the standard library; `others`, the rest, which
      are none without CC_FLAGS_FEATURE; `directories`, where the toolchain's own headers may be; `files`, a depset
      of those headers; and `libcxx`, whether the flags show that the library is libc++.
    """
    cc_toolchain = find_cc_toolchain(ctx)
    items = _pair_with_values(command[1:])
    values = lambda *flags: [value for flag, value in items if flag in flags]
    named = values(*_DIRECTORY_FLAGS)
    isolated = "-nostdinc" in command or "-nostdlibinc" in command

    library = ["--sysroot=" + path for path in (values("--sysroot") or [cc_toolchain.sysroot])[-1:] if path]
    library += ["-nostdlibinc"] if isolated else []  # like -nostdinc, but keeps the SYCL compiler's own headers

    # Left alone, the SYCL compiler would take the newest GCC that it finds.
    built_in = [directory for directory in cc_toolchain.built_in_include_directories if _is_stdlib_directory(directory) and not _is_libcxx_directory(directory)]
    given = [directory for directory in named if _is_stdlib_directory(directory)]
    for directory in given or built_in or _find_libstdcxx(cc_toolchain):
        library += ["-stdlib++-isystem", directory]

    others = []
    for flag, value in items:
        if flag in _COMPILER_SETUP_FLAGS or flag in ("--sysroot", "-nostdinc", "-nostdlibinc") or flag in _DIRECTORY_FLAGS and _is_replaced(value):
            continue
        if flag in ("-cxx-isystem", "-idirafter", "-isystem") and (isolated or given):
            # The C library's headers are among these, and must come after the C++ library's.
            library += ["-idirafter", value]
        elif flag.startswith(("--gcc-", "-stdlib=")) or flag == "-D" and value.startswith(("_GLIBCXX_", "_LIBCPP_")):
            library += _words(flag, value)
        elif flag != "-O0":  # which the SYCL rules give by themselves
            others += _words(flag, value)

    chosen = [flag for flag in command + ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts if flag.startswith("-stdlib=")]
    return struct(
        directories = named + values("-include", "-imacros"),
        files = cc_toolchain.all_files,
        # Only `zig cc` takes a version of the C library in its target, and it always uses libc++.
        libcxx = any([_is_libcxx_directory(directory) for directory in given]) or chosen[-1:] == ["-stdlib=libc++"] or
                 any(["-gnu." in target for target in values("--target", "-target")]),
        library = library,
        others = [] if CC_FLAGS_FEATURE in ctx.disabled_features else at_least_cxx17(others),
    )

def at_least_cxx17(flags):
    """Raises each -std to C++17, which SYCL needs."""
    old = ("98", "03", "0x", "11", "1y", "14")
    return [flag[:-2] + "17" if flag.startswith(("-std=c++", "-std=gnu++")) and flag.endswith(old) else flag for flag in flags]

def _pair_with_values(words):
    """Returns a pair for each flag: one of _VALUE_FLAGS and its value, or any other word and None."""
    items = []
    for word in words:
        flags = [flag for flag in _VALUE_FLAGS if word.startswith(flag)]
        if items and items[-1][1] == "":
            items[-1] = (items[-1][0], word)
        elif not flags or word.startswith(("-include-", "-isystem-")) or items and items[-1][0].startswith(("-X", "-mllvm")):
            items.append((word, None))
        else:
            items.append((flags[0], word.removeprefix(flags[0]).lstrip(" =" if flags[0].startswith("--") else " ")))
    return items

def _words(flag, value):
    if value == None:
        return [flag]
    if flag.startswith("--"):
        return [flag + "=" + value]
    return [flag + value] if flag in ("-D", "-U") else [flag, value]

def _is_libcxx_directory(directory):
    return "/c++/v1/" in directory + "/" or "libcxx/include" in directory

def _is_stdlib_directory(directory):
    return "/c++/" in directory + "/" or _is_libcxx_directory(directory)

def _is_replaced(directory):
    """GCC's own headers (stddef.h, intrinsics) and Clang's are not for another compiler."""
    return _is_stdlib_directory(directory) or "/lib/gcc/" in "/" + directory or "/lib/clang/" in "/" + directory

def _find_libstdcxx(cc_toolchain):
    """Finds libstdc++ in a toolchain that leaves its compiler to know where that is."""
    paths = [file.path for file in cc_toolchain.all_files.to_list()]
    directories = []
    for suffix in _LIBSTDCXX_FILES:
        found = [path.removesuffix(suffix) for path in paths if path.endswith(suffix)]
        directories += sorted(found, key = len)[:1]  # the longer ones are for 32 bits
    return directories
