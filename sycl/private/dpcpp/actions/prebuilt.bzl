"""Device code that another build made with the stock compiler."""

load("//sycl/private:outputs.bzl", "library_path")
load(":actions/builder.bzl", "run_builder")

visibility("//sycl/...")

# icpx has host code call these unless it is given -no-intel-lib.
_INTEL_LIBRARIES = ("libimf.", "libintlc.", "libirng.", "libsvml.")

def import_code(ctx, build, files, target):
    """Takes one device target's bitcode out of prebuilt objects and libraries.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      files: The prebuilt files.
      target: The device target.

    Returns:
      A file like that of a device pass.
    """
    output = ctx.actions.declare_file(library_path(ctx, target.id + ".bc"))
    run_builder(
        ctx,
        build.toolchain,
        verb = "import",
        options = {"bundle": target.bundle, "input": files, "output": output, "target": target.name},
        inputs = depset(files, transitive = [build.toolchain.files["link"]]),
        outputs = [output],
        mnemonic = "SyclImport",
        progress_message = "Reading the device code of %{label}",
    )
    return output

def prebuilt_link_flags(ctx, build, compilation, others):
    """Asks which flags prebuilt files need of the linker, and refuses those whose device code would be lost.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.
      others: A depset of the prebuilt files that the target links and does not import.

    Returns:
      The linker's response file, and the libraries that it may name.
    """
    libraries = [library.dynamic_library for library in compilation.runtime.libraries if library.dynamic_library.basename.startswith(_INTEL_LIBRARIES)]
    output = ctx.actions.declare_file(library_path(ctx, "prebuilt.flags"))
    run_builder(
        ctx,
        build.toolchain,
        verb = "check-prebuilt",
        options = {"imported": compilation.imported, "input": others, "intel-library": [library.path for library in libraries], "output": output},
        inputs = depset(compilation.imported, transitive = [others]),
        outputs = [output],
        mnemonic = "SyclCheckPrebuilt",
        progress_message = "Checking the prebuilt libraries of %{label}",
    )
    return output, libraries
