"""Rules for the build settings, and for the conditions that select() derives from them.

sycl/BUILD.bazel declares the settings. A key such as //sycl:has_cuda depends on what several of them
mean, which a config_setting cannot work out, so it compares the value of one of the small rules here.
"""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load(":devices.bzl", "device_named")
load(":overrides.bzl", "SETTINGS_ATTRS", "settings_of")
load(":providers.bzl", "TOOLCHAIN_TYPE")
load(":settings.bzl", "vendors", "wants_native")

visibility("//sycl/...")

def _list_flag_impl(ctx):
    return [BuildSettingInfo(value = ctx.build_setting_value)]

list_flag = rule(
    implementation = _list_flag_impl,
    doc = "A flag whose uses add up.",
    build_setting = config.string_list(flag = True, repeatable = True),
)

def _settings_condition_impl(ctx):
    values = settings_of(ctx).values
    holds = wants_native(values) if ctx.attr.condition == "native" else ctx.attr.condition in vendors(values)
    return [config_common.FeatureFlagInfo(value = "true" if holds else "false")]

settings_condition = rule(
    implementation = _settings_condition_impl,
    doc = "A value for config_setting that is computed from the architecture settings.",
    attrs = SETTINGS_ATTRS | {
        "condition": attr.string(doc = "A vendor, or `native`."),
    },
)

def _device_condition_impl(ctx):
    device = device_named(ctx.attr._device[BuildSettingInfo].value)
    return [config_common.FeatureFlagInfo(value = device.worker if device else "")]

device_condition = rule(
    implementation = _device_condition_impl,
    doc = "A value for config_setting: the kind of worker that the `device` setting needs.",
    attrs = {"_device": attr.label(default = "//sycl:device")},
)

def _toolchain_implementation_impl(ctx):
    resolved = ctx.toolchains[TOOLCHAIN_TYPE]
    return [config_common.FeatureFlagInfo(value = resolved.sycl.implementation if resolved and resolved.sycl else "")]

toolchain_implementation = rule(
    implementation = _toolchain_implementation_impl,
    doc = "Which SYCL implementation the toolchain is, or empty if there is none.",
    toolchains = [config_common.toolchain_type(TOOLCHAIN_TYPE, mandatory = False)],
)

def _implementation_condition_impl(ctx):
    return [ctx.attr.known[config_common.FeatureFlagInfo] if ctx.attr.known else config_common.FeatureFlagInfo(value = "")]

implementation_condition = rule(
    implementation = _implementation_condition_impl,
    doc = "A value for config_setting: that of a toolchain_implementation, if one is given.",
    attrs = {"known": attr.label()},
)
