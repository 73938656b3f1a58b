"""The small repository that registers every toolchain without fetching any, and tells macros how tests are routed.

extension.bzl declares it as @sycl_toolchains. Each toolchain in it matches one value of --@rules_sycl//sycl:toolchain.
"""

visibility("//sycl/...")

_HEAD = """\
load("@rules_sycl//sycl/private/toolchain:missing.bzl", "missing_toolchain")

exports_files(["routing.bzl"])

LINUX_X86_64 = ["@platforms//os:linux", "@platforms//cpu:x86_64"]

missing_toolchain(name = "unknown_name", reason = {missing})

# Registered last, as registration goes by name.
toolchain(
    name = "unknown",
    exec_compatible_with = LINUX_X86_64,
    target_compatible_with = LINUX_X86_64,
    toolchain = ":unknown_name",
    toolchain_type = "@rules_sycl//sycl:toolchain_type",
)
"""

_TOOLCHAIN = """
config_setting(name = "chosen_{number}", flag_values = {{"@rules_sycl//sycl:toolchain": {name}}})

toolchain(
    name = "toolchain_{number}",
    exec_compatible_with = LINUX_X86_64,
    target_compatible_with = LINUX_X86_64,
    target_settings = [":chosen_{number}"],
    toolchain = "@{repository}//:toolchain",
    toolchain_type = "@rules_sycl//sycl:toolchain_type",
)
"""

def _sycl_toolchains_impl(repository_ctx):
    repositories = repository_ctx.attr.repositories
    missing = "--@rules_sycl//sycl:toolchain names no toolchain of MODULE.bazel. There are: {}.".format(", ".join(repositories))
    choices = repositories | {"": repositories[repository_ctx.attr.default]}
    repository_ctx.file("BUILD.bazel", _HEAD.format(missing = repr(missing)) + "".join([
        _TOOLCHAIN.format(number = number, name = repr(name), repository = repository)
        for number, (name, repository) in enumerate(choices.items())
    ]))
    repository_ctx.file("routing.bzl", "PROPERTY = {}\nVALUES = {}\n".format(repr(repository_ctx.attr.property), repr(repository_ctx.attr.values)))

sycl_toolchains = repository_rule(
    implementation = _sycl_toolchains_impl,
    attrs = {
        "default": attr.string(doc = "The name of the toolchain to use when none is chosen."),
        "property": attr.string(doc = "The execution property of tests that need a GPU, or empty."),
        "repositories": attr.string_dict(doc = "The repository of each toolchain, by name."),
        "values": attr.string_dict(doc = "The property's value for each kind of GPU."),
    },
)
