"""The rule sycl_deployment, which copies a program or a shared library, with its runtime, into one directory.

This file chooses the files and their paths. The builder's verb `deploy` copies them; see toolchain/internal/builder/deploy.
"""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//sycl/private:devices.bzl", "TEST_ENVIRONMENT")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo")

visibility("//sycl/...")

_DEVICES = ["cpu", "intel", "cuda", "hip"]

def _sycl_deployment_impl(ctx):
    info = ctx.attr.binary[DefaultInfo]
    binary = _binary(ctx, info)
    shared = _is_shared_library(binary)
    _check(ctx, shared)

    runtime = ctx.attr._runtime[SyclRuntimeInfo] if SyclRuntimeInfo in ctx.attr._runtime else None
    for variant in runtime.variants.values() if runtime else []:
        if variant.libraries[0].dynamic_library in info.default_runfiles.files.to_list():
            runtime = variant
    runfiles = _runfiles(ctx, binary, info.default_runfiles, runtime)
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    if shared:
        files = _lay_out_library(ctx, args, binary, runfiles, runtime)
    else:
        # The layout of runfiles is the one that the program's search path for libraries expects.
        files = {_in_runfiles(ctx, path): file for path, file in ({binary.short_path: binary} | runfiles).items()}
        args.add("-program", _in_runfiles(ctx, binary.short_path))
    files |= {"runfiles/" + link.path: link.target_file for link in info.default_runfiles.root_symlinks.to_list()}
    if info.files_to_run.repo_mapping_manifest and not shared:
        files["runfiles/_repo_mapping"] = info.files_to_run.repo_mapping_manifest

    output = ctx.actions.declare_directory(ctx.label.name)
    args.add("-output", output.path)
    args.add_all(files.keys(), before_each = "-name")
    args.add_all(files.values(), before_each = "-input", expand_directories = False)
    ctx.actions.run(
        executable = ctx.attr._builder[DefaultInfo].files_to_run,
        arguments = ["deploy", args],
        inputs = files.values(),
        outputs = [output],
        # Copying is quicker than fetching the copy.
        execution_requirements = {"no-cache": "1"},
        mnemonic = "SyclDeploy",
        progress_message = "Collecting the runtime files of %{label}",
    )
    return [DefaultInfo(files = depset([output]))]

def _binary(ctx, info):
    # Bazel calls the only file of any target its executable, so that of a library may be an archive.
    files = [info.files_to_run.executable] if info.files_to_run.executable else info.files.to_list()
    if len(files) != 1 or files[0].extension in ("a", "lo"):
        fail("binary of {} is {}, which is neither a program nor a shared library. Put a library into a cc_shared_library.".format(
            label_text(ctx.label),
            label_text(ctx.attr.binary.label),
        ))
    return files[0]

def _is_shared_library(file):
    return file.basename.rstrip(".0123456789").endswith(".so")

def _check(ctx, shared):
    for device in ctx.attr.devices:
        if device not in _DEVICES:
            fail('devices of {} has "{}", which is not one of {}.'.format(label_text(ctx.label), device, ", ".join(_DEVICES)))
    for name in ["hdrs", "package", "runtime_path"]:
        if getattr(ctx.attr, name) and not shared:
            fail("{} of {} is for shared libraries, and {} is a program. Remove that attribute.".format(name, label_text(ctx.label), label_text(ctx.attr.binary.label)))
    if not all([c.isalnum() or c in "_-.+" for c in ctx.attr.package.elems()]):
        fail('package of {} is "{}". Use only letters, digits and the characters _-.+'.format(label_text(ctx.label), ctx.attr.package))
    if not all([part.isdigit() for part in ctx.attr.version.split(".")]):
        fail('version of {} is "{}", which is not numbers with dots between them. Give one such as "1.2.0".'.format(label_text(ctx.label), ctx.attr.version))

def _by_path(runfiles):
    return {file.short_path: file for file in runfiles.files.to_list()} | {link.path: link.target_file for link in runfiles.symlinks.to_list()}

def _runfiles(ctx, binary, runfiles, runtime):
    """Returns the runfiles to copy, by their paths."""
    files = _by_path(runfiles)
    if runtime and runtime.libraries[0].dynamic_library.short_path in files:
        # cc_shared_library passes on only the runtime's shared libraries.
        files = _by_path(runtime.runfiles) | files
        for path in files.keys():
            if path.startswith(runtime.root + "/"):
                devices = runtime.devices.get(paths.basename(path))
                if ctx.attr.runtime_path or devices and not any([device in ctx.attr.devices for device in devices]):
                    files.pop(path)
    return {path: file for path, file in files.items() if file != binary and file.basename != TEST_ENVIRONMENT}

def _in_runfiles(ctx, path):
    return paths.normalize("runfiles/{}/{}".format(ctx.workspace_name, path))

def _lay_out_library(ctx, args, library, runfiles, runtime):
    """Returns the files of a shared library's deployment by their paths in it, and adds the builder's flags for it."""
    files, of_runtime = {library.basename: library}, {}
    for path, file in runfiles.items():
        if runtime and path.startswith(runtime.root + "/"):
            of_runtime[paths.relativize(path, runtime.root)] = file
        elif path.startswith("_solib_") and file.basename != library.basename:
            _add(ctx, files, "lib/" + file.basename, file)
            args.add("-dependency", "lib/" + file.basename)
        elif not path.startswith("_solib_"):
            files[_in_runfiles(ctx, path)] = file

    for target in ctx.attr.hdrs:
        for name, file in _headers(target).items():
            _add(ctx, files, "include/" + name, file)
        if CcInfo in target:
            args.add_all(target[CcInfo].compilation_context.defines, before_each = "-define")
        if SyclRuntimeInfo in target and not ctx.attr.runtime_path:
            args.add("-link", "lib/" + target[SyclRuntimeInfo].libraries[0].dynamic_library.basename)
    args.add_all(["-library", library.basename, "-runtime-path", ctx.attr.runtime_path, "-package", ctx.attr.package, "-version", ctx.attr.version])
    return of_runtime | files

def _add(ctx, files, name, file):
    if files.setdefault(name, file).short_path != file.short_path:
        fail("{} would have both {} and {} as {}. Rename one.".format(label_text(ctx.label), files[name].short_path, file.short_path, name))

def _headers(target):
    """Returns a library's public headers, or some files, by the names under which they are included."""
    if CcInfo not in target:
        return {_in_repository(file): file for file in target.files.to_list()}
    context = target[CcInfo].compilation_context
    headers = context.headers.to_list() if SyclRuntimeInfo in target else context.direct_public_headers + context.direct_textual_headers

    # The header in dpcpp/for_cxx replaces one of SYCL's. That works only with Bazel's order of include directories, so it is not shipped.
    headers = [file for file in headers if "/dpcpp/for_cxx/" not in file.path]

    # With strip_include_prefix or include_prefix, a header is there under its old name too.
    renamed = [file for file in headers if "/_virtual_includes/" in file.path]
    if renamed and SyclRuntimeInfo not in target:
        headers = renamed + context.direct_textual_headers
    directories = sorted(context.includes.to_list() + context.system_includes.to_list() + context.external_includes.to_list(), key = len, reverse = True)
    return {
        ([file.path.removeprefix(directory + "/") for directory in directories if file.path.startswith(directory + "/")] + [_in_repository(file)])[0]: file
        for file in headers
    }

def _in_repository(file):
    return file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path

sycl_deployment = rule(
    implementation = _sycl_deployment_impl,
    doc = "Makes a directory that works wherever it is copied, with a program or a shared library, the SYCL runtime and the " +
          "other runfiles. At its top is the shared library, or a script that has the program's name and starts it.",
    attrs = {
        "binary": attr.label(doc = "A `sycl_binary`, or a `cc_binary` or `cc_shared_library` with SYCL libraries.", mandatory = True),
        "devices": attr.string_list(doc = "The devices whose parts of the runtime are copied.", default = _DEVICES),
        "hdrs": attr.label_list(
            doc = "For a shared library: libraries whose public headers go into `include`, or header files. " +
                  "With `@rules_sycl//sycl:runtime`, SYCL's headers go there too and the package links the runtime.",
            allow_files = True,
        ),
        "package": attr.string(doc = "For a shared library: the name of the CMake package and the pkg-config file to write, if any."),
        "runtime_path": attr.string(
            doc = "For a shared library: the directory in which it will find the SYCL runtime and Intel's libraries, " +
                  "such as `$ORIGIN/../../..`. They are then not copied.",
        ),
        "version": attr.string(doc = "The version of `package`.", default = "0"),
        "_builder": attr.label(default = "//sycl/private/toolchain:builder"),
        "_runtime": attr.label(default = "//sycl/private/rules:runtime_if_enabled"),
    },
)
