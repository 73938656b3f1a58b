"""Finds the architectures of this machine's GPUs and CPU.

This is the twin of the Go package toolchain/internal/detect, and a test holds
the two against each other.
"""

load("//sycl/private:settings/name.bzl", "canonical")
load("//sycl/private:settings/spelling.bzl", "is_number")
load(":native_tables.bzl", "CPUS", "CPU_INFO", "INTEL_DEVICES", "INTEL_VENDOR", "SOURCES", "TIMEOUT_SECONDS")

# repository_ctx.read would fail on an unreadable file, which is how the GPUs of
# another user's job appear.
_READ = 'for file in "$0"$1; do cat "$file"; echo; done'

def probe(repository_ctx, root = ""):
    """Probes the machine. Absent hardware or tools are no error.

    Args:
      repository_ctx: The repository rule's context.
      root: The directory that holds proc and sys, if that is not /.

    Returns:
      A dict from setting name to what "native" stands for in it, sorted. A
      setting whose hardware is absent has no entry.
    """
    found = {}
    for source in SOURCES:
        if source.setting not in found:
            text = _read(repository_ctx, root, source.files) if source.files else _run(repository_ctx, source.command)
            names = _names(source, text)
            if names:
                found[source.setting] = names
    cpu = _host_cpu(_read(repository_ctx, root, CPU_INFO))
    if cpu:
        found["host_arch"] = [cpu]
    return found

def _read(repository_ctx, root, pattern):
    return _run(repository_ctx, ["/bin/sh", "-c", _READ, root, pattern])

def _run(repository_ctx, argv):
    # The exit code is ignored, since nvidia-smi reports one broken GPU that way
    # and still lists the others.
    return repository_ctx.execute(argv, timeout = TIMEOUT_SECONDS).stdout

def _names(source, text):
    names = {}
    for line in text.split("\n"):
        line = line.strip()
        if line.startswith(source.label):
            value = line.removeprefix(source.label).strip().lower()
            names[canonical(source.setting, _spell(source.format, value))] = True
    return sorted([name for name in names if name])

def _spell(format, value):
    if format == "kfd":
        n = int(value, 10) if is_number(value, 1, 9) else 0
        return "gfx%d%x%x" % (n // 10000, n // 100 % 100, n % 100)
    if format == "pci":
        for name, ids in INTEL_DEVICES.items():
            if value.startswith(INTEL_VENDOR) and value.removeprefix(INTEL_VENDOR) in ids:
                return name
        return ""
    return value

def _host_cpu(text):
    words = text.partition("\n\n")[0].replace("\n", " ").replace("\t", " ").split(" ")
    for name, needed in CPUS.items():
        if all([word in words for word in needed.split(" ")]):
            return name
    return ""
