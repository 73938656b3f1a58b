"""Turns OpenMP on for the sources that depend on its runtime.

command.bzl calls this for each target, so that a dependency on //sycl/lib:openmp is all that a user need write.
"""

visibility("//sycl/...")

# What //sycl/lib:openmp defines. Unlike a flag, a macro reaches its dependents through any C++ rule.
OPENMP_DEFINE = "RULES_SYCL_OPENMP"

_FLAGS = ("-fopenmp", "-fopenmp=libiomp5", "-fopenmp=libomp", "-fiopenmp", "-qopenmp")

def openmp_flags(where, flags, headers):
    """Says what depending on OpenMP adds to a target's flags.

    Args:
      where: The target's label, as text.
      flags: Its own flags.
      headers: The compilation context that its sources see.

    Returns:
      The flags to put before its own.
    """
    asked = [flag for flag in flags if flag in _FLAGS]
    if OPENMP_DEFINE in headers.defines.to_list():
        return ["-Wno-recommended-option"] + ([] if asked else ["-fopenmp"])

    # Only a warning, as a program further up may link a runtime of its own.
    if asked and not any([file.basename == "omp.h" for file in headers.headers.to_list()]):
        # buildifier: disable=print
        print('{} has {} but depends on no OpenMP runtime. Add "@rules_sycl//sycl/lib:openmp" to its deps.'.format(where, asked[0]))
    return []
