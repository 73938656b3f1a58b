"""Reads the values of one setting, and explains a wrong one."""

load(
    ":catalogue.bzl",
    "ANY_NVIDIA",
    "BARE_TRIPLES",
    "DEFAULT_CPU",
    "DEFAULT_NVIDIA",
    "DEVICES",
    "OFF_WORDS",
    "ON_WORDS",
    "OWNERS",
    "RETIRED_HOSTS",
    "WORDINGS",
)
load(":settings/check.bzl", "removed")
load(":settings/name.bzl", "amd_processor_modes", "canonical", "sm_form")
load(":settings/spelling.bzl", "message", "nearest", "words")
load(":settings/target.bzl", "alias_of", "target_named")

_DEFAULTS = {"cpu_arch": "cpu_" + DEFAULT_CPU, "cuda_arch": ANY_NVIDIA}

def parse(setting, items, env):
    """Reads one setting.

    Args:
      setting: Its name.
      items: Its raw items.
      env: A struct with `cuda_version` and `native`.

    Returns:
      The canonical names that it asks for, sorted and each once, and a message or "".
    """
    off = [word for word in words(items) if word.lower() in OFF_WORDS]
    on = [word for word in words(items) if word.lower() not in OFF_WORDS]
    names = {}
    for word in on:
        more, error = _parse_word(setting, word, env)
        if error:
            return [], error
        names.update({name: True for name in more})
    if off and on:
        return [], message("off_and_on", setting, off[0], on[0])
    return sorted(names), ""

def _parse_word(setting, given, env):
    wording = WORDINGS[setting]
    spelled = [given]
    if given.lower() == "native":
        if wording.no_native:
            return [], message("no_native", setting, given, wording.no_native)
        spelled = env.native.get(setting)
        if not spelled:
            return [], message("not_detected", setting, wording.hardware, setting, wording.example, wording.probe)
    names = []
    for word in spelled:
        name = canonical(setting, word.lower())
        if word.lower() in ON_WORDS:
            if wording.no_default:
                return [], message("no_default", setting, word, wording.no_default)
            name = _DEFAULTS[setting]
        if not name:
            return [], _explain(setting, word)
        names += [_lowest_nvidia(env.cuda_version)] if name == ANY_NVIDIA else name.split(",")
    return names, ""

def _lowest_nvidia(cuda_version):
    names = DEVICES["nvidia"].keys()
    for name in names[names.index(DEFAULT_NVIDIA):]:
        if not removed(DEVICES["nvidia"][name].cuda, cuda_version):
            return name
    return DEFAULT_NVIDIA

def _explain(setting, word):
    key = word.lower()
    if setting == "host_arch" and key in RETIRED_HOSTS:
        return message("retired", word, RETIRED_HOSTS[key])
    if setting == "hip_arch":
        processor, modes = amd_processor_modes(key.removeprefix("amd_gpu_").partition(":")[0])
        if processor:
            advice = message("has_modes", " and ".join(modes)) if modes else message("no_modes")
            return message("amd_mode", word, processor, advice)
    if setting == "targets" and key in BARE_TRIPLES:
        owner = BARE_TRIPLES[key]
        return message("bare_triple", word, alias_of(target_named(WORDINGS[owner].example)), owner)
    for other in OWNERS:
        if canonical(other, key):
            return message("misplaced", setting, word, WORDINGS[setting].kind, other, word)
    if setting == "cuda_arch":
        key = sm_form(key) or key
    return message("unknown", setting, word, WORDINGS[setting].kind, nearest(setting, key))
