"""Combines the settings on the command line with those in targets' attributes.

A target's attributes reach the targets below it as JSON in the private setting `overrides`.
"""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load(":devices.bzl", "device_named")
load(":header_flags.bzl", "flags_worth_a_header")
load(":host_arch.bzl", "cc_host_flags", "host_named")
load(":settings.bzl", "SETTING_NAMES", "is_on", "vendors")

visibility("//sycl/...")

_COPT = "//command_line_option:copt"
_OVERRIDES = "//sycl/private:overrides"
_DEVICE = "//sycl:device"
_INCOMPATIBLE = Label("@platforms//:incompatible")
_FLAGS = {name: "//sycl:" + name for name in SETTING_NAMES + ["jit"]}
_DEVICE_SETTINGS = [name for name in SETTING_NAMES if name not in ("host_arch", "targets")]

# The vendors that have flags of their own.
VENDORS = ["cuda", "hip", "intel"]

# The setting that gives flags to each vendor, or with "" to all.
COPT_FLAGS = {"": "copt"} | {vendor: vendor + "_copt" for vendor in VENDORS}

# The attributes of a rule that calls settings_of.
SETTINGS_ATTRS = {
    "_" + name: attr.label(default = Label(label))
    for name, label in (_FLAGS | {"overrides": _OVERRIDES} | {name: "//sycl:" + name for name in COPT_FLAGS.values()}).items()
}

def settings_of(ctx):
    """Returns the settings in force for a rule with SETTINGS_ATTRS."""
    value = lambda name: getattr(ctx.attr, "_" + name)[BuildSettingInfo].value
    copts = {vendor: [flag for flag in value(name) if flag] for vendor, name in COPT_FLAGS.items()}
    return _in_force({name: value(name) for name in _FLAGS}, _decode(value("overrides")), copts)

def _in_force(flags, overrides, copts = {}):
    merged = _overlay(flags, overrides)
    return struct(
        copts = copts,
        header_flags = overrides.get("header_flags", []),
        values = {name: merged[name] for name in SETTING_NAMES},
        jit = merged["jit"],
    )

def _overlay(below, above):
    """Lets settings replace others; `targets` and the device settings replace each other."""
    merged = dict(below)
    if is_on(above.get("targets", [])):
        merged.update({name: [] for name in _DEVICE_SETTINGS})
    if any([is_on(above.get(name, [])) for name in _DEVICE_SETTINGS]):
        merged["targets"] = []
    return merged | above

def _decode(text):
    return json.decode(text) if text else {}

def _encode(overrides):
    return {_OVERRIDES: json.encode(overrides) if overrides else ""}

def _flags(settings):
    return {name: settings[label] for name, label in _FLAGS.items()}

def _attribute(attr, name):
    """Returns an attribute's value, or None. On the way to an output such as NAME.stripped, Bazel first shows a select() unresolved."""
    value = getattr(attr, name, None)
    return None if type(value) == "SelectorList" else value

def _with_attributes(settings, attr):
    own = {name: _attribute(attr, name) for name in SETTING_NAMES if _attribute(attr, name)}
    if attr.sets_jit and _attribute(attr, "jit") != None:
        own["jit"] = attr.jit
    return _overlay(_decode(settings[_OVERRIDES]), own)

def _attributes_impl(settings, attr):
    return _encode(_with_attributes(settings, attr))

def _program_impl(settings, attr):
    overrides = _with_attributes(settings, attr)
    values = _in_force(_flags(settings), overrides).values
    device = device_named(_attribute(attr, "device") or settings[_DEVICE]) if hasattr(attr, "device") else None

    # A test for NVIDIA GPUs gets the default architecture, unless its requires_cuda() asks to be skipped instead. AMD has no default.
    skipped = _INCOMPATIBLE in (_attribute(attr, "target_compatible_with") or [])
    if device and device.worker == "cuda" and not skipped and "cuda" not in vendors(values):
        overrides = _overlay(overrides, {"cuda_arch": ["ON"]})

    # The C++ rules below a program get its instruction set, unless the command line has given them that.
    copts = settings[_COPT]
    host = cc_host_flags(host_named(values["host_arch"]))
    given = [flag for flag in copts if flag.startswith("-m")]
    return _encode(overrides) | {_COPT: copts if given[len(given) - len(host):] == host else copts + host}

def _own_prepared_impl(settings, attr):
    # Targets with the same flags reach the same configuration, and so share its precompiled headers.
    own = flags_worth_a_header(attr)
    return _encode(_with_attributes(settings, attr) | ({"header_flags": own} if own else {}))

def _reset_impl(_settings, _attr):
    return _encode({})

_INPUTS = _FLAGS.values() + [_OVERRIDES]

# Applies a target's attributes to one dependency.
attributes_transition = transition(implementation = _attributes_impl, inputs = _INPUTS, outputs = [_OVERRIDES])

# Applies a binary's or test's attributes to itself and everything below it.
program_transition = transition(implementation = _program_impl, inputs = _INPUTS + [_COPT, _DEVICE], outputs = [_COPT, _OVERRIDES])

# Leads to the configuration that precompiles headers with a target's own flags.
own_prepared_transition = transition(implementation = _own_prepared_impl, inputs = _INPUTS, outputs = [_OVERRIDES])

# Leaves only the command line's settings.
reset_transition = transition(implementation = _reset_impl, inputs = [], outputs = [_OVERRIDES])
