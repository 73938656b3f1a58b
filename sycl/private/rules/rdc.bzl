"""Carries the device code of `rdc` libraries up the graph, through plain C++ libraries too."""

load("//sycl/private:providers.bzl", "SyclRdcInfo")

_ATTRIBUTES = ["deps", "implementation_deps"]

def collect_rdc(attrs, own = {}):
    """Gathers device code.

    Args:
      attrs: A rule's attributes.
      own: A dict like SyclRdcInfo.code, of lists, to add to that of the dependencies.

    Returns:
      SyclRdcInfo.
    """
    below = {key: [] for key in own}
    for attribute in _ATTRIBUTES:
        deps = getattr(attrs, attribute, [])
        for dep in deps if type(deps) == "list" else []:
            for key, files in dep[SyclRdcInfo].code.items() if SyclRdcInfo in dep else []:
                below.setdefault(key, []).append(files)
    return SyclRdcInfo(code = {key: depset(own.get(key, []), transitive = sets) for key, sets in below.items()})

def _rdc_aspect_impl(target, ctx):
    return [] if SyclRdcInfo in target else [collect_rdc(ctx.rule.attr)]

rdc_aspect = aspect(implementation = _rdc_aspect_impl, attr_aspects = _ATTRIBUTES)
