"""The canonical name behind a word, be it listed or newer than the catalogue.

Each architecture has one canonical name: that of "A100", "8.0" and "compute_80" is sm_80. parse.bzl asks here
for each word. spelling.bzl has the listed spellings, and this file adds the forms that follow a pattern.
"""

load(":catalogue.bzl", "AMD_MODES", "DEVICES")
load(":settings/spelling.bzl", "listed")
load(":settings/words.bzl", "is_number")

visibility("//sycl/private/...")

def canonical(setting, word):
    """Names the target or host CPU that a word means.

    Args:
      setting: The name of the setting.
      word: One value, in lower case.

    Returns:
      The canonical name (several, with commas, for a group), or "" if
      the word means nothing in that setting.
    """
    if listed(setting, word):
        return listed(setting, word)
    if setting == "cuda_arch" or (setting == "targets" and word.startswith("nvidia_gpu_")):
        return _nvidia_name(word.removeprefix("nvidia_gpu_"))
    if setting == "hip_arch" or (setting == "targets" and word.startswith("amd_gpu_")):
        return _amd_name(word.removeprefix("amd_gpu_"))
    if setting == "intel_arch" or (setting == "targets" and word.startswith("intel_gpu_")):
        return _intel_name(word.removeprefix("intel_gpu_"))
    return ""

def sm_form(word):
    """Rewrites 80, 8.0, 8.0+ptx, 80-real, sm80 and compute_80 as sm_80.

    Args:
      word: One value, in lower case.

    Returns:
      The rewritten word, or "" if it has none of those forms.
    """
    word = _without_code_suffix(word)
    for prefix in ["sm_", "sm", "compute_"]:
        if word.startswith(prefix):
            word = word.removeprefix(prefix)
            break
    suffix = word[-1:] if word.endswith(("a", "f")) else ""
    number = word.removesuffix(suffix)
    if number[-2:-1] == ".":
        number = number[:-2] + number[-1]
    if not is_number(number, 2, 3) or number.startswith("0"):
        return ""
    return "sm_" + number + suffix

def _without_code_suffix(word):
    """Removes the suffixes with which PyTorch and CMake choose between cubin and PTX. Here every architecture gets both."""
    return word.removesuffix("+ptx").removesuffix("-real").removesuffix("-virtual")

def _nvidia_name(word):
    if listed("cuda_arch", _without_code_suffix(word)):
        return listed("cuda_arch", _without_code_suffix(word))

    # Below sm_100 NVIDIA adds no more architectures, so an unlisted number is a typo.
    name = sm_form(word)
    return name if name in DEVICES["nvidia"] or len(name.rstrip("af")) == len("sm_100") else ""

def _amd_name(word):
    parts = word.split(":")
    processor, allowed = amd_processor_modes(parts[0])
    name = [processor]
    for mode in allowed:
        name += [mode + sign for sign in ["+", "-"] if mode + sign in parts[1:]][:1]
    return ":".join(name) if len(name) == len(parts) else ""

def amd_processor_modes(word):
    """Finds an AMD processor. An unlisted one is accepted unless a later stepping of it is listed.

    Args:
      word: A target ID without its modes, in lower case.

    Returns:
      The processor's name, or "", and the modes that it has.
    """
    name = listed("hip_arch", word)
    if name:
        return name, DEVICES["amd"][name].modes
    major = word[len("gfx"):-2]
    well_formed = (
        word.startswith("gfx") and
        (major == "9" or (is_number(major, 2, 2) and not major.startswith("0"))) and
        is_number(word[-2], 1, 1) and
        word[-1] in "0123456789abcdef"
    )
    if not well_formed or any([known[:-1] == word[:-1] and known > word for known in DEVICES["amd"]]):
        return "", []
    return word, AMD_MODES

def _intel_name(word):
    parts = word.replace("_", ".").split(".")
    if len(parts) == 3 and all([is_number(part, 1, 2) for part in parts]) and not word.startswith("0"):
        return listed("intel_arch", ".".join(parts)) or ".".join(parts)
    return listed("intel_arch", word)
