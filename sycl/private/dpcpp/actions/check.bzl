"""Actions that ask the compiler what it can do."""

load("//sycl/private:outputs.bzl", "library_path")
load(":actions/builder.bzl", "run_builder")

visibility("//sycl/...")

def check_flags(ctx, toolchain, command, cc, build_flags, sycl_flags):
    """Finds the flags that the compiler does not know, among those that the user did not write for one target.

    Args:
      ctx: The rule context.
      toolchain: The `internal` of SyclToolchainInfo.
      command: The result of cc_command in toolchain/cc_flags.bzl.
      cc: The result of cc_flags there.
      build_flags: Those of --copt and --cxxopt.
      sycl_flags: Those of the setting `copt`.

    Returns:
      The file of verdicts that passes and device links read.
    """
    output = ctx.actions.declare_file(library_path(ctx, "flag_verdicts"))
    run_builder(
        ctx,
        toolchain,
        verb = "check-flags",
        options = {"build-flag": build_flags, "cxx": command, "output": output, "runtime": toolchain.libsycl, "sycl-flag": sycl_flags, "toolchain-flag": cc.others},
        command = struct(before = toolchain.flags, after = [], files = toolchain.files["driver"], options = {}),
        inputs = depset([toolchain.libsycl], transitive = [cc.files]),
        outputs = [output],
        mnemonic = "SyclCheckFlags",
        progress_message = "Asking the SYCL compiler which flags it knows",
    )
    return output

def check_compiler(ctx, toolchain, target, command):
    """Builds a small program for one device target with the stock driver and with the builder, and compares the results.

    Args:
      ctx: The rule context.
      toolchain: The `internal` of SyclToolchainInfo.
      target: The device target.
      command: The flags and files of both a pass and a device link for it.

    Returns:
      A file that the action writes if the results agree.
    """
    output = ctx.actions.declare_file(library_path(ctx, target.id + ".checked"))
    backend, fixture = toolchain.backends[target.backend], toolchain.sources["fixture.cpp"]
    run_builder(
        ctx,
        toolchain,
        verb = "check-compiler",
        options = {"output": output, "source": fixture, "target": target.name, "tool-dir": backend.tool_dirs},
        command = command,
        inputs = depset([fixture]),
        outputs = [output],
        env = backend.environment,
        mnemonic = "SyclCheckCompiler",
        progress_message = "Checking the SYCL compiler for " + target.name,
    )
    return output
