"""Lets programs link AdaptiveCpp's runtime and find it.

The runtime looks for its back ends and bitcode beside the place that it is loaded from. Bazel's directory for
shared libraries can hold no bitcode, so the runtime is there under another name, which serves only the linker.
A program loads it from its runfiles, which have the back ends and bitcode too, or else from the installation.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:devices.bzl", "DEVICES", "test_environment_reader", "write_test_environment")
load("//sycl/private:providers.bzl", "SyclRuntimeInfo")

visibility("//sycl/...")

# The value of ACPP_VISIBILITY_MASK for each device. The CPU is always visible.
_VISIBILITY_MASKS = {"cpu": "omp", "cuda": "cuda", "gpu": "cuda;hip;ze;ocl", "hip": "hip", "intel": "ze;ocl"}

# A file of the runtime whose name contains one of these keys is needed only by that device.
_DEVICE_OF_FILE = {"-amdgpu": "hip", "-cuda.": "cuda", "-hip.": "hip", "-ocl.": "intel", "-ptx": "cuda", "-spirv": "intel", "-ze.": "intel"}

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
    library = cc_common.create_library_to_link(
        dynamic_library = toolchain.library,
        dynamic_library_symlink_path = "rules_sycl/lib/libadaptivecpp.so",
        **cc
    )
    root = library.dynamic_library.short_path.rsplit("/", 2)[0]
    headers = cc_common.create_compilation_context(headers = toolchain.headers, system_includes = depset([toolchain.root + "/include/AdaptiveCpp"]))
    for_tests = write_test_environment(ctx, _test_environment)
    for_tests_path = "{}/{}".format(root, for_tests.basename)
    return SyclRuntimeInfo(
        compilation_context = cc_common.merge_compilation_contexts(compilation_contexts = [architecture_header, headers]),
        devices = {file.basename: [device] for file in toolchain.runtime for text, device in _DEVICE_OF_FILE.items() if text in file.basename},
        libraries = [library],
        linking_context = cc_common.create_linking_context(linker_inputs = depset([cc_common.create_linker_input(
            owner = ctx.label,
            user_link_flags = ["-pthread"],
        )])),
        not_for_cc = "AdaptiveCpp's headers choose the CPU for the whole program if another compiler reads them. Use a sycl_library.",
        objects = _compile(toolchain.sources["environment.c"], [], headers, cc | test_environment_reader(ctx, for_tests_path)) +
                  _compile(toolchain.sources["require_gpu.cpp"], ["-std=c++17", "-w"], headers, cc),
        root = root,
        runfiles = ctx.runfiles(
            files = [library.dynamic_library],
            symlinks = {root + file.path.removeprefix(toolchain.root): file for file in toolchain.runtime} | {for_tests_path: for_tests},
        ),
        test_environment = _test_environment,
        variants = {},
    )

def _compile(source, flags, headers, cc):
    _, outputs = cc_common.compile(name = source.basename, srcs = [source], compilation_contexts = [headers], user_compile_flags = flags + ["-fPIC"], **cc)
    return list(outputs.pic_objects or outputs.objects)

def _test_environment(device):
    for name, mask in _VISIBILITY_MASKS.items():
        if DEVICES[name] == device:
            return {"ACPP_VISIBILITY_MASK": mask} | ({"RULES_SYCL_REQUIRED_GPU": name} if device.worker else {})
    fail('The device "{}" is a selector of DPC++. With AdaptiveCpp, a test\'s device is one of {}.'.format(device.selector, ", ".join(_VISIBILITY_MASKS)))
