"""The public macros. Each passes its arguments on to one rule and adds what a rule cannot give itself.

That is a `target_compatible_with`, which skips the target when SYCL is turned off; the private attributes of
rules/configuration.bzl; and a test's tags and execution properties. sycl/defs.bzl exports the macros.
"""

load("@sycl_toolchains//:routing.bzl", "PROPERTY", "VALUES")
load("//sycl/private/rules:binary.bzl", binary_rule = "sycl_binary", test_rule = "sycl_test")
load("//sycl/private/rules:configuration.bzl", "configuration_arguments")
load("//sycl/private/rules:import.bzl", import_rule = "sycl_import")
load("//sycl/private/rules:library.bzl", library_rule = "sycl_library")
load("//sycl/private/rules:precompiled_header.bzl", precompiled_header_rule = "sycl_precompiled_header")
load(":devices.bzl", "DEVICES", "device_named")

visibility("//sycl/...")

def _requires(condition):
    return select({Label(condition): [], "//conditions:default": [Label("@platforms//:incompatible")]})

def requires_sycl():
    """Returns a `target_compatible_with` that skips a target under `enable=false`."""
    return _requires("//sycl:is_enabled")

def requires_cuda():
    """Returns a `target_compatible_with` that skips a target unless the build is for NVIDIA GPUs."""
    return _requires("//sycl:has_cuda")

def requires_hip():
    """Returns a `target_compatible_with` that skips a target unless the build is for AMD GPUs."""
    return _requires("//sycl:has_hip")

def requires_intel():
    """Returns a `target_compatible_with` that skips a target unless the build names an Intel GPU."""
    return _requires("//sycl:has_intel")

def _common(kwargs):
    return kwargs | configuration_arguments(kwargs) | {
        "target_compatible_with": (kwargs.get("target_compatible_with") or []) + requires_sycl(),
    }

def sycl_library(name, **kwargs):
    """A C++ library whose sources may hold SYCL kernels.

    Args:
      name: The target's name.
      **kwargs: The attributes of the rule.
    """
    library_rule(name = name, **_common(kwargs))

def sycl_import(name, **kwargs):
    """Objects, an archive or a shared library that the stock compiler built.

    Args:
      name: The target's name.
      **kwargs: The attributes of the rule.
    """
    import_rule(name = name, **_common(kwargs))

def sycl_precompiled_header(name, **kwargs):
    """A header of your own, precompiled for the targets that name it.

    Args:
      name: The target's name.
      **kwargs: The attributes of the rule.
    """
    precompiled_header_rule(name = name, **_common(kwargs))

def sycl_binary(name, **kwargs):
    """A program, or with `linkshared` a shared library, whose sources may hold SYCL kernels.

    Args:
      name: The target's name.
      **kwargs: The attributes of the rule.
    """
    binary_rule(name = name, **_common(kwargs))

def _route(worker):
    return {"test." + PROPERTY: VALUES[worker]} if PROPERTY and VALUES.get(worker) else {}

def sycl_test(name, **kwargs):
    """A test whose sources may hold SYCL kernels.

    Args:
      name: The target's name.
      **kwargs: The attributes of the rule.
    """
    kwargs = _common(kwargs)
    device = device_named(kwargs.get("device") or "")
    if device:
        route = _route(device.worker)
        if device.worker:
            kwargs["tags"] = list(kwargs.get("tags") or []) + ["requires-gpu", "sycl-device-" + device.worker]
    else:
        route = select({
            Label("//sycl/private:tests_on_" + device.worker): _route(device.worker)
            for device in DEVICES.values()
            if device.worker
        } | {"//conditions:default": {}})
    test_rule(name = name, **(kwargs | {"exec_properties": route | (kwargs.get("exec_properties") or {})}))
