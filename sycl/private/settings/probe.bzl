"""Finds the architectures of this machine's GPUs and CPU.

Bazel runs this for the value "native" (../repositories/native.bzl), and `syclconfig detect` runs it too.
"""

load(":catalogue.bzl", "INTEL_PCI_IDS", "SIGNATURES")
load(":settings/name.bzl", "canonical")
load(":settings/words.bzl", "is_number")

visibility("//sycl/private/...")

# How long a command may take. One that hangs finds nothing.
TIMEOUT_SECONDS = 30

def probe(read, run):
    """Probes the machine. Absent hardware or tools are no error.

    Args:
      read: Returns the text of the files that match a pattern, each followed by a line break. It
        passes over unreadable ones, which is how the GPUs of another user's job appear.
      run: Returns what a command prints, given as a list. It ignores failure, since nvidia-smi
        reports one broken GPU that way and still lists the others.

    Returns:
      A dict from setting name to what "native" stands for in it, sorted. A
      setting whose hardware is absent has no entry.
    """

    # The kernel comes first, as it needs no toolkit; the vendors' tools also work under WSL.
    found = {
        "cuda_arch": _names("cuda_arch", run(["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"])),
        "hip_arch": (
            _names("hip_arch", read("/sys/class/kfd/kfd/topology/nodes/*/properties"), "gfx_target_version ", _from_kfd) or
            _names("hip_arch", run(["rocm_agent_enumerator"])) or
            _names("hip_arch", run(["rocminfo"]), "Name:")
        ),
        "host_arch": host_cpu(read("/proc/cpuinfo")),
        "intel_arch": (
            _names("intel_arch", read("/sys/class/drm/*/device/uevent"), "PCI_ID=8086:", _from_pci) or
            _names("intel_arch", run(["sycl-ls", "--verbose"]), "Architecture:")
        ),
    }
    return {setting: names for setting, names in found.items() if names}

def _names(setting, text, label = "", spell = str):
    """Returns the architectures on the lines that start with a label, sorted and each once."""
    lines = [line.strip() for line in text.split("\n")]
    names = [canonical(setting, spell(line.removeprefix(label).strip().lower())) for line in lines if line.startswith(label)]
    return sorted({name: True for name in names if name and "generic" not in name})

def _from_kfd(version):
    """Turns 90010 into gfx90a."""
    n = int(version, 10) if is_number(version, 1, 9) else 0
    return "gfx%d%x%x" % (n // 10000, n // 100 % 100, n % 100)

def _from_pci(device_id):
    return "".join([name for name, ids in INTEL_PCI_IDS.items() if device_id in ids])

def host_cpu(text):
    """Names the CPU that /proc/cpuinfo describes.

    Args:
      text: That file's text.

    Returns:
      A list of one name, or an empty one.
    """
    words = text.partition("\n\n")[0].replace("\n", " ").replace("\t", " ").split(" ")
    for name, needed in SIGNATURES.items():
        if all([word in words for word in needed.split(" ")]):
            return [name]
    return []
