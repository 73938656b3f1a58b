"""Puts the SYCL runtime where Bazel's C++ rules make programs look for shared libraries."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:devices.bzl", "test_environment_reader", "write_test_environment")
load("//sycl/private:overrides.bzl", "settings_of")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo")
load("//sycl/private:runtime.bzl", "as_module")

visibility("//sycl/...")

# The runtime's libraries look for each other in $ORIGIN or in $ORIGIN/../lib, so all go into this one.
_DIRECTORY = "rules_sycl/lib/"

# What the linked ones need when they are loaded, and so GNU ld when it links against them.
_NEEDED = ("libhwloc", "libiconv", "libicu", "libimf", "libintlc", "libirng", "liblzma", "libsvml", "libur_loader", "libxml2", "libz.")

# What the names start with of the files that only some devices need.
_DEVICES = {
    ("cl.cfg", "clbltfn", "cllibrary", "libcommon_clang.", "libintelocl.", "libocl_svml_"): ["cpu"],
    ("libur_adapter_cuda",): ["cuda"],
    ("libur_adapter_hip",): ["hip"],
    ("libur_adapter_level_zero",): ["intel"],
    ("libur_adapter_opencl",): ["cpu", "intel"],
}

def runtime(ctx, sycl, cc, architecture_header):
    """Implements `runtime` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      sycl: SyclToolchainInfo.
      cc: The arguments that every cc_common call takes.
      architecture_header: The compilation context of <rules_sycl/arch.hpp>.

    Returns:
      SyclRuntimeInfo.
    """
    toolchain = sycl.internal
    has_ocl_icd = "OCL_ICD_VENDORS" in toolchain.cpu_environment
    files = {file.basename: file for file in toolchain.runtime + toolchain.adapters + ([_opencl_drivers(toolchain, cc)] if has_ocl_icd else [])}

    # Intel's libimf calls libm without naming it, and crashes a program that lacks libm and loads
    # a plugin with RTLD_NOW. What libumf loads does name libm, and is relocated before libimf.
    linked = [toolchain.libsycl] + [file for name, file in files.items() if name.startswith("libumf.")]
    shared = [file for name, file in files.items() if ".so" in name and file not in linked]

    # The others are listed with an empty stand-in for the linker,
    # because cc_shared_library passes on the libraries of its dependencies but not their runfiles.
    nothing = ctx.actions.declare_file("nothing.ifso")
    ctx.actions.write(nothing, "/* An empty linker script. */\n")
    carry = lambda file, cc: _library(file, cc, interface_library = nothing, interface_library_symlink_path = _DIRECTORY + nothing.basename)
    vendors = settings_of(ctx).selected_vendors
    test_environment = lambda device: _test_environment(device, vendors)
    for_tests = carry(write_test_environment(ctx, test_environment), cc)
    libraries = [_library(file, cc) for file in linked] + [carry(file, cc) for file in shared] + [for_tests]
    directory = libraries[0].dynamic_library.short_path.rpartition("/")[0]

    headers = cc_common.create_compilation_context(headers = toolchain.headers, system_includes = depset([toolchain.root + "/include"]))
    return SyclRuntimeInfo(
        carry = carry,
        compilation_context = as_module("sycl", cc_common.merge_compilation_contexts(compilation_contexts = [architecture_header, headers]), cc),
        devices = {name: devices for name in files for prefixes, devices in _DEVICES.items() if name.startswith(prefixes)},
        libraries = libraries,
        linking_context = cc_common.create_linking_context(linker_inputs = depset([cc_common.create_linker_input(
            owner = ctx.label,
            libraries = depset([cc_common.create_library_to_link(static_library = file, **cc) for file in toolchain.host_libraries]),
            user_link_flags = ["-pthread", "-ldl"],
            additional_inputs = depset([library.dynamic_library for library in libraries if library.dynamic_library.basename.startswith(_NEEDED)]),
        )])),
        objects = _compile(toolchain, "cpu_device.c", cc, local_defines = ["LOADER_IS_OCL_ICD={}".format(int(has_ocl_icd))]) +
                  _compile(toolchain, "missing_adapter.c", cc) +
                  _compile(toolchain, "require_device.c", cc, **test_environment_reader(ctx, for_tests.dynamic_library.short_path)),
        root = directory.rpartition("/")[0],
        runfiles = ctx.runfiles(
            files = [library.dynamic_library for library in libraries],
            symlinks = {directory + "/" + name: file for name, file in files.items() if ".so" not in name},
        ),
        test_environment = test_environment,
    )

def _test_environment(device, vendors):
    environment = {"ONEAPI_DEVICE_SELECTOR": device.selector}
    if device.setting and device.worker not in vendors:
        environment["RULES_SYCL_TEST_NOTE"] = (
            "this test runs on {0}, which cannot run SPIR-V, and the build has no {1}. If a kernel fails to launch, set --@rules_sycl//sycl:{1}. " +
            "To skip the test in such builds, give it target_compatible_with = requires_{2}()."
        ).format(device.selector, device.setting, device.worker)
    return environment

def _library(file, cc, **kwargs):
    return cc_common.create_library_to_link(dynamic_library = file, dynamic_library_symlink_path = _DIRECTORY + file.basename, **(cc | kwargs))

def _opencl_drivers(toolchain, cc):
    objects = depset(_compile(toolchain, "opencl_drivers.c", cc))
    library = cc_common.link(
        name = "rules_sycl_opencl",
        compilation_outputs = cc_common.create_compilation_outputs(objects = objects, pic_objects = objects),
        output_type = "dynamic_library",
        user_link_flags = ["-pthread", "-ldl"],
        **cc
    ).library_to_link
    return library.resolved_symlink_dynamic_library or library.dynamic_library

def _compile(toolchain, name, cc, private_hdrs = [], **kwargs):
    _, outputs = cc_common.compile(
        name = name,
        srcs = [toolchain.sources[name]],
        private_hdrs = private_hdrs + [toolchain.sources["beside_libsycl.h"]],
        user_compile_flags = ["-fPIC", "-fno-lto"],
        **(cc | kwargs)
    )
    return list(outputs.pic_objects or outputs.objects)
