"""Builds the program that SYCL actions run."""

load("//sycl/private:overrides.bzl", "reset_transition")

_GO_TOOLCHAIN = Label("@rules_go//go:toolchain")

_BUILD = """
set -eu
go=$PWD/$1 output=$PWD/$2 root=$3 work=$PWD/$2.work
shift 3
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/src"
cp -L --parents "$@" "$work/src"
cd "$work/src/$root"
printf 'module github.com/rulessycl/rules_sycl\\ngo 1.24\\n' > go.mod
GOROOT=${go%/bin/go} GOCACHE=$work/cache GOPATH=$work/path \\
  "$go" build -trimpath -buildvcs=false -gcflags='all=-dwarf=false -l -N' -ldflags='-s -w -buildid=' -o "$output" ./toolchain/cmd/builder
"""

def _builder_binary_impl(ctx):
    toolchain = ctx.toolchains[_GO_TOOLCHAIN]
    sdk = toolchain.sdk
    output = ctx.actions.declare_file(ctx.label.name)
    sources = [ctx.file.main] + ctx.files.srcs
    ctx.actions.run_shell(
        command = _BUILD,
        arguments = [sdk.go.path, output.path, ctx.label.workspace_root] + [file.path for file in sources],
        inputs = depset(sources + [sdk.go], transitive = [sdk.srcs, sdk.headers, sdk.tools]),
        outputs = [output],
        env = {"CGO_ENABLED": "0", "GOARCH": "amd64", "GOENV": "off", "GOFLAGS": "", "GOOS": "linux", "GOTOOLCHAIN": "local", "GOWORK": "off"},
        use_default_shell_env = True,
        mnemonic = "SyclBuilder",
        progress_message = "Building the SYCL builder",
        toolchain = _GO_TOOLCHAIN,
    )
    return [DefaultInfo(executable = output)]

builder_binary = rule(
    implementation = _builder_binary_impl,
    doc = "Runs `go build`, which compiles only the standard packages in use; go_binary first compiles them all.",
    attrs = {
        "main": attr.label(allow_single_file = [".go"]),
        "srcs": attr.label_list(allow_files = [".go"]),
    },
    executable = True,
    toolchains = [_GO_TOOLCHAIN],
)

def _builder_tool_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = output, target_file = ctx.executable.binary, is_executable = True)
    return [DefaultInfo(executable = output)]

builder_tool = rule(
    implementation = _builder_tool_impl,
    doc = "The builder as a tool, built once whatever architectures the targets that use it have.",
    attrs = {"binary": attr.label(executable = True, cfg = "exec")},
    cfg = reset_transition,
    executable = True,
)
