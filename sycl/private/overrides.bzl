"""Combines the settings on the command line with those in targets' attributes.

A binary's attributes reach its dependencies as JSON in the private setting
`overrides`. By itself that would compile a library anew for each set of
architectures. So a library in such a configuration hands its work to a twin
target, once for each device target, in a *single-pass* configuration. That names
only the one target and the vendors that select() sees, and is therefore the
same for all binaries that need that pass. The twins take their sources and
dependencies from one such configuration, so that generators run once for all.
"""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load(":devices.bzl", "device_named")
load(":header_flags.bzl", "flags_worth_a_header")
load(":settings.bzl", "SETTING_NAMES", "is_on", "resolve_settings", "vendors")

visibility("//sycl/...")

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
    values = {name: merged[name] for name in SETTING_NAMES}
    only = overrides.get("only")
    return struct(
        copts = copts,
        header_flags = overrides.get("header_flags", []),
        values = {"host_arch": values["host_arch"]} if only else values,
        jit = merged["jit"],
        only = only,
        selected_vendors = overrides["vendors"] if only else vendors(values),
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

def _with_attributes(settings, attr):
    inherited = _decode(settings[_OVERRIDES])
    if "only" in inherited:
        return inherited
    own = {name: getattr(attr, name) for name in SETTING_NAMES if getattr(attr, name, None)}
    if attr.sets_jit and hasattr(attr, "jit"):
        own["jit"] = attr.jit
    return _overlay(inherited, own)

def _target_names(in_force):
    """Lists targets without a toolchain, so ON may come out wrong and `native` gives none."""
    if in_force.only:
        return [in_force.only]
    return [target.name for target in resolve_settings(in_force.values | {"host_arch": []}, in_force.jit).targets]

def _single_pass(name, selected_vendors, overrides = {}):
    host = {"host_arch": overrides["host_arch"]} if "host_arch" in overrides else {}
    return _encode({"only": name, "vendors": selected_vendors} | host)

def _attributes_impl(settings, attr):
    return _encode(_with_attributes(settings, attr))

def _program_impl(settings, attr):
    # A program is linked whole, also when a single-pass configuration reaches it as data.
    if "only" in _decode(settings[_OVERRIDES]):
        settings = settings | _encode({})
    overrides = _with_attributes(settings, attr)
    device = device_named(attr.device or settings[_DEVICE]) if hasattr(attr, "device") else None

    # A test for NVIDIA GPUs gets the default architecture, unless its requires_cuda() asks to be skipped instead. AMD has no default.
    skipped = _INCOMPATIBLE in getattr(attr, "target_compatible_with", [])
    if device and device.worker == "cuda" and not skipped and "cuda" not in _in_force(_flags(settings), overrides).selected_vendors:
        overrides = _overlay(overrides, {"cuda_arch": ["ON"]})
    return _encode(overrides)

def _passes_impl(settings, attr):
    inherited = _decode(settings[_OVERRIDES])
    if not inherited or "only" in inherited:
        return {"same": _encode(inherited)}
    flags = _flags(settings)
    overrides = _with_attributes(settings, attr)
    selected = _in_force(flags, inherited).selected_vendors

    # The first target's configuration also compiles for the host.
    return {
        name: _single_pass(name, selected, {} if i else overrides)
        for i, name in enumerate(_target_names(_in_force(flags, overrides)) or ["spir64"])
    }

def _inputs_impl(settings, _attr):
    inherited = _decode(settings[_OVERRIDES])
    return _single_pass("spir64", inherited["vendors"]) if "only" in inherited else _encode(inherited)

def _preparing(settings, overrides):
    splits = {"command line": _encode({})}
    if overrides:
        flags = _flags(settings)
        have = _target_names(_in_force(flags, {}))
        splits |= {name: _single_pass(name, []) for name in _target_names(_in_force(flags, overrides)) if name not in have}
        if "host_arch" in overrides or not have:
            splits["host"] = _single_pass("spir64", [], overrides)
    return splits

def _prepared_impl(settings, _attr):
    return _preparing(settings, _decode(settings[_OVERRIDES]))

def _own_prepared_impl(settings, attr):
    # Targets with the same flags meet in one configuration, and so share its headers.
    own = flags_worth_a_header(attr)
    return {
        name: _encode(_decode(split[_OVERRIDES]) | ({"header_flags": own} if own else {}))
        for name, split in _preparing(settings, _with_attributes(settings, attr)).items()
    }

def _reset_impl(_settings, _attr):
    return _encode({})

def _transition(implementation, *inputs):
    return transition(implementation = implementation, inputs = _FLAGS.values() + [_OVERRIDES] + list(inputs), outputs = [_OVERRIDES])

# Applies a target's attributes to one dependency.
attributes_transition = _transition(_attributes_impl)

# Applies a binary's or test's attributes to itself and everything below it.
program_transition = _transition(_program_impl, _DEVICE)

# Splits into a single-pass configuration for each of a library's targets.
passes_transition = _transition(_passes_impl)

# Leads from every single-pass configuration to the same one.
inputs_transition = _transition(_inputs_impl)

# Splits into the configurations whose prepared results the targets of this one use.
prepared_transition = _transition(_prepared_impl)

# The same, with a target's own flags.
own_prepared_transition = _transition(_own_prepared_impl)

# Leaves only the command line's settings.
reset_transition = transition(implementation = _reset_impl, inputs = [], outputs = [_OVERRIDES])
