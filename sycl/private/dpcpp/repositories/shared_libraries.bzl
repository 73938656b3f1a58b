"""Finds which of an installation's shared libraries its compiler, its runtime and its CPU device use.

compiler.bzl passes the result to layout.bzl. A library is *needed* if the dynamic linker loads it together
with another, which `ldd` reports. It is *loaded* if the runtime opens it by name, as it does its adapters.
"""

load("//sycl/private/repositories:source.bzl", "strings_in")

visibility("//sycl/...")

# These belong to the machine, also where the compiler is installed among the machine's own libraries:
# the C library, and the drivers of GPUs.
_SYSTEM_LIBRARIES = ("libc.", "libdl.", "libm.", "libpthread.", "librt.", "libamdhip64.", "libcuda.", "libnvidia-", "libze_loader.")

# The runtime also names these, but most programs do without them: its kernel compiler, and OpenMP's offloading.
_OPTIONAL = ("libsycl", "libomp")

def used_libraries(repository_ctx, driver, libsycl, directories):
    """Asks the binaries of an installation which shared libraries they use.

    Args:
      repository_ctx: The context of the repository in which the installation's directories are linked.
      driver: The compiler's executable.
      libsycl: The runtime's main library.
      directories: The directories of libraries. These three arguments are relative to the repository.

    Returns:
      A list of such relative paths for each of the groups `driver_libraries`, `runtime` and `cpu_runtime`.
    """

    def find(names):
        found = {}
        for name in sorted(names):
            for directory in directories:
                if not name.startswith(_SYSTEM_LIBRARIES) and repository_ctx.path(directory + "/" + name).exists:
                    found.setdefault(name, directory + "/" + name)
        return found.values()

    def needed_by(files):
        search_path = ":".join(directories)
        listing = repository_ctx.execute(["ldd"] + files, environment = {"LD_LIBRARY_PATH": search_path, "LD_PRELOAD": ""}).stdout
        return find([line.partition(" => ")[0].strip() for line in listing.splitlines() if " => " in line])

    loaded = find(_named_in(repository_ctx, [libsycl] + needed_by([libsycl])))
    return {
        "cpu_runtime": needed_by(find(["libintelocl.so", "libOpenCL.so.1"]) + ["bin/opencl-aot"]),
        "driver_libraries": needed_by([driver]),
        "runtime": sorted({path: None for path in loaded + needed_by([libsycl] + loaded)}),
    }

def _named_in(repository_ctx, files):
    """Returns the names of shared libraries that some binaries hold, without the optional ones."""
    names = strings_in(repository_ctx, files, r"lib[A-Za-z0-9_+-]+\.so(\.[0-9]+)*")

    # Beside libx.so.1, libx.so is a second name of the same file.
    return [name for name in names if not name.startswith(_OPTIONAL) and not any([other.startswith(name + ".") for other in names])]
