"""Reads the values of one setting.

../settings.bzl calls this for each setting. It splits the value into words (words.bzl), finds the canonical name
of each (name.bzl), and works out what ON and "native" stand for.
"""

load(":catalogue.bzl", "DEFAULT_CPU", "DEFAULT_NVIDIA", "DEVICES")
load(":settings/check.bzl", "check_versions", "removed")
load(":settings/explain.bzl", "WORDINGS", "explain")
load(":settings/name.bzl", "canonical")
load(":settings/spelling.bzl", "ANY_NVIDIA", "NVIDIA_NAMES")
load(":settings/target.bzl", "device_of", "target_named")
load(":settings/words.bzl", "OFF_WORDS", "ON_WORDS", "words")

visibility("//sycl/private/...")

_DEFAULTS = {"cpu_arch": "cpu_" + DEFAULT_CPU, "cuda_arch": ANY_NVIDIA}

def parse(setting, items, env):
    """Reads one setting.

    Args:
      setting: Its name.
      items: Its raw items.
      env: A struct with `cuda_version`, `compiler_version`, `native`, and the list `notes`, to which this adds.

    Returns:
      The canonical names that it asks for, sorted and each once, and a message or "".
    """
    given = {word: True for word in words(setting, items)}
    off = [word for word in given if word.lower() in OFF_WORDS]
    on = [word for word in given if word.lower() not in OFF_WORDS]
    names = {}
    for word in on:
        more, error = _parse_word(setting, word, env)
        if error:
            return [], error
        names.update({name: True for name in more})
    if off and on:
        return [], ('{}: "{}" turns the setting off, but "{}" is given too. ' +
                    "To replace earlier values, those in .bazelrc included, put it first: {}=OFF,{}.").format(setting, off[0], on[0], setting, on[0])
    suffixed = [word for word in on if word.lower().endswith(("-real", "-virtual"))]
    if suffixed:
        env.notes.append('{}: "{}" asks for only cubin or only PTX, but every architecture gets both.'.format(setting, suffixed[0]))
    return sorted(names), ""

def _parse_word(setting, given, env):
    wording = WORDINGS[setting]
    spelled = [given]
    if given.lower() == "native":
        if wording.no_native:
            return [], '{}: "{}" is not detected for this setting. {}'.format(setting, given, wording.no_native)
        spelled = env.native.get(setting)
        if not spelled:
            return [], ('{0}: "native" found no {1} on this machine. Name an architecture instead, such as {0}={2}. ' +
                        'To find it, run "syclconfig detect" on a compute node, or "{3}".').format(setting, wording.hardware, wording.example, wording.probe)
    names = []
    for word in spelled:
        name = canonical(setting, word.lower())
        if word.lower() in ON_WORDS:
            if wording.no_default:
                return [], '{}: "{}" names no architecture, and {}'.format(setting, word, wording.no_default)
            name = _DEFAULTS[setting]
        if not name:
            return [], explain(setting, word)
        names += _fit_to_toolchain(setting, name.split(","), env)
    return names, ""

def _fit_to_toolchain(setting, names, env):
    """Adapts the architectures that one word names to the toolchain's versions.

    ON becomes the lowest NVIDIA architecture that CUDA has, and a group such as Blackwell loses the members that
    the toolchain lacks. If nothing would be left, the names stay, and check_versions refuses them later.
    """
    if setting == "host_arch":
        return names
    names = [_lowest_nvidia(env.cuda_version) if name == ANY_NVIDIA else name for name in names]
    available = [name for name in names if not check_versions(setting, target_named(name), env)]
    if available or len(names) > 1:
        return available or names

    # ocloc may know an Intel GPU that is newer than the compiler.
    ip_version = device_of(target_named(names[0])).ip_version
    if not ip_version:
        return names
    env.notes.append(("{}: {} is newer than the compiler, so it is built as {}, its IP version. " +
                      "The SYCL runtime cannot tell which GPU that image is for, so the program runs on no other Intel GPU.").format(setting, names[0], ip_version))
    return [ip_version]

def _lowest_nvidia(cuda_version):
    return ([name for name in NVIDIA_NAMES if not removed(DEVICES["nvidia"][name].cuda, cuda_version)] + [DEFAULT_NVIDIA])[0]
