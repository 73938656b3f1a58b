"""The devices that a test can ask for, and how a test is held to one.

A few environment variables confine a test to its device. A sycl_test gets them from Bazel. We cannot set the
environment of other rules' tests, such as a cc_test or a go_test, so the runtime has a file that lists the variables
for --@rules_sycl//sycl:device. That file reaches the runfiles of every test above a SYCL library, and the library
reads it when it is loaded; see test_environment.h. No compile or link reads the file, so changing the device repeats none.
"""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")

visibility("//sycl/...")

# The file's name. It ends in .so because cc_shared_library passes on no other files of its dependencies.
TEST_ENVIRONMENT = "rules_sycl_test_environment.so"

def _device(selector, worker = "", setting = ""):
    return struct(selector = selector, worker = worker, setting = setting)

# `selector` is the value of ONEAPI_DEVICE_SELECTOR, `worker` the kind of machine that the
# test needs, and `setting` the one that must be on, as the device does not run SPIR-V.
DEVICES = {
    "cpu": _device("*:cpu"),
    "cuda": _device("cuda:gpu", "cuda", "cuda_arch"),
    "gpu": _device("*:gpu", "gpu"),
    "hip": _device("hip:gpu", "hip", "hip_arch"),
    "intel": _device("level_zero:gpu", "intel"),
}

def device_named(name):
    """Looks a device up.

    Args:
      name: A key of DEVICES, or a selector such as `cuda:1`.

    Returns:
      A struct like those in DEVICES, or None if the name is neither.
    """
    if ":" not in name:
        return DEVICES.get(name.lower())
    backend, _, kind = name.lower().partition(":")
    like = {"cuda": "cuda", "hip": "hip", "level_zero": "intel"}.get(backend, "gpu" if kind.startswith("gpu") else "cpu")
    return _device(name, DEVICES[like].worker, DEVICES[like].setting)

def test_environment(where, name, variables):
    """Returns the environment of a test that runs on a device.

    Args:
      where: What to call the place that names the device, if the name is wrong.
      name: What `device_named` takes, or empty for a test that may use any device.
      variables: A function from a device to the variables that confine the SYCL runtime to it.

    Returns:
      A dict.
    """
    if not name:
        return {}
    device = device_named(name)
    if not device:
        fail('{}: "{}" is not one of {}, or a selector such as cuda:1.'.format(where, name, ", ".join(DEVICES)))
    return {"RULES_SYCL_TEST_DEVICE": name} | variables(device)

def write_test_environment(ctx, variables):
    """Writes the file for --@rules_sycl//sycl:device. It is empty without that setting, so that links never see a difference.

    Args:
      ctx: The context of the rule sycl_runtime.
      variables: As for `test_environment`.

    Returns:
      The file.
    """
    environment = test_environment("--@rules_sycl//sycl:device", ctx.attr._device[BuildSettingInfo].value, variables)
    file = ctx.actions.declare_file(TEST_ENVIRONMENT)
    ctx.actions.write(file, "".join(["{}={}\n".format(*variable) for variable in environment.items()]))
    return file

def test_environment_reader(ctx, path):
    """Returns the arguments of cc_common.compile for a source that includes test_environment.h.

    Args:
      ctx: The context of the rule sycl_runtime.
      path: The short path of the file in the runfiles.
    """
    return {
        "local_defines": ['TEST_ENVIRONMENT="{}/{}"'.format(ctx.workspace_name, path)],
        "private_hdrs": [ctx.file._test_environment_header],
    }
