"""As much of py_test as the recipe uses: it runs one script in the runfiles of its data."""

def _py_test_impl(ctx):
    launcher = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(launcher, "#!/bin/sh\nexec {} {}\n".format(ctx.file._python.short_path, ctx.files.srcs[0].short_path), is_executable = True)
    runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.data + [ctx.file._python])
    return [DefaultInfo(executable = launcher, runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data]))]

py_test = rule(
    implementation = _py_test_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_files = True),
        "_python": attr.label(default = "//:bin/python3", allow_single_file = True),
    },
    test = True,
)
