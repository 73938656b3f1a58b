"""Says why a word is no value of a setting.

parse.bzl calls this when name.bzl does not know a word. It suggests the right setting or the nearest spelling, if there is one.
"""

load(":catalogue.bzl", "DEVICES", "RETIRED_HOSTS")
load(":settings/name.bzl", "amd_processor_modes", "canonical", "sm_form")
load(":settings/spelling.bzl", "BARE_TRIPLES", "correct_typo")
load(":settings/target.bzl", "device_of", "target_named")

visibility("//sycl/private/...")

def _wording(kind, example = "", no_default = "", no_native = "", hardware = "", probe = ""):
    return struct(kind = kind, example = example, no_default = no_default, no_native = no_native, hardware = hardware, probe = probe)

# What messages say of each setting: its `kind` of values, an `example`, why ON or native is refused,
# the `hardware` that native looks for, and the vendor's `probe` for it. A misplaced value is sent to
# the first setting that takes it: SKX and its like are known to several, and most often mean the host.
# buildifier: disable=unsorted-dict-items
WORDINGS = {
    "cuda_arch": _wording("an NVIDIA architecture", "sm_80", hardware = "NVIDIA GPU", probe = "nvidia-smi --query-gpu=compute_cap --format=csv"),
    "hip_arch": _wording(
        "an AMD architecture",
        "gfx90a",
        no_default = "AMD has no default: code for one AMD GPU runs on no other. " +
                     "An explicit architecture is needed even to compile with no GPU present, such as hip_arch=gfx90a.",
        hardware = "AMD GPU",
        probe = "rocminfo | grep gfx",
    ),
    "host_arch": _wording(
        "a host CPU",
        "znver3",
        no_default = "the compiler's default applies when the setting is off. Name a CPU, such as host_arch=znver3, or use native.",
        hardware = "CPU of a known kind",
        probe = "lscpu",
    ),
    "intel_arch": _wording(
        "an Intel GPU",
        "pvc",
        no_default = "Intel GPUs have no default. Name one, such as intel_arch=pvc, or leave the setting off: the SPIR-V image runs on all of them.",
        hardware = "Intel GPU of a known kind",
        probe = "sycl-ls --verbose | grep Architecture",
    ),
    "cpu_arch": _wording(
        "an instruction set of the OpenCL CPU device",
        no_native = "Name an instruction set, such as cpu_arch=avx2, or leave the setting off: the SPIR-V image is compiled for the CPU that runs it.",
    ),
    "targets": _wording(
        "a supported -fsycl-targets entry",
        no_default = "the list has no default. Name its entries, such as targets=spir64,nvidia_gpu_sm_80.",
        no_native = "Use cuda_arch=native, hip_arch=native or intel_arch=native in place of targets.",
    ),
}

def explain(setting, word):
    """Explains a word that means nothing in a setting.

    Args:
      setting: The name of the setting.
      word: The word, as it was given.

    Returns:
      The message.
    """
    key = word.lower()
    subject = '{}: "{}"'.format(setting, word)
    if setting == "host_arch" and key in RETIRED_HOSTS:
        return "{} is a retired name. {}".format(subject, RETIRED_HOSTS[key])
    if setting == "hip_arch":
        processor, modes = amd_processor_modes(key.removeprefix("amd_gpu_").partition(":")[0])
        if processor:
            takes = " and ".join(modes) + ", each at most once and followed by + or -" if modes else "none"
            return "{} has a mode that {} does not take. It takes {}.".format(subject, processor, takes)
    if setting == "targets" and key in BARE_TRIPLES:
        owner = BARE_TRIPLES[key]
        return ("{} needs an architecture, even to compile with no such GPU present. Name the device, such as {}, " +
                "or use {} in place of targets.").format(subject, device_of(target_named(WORDINGS[owner].example)).alias, owner)
    wrong = "{} is not {}.".format(subject, WORDINGS[setting].kind)
    for other in WORDINGS:
        if canonical(other, key):
            return "{} It belongs to another setting: use {}={}.".format(wrong, other, word)
    hint = _same_generation(sm_form(key)) if setting == "cuda_arch" and sm_form(key) else correct_typo(setting, key)
    return '{} {}"syclconfig archs" lists them all.'.format(wrong, "The nearest valid value is {}; ".format(hint) if hint else "")

def _same_generation(name):
    """Returns the latest listed architecture whose cubin would run on an unlisted one, or ""."""
    name = name.rstrip("af")
    return max([""] + [known for known in DEVICES["nvidia"] if known[:-1] == name[:-1] and known <= name])
