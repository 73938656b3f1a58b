"""The repository that says what "native" stands for on this machine."""

load(":probe.bzl", "probe")

_BUILD = """\
load({bzl}, "sycl_native_info")

sycl_native_info(
    name = "native",
    archs = {archs},
    visibility = ["//visibility:public"],
)
"""

def _sycl_native_impl(repository_ctx):
    repository_ctx.file("BUILD.bazel", _BUILD.format(
        bzl = repr(str(Label("//sycl/private:native_info.bzl"))),
        archs = repr(probe(repository_ctx)),
    ))

sycl_native = repository_rule(
    implementation = _sycl_native_impl,
    doc = "Probes this machine's GPUs and CPU. The target `:native` provides them as SyclNativeInfo.",
    # Probe again in each new Bazel server: the nodes of a cluster share a home
    # directory, and with it the output base.
    local = True,
    configure = True,
    environ = ["PATH"],
)
