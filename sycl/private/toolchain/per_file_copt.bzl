"""Finds the flags that --per_file_copt gives a source.

Bazel shows that option to no Starlark rule. But it adds the flags to any C++ compile, so the rules
register one whose "compiler" only writes its flags to a file, and the passes read that file.
"""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "action_config", "flag_group", "flag_set", "tool")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

visibility("//sycl/...")

_OPTION = "//command_line_option:per_file_copt"

# Bazel puts --copt and --cxxopt before a rule's own flags, and those of --per_file_copt after them.
_MARK = "-rules_sycl-per-file"

_WRITE = 'out=$0; : >"$1"; while [ "$1" != {} ]; do shift; done; shift; for flag; do printf "%%s\\0" "$flag"; done >"$out"'.format(_MARK)

# The C++ compile that only writes its flags. features.bzl adds it to its toolchain.
WRITE_FLAGS = action_config(
    action_name = ACTION_NAMES.cpp_compile,
    enabled = True,
    tools = [tool(path = "/bin/sh")],
    flag_sets = [flag_set(flag_groups = [
        flag_group(flags = ["-c", _WRITE, "%{output_file}", "%{dependency_file}"]),
        flag_group(flags = ["%{user_compile_flags}"], iterate_over = "user_compile_flags"),
    ])],
)

def per_file_flags(ctx, cc_toolchain, source):
    """Returns a file of the source's flags, each ended by a zero byte. `cc_toolchain` is the one that has WRITE_FLAGS."""
    _, outputs = cc_common.compile(
        actions = ctx.actions,
        cc_toolchain = cc_toolchain,
        feature_configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = cc_toolchain, requested_features = ["supports_pic"]),
        name = _compile_name(ctx, source),
        srcs = [source],
        user_compile_flags = [_MARK],
        disallow_nopic_outputs = True,
    )
    return outputs.pic_objects[0]

def _compile_name(ctx, source):
    # Bazel matches the option's patterns against the source's path, and against this name as a label of the rule's package.
    # It also names the output's directory, which no other target or source may share. So the name
    # begins and ends as the source's does, and between them has a number, since words might match a pattern.
    name = source.owner.name if source.owner.package == ctx.label.package else source.short_path.removeprefix("../")
    return "{0}/{1}/{0}".format(name, hash(ctx.label.name + ":" + source.short_path) & 0xffffffff)

_DirectoryInfo = provider(doc = "Where a configuration keeps its outputs.", fields = ["path"])

output_directory = rule(implementation = lambda ctx: [_DirectoryInfo(path = ctx.bin_dir.path)], doc = "Tells has_per_file_copt the output directory of a configuration.")

PER_FILE_COPT_ATTRS = {"_without_per_file_copt": attr.label(
    default = "//sycl/private/toolchain:output_directory",
    cfg = transition(implementation = lambda _settings, _attr: {_OPTION: []}, inputs = [], outputs = [_OPTION]),
)}

def has_per_file_copt(ctx):
    """Says whether the build has the option, for a rule with PER_FILE_COPT_ATTRS: if so, clearing it gives another configuration."""
    return ctx.attr._without_per_file_copt[0][_DirectoryInfo].path != ctx.bin_dir.path
