"""The aspect with which `syclconfig compdb` builds the generated files that an editor must read."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

_DEPENDENCY_ATTRS = ["deps", "dynamic_deps", "implementation_deps"]

# srcs may name these too, and building them could mean compiling.
_BINARY_EXTENSIONS = ["a", "lo", "o", "so"]

def _editor_aspect_impl(target, ctx):
    own = []
    inputs = [target[CcInfo].compilation_context.headers] if CcInfo in target else []
    if ctx.rule.kind.startswith(("cc_", "sycl_")):
        for name in ["srcs", "hdrs", "textual_hdrs"]:
            own += [file for file in getattr(ctx.rule.files, name, []) if file.extension not in _BINARY_EXTENSIONS]
        for name in _DEPENDENCY_ATTRS:
            inputs += [
                dep[OutputGroupInfo].sycl_editor_inputs
                for dep in getattr(ctx.rule.attr, name, None) or []
                if OutputGroupInfo in dep and hasattr(dep[OutputGroupInfo], "sycl_editor_inputs")
            ]
    return [OutputGroupInfo(sycl_editor_inputs = depset(own, transitive = inputs))]

editor_aspect = aspect(
    implementation = _editor_aspect_impl,
    doc = "Puts the sources and headers of a target and its dependencies in the output group `sycl_editor_inputs`.",
    attr_aspects = _DEPENDENCY_ATTRS,
)
