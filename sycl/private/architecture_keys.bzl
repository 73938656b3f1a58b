"""The keys of //sycl/arch, which tell select() whether a build includes an architecture.

A config_setting can only compare a flag's text, and one architecture has many spellings. So each key
compares the answer of a small rule, which looks at the device targets that the settings resolve to.
"""

load(":catalogue.bzl", "ARCHITECTURE_KEYS")
load(":overrides.bzl", "SETTINGS_ATTRS", "settings_of")
load(":providers.bzl", "SyclContextInfo")
load(":settings.bzl", "resolve_settings")

visibility("//sycl/...")

def _includes_impl(ctx):
    settings = settings_of(ctx)
    targets = []
    if ctx.attr.context:
        # The toolchain decides what ON and a group mean. If it cannot serve this build, the SYCL targets say why, and plain ones still build.
        context = ctx.attr.context[SyclContextInfo]
        targets = resolve_settings(settings.values, settings.jit).targets if context.error else context.build.targets

    # AMD's modes follow a colon.
    included = any([target.name.partition(":")[0] in ctx.attr.members for target in targets])
    return [config_common.FeatureFlagInfo(value = "true" if included else "false")]

_includes = rule(
    implementation = _includes_impl,
    attrs = SETTINGS_ATTRS | {
        "context": attr.label(doc = "None if SYCL is turned off.", providers = [SyclContextInfo]),
        "members": attr.string_list(doc = "The names of the device targets, any one of which makes the key true."),
    },
)

# buildifier: disable=unnamed-macro
def architecture_keys():
    """Declares a config_setting for each entry of the table."""
    for name, key in ARCHITECTURE_KEYS.items():
        _includes(
            name = "includes_" + name,
            context = select({"//sycl:is_enabled": "//sycl/private:context", "//conditions:default": None}),
            members = key.members,
            tags = ["manual"],
        )

        # Where several keys match, select() takes the one whose conditions contain the others'. So sm_80 beats ampere, which beats has_cuda.
        conditions = ["//sycl:enable"] + [":includes_" + wider for wider in [name] + key.within]
        native.config_setting(
            name = name,
            flag_values = {condition: "true" for condition in conditions + (["//sycl/private:compiles_" + key.vendor] if key.vendor else [])},
            tags = ["manual"],
            visibility = ["//visibility:public"],
        )
