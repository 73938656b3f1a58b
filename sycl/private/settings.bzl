"""Turns the values of the architecture settings into device targets and features.

syclconfig runs this file and those in settings/ too, so they use nothing of Bazel
but struct. Nothing here calls fail(): a wrong value comes back as a message.
"""

load(":catalogue.bzl", "BACKENDS", "HOSTS", "SETTINGS")
load(":settings/check.bzl", "check_compiler", "check_pair", "check_versions")
load(":settings/name.bzl", "canonical")
load(":settings/parse.bzl", "parse")
load(":settings/spelling.bzl", "BARE_TRIPLES")
load(":settings/target.bzl", "sort_key", _target_named = "target_named")
load(":settings/words.bzl", "OFF_WORDS", "words")

visibility("//sycl/...")

SETTING_NAMES = SETTINGS

target_named = _target_named

_DEVICE_SETTINGS = [backend.setting for backend in BACKENDS.values() if backend.setting]

def is_on(values):
    """Returns whether the raw items of one setting ask for anything."""
    return any([word.lower() not in OFF_WORDS for word in words("targets", values)])

def wants_native(values):
    """Returns whether any setting in a dict of raw items asks for this machine's hardware."""
    return any([word.lower() == "native" for setting, items in values.items() for word in words(setting, items)])

def vendors(values):
    """Says which kinds of ahead-of-time code the settings ask for.

    Args:
      values: A dict from setting name to its raw items, which may be wrong.

    Returns:
      A sorted subset of "cpu", "cuda", "hip" and "intel".
    """
    asked = {}
    for setting in _DEVICE_SETTINGS + ["targets"]:
        for word in words(setting, values.get(setting, [])):
            word = word.lower()
            name = canonical(setting, word)
            if name:
                asked[BACKENDS[target_named(name.partition(",")[0]).backend].setting] = True
            elif word not in OFF_WORDS:
                asked[BARE_TRIPLES.get(word, setting) if setting == "targets" else setting] = True
    return sorted([setting.removesuffix("_arch") for setting in _DEVICE_SETTINGS if setting in asked])

def resolve_settings(values, jit, cuda_version = "", compiler_version = "", native = {}, cpu = "x86_64"):
    """Interprets the settings.

    Args:
      values: A dict from setting name to its raw items, each of which may itself be a list.
      jit: Whether a SPIR-V target joins those that the device settings name.
      cuda_version: The version of the CUDA toolkit; empty if unknown.
      compiler_version: The version of the SYCL compiler; empty if unknown.
      native: A dict from setting name to the architectures that "native" stands for.
      cpu: The instruction set that host code is built for, named as in @platforms//cpu.

    Returns:
      A struct of `error`, which is empty or the whole message for the user;
      `targets`, as from target_named, SPIR-V first; `host`, the name of the host
      CPU or ""; `host_features`, the names of the features for it; and `notes`, which
      tell the user where the result is not quite what was asked for.
    """
    env = struct(cuda_version = cuda_version, compiler_version = compiler_version, native = native, notes = [])
    names = {}
    for setting in SETTINGS:
        names[setting], error = parse(setting, values.get(setting, []), env)
        if error:
            return _failure(error)
    error = _check_host(names["host_arch"], cpu, env)
    if error:
        return _failure(error)
    targets, error = _resolve_targets(names, jit, env)
    if error:
        return _failure(error)
    hosts = names["host_arch"]
    return struct(error = "", targets = targets, host = "".join(hosts), host_features = [HOSTS[name].feature for name in hosts], notes = env.notes)

def _failure(error):
    return struct(error = error, targets = [], host = "", host_features = [], notes = [])

def _check_host(names, isa, env):
    if not names:
        return ""
    if len(names) > 1:
        return "host_arch: {} and {} are both given, but host code is compiled for one CPU. Choose one.".format(names[0], names[1])
    host = HOSTS[names[0]]
    if host.isa != isa:
        return ("host_arch: {} is a CPU of the {} instruction set, but the build is for {}. " +
                'Name a CPU of that one; "syclconfig archs host_arch" lists them.').format(names[0], host.isa, isa)
    return check_compiler("host_arch", names[0], host.icpx, env)

def _resolve_targets(names, jit, env):
    raw = names["targets"]
    wanted = list(raw)
    for setting in _DEVICE_SETTINGS:
        if raw and names[setting]:
            return [], "targets: it replaces cuda_arch, hip_arch, intel_arch and cpu_arch, but {} is set too. Use one or the other.".format(setting)
        wanted += names[setting]
    if jit and not raw and "spir64" not in wanted:
        wanted.append("spir64")
    if not wanted:
        return [], "jit: false leaves no device code at all. Set cuda_arch, hip_arch, intel_arch or cpu_arch, or leave jit on."

    targets = sorted([target_named(name) for name in wanted], key = sort_key)
    for target in targets:
        setting = "targets" if raw else BACKENDS[target.backend].setting
        errors = [check_versions(setting, target, env)]
        errors += [check_pair(setting, target, other) for other in targets if other.name != target.name]
        for error in errors:
            if error:
                return [], error
    return targets, ""
