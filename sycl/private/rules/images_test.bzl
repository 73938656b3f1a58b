"""The rule sycl_images_test, which asserts the architectures that a target ships, and limits its kernels' registers and spills.

It writes the expectation to a JSON file. The test's program, toolchain/cmd/checkimages, compares the built files with that.
"""

load("//sycl/private:devices.bzl", "TEST_ENVIRONMENT")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:settings/spelling.bzl", "listed")

def _binaries(target):
    """Returns the target's own binaries and the shared libraries that Bazel links it to."""
    info = target[DefaultInfo]
    executable = info.files_to_run.executable
    own = [executable] if executable else info.files.to_list()
    runfiles = info.default_runfiles.files.to_list() if info.default_runfiles else []
    return own + [file for file in runfiles if "/_solib_" in file.path and file.basename != TEST_ENVIRONMENT]

def _as_inspected(names):
    """Turns the names of GPUs, such as H100, into those of their architectures."""
    found = []
    for name in names:
        meanings = [listed(setting, name) for setting in ("cuda_arch", "hip_arch", "intel_arch") if listed(setting, name)]
        found += (meanings + [name])[0].split(",")
    return found

def _limits(ctx):
    if ctx.attr.max_registers < 0 and ctx.attr.max_spill_bytes < 0:
        if ctx.attr.limited_architectures or ctx.attr.limited_kernels:
            fail(("{} says what to limit, but has neither max_registers nor max_spill_bytes. " +
                  "Add one, or remove limited_architectures and limited_kernels.").format(label_text(ctx.label)))
        return None
    return {
        "architectures": _as_inspected(ctx.attr.limited_architectures),
        "kernels": ctx.attr.limited_kernels,
        "max_registers": ctx.attr.max_registers,
        "max_spill_bytes": ctx.attr.max_spill_bytes,
    }

def _sycl_images_test_impl(ctx):
    binaries = _binaries(ctx.attr.target)
    limits = _limits(ctx)
    expectation = ctx.actions.declare_file(ctx.label.name + ".images.json")
    ctx.actions.write(expectation, json.encode({
        "architectures": _as_inspected(ctx.attr.architectures) or (None if limits else []),
        "files": [file.short_path for file in binaries],
        "limits": limits,
        "target": label_text(ctx.attr.target.label),
    }))
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.executable._checker, is_executable = True)
    return [
        DefaultInfo(executable = executable, runfiles = ctx.runfiles(binaries + [expectation])),
        RunEnvironmentInfo(environment = {"RULES_SYCL_EXPECTED_IMAGES": expectation.short_path}),
    ]

sycl_images_test = rule(
    implementation = _sycl_images_test_impl,
    doc = """Asserts which architectures a binary or library ships device code for, and limits its kernels' registers and spills.

The test reads the built files and runs none of them, so it needs no device.

```starlark
sycl_images_test(
    name = "app_images_test",
    target = ":app",
    architectures = ["sm_80", "sm_90", "gfx90a", "spir64"],
    max_spill_bytes = 0,
)
```
""",
    attrs = {
        "architectures": attr.string_list(
            doc = """Every architecture that `target` ships, in any order, named as `syclconfig inspect` prints them or by a GPU, such as `H100`.
`spir64` is the SPIR-V image. A missing architecture fails the test, and so does an extra one.
A test that has a limit and no `architectures` does not check them.""",
        ),
        "limited_architectures": attr.string_list(
            doc = "The architectures to which the limits apply. The default is all NVIDIA, AMD and Intel GPUs.",
        ),
        "limited_kernels": attr.string_list(
            doc = "The limits apply to the kernels whose names contain one of these. Each must match some kernel. The default is all kernels.",
        ),
        "max_registers": attr.int(
            doc = "The most registers that a kernel may use, as `syclconfig kernels` counts them. -1 is no limit.",
            default = -1,
        ),
        "max_spill_bytes": attr.int(
            doc = "The most bytes that a kernel may spill, as `syclconfig kernels` counts them. -1 is no limit.",
            default = -1,
        ),
        "target": attr.label(
            doc = """A binary, test, shared library or library, from `sycl_*` or `cc_*` rules, or a prebuilt file.
The shared libraries that Bazel links it to count as part of it.""",
            allow_files = True,
            mandatory = True,
        ),
        "_checker": attr.label(
            default = Label("//toolchain/cmd/checkimages"),
            executable = True,
            # Here the user's flags do not make rules_go compile Go's standard library again.
            cfg = "exec",
        ),
    },
    test = True,
)
