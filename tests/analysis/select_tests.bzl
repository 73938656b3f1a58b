"""The keys for select() and the requires_* helpers follow the settings."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//sycl:defs.bzl", "requires_cuda", "requires_hip", "requires_intel", "requires_sycl")

_REQUIREMENTS = {
    "has_cuda": requires_cuda,
    "has_hip": requires_hip,
    "has_intel": requires_intel,
    "is_enabled": requires_sycl,
}

# Some of the keys of //sycl/arch.
_ARCHITECTURES = ["spir64", "sm_50", "sm_80", "sm_90", "sm_90a", "ampere", "hopper", "gfx90a", "cdna2", "gfx942", "pvc", "xe-hpc", "dg2", "nvl_s", "cpu_avx2"]

_SelectedInfo = provider(doc = "What a configuration selects.", fields = ["architectures", "keys", "requirements"])

def _selected_impl(ctx):
    return [_SelectedInfo(
        architectures = ctx.attr.architectures,
        keys = ctx.attr.keys,
        requirements = [key for key in _REQUIREMENTS if not getattr(ctx.attr, key)],
    )]

_selected = rule(
    implementation = _selected_impl,
    attrs = {"architectures": attr.string_list(), "keys": attr.string_list()} | {key: attr.label_list() for key in _REQUIREMENTS},
)

def _test_impl(ctx):
    env = analysistest.begin(ctx)
    selected = analysistest.target_under_test(env)[_SelectedInfo]
    asserts.equals(env, ctx.attr.expected, selected.keys, "keys that match")
    asserts.equals(env, ctx.attr.expected, selected.requirements, "requirements that are met")
    if ctx.attr.architectures != ["this machine's"]:
        asserts.equals(env, ctx.attr.architectures, selected.architectures, "architectures that match")
    return analysistest.end(env)

def _make_test(enable = True, **settings):
    lists = {name: [] for name in ["cpu_arch", "cuda_arch", "hip_arch", "intel_arch", "targets"]}
    return analysistest.make(
        _test_impl,
        attrs = {"architectures": attr.string_list(), "expected": attr.string_list()},
        config_settings = {str(Label("//sycl:" + name)): value for name, value in dict(lists | settings, enable = enable).items()},
    )

_nothing_set_test = _make_test()
_off_test = _make_test(cuda_arch = ["OFF"], hip_arch = [""], intel_arch = ["INTEL_GEN"])
_two_vendors_test = _make_test(cuda_arch = ["ON"], intel_arch = ["pvc"])
_native_test = _make_test(hip_arch = ["native"])
_raw_targets_test = _make_test(targets = ["spir64,amd_gpu_gfx90a;nvptx64-nvidia-cuda"])
_aliases_test = _make_test(cuda_arch = ["A100"], hip_arch = ["MI300X"], intel_arch = ["A770"], cpu_arch = ["ON"], jit = False)
_lists_test = _make_test(cuda_arch = ["8.6;90a"], hip_arch = ["gfx90a:xnack+"])
_replaced_test = _make_test(cuda_arch = ["sm_80", "OFF,sm_90"])
_newer_than_compiler_test = _make_test(intel_arch = ["nvl_s"])
_disabled_test = _make_test(cuda_arch = ["sm_80"], enable = False)

def select_tests(name):
    """Declares the tests.

    Args:
      name: The name of their suite.
    """
    keys = []
    for key in _REQUIREMENTS:
        keys += select({"//sycl:" + key: [key], "//conditions:default": []})
    architectures = []
    for key in _ARCHITECTURES:
        architectures += select({"//sycl/arch:" + key: [key], "//conditions:default": []})
    _selected(name = name + "_subject", architectures = architectures, keys = keys, tags = ["manual"], **{key: helper() for key, helper in _REQUIREMENTS.items()})

    # tests/monorepo gives `native` a GPU to find.
    cases = {
        "aliases": (_aliases_test, ["has_cuda", "has_hip", "has_intel", "is_enabled"], ["sm_80", "ampere", "gfx942", "dg2", "cpu_avx2"]),
        "disabled": (_disabled_test, [], []),
        "lists": (_lists_test, ["has_cuda", "has_hip", "is_enabled"], ["spir64", "sm_90a", "ampere", "hopper", "gfx90a", "cdna2"]),
        "native": (_native_test, ["has_hip", "is_enabled"], ["this machine's"]),
        "newer_than_compiler": (_newer_than_compiler_test, ["has_intel", "is_enabled"], ["spir64", "nvl_s"]),
        "nothing_set": (_nothing_set_test, ["is_enabled"], ["spir64"]),
        "off": (_off_test, ["is_enabled"], ["spir64"]),
        "raw_targets": (_raw_targets_test, ["has_cuda", "has_hip", "is_enabled"], ["spir64", "sm_50", "gfx90a", "cdna2"]),
        "replaced": (_replaced_test, ["has_cuda", "is_enabled"], ["spir64", "sm_90", "hopper"]),
        "two_vendors": (_two_vendors_test, ["has_cuda", "has_intel", "is_enabled"], ["spir64", "sm_50", "pvc", "xe-hpc"]),
    }
    for case, (test, expected, matching) in cases.items():
        test(name = name + "_" + case, size = "small", target_under_test = name + "_subject", expected = expected, architectures = matching)
    native.test_suite(name = name, tests = [name + "_" + case for case in cases])
