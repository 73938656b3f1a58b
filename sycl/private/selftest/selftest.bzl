"""The test with which a user proves a compiler, its architectures and this machine's devices.

It is built like a user's own code, with the toolchain and settings in force. library.cpp has a kernel and
a device function. main.cpp has a kernel that calls that function, and runs both kernels on every device.
verdict.cpp says which architecture's code ran, and decides whether the test passes.
"""

load("//sycl/private:macros.bzl", "sycl_test")
load("//sycl/private:providers.bzl", "SyclInfo")
load("//sycl/private:settings.bzl", "target_named")

visibility("//sycl/...")

def selftest(name):
    """Declares the test.

    Args:
      name: The target's name.
    """
    sycl_test(
        name = name,
        size = "small",
        srcs = [Label(":main.cpp"), Label(":architectures.inc")],
        # The result depends on the machine, of which Bazel knows nothing, so no cache may answer.
        tags = ["external"],
        deps = [Label(":library"), Label(":verdict")],
    )

_VENDORS = {"amd": "AMD", "cpu": "CPU", "intel": "INTEL", "nvidia": "NVIDIA", "spirv": "GENERIC"}

# <rules_sycl/arch.hpp> has no number for an architecture that is newer than it.
_ROW = """\
#ifdef RULES_SYCL_ARCH_{macro}
{{"{name}", RULES_SYCL_VENDOR_{vendor}, RULES_SYCL_ARCH_{macro}}},
#else
{{"{name}", RULES_SYCL_VENDOR_{vendor}, 0}},
#endif
"""

def _architectures_header_impl(ctx):
    rows = []
    for name in ctx.attr.library[SyclInfo].architectures:
        # AdaptiveCpp's portable code is called generic, and DPC++'s spir64.
        target = target_named("spir64" if name == "generic" else name)
        rows.append(_ROW.format(macro = target.id.upper(), name = name, vendor = _VENDORS[target.backend]))
    ctx.actions.write(ctx.outputs.out, "".join(rows))

architectures_header = rule(
    implementation = _architectures_header_impl,
    doc = "Lists the architectures that a library is built for, as initializers of verdict.hpp's Architecture.",
    attrs = {
        "library": attr.label(providers = [SyclInfo]),
        "out": attr.output(mandatory = True),
    },
)
