"""The repositories that say what "native" stands for on this machine.

Both run settings/probe.bzl. @sycl_native also looks for GPUs, and is fetched only if a setting has that value.
@sycl_host_cpu serves host_arch.bzl, whose code runs in a transition and so cannot depend on a target.
"""

load("//sycl/private:settings/probe.bzl", "TIMEOUT_SECONDS", "host_cpu", "probe")

visibility("//sycl/private/...")

_BUILD = """\
load({bzl}, "sycl_native_info")

sycl_native_info(
    name = "native",
    archs = {archs},
    visibility = ["//visibility:public"],
)
"""

def _sycl_native_impl(repository_ctx):
    def run(argv):
        return repository_ctx.execute(argv, timeout = TIMEOUT_SECONDS).stdout

    # repository_ctx.read would fail on an unreadable file.
    def read(pattern):
        return run(["/bin/sh", "-c", 'for file in $0; do cat "$file"; echo; done', pattern])

    repository_ctx.file("BUILD.bazel", _BUILD.format(
        bzl = repr(str(Label("//sycl/private:native_info.bzl"))),
        archs = repr(probe(read, run)),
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

def _sycl_host_cpu_impl(repository_ctx):
    repository_ctx.file("BUILD.bazel", 'exports_files(["cpu.bzl"])\n')
    text = repository_ctx.read("/proc/cpuinfo", watch = "no") if repository_ctx.path("/proc/cpuinfo").exists else ""
    repository_ctx.file("cpu.bzl", "NATIVE_CPU = {}\n".format(host_cpu(text)))

sycl_host_cpu = repository_rule(
    implementation = _sycl_host_cpu_impl,
    doc = "Names this machine's CPU in a file that a transition can load. Every build loads it, so it runs no program.",
    local = True,
    configure = True,
)
