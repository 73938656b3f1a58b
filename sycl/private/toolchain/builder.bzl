"""Builds the program that SYCL actions run.

That is the *builder*, whose source is in toolchain/internal/builder. Every user's first build compiles it, so
one `go build` does that: a go_binary would first compile Go's whole standard library.
"""

load("//sycl/private:overrides.bzl", "reset_transition")

_GO_TOOLCHAIN = Label("@rules_go//go:toolchain")

_SDK_NAME = str(Label("@rules_go//go/toolchain:sdk_name"))
_SDK_VERSION = str(Label("@rules_go//go/toolchain:sdk_version"))

# The builder is written in Go 1.24.
_OLDEST_MINOR = 24

_BUILD = """
set -eu
go=$PWD/$1 output=$PWD/$2 root=$3 work=$PWD/$2.work
shift 3
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/src"
cp -L --parents "$@" "$work/src"
cd "$work/src/$root"
printf 'module github.com/rulessycl/rules_sycl\\ngo 1.{minor}\\n' > go.mod
GOROOT=${{go%/bin/go}} GOCACHE=$work/cache GOPATH=$work/path \\
  "$go" build -trimpath -buildvcs=false -gcflags=all=-dwarf=false \\
  -ldflags='-s -w -buildid=' -o "$output" ./toolchain/cmd/builder
""".format(minor = _OLDEST_MINOR)

def _go_is_too_old_impl(ctx):
    # A version reads like 1.20, 1.24.12 or 1.21rc2.
    minor = ctx.toolchains[_GO_TOOLCHAIN].sdk.version.replace("rc", ".").replace("beta", ".").split(".")[1]
    return [config_common.FeatureFlagInfo(value = str(minor.isdigit() and int(minor) < _OLDEST_MINOR))]

_go_is_too_old = rule(implementation = _go_is_too_old_impl, toolchains = [_GO_TOOLCHAIN])

def _sdk_impl(_settings, attr):
    return {_SDK_NAME: attr.sdk_name, _SDK_VERSION: ""} if attr.sdk_name else {}

def _go_build_impl(ctx):
    sdk = ctx.toolchains[_GO_TOOLCHAIN].sdk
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

_go_build = rule(
    implementation = _go_build_impl,
    doc = "Runs `go build`, which compiles only the standard packages in use; go_binary first compiles them all.",
    attrs = {
        "main": attr.label(allow_single_file = [".go"]),
        "sdk_name": attr.string(doc = "The Go SDK to use in place of the one that the workspace selects."),
        "srcs": attr.label_list(allow_files = [".go"]),
    },
    cfg = transition(implementation = _sdk_impl, inputs = [], outputs = [_SDK_NAME, _SDK_VERSION]),
    executable = True,
    toolchains = [_GO_TOOLCHAIN],
)

def builder_binary(name, visibility, **sources):
    """Builds with the workspace's Go SDK or, if that is too old, with rules_go's own, which is fetched only then.

    Args:
      name: the name of the program.
      visibility: who may use it.
      **sources: `main` and `srcs`.
    """
    _go_is_too_old(name = name + ".go_is_too_old", tags = ["manual"])
    native.config_setting(name = name + ".old_go", flag_values = {name + ".go_is_too_old": "True"})
    _go_build(name = "selected_go/" + name, tags = ["manual"], **sources)
    _go_build(name = "default_go/" + name, sdk_name = "go_default_sdk", tags = ["manual"], **sources)
    native.alias(
        name = name,
        actual = select({name + ".old_go": "default_go/" + name, "//conditions:default": "selected_go/" + name}),
        visibility = visibility,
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
