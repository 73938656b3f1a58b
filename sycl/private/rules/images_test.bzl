"""A test that asserts which architectures a target ships."""

def _binaries(target):
    """Returns the target's own binaries and the shared libraries that Bazel links it to."""
    info = target[DefaultInfo]
    executable = info.files_to_run.executable
    own = [executable] if executable else info.files.to_list()
    runfiles = info.default_runfiles.files.to_list() if info.default_runfiles else []
    return own + [file for file in runfiles if "/_solib_" in file.path]

def _sycl_images_test_impl(ctx):
    binaries = _binaries(ctx.attr.target)
    expectation = ctx.actions.declare_file(ctx.label.name + ".images.json")
    ctx.actions.write(expectation, json.encode({
        "architectures": ctx.attr.architectures,
        "files": [file.short_path for file in binaries],
        "target": str(ctx.attr.target.label).lstrip("@"),
    }))
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.executable._checker, is_executable = True)
    return [
        DefaultInfo(executable = executable, runfiles = ctx.runfiles(binaries + [expectation])),
        RunEnvironmentInfo(environment = {"RULES_SYCL_EXPECTED_IMAGES": expectation.short_path}),
    ]

sycl_images_test = rule(
    implementation = _sycl_images_test_impl,
    doc = """Asserts which architectures a binary or library ships device code for.

The test reads the built files and runs none of them, so it needs no device.

```starlark
sycl_images_test(
    name = "app_images_test",
    target = ":app",
    architectures = ["sm_80", "sm_90", "gfx90a", "spir64"],
)
```
""",
    attrs = {
        "architectures": attr.string_list(
            doc = """Every architecture that `target` ships, in any order, named as `syclconfig inspect` prints them.
`spir64` is the SPIR-V image. A missing architecture fails the test, and so does an extra one.""",
            mandatory = True,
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
