"""The listed ways to write the values of each setting.

The tables are made from the catalogue's names, aliases, groups and GPU models. name.bzl looks words up in
them, and explain.bzl searches them for the word that a typo was meant to be.
"""

load(":catalogue.bzl", "BACKENDS", "DEFAULT_CPU", "DEFAULT_NVIDIA", "DEVICES", "GROUPS", "HOSTS", "INTEL_JIT")

visibility("//sycl/private/...")

# Stands for an NVIDIA architecture until the toolkit's version is known.
ANY_NVIDIA = "sm_default"

# The -fsycl-targets entries that mean nothing without an architecture, and the setting that takes one.
BARE_TRIPLES = {
    triple: BACKENDS[backend].setting
    for backend in ["amd", "intel"]
    for triple in [BACKENDS[backend].triple, BACKENDS[backend].short_triple]
}

# NVIDIA's architectures from the oldest that the CUDA adapter takes.
NVIDIA_NAMES = DEVICES["nvidia"].keys()[DEVICES["nvidia"].keys().index(DEFAULT_NVIDIA):]

def _of_backend(backend, prefix = ""):
    return {
        text: prefix + name
        for name, device in DEVICES[backend].items()
        for text in [name, device.ip_version] + device.aliases
        if text
    } | {
        text: ",".join(group.members)
        for name, group in GROUPS.get(backend, {}).items()
        for text in [name] + group.aliases
    }

def _of_triple(backend, name):
    return {triple: name for triple in [BACKENDS[backend].short_triple, BACKENDS[backend].triple]}

_SPELLINGS = {
    "cpu_arch": _of_backend("cpu", "cpu_"),
    "cuda_arch": _of_backend("nvidia") | {
        "all": ",".join([name for name in NVIDIA_NAMES if name[-1].isdigit()]),
        "all-major": ",".join([ANY_NVIDIA] + [name for name in NVIDIA_NAMES if name.endswith("0")]),
    },
    "hip_arch": _of_backend("amd"),
    "host_arch": {text: name for name, host in HOSTS.items() for text in [name] + host.aliases},
    "intel_arch": _of_backend("intel") | {INTEL_JIT: "spir64"},
    "targets": _of_triple("spirv", "spir64") | _of_triple("cpu", "cpu_" + DEFAULT_CPU) | _of_triple("nvidia", ANY_NVIDIA) | {
        device.alias: name
        for devices in DEVICES.values()
        for name, device in devices.items()
        if device.alias
    },
}

def _split_name(text):
    return text.lower().replace("-", " ").replace("_", " ").split(" ")

def _key(text):
    return "".join(_split_name(text))

# What comes before and after a GPU's model in its full name, in the order that it is taken off.
# None of it changes the architecture of a listed model.
_BRANDS = ["nvidia", "geforce", "tesla", "amd", "radeon", "instinct", "intel", "datacentergpu", "arc", "ai", "pro"]
_VARIANTS = ["gpu", "laptop", "graphics", "generation", "hbm3e", "hbm3", "hbm2e", "oam", "pcie", "nvl", "sxm", "sxm2", "sxm4", "sxm5", "super", "ti", "xtx", "xt", "gre"]

def _model(text):
    """Turns "NVIDIA A100-SXM4-80GB" into a100."""
    parts = _split_name(text.lower().replace("(r)", "").replace("(tm)", ""))
    model = "".join([part for part in parts if not (part.endswith("gb") and part[:-2].isdigit())])
    for brand in _BRANDS:
        model = model.removeprefix(brand)
    for variant in _VARIANTS:
        model = model.removesuffix(variant)

    # The RTX A6000 and its like are mostly called A6000.
    return model.removeprefix("rtx") if model.startswith("rtxa") else model

_BY_KEY = {setting: {_key(text): name for text, name in table.items()} for setting, table in _SPELLINGS.items()}

_BY_MODEL = {
    BACKENDS[backend].setting: {
        _model(product): name
        for name, device in DEVICES[backend].items()
        for product in device.products.split(", ")
        if product
    }
    for backend in ["nvidia", "amd", "intel"]
}

def spellings(setting):
    """Returns a dict from each listed spelling to its canonical name; a group has several, with commas."""
    return _SPELLINGS[setting]

def listed(setting, word):
    """Returns the canonical name behind a listed spelling or a GPU's name, or "". Case, "-", "_" and spaces do not matter."""
    return _BY_KEY[setting].get(_key(word)) or _BY_MODEL.get(setting, {}).get(_model(word), "")

def correct_typo(setting, word):
    """Finds the spelling that a word is a typo for: "hopper" for "hoper".

    A name with other digits, or a short one with another letter, is most often another device, and gives none.

    Args:
      setting: The name of the setting.
      word: A wrong value.

    Returns:
      The spelling, or "" if there is none or they differ in meaning.
    """
    near = {name: text for text, name in _SPELLINGS[setting].items()[::-1] if _is_typo(_key(word), _key(text))}
    return near.values()[0] if len(near) == 1 else ""

def _is_typo(a, b):
    if abs(len(a) - len(b)) > 1:
        return False
    start = _common_length(a, b)
    end = _common_length(a[start:][::-1], b[start:][::-1])
    x, y = a[start:len(a) - end], b[start:len(b) - end]
    swapped = len(x) == 2 and x == y[::-1] and not x.isdigit()
    return swapped or (len(b) > 4 and len(x) <= 1 and len(y) <= 1 and (x + y).isalpha())

def _common_length(a, b):
    shorter = min(len(a), len(b))
    for n in range(shorter):
        if a[n] != b[n]:
            return n
    return shorter
