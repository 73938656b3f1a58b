"""Providers that the parts of the rules pass to each other."""

TOOLCHAIN_TYPE = Label("//sycl:toolchain_type")

SyclToolkitInfo = provider(
    doc = "What one vendor's targets need beside the compiler: CUDA, ROCm's device libraries or ocloc.",
    fields = {
        "compile_files": "depset of the files that a device pass reads.",
        "link_files": "depset of the files that a device link reads.",
        "missing": "Why the toolkit cannot be used and what to do, or empty.",
        "root": "The toolkit's directory.",
        "version": "Its version, or empty.",
    },
)

SyclContextInfo = provider(
    doc = "The toolchain and the settings of one configuration, worked out once for all its targets.",
    fields = {
        "builder": "FilesToRunProvider of the program that the actions run.",
        "dynamic_mode": "The value of --dynamic_mode.",
        "error": "Why nothing can be built, or empty. If set, only `single_pass` is there too.",
        "feature_toolchain": "CcToolchainInfo that holds the SYCL features.",
        "flags": "What every command line starts with.",
        "host_features": "Names of the features for the host CPU.",
        "pipeline": "`split` or `driver`.",
        "precompiles": "Whether precompiled headers can be used.",
        "single_pass": "Whether this configuration exists to compile for one target; see overrides.bzl.",
        "standard_library": "depset of the C++ toolchain's files.",
        "targets": "The device targets, as from resolve_settings.",
        "toolchain": "The SYCL toolchain.",
    },
)

SyclPrecompiledInfo = provider(
    doc = "Precompiled headers for the passes of one configuration.",
    fields = {"headers": "A dict from target name, or `host`, to a struct of `file`, `index`, `source` and the `flags` used."},
)

SyclPassesInfo = provider(
    doc = "A library's work for one device target, shared by all configurations that need it.",
    fields = {
        "device": "A dict from the target's name to its device code, as from actions/split.bzl.",
        "host": "The result of host_objects, compiled against that target's integration headers.",
    },
)

SyclRdcInfo = provider(
    doc = "Device code that the kernels of dependent libraries may call.",
    fields = {"code": "A dict from target name to a depset of bitcode, or from `driver` to a depset of fat objects."},
)

SyclRuntimeInfo = provider(
    doc = "What a program with SYCL code links and runs with.",
    fields = {
        "compilation_context": "CcCompilationContext with the SYCL headers and <rules_sycl/arch.hpp>.",
        "coverage": "What actions/coverage.bzl needs, or None if the compiler lacks it.",
        "libraries": "LibraryToLink for each shared library of the runtime, libsycl first.",
        "linking_context": "CcLinkingContext with the rest of what linking needs.",
        "objects": "Objects that go into every library.",
        "require_device": "Objects that fail a test whose device is absent.",
        "runfiles": "The runtime's files.",
    },
)
