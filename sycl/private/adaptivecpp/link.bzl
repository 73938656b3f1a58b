"""Linking. An object of AdaptiveCpp's registers its own device code, so there is no device link.

What remains is to tell the C++ toolchain's linker about AdaptiveCpp's runtime. rules/objects.bzl calls this after compile.bzl.
"""

load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:outputs.bzl", "library_path")
load(":targets.bzl", "check_features")

visibility("//sycl/...")

def link(ctx, build, compilation, units, below):
    """Implements `link` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      compilation: The result of rules/sources.bzl.
      units: Results of `compile`.
      below: SyclDeviceCodeInfo of the dependencies.

    Returns:
      The struct that context.bzl describes, with no objects: the runtime links generic code when it compiles a kernel.
    """
    error = check_features(ctx.features) if units else ""
    if error:
        fail("{}: {}".format(label_text(ctx.label), error))
    if units and build.flows != ["generic"] and (below.callable or getattr(ctx.attr, "rdc", False)):
        fail(("{}: AdaptiveCpp has SYCL_EXTERNAL only in generic code, but this target or a dependency has rdc, and it is built for {}. " +
              "Leave cuda_arch and hip_arch unset.").format(label_text(ctx.label), build.targets[-1].name))

    # runtime.bzl explains the run path.
    toolchain = build.sycl.internal
    own = ["-Wl,-rpath,{}/lib".format(toolchain.installation), "-Wl,--undefined=rules_sycl_set_environment"]
    flags = compilation.linkopts + own + toolchain.link_flags[";".join(build.flows)]
    return struct(alwayslink = False, archives = [], checks = [], flags = flags, inputs = [], listing = _listing(ctx) if units else [], objects = [])

def _listing(ctx):
    """Returns a file that says why it cannot be built."""
    output = ctx.actions.declare_file(library_path(ctx, "device_code"))
    ctx.actions.run_shell(
        command = "echo 'The output group device_code needs DPC++. With AdaptiveCpp, run the program with ACPP_HCF_DUMP_DIRECTORY set.' >&2; exit 1",
        outputs = [output],
        mnemonic = "SyclListing",
        toolchain = None,
    )
    return [output]
