"""Line coverage of host code.

Bazel reads all of a test's counts with the C++ toolchain's gcov, and GCC's
cannot read Clang's. So SYCL objects keep their notes under a name that Bazel's
collector passes over, and report on themselves when the program ends:
runtime/coverage.hpp runs runtime/coverage.sh. That works under any test rule.
"""

load(":outputs.bzl", "source_output")

def is_instrumented(ctx):
    """Says whether to count a target's code. As in C++, that of a direct dependency's headers is reason enough."""
    return ctx.configuration.coverage_enabled and (
        ctx.coverage_instrumented() or any([ctx.coverage_instrumented(dep) for dep in ctx.attr.deps])
    )

def instrumentation(ctx, compilation, source):
    """Says what coverage adds to the action that compiles a source for the host.

    Args:
      ctx: The rule context.
      compilation: The result of rules/sources.bzl.
      source: The source.

    Returns:
      A struct of the action's `flags`, `inputs` and `outputs`, and of `notes`
      for InstrumentedFilesInfo. All are lists, and empty without coverage.
    """
    tools = compilation.coverage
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

def instrumented_files(ctx, compilation, notes):
    """Returns the InstrumentedFilesInfo of a SYCL rule, given the `notes` of its sources."""
    return coverage_common.instrumented_files_info(
        ctx,
        source_attributes = ["srcs", "hdrs", "textual_hdrs"],
        dependency_attributes = ["deps", "implementation_deps", "dynamic_deps", "data"],
        # These become inputs of every test above the target.
        metadata_files = notes + compilation.coverage.files if notes else [],
    )
