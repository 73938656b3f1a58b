"""The tag that says how a cluster tells its GPU workers apart.

This is `sycl.test_routing`. extension.bzl has hub.bzl write its values to a file, from which the macro
sycl_test takes the `exec_properties` of a test that needs a GPU.
"""

load("//sycl/private:devices.bzl", "DEVICES")

visibility("//sycl/...")

_PROPERTY = "sycl-device"
_KINDS = {device.worker: device.worker for device in DEVICES.values() if device.worker}

test_routing = tag_class(
    doc = "The execution property that sends a test which needs a GPU to a remote worker that has one. Only the root module's tag counts.",
    attrs = {
        "property": attr.string(doc = "The property's name. If it is empty, tests get no property.", default = _PROPERTY),
        "values": attr.string_dict(
            doc = "The property's value for {}. By default it is that word. If it is empty, those tests get no property.".format(
                ", ".join(["`%s`" % kind for kind in _KINDS]),
            ),
        ),
    },
)

def routing_of(module_ctx):
    """Reads the root module's tag.

    Args:
      module_ctx: The extension's context.

    Returns:
      A dict of `property` and `values`.
    """
    tags = [tag for module in module_ctx.modules if module.is_root for tag in module.tags.test_routing]
    if not tags:
        return {"property": _PROPERTY, "values": _KINDS}
    if len(tags) > 1:
        fail("sycl.test_routing: there can be only one. See the", tags[1])
    for kind in tags[0].values:
        if kind not in _KINDS:
            fail('sycl.test_routing: "{}" in values is not one of {}. See the'.format(kind, ", ".join(_KINDS)), tags[0])
    return {"property": tags[0].property, "values": _KINDS | tags[0].values}
