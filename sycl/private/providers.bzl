"""The providers of the rules.

sycl/providers.bzl exports SyclInfo and SyclToolchainInfo. The others only pass between the private rules.
"""

visibility("//sycl/...")

TOOLCHAIN_TYPE = Label("//sycl:toolchain_type")

SyclInfo = provider(
    doc = "How a `sycl_library`, `sycl_binary` or `sycl_test` compiles its own sources. These targets provide `CcInfo` too.",
    fields = {
        "architectures": "The names of its device targets, such as `spir64` and `sm_80`.",
        "compilation_context": "`CcCompilationContext` that its sources see. Unlike that of `CcInfo`, it includes `implementation_deps`.",
        "copts": "Its `copts` and `cxxopts`, expanded and split into words, after the `-include` of its `precompiled_header`.",
        "local_defines": "Its `local_defines`, expanded.",
        "rdc": "Whether the kernels of other targets may call its device functions.",
        "srcs": "The files that the SYCL compiler compiles.",
        "toolchain": "`SyclToolchainInfo` of the toolchain that compiles them.",
    },
)

SyclToolchainInfo = provider(
    doc = "A SYCL compiler and its runtime. A rule that asks for `@rules_sycl//sycl:toolchain_type` finds it in the " +
          "toolchain's field `sycl`. That is `None` if no compiler was found, and the field `missing` then says why.",
    fields = {
        "actions": "Private: the functions through which the rules use the compiler; see context.bzl.",
        "compiler": "The compiler's executable.",
        "compiler_files": "depset of the files that the compiler reads to compile host code, itself included.",
        "flags": "What each of the compiler's command lines starts with.",
        "implementation": "Which SYCL implementation it is: `dpcpp` or `adaptivecpp`.",
        "internal": "Private: what only those functions read.",
        "version": "The compiler's version, or empty if it is unknown.",
    },
)

SyclContextInfo = provider(
    doc = "The toolchain and the settings of one configuration, worked out once for all its targets.",
    fields = {
        "actions": "The toolchain's functions.",
        "build": "What its `configure` returned.",
        "dynamic_mode": "The value of --dynamic_mode.",
        "error": "Why nothing can be built, or empty. If set, the other fields are absent.",
        "toolchain": "SyclToolchainInfo.",
    },
)

SyclPreparedInfo = provider(
    doc = "What a toolchain makes once for all targets of a configuration.",
    fields = {"results": "What its `prepare` returned."},
)

SyclPrecompiledHeaderInfo = provider(
    doc = "A sycl_precompiled_header.",
    fields = {
        "header": "The file to include first.",
        "label": "The target's label, as text.",
        "results": "What the toolchain's `precompile` returned.",
    },
)

SyclDeviceCodeInfo = provider(
    doc = "The device code of a target and all its dependencies that other targets link.",
    fields = {
        "callable": "The code of `rdc` libraries: a dict from keys of the toolchain's choice to depsets of files.",
        "libraries": "A depset with a function for each SYCL library, which describes it for rules/whole_program.bzl.",
        "prebuilt": "A depset of the prebuilt objects and libraries that no SYCL rule has examined yet.",
    },
)

SyclRuntimeInfo = provider(
    doc = "What a program with SYCL code compiles, links and runs with.",
    fields = {
        "carry": "A function from a shared library and cc_common's arguments to a LibraryToLink. Programs then carry that library beside the runtime's, without linking it.",
        "compilation_context": "CcCompilationContext with the SYCL headers and <rules_sycl/arch.hpp>.",
        "devices": "For the name of each file that only some devices need, those devices, as `sycl_deployment` names them.",
        "libraries": "LibraryToLink for each shared library of the runtime, the main one first.",
        "linking_context": "CcLinkingContext with the rest of what linking needs.",
        "not_for_cc": "Why the C++ toolchain must not compile SYCL's headers. Absent if it may.",
        "objects": "Objects that go into every library.",
        "root": "The directory in the runfiles whose `lib` holds the runtime.",
        "runfiles": "The runtime's files.",
        "test_environment": "A function from a device of devices.bzl to the variables that confine a test to it.",
        "variants": "For each compiler flag that makes code need another library of the runtime, the SyclRuntimeInfo that has it.",
    },
)
