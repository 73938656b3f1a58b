"""The keys for select() and the requires_* helpers follow the settings."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//sycl:defs.bzl", "requires_cuda", "requires_hip", "requires_intel", "requires_sycl")

_REQUIREMENTS = {
    "has_cuda": requires_cuda,
    "has_hip": requires_hip,
    "has_intel": requires_intel,
    "is_enabled": requires_sycl,
}

_SelectedInfo = provider(doc = "What a configuration selects.", fields = ["keys", "requirements"])

def _selected_impl(ctx):
    return [_SelectedInfo(
        keys = ctx.attr.keys,
        requirements = [key for key in _REQUIREMENTS if not getattr(ctx.attr, key)],
    )]

_selected = rule(
    implementation = _selected_impl,
    attrs = {"keys": attr.string_list()} | {key: attr.label_list() for key in _REQUIREMENTS},
)

def _test_impl(ctx):
    env = analysistest.begin(ctx)
    selected = analysistest.target_under_test(env)[_SelectedInfo]
    asserts.equals(env, ctx.attr.expected, selected.keys, "keys that match")
    asserts.equals(env, ctx.attr.expected, selected.requirements, "requirements that are met")
    return analysistest.end(env)

def _make_test(enable = True, **settings):
    lists = {name: [] for name in ["cuda_arch", "hip_arch", "intel_arch", "targets"]}
    return analysistest.make(
        _test_impl,
        attrs = {"expected": attr.string_list()},
        config_settings = {str(Label("//sycl:" + name)): value for name, value in dict(lists | settings, enable = enable).items()},
    )

_nothing_set_test = _make_test()
_off_test = _make_test(cuda_arch = ["OFF"], hip_arch = [""], intel_arch = ["INTEL_GEN"])
_two_vendors_test = _make_test(cuda_arch = ["ON"], intel_arch = ["pvc"])
_native_test = _make_test(hip_arch = ["native"])
_raw_targets_test = _make_test(targets = ["spir64,amd_gpu_gfx90a;nvptx64-nvidia-cuda"])
_disabled_test = _make_test(cuda_arch = ["sm_80"], enable = False)

def select_tests(name):
    """Declares the tests.

    Args:
      name: The name of their suite.
    """
    keys = []
    for key in _REQUIREMENTS:
        keys += select({"//sycl:" + key: [key], "//conditions:default": []})
    _selected(name = name + "_subject", keys = keys, tags = ["manual"], **{key: helper() for key, helper in _REQUIREMENTS.items()})

    cases = {
        "disabled": (_disabled_test, []),
        "native": (_native_test, ["has_hip", "is_enabled"]),
        "nothing_set": (_nothing_set_test, ["is_enabled"]),
        "off": (_off_test, ["is_enabled"]),
        "raw_targets": (_raw_targets_test, ["has_cuda", "has_hip", "is_enabled"]),
        "two_vendors": (_two_vendors_test, ["has_cuda", "has_intel", "is_enabled"]),
    }
    for case, (test, expected) in cases.items():
        test(name = name + "_" + case, size = "small", target_under_test = name + "_subject", expected = expected)
    native.test_suite(name = name, tests = [name + "_" + case for case in cases])
