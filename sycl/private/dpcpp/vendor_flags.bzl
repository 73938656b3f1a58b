"""Delivers users' flags that are meant for one vendor or architecture.

The driver heeds -Xsycl-target-backend=NAME only if NAME is spelled as in its -fsycl-targets,
which the user does not see, and even then keeps it from NVIDIA's and AMD's code generators.
So such flags are taken apart here, and written anew for each action that they concern.
"""

load("//sycl/private:catalogue.bzl", "BACKENDS")
load("//sycl/private:settings/name.bzl", "canonical")
load("//sycl/private:settings/target.bzl", "processor_of")
load("//sycl/private:settings.bzl", "target_named")
load(":offload.bzl", "target_alias")
load(":user_flags.bzl", "writes_dumps")

visibility("//sycl/...")

_BACKEND_OF_VENDOR = {"cuda": "nvidia", "hip": "amd", "intel": "intel"}
_BACKEND_OF_TRIPLE = {backend.triple.partition("-")[0]: name for name, backend in BACKENDS.items()}

# The tool to which a flag hands the word after it.
_TOOLS = {
    "-Xcuda-ptxas": "ptxas",
    "-Xs": "backend",
    "-Xsycl-target-backend": "backend",
    "-Xsycl-target-frontend": "frontend",
    "-Xsycl-target-linker": "linker",
}

# Other flags that a value follows, and how to write the two as one word.
_JOINED = {"-D": "-D", "-I": "-I", "-U": "-U", "-Xclang": "-Xclang=", "-iquote": "-iquote", "-isystem": "-isystem", "-mllvm": "-mllvm="}

def user_flags(ctx, layers, step, target):
    """Returns the user's part of a command line.

    Args:
      ctx: The rule context.
      layers: Dicts from a vendor, or "" for all, to flags. Later ones win.
      step: "compile" or "link".
      target: The action's device target, or None for the host.

    Returns:
      A list of flags.
    """
    flags = []
    for layer in layers:
        for vendor, words in layer.items():
            for item in _group_flags(ctx, words, _BACKEND_OF_VENDOR.get(vendor)):
                if not item.backend:
                    flags += item.words
                elif target and target.backend == item.backend and item.arch in ("", processor_of(target)):
                    flags += _for_compile(item) if step == "compile" else _for_link(item, target)
    return flags

def _group_flags(ctx, words, backend):
    """Groups words by the `tool` that they are for, and by `backend` and `arch`, which are empty for all."""
    items = []
    pending = _separate(words)[::-1]
    for _ in range(len(pending)):
        if not pending:
            break
        flag = pending.pop()
        name, _, selector = flag.partition("=")
        tool = _TOOLS.get(name)
        place = _parse_selector(selector) if selector else ("nvidia" if tool == "ptxas" else backend, "")
        if tool and place[0] and pending:
            value = pending.pop()
            items.append(_item(place, tool, [value] if tool == "ptxas" else _separate(ctx.tokenize(value))))
        elif backend == "intel" and flag == "-options" and pending:
            # The driver would take ocloc's flag for -o.
            items.append(_item(place, "backend", [flag, pending.pop()]))
        elif not writes_dumps(flag):
            takes_value = flag in _JOINED or (flag.startswith("-X") and (tool or "=" not in flag))
            items.append(_item((backend, ""), "driver", [flag] + ([pending.pop()] if takes_value and pending else [])))
    return items

def _item(place, tool, words):
    return struct(backend = place[0], arch = place[1], tool = tool, words = words)

def _separate(words):
    """Separates a flag from its value where one word holds both, as in --cuda_copt="-Xcuda-ptxas -v"."""
    separated = []
    for word in words:
        flag, _, value = word.partition(" ")
        is_value = separated and separated[-1].startswith("-X")
        together = value and not is_value and (flag in ("-mllvm", "-options") or flag.partition("=")[0] in _TOOLS)
        separated += [flag, value.strip()] if together else [word]
    return separated

def _parse_selector(selector):
    """Returns the backend and architecture that a triple or an alias names."""
    backend = _BACKEND_OF_TRIPLE.get(selector.partition("-")[0])
    name = "" if backend else canonical("targets", selector.lower())
    return (target_named(name).backend, target_named(name).arch) if name else (backend, "")

def _for_compile(item):
    # Given -O0 itself, the driver would also turn range rounding off, and this target would lack kernels that the host launches.
    if item.tool == "driver":
        return ["-Xclang", "-O0"] if item.words == ["-O0"] else item.words
    if item.tool != "frontend":
        return []

    # For NVIDIA and AMD the driver takes one whole flag at a time; for the others it splits text.
    words = _join(item.words) if item.backend in ("nvidia", "amd") else [" ".join(_quote(item.words))]
    return _each("-Xsycl-target-frontend=" + BACKENDS[item.backend].short_triple, words)

def _for_link(item, target):
    triple = BACKENDS[item.backend].short_triple
    if item.tool == "ptxas":
        return ["-Xcuda-ptxas"] + item.words
    if item.backend == "amd" and item.tool == "linker":
        return _each("-Xoffload-linker-" + triple, item.words)
    if item.tool == "frontend":
        return _for_compile(item)
    if item.tool == "driver" or item.backend == "amd":
        return item.words

    # The rules name the device.
    words = [word for i, word in enumerate(item.words) if word not in ("-device", "-Xcuda-ptxas") and item.words[i - 1:i] != ["-device"]]
    name = item.backend == "intel" and target_alias(target) or triple
    flags = ["-Xsycl-target-{}={}".format(item.tool, name), " ".join(_quote(words))] if words else []

    # Beside ptxas, the runtime reads NVIDIA's options when it has PTX compiled.
    return flags + (_each("-Xcuda-ptxas", words) if item.backend == "nvidia" and item.tool == "backend" else [])

def _each(flag, values):
    return [word for value in values for word in (flag, value)]

def _join(words):
    joined = []
    for word in words:
        if joined and joined[-1] in _JOINED:
            joined[-1] = _JOINED[joined[-1]] + word
        else:
            joined.append(word)
    return joined

def _quote(words):
    """Protects words from the driver's splitting, which knows double quotes and backslashes."""
    plain = lambda word: word and not any([char in word for char in " \t\n\"'\\".elems()])
    return [word if plain(word) else '"{}"'.format(word.replace("\\", "\\\\").replace('"', '\\"')) for word in words]
