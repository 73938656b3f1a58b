"""A target's features put their flags on the right actions, and on no others."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//sycl:defs.bzl", "sycl_library")

_COMPILES = ["SyclDeviceCompile", "SyclHostCompile"]
_ALL = sorted(_COMPILES + ["SyclDeviceLink"])

# For each case: a target's features, and the actions that then have each flag.
_CASES = {
    "asan": (["asan"], {"-fsanitize=address": ["SyclHostCompile"]}),
    "code_split": (["device_code_split_per_kernel"], {"-fsycl-device-code-split=per_kernel": ["SyclDeviceLink"]}),
    "compress": (["compress_images"], {"--offload-compress": ["SyclDeviceLink", "SyclWrapImages"]}),
    "default": ([], {"--offload-compress": [], "-Wextra": [], "-ffast-math": [], "-fp-model=precise": _ALL}),
    "device_asan": (["device_asan"], {"-fsanitize=address": ["SyclDeviceCompile", "SyclDeviceLink"]}),
    "device_line_info": (["device_line_info"], {"-g": ["SyclDeviceCompile", "SyclDeviceLink"]}),
    "fast_math": (["fast_math"], {"-ffast-math": _ALL, "-fp-model=precise": []}),
    "turned_off": (["-fast_math", "fast_math"], {"-ffast-math": [], "-fp-model=precise": _ALL}),
    "warnings": (["strict_warnings", "treat_warnings_as_errors"], {"-Werror": _ALL, "-Wextra": _COMPILES}),
}

def _flags_test_impl(ctx):
    env = analysistest.begin(ctx)
    actions = [action for action in analysistest.target_actions(env) if action.mnemonic in _ALL + ["SyclWrapImages"]]
    for flag, expected in ctx.attr.expected.items():
        having = {action.mnemonic: True for action in actions if flag in action.argv}
        asserts.equals(env, expected, sorted(having), "actions with " + flag)
    return analysistest.end(env)

_flags_test = analysistest.make(
    _flags_test_impl,
    attrs = {"expected": attr.string_list_dict()},
)

def features_tests(name):
    """Declares the tests.

    Args:
      name: The name of their suite.
    """
    for case, (features, expected) in _CASES.items():
        subject = "{}_{}_subject".format(name, case)
        sycl_library(name = subject, srcs = ["empty.cpp"], features = features, tags = ["manual"])
        _flags_test(name = name + "_" + case, size = "small", target_under_test = subject, expected = expected)
    native.test_suite(name = name, tests = [name + "_" + case for case in _CASES])
