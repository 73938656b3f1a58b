"""The small repository that leads from a library's name to the chosen toolchain's copy, without fetching any.

extension.bzl declares it as @sycl_libraries. It has an alias for each library, on which the targets of //sycl/lib depend.
"""

visibility("//sycl/...")

_SETTING = 'config_setting(name = "chosen_{}", flag_values = {{"@rules_sycl//sycl:toolchain": {}}})\n'
_ALIAS = 'alias(name = "{}", actual = select({}), visibility = ["@rules_sycl//sycl/lib:__pkg__"])\n'

def _sycl_libraries_impl(repository_ctx):
    toolchains = json.decode(repository_ctx.attr.toolchains)
    default = toolchains[repository_ctx.attr.default]
    choices = {":chosen_{}".format(number): labels for number, labels in enumerate(toolchains.values())} | {"//conditions:default": default}
    repository_ctx.file("BUILD.bazel", "".join(
        [_SETTING.format(number, repr(name)) for number, name in enumerate(toolchains)] +
        [_ALIAS.format(library, {condition: labels[library] for condition, labels in choices.items()}) for library in default],
    ))

sycl_libraries = repository_rule(
    implementation = _sycl_libraries_impl,
    attrs = {
        "default": attr.string(doc = "The name of the toolchain to use when none is chosen."),
        "toolchains": attr.string(doc = "JSON: for each toolchain's name, the label of each library's files."),
    },
)
