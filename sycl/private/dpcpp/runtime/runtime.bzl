"""Puts the SYCL runtime where Bazel's C++ rules make programs look for shared libraries.

sycl/private/runtime.bzl calls this once for a configuration. It also compiles the C files of this directory,
whose constructors prepare the runtime when a program starts.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:devices.bzl", "test_environment_reader", "write_test_environment")
load("//sycl/private:overrides.bzl", "settings_of")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo")
load("//sycl/private:runtime.bzl", "as_module")
load("//sycl/private:settings.bzl", "vendors")

visibility("//sycl/...")

# The runtime's libraries look for each other in $ORIGIN or in $ORIGIN/../lib, so all go into this one.
_DIRECTORY = "rules_sycl/lib/"

# The files that only some devices need, by the prefixes of their names. Before oneAPI 2025, an adapter was a libpi_*.
_DEVICES = {
    ("__ocl_svml_", "cl.cfg", "clbltfn", "cllibrary", "libcommon_clang.", "libintelocl.", "libocl_svml_", "libonnxruntime."): ["cpu"],
    ("libpi_cuda", "libur_adapter_cuda"): ["cuda"],
    ("libpi_hip", "libur_adapter_hip"): ["hip"],
    ("libpi_level_zero", "libur_adapter_level_zero"): ["intel"],
    ("libpi_opencl", "libur_adapter_opencl"): ["cpu", "intel"],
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
    previews = [files.pop(name) for name in files.keys() if name.startswith("libsycl-preview.")]
    files.pop(toolchain.libsycl.basename)
    devices = {name: devices for name in files for prefixes, devices in _DEVICES.items() if name.startswith(prefixes)}

    # Intel's libimf calls libm without naming it, and crashes a program that lacks libm and loads
    # a plugin with RTLD_NOW. What libumf loads does name libm, and is relocated before libimf.
    linked = [file for name, file in files.items() if name.startswith("libumf.")]
    shared = [file for name, file in files.items() if ".so" in name and file not in linked]

    # Programs must carry the other libraries but not link them. Runfiles will not do, because cc_shared_library passes on
    # the libraries of its dependencies but not their runfiles. So each is listed as a library whose interface is an empty linker script.
    nothing = ctx.actions.declare_file("nothing.ifso")
    ctx.actions.write(nothing, "/* An empty linker script. */\n")
    carry = lambda file, cc: _library(file, cc, interface_library = nothing, interface_library_symlink_path = _DIRECTORY + nothing.basename)
    built_for = vendors(settings_of(ctx).values)
    test_environment = lambda device: _test_environment(device, built_for)
    for_tests = carry(write_test_environment(ctx, test_environment), cc)
    main = _library(toolchain.libsycl, cc)
    others = [_library(file, cc) for file in linked] + [carry(file, cc) for file in shared]
    directory = main.dynamic_library.short_path.rpartition("/")[0]

    guard = toolchain.sources["cg_types.hpp"]
    headers = cc_common.create_compilation_context(headers = depset([guard], transitive = [toolchain.headers]), system_includes = depset(toolchain.cxx_includes))
    defines = [
        "IS_BEFORE_2025={}".format(int(any([name.startswith("libpi_") for name in files]))),
        "LOADER_IS_OCL_ICD={}".format(int(has_ocl_icd)),
    ]
    common = dict(
        carry = carry,
        devices = devices,
        objects = _compile(toolchain, "cpu_device.c", cc, local_defines = defines) +
                  _compile(toolchain, "missing_adapter.c", cc, local_defines = defines) +
                  _compile(toolchain, "require_device.c", cc, **test_environment_reader(ctx, for_tests.dynamic_library.short_path)),
        root = directory.rpartition("/")[0],
        test_environment = test_environment,
    )

    def with_libsycl(name, libsycl, abi_defines, variants):
        abi = cc_common.create_compilation_context(defines = depset(abi_defines))
        return SyclRuntimeInfo(
            compilation_context = as_module(name, cc_common.merge_compilation_contexts(compilation_contexts = [architecture_header, headers, abi]), cc),
            libraries = [libsycl, for_tests] + others,
            linking_context = cc_common.create_linking_context(linker_inputs = depset([cc_common.create_linker_input(
                owner = ctx.label,
                libraries = depset([_library_claim(toolchain, name, cc)] + [cc_common.create_library_to_link(static_library = file, **cc) for file in toolchain.host_libraries]),
                user_link_flags = ["-pthread", "-ldl"],
                # GNU ld reads what the linked libraries need, and they need no library of one device.
                additional_inputs = depset([library.dynamic_library for library in others if library.dynamic_library.basename not in devices]),
            )])),
            variants = variants,
            runfiles = ctx.runfiles(
                files = [library.dynamic_library for library in [libsycl, for_tests] + others],
                symlinks = {directory + "/" + name: file for name, file in files.items() if ".so" not in name},
            ),
            **common
        )

    # -fpreview-breaking-changes gives the headers the binary interface of the next major release, and C++ rules above such code need the same.
    return with_libsycl("sycl", main, [], {
        "-fpreview-breaking-changes": with_libsycl("sycl_preview", _library(file, cc), ["__INTEL_PREVIEW_BREAKING_CHANGES"], {})
        for file in previews[:1]
    })

def _library_claim(toolchain, name, cc):
    """Returns the archive that fails the link of a program that mixes libsycl and libsycl-preview; see library_claim.c."""
    objects = depset(_compile(toolchain, "library_claim.c", cc, variant = name, local_defines = ['LIBRARY="{}"'.format(name)]))
    return cc_common.create_linking_context_from_compilation_outputs(
        name = name + "_claim",
        compilation_outputs = cc_common.create_compilation_outputs(objects = objects, pic_objects = objects),
        alwayslink = True,
        disallow_dynamic_library = True,
        **cc
    )[1].library_to_link

def _test_environment(device, built_for):
    environment = {"ONEAPI_DEVICE_SELECTOR": device.selector}
    if device.setting and device.worker not in built_for:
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

def _compile(toolchain, name, cc, variant = "", private_hdrs = [], **kwargs):
    _, outputs = cc_common.compile(
        name = name + variant,
        srcs = [toolchain.sources[name]],
        private_hdrs = private_hdrs + [toolchain.sources["beside_libsycl.h"], toolchain.sources["gpus.h"]],
        user_compile_flags = ["-fPIC", "-fno-lto"],
        **(cc | kwargs)
    )
    return list(outputs.pic_objects or outputs.objects)
