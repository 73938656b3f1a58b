"""Line coverage of host code.

Bazel reads all of a test's counts with the C++ toolchain's gcov, and GCC's
cannot read Clang's. So SYCL objects keep their notes under a name that Bazel's
collector passes over, and report on themselves when the program ends:
runtime/coverage.hpp runs runtime/coverage.sh. That works under any test rule.
"""

load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:outputs.bzl", "source_output")

visibility("//sycl/...")

def profile_library(toolchain):
    """Returns, in a list, the library that host code calls to count its lines or paths."""
    return [file for file in toolchain.coverage if file.basename.startswith("libclang_rt.profile")][:1]

def coverage_tools(ctx, build, compilation):
    """Finds what counting a target's lines takes.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.

    Returns:
      A struct of files, or None if the target is not instrumented.
    """
    if not compilation.instrumented:
        return None
    toolchain = build.toolchain
    llvm_cov = ([file for file in toolchain.coverage if file.basename == "llvm-cov"] + [None])[0]
    if not llvm_cov or not profile_library(toolchain):
        fail("Coverage of {} needs llvm-cov and libclang_rt.profile.a, which the SYCL compiler lacks. ".format(label_text(ctx.label)) +
             "Use sycl.conda, or leave the target out with --instrumentation_filter.")
    script = toolchain.sources["coverage.sh"]
    return struct(files = toolchain.coverage + [script], header = toolchain.sources["coverage.hpp"], llvm_cov = llvm_cov, script = script)

def instrumentation(ctx, build, compilation, source):
    """Says what coverage adds to the action that compiles a source for the host.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.
      source: The source.

    Returns:
      A struct of the action's `flags`, `inputs` and `outputs`, and of `notes`
      for InstrumentedFilesInfo. All are lists, and empty without coverage.
    """
    tools = coverage_tools(ctx, build, compilation)
    if not tools:
        return struct(flags = [], inputs = [], outputs = [], notes = [])

    # The compiler names its notes after the object.
    written, notes = [source_output(ctx, source, source.basename + suffix) for suffix in (".gcno", ".sycl-notes")]
    ctx.actions.symlink(output = notes, target_file = written)
    return struct(
        flags = [
            "-Xarch_host",
            "--coverage",
            '-DRULES_SYCL_COVERAGE_SCRIPT="{}"'.format(tools.script.path),
            '-DRULES_SYCL_LLVM_COV="{}"'.format(tools.llvm_cov.path),
            "-include",
            tools.header.path,
        ],
        inputs = [tools.header],
        outputs = [written],
        notes = [notes],
    )
