"""How a target reaches the settings and the precompiled headers of its configuration, which ../context.bzl works out.

A target that has attributes such as `cuda_arch`, or flags that need a precompiled header of their own, reaches them
through a transition. But a transition on an attribute runs for every target, and is slow even if it changes nothing.
So the macros set such an attribute only where it may change something:

    shared_settings  no transition; most targets have only this
    own_settings     in its place, if the target has architecture attributes or `jit`
    own_prepared     as well, if the target's flags may call for other precompiled headers
"""

load("//sycl/private:header_flags.bzl", "may_shape_a_header")
load("//sycl/private:overrides.bzl", "attributes_transition", "own_prepared_transition")
load("//sycl/private:providers.bzl", "SyclContextInfo", "SyclPreparedInfo")
load("//sycl/private:settings.bzl", "SETTING_NAMES")

visibility("//sycl/...")

_PRIVATE = "Private: set by the macro."
_SETTINGS = Label("//sycl/private:settings")
_PREPARED = Label("//sycl/private:prepared")

CONFIGURATION_ATTRS = {
    "own_prepared": attr.label(doc = _PRIVATE, cfg = own_prepared_transition),
    "own_settings": attr.label(doc = _PRIVATE, cfg = attributes_transition),
    "sets_jit": attr.bool(doc = _PRIVATE),
    "shared_settings": attr.label(doc = _PRIVATE),
}

def configuration_arguments(kwargs):
    """Returns the values of CONFIGURATION_ATTRS for a macro's arguments."""
    sets_jit = kwargs.get("jit") != None
    overrides = sets_jit or any([kwargs.get(name) for name in SETTING_NAMES])
    return {
        "own_prepared": _PREPARED if may_shape_a_header(kwargs) else None,
        "own_settings" if overrides else "shared_settings": _SETTINGS,
        "sets_jit": sets_jit,
    }

def context_of(ctx):
    """Returns the SyclContextInfo of a rule with CONFIGURATION_ATTRS."""
    return _settings(ctx)[SyclContextInfo]

def prepared_for(ctx):
    """Lists a rule's prepared results: those of all targets, then any for its own flags."""
    return [target[SyclPreparedInfo].results for target in [_settings(ctx)] + (ctx.attr.own_prepared or [])]

def _settings(ctx):
    return ctx.attr.shared_settings or ctx.attr.own_settings[0]
