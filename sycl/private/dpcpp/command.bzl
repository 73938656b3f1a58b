"""Composes the compiler's command line for each pass and each device link.

A command is a struct of the flags `before` and `after` a target's macros and include directories, the depset of
toolchain `files` that the action reads, and `options` for the builder. The flags come in this order, and later ones win:

    the rules' defaults, the C++ toolchain's, the features', | --copt and --cxxopt, the settings', host_arch's, the target's own
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//sycl/private:catalogue.bzl", "ACTIONS", "FEATURES")
load("//sycl/private:header_flags.bzl", "shaping_flags")
load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:overrides.bzl", "VENDORS")
load("//sycl/private/toolchain:cc_flags.bzl", "CC_FLAGS_FEATURE", "cc_command", "cc_flags")
load(":actions/check.bzl", "check_flags")
load(":offload.bzl", "offload")
load(":openmp.bzl", "openmp_flags")
load(":user_flags.bzl", "for_device", "for_host", "objection_to", "without_unusable")
load(":vendor_flags.bzl", "user_flags")

visibility("//sycl/...")

_COMMON_FLAGS = [
    "-fPIC",
    # Flags are written for the C++ toolchain, or for all passes at once, or overrule the rules' own. None of that is the user's fault.
    "-Qunused-arguments",
    "-Wno-ignored-optimization-argument",
    "-Wno-option-ignored",
    "-Wno-overriding-option",
    "-Wno-unknown-warning-option",
    # Keep the place and time of the build out of its results.
    "-no-canonical-prefixes",
    "-ffile-compilation-dir=.",
    "-ffile-prefix-map=/proc/self/cwd/=",
    "-Wno-builtin-macro-redefined",
    '-D__DATE__="redacted"',
    '-D__TIME__="redacted"',
    '-D__TIMESTAMP__="redacted"',
]

def inherited_flags(ctx, toolchain, copts, command):
    """Gathers what a target inherits from the C++ toolchain.

    Args:
      ctx: The rule context.
      toolchain: The `internal` of SyclToolchainInfo.
      copts: The build's flags: a dict of --copt's, and one of the settings'.
      command: The result of cc_command.

    Returns:
      A struct of that `command`, the result of cc_flags as `cc`, and `verdicts`, the file
      in which the action SyclCheckFlags says which of all these flags the SYCL compiler does not know.
    """
    cc = cc_flags(ctx, command)
    usable = struct(files = cc.files, library = cc.library, others = without_unusable(cc.others))
    return struct(cc = cc, command = command, verdicts = check_flags(ctx, toolchain, command, usable, *[without_unusable(layer[""]) for layer in copts]))

def own_features(ctx):
    """Returns the SYCL features that a rule turns on and off, to compare with those of the whole build."""
    return [name for name in ctx.features if name in FEATURES], [name for name in ctx.disabled_features if name in FEATURES]

def base_commands(ctx, build, inherited, optimized, requested = []):
    """Works out the commands of a target that has no flags of its own.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl, less its `commands`.
      inherited: The result of inherited_flags.
      optimized: Whether the target will add an -O flag.
      requested: More features to request.

    Returns:
      A dict from (action, name of the device target or "host") to a command. Each also has two selections
      from `before`: `sanitizers`, its -fsanitize flags, and `shape`, the flags that choose a precompiled header.
    """
    if optimized or _optimizes(inherited.cc.others + build.copts[0][""] + build.copts[1][""]):
        requested = requested + ["sycl_explicit_optimization"]
    commands = {(ACTIONS.host_compile, "host"): _base_command(ctx, build, inherited, ACTIONS.host_compile, None, requested)}
    for target in build.targets:
        for action in (ACTIONS.device_compile, ACTIONS.device_link):
            commands[action, target.name] = _base_command(ctx, build, inherited, action, target, requested)
    return commands

def _optimizes(flags):
    return any([flag.startswith("-O") for flag in flags])

def _base_command(ctx, build, inherited, action, target, requested):
    toolchain, cc = build.toolchain, inherited.cc
    step = "link" if action == ACTIONS.device_link else "compile"
    flags = feature_flags(ctx, toolchain, action, [target] if target else [], ctx.features + requested + [CC_FLAGS_FEATURE], without_unusable(cc.others))
    files, options = [toolchain.files[step]], {"verdicts": inherited.verdicts}
    direct = [inherited.verdicts]
    if step == "compile":
        files.append(cc.files)
        options["toolchain-dir"] = cc.directories
    if target:
        backend = toolchain.backends[target.backend]
        flags = for_device([toolchain.spellings.get(flag, flag) for flag in flags]) + backend_flags(backend)
        files.append(backend.files[step])
        if step == "compile":
            direct.append(toolchain.sources["features.h"])
            options["device-headers"] = direct[-1].dirname
    else:
        flags = flags + ["-fsycl"]
    before = toolchain.flags + cc.library + flags + _COMMON_FLAGS
    after = _user_flags(ctx, build.copts, step, target) + (build.host_flags if step == "compile" else [])
    return struct(
        after = after,
        before = before,
        files = depset(direct, transitive = files),
        options = options,
        sanitizers = [flag for flag in before if flag.startswith("-fsanitize=")],
        shape = list(shaping_flags(before)),
    )

def feature_flags(ctx, toolchain, action, targets, features, cc_others = []):
    """Returns the flags that some features give an action for some device targets; see toolchain/internal/features."""
    wanted = offload(targets) if targets else struct(features = [], variables = {})
    configuration = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain.features,
        requested_features = features + wanted.features + (["icpx"] if toolchain.icpx else []),
        unsupported_features = ctx.disabled_features,
    )
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = configuration,
        action_name = action,
        variables = cc_common.create_compile_variables(
            cc_toolchain = toolchain.features,
            feature_configuration = configuration,
            variables_extension = wanted.variables | {CC_FLAGS_FEATURE: cc_others},
        ),
    )

def backend_flags(backend):
    """Returns the flags that say where a backend's toolkit is. intel/llvm 7.2 installs AMD's libspirv where its driver does not look."""
    return backend.flags + (["-fsycl-libspirv-path=" + backend.libspirv.path] if backend.libspirv and "/clc/" not in backend.libspirv.path else [])

def _user_flags(ctx, layers, step, target):
    flags = without_unusable(user_flags(ctx, layers, step, target))
    return for_device(flags) if target else flags

def target_flags(ctx, build, options, headers):
    """Implements `target_flags` of sycl/private/context.bzl.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      options: The target's expanded attributes.
      headers: The compilation context that its sources see.

    Returns:
      The result of with_flags.
    """
    for name, flags in options.items():
        error = flags and not name.endswith("defines") and objection_to("{} of {}".format(name, label_text(ctx.label)), flags, linking = name == "linkopts")
        if error:
            fail(error)
    copts = options["copts"] + options["cxxopts"]
    return with_flags(ctx, build, openmp_flags(label_text(ctx.label), copts, headers) + copts, {vendor: options[vendor + "_copts"] for vendor in VENDORS})

def with_flags(ctx, build, copts, vendor_copts = {}, commands = None):
    """Works out a target's flags. Most targets reuse what `configure` has worked out for the whole build.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      copts: Its own flags.
      vendor_copts: A dict of those for each vendor.
      commands: Results of base_commands to take in place of the build's, by its argument `optimized`.

    Returns:
      A struct for `command`, with those `copts`.
    """
    inherited, optimized = build.inherited, _optimizes(copts)
    commands = (commands or build.commands)[optimized]
    if (ctx.features, ctx.disabled_features) != build.features:
        cc = cc_command(ctx)
        if cc != inherited.command or CC_FLAGS_FEATURE in ctx.disabled_features:
            inherited = inherited_flags(ctx, build.toolchain, build.copts, cc)
        if inherited != build.inherited or own_features(ctx) != build.own_features:
            commands = base_commands(ctx, build, inherited, optimized)
    return struct(commands = commands, copts = copts, layers = [{"": copts}, vendor_copts] if copts or any(vendor_copts.values()) else [])

def command(ctx, build, flags, action, target):
    """Returns the command of one action.

    Args:
      ctx: The rule context.
      build: The result of configure.bzl.
      flags: The result of with_flags.
      action: One of ACTIONS.
      target: The device target, or None for the host.

    Returns:
      A command, with its `shape`.
    """
    name = target.name if target else "host"
    base = flags.commands[action, name]
    after, files = base.after, base.files
    if flags.layers:
        after = after + _user_flags(ctx, flags.layers, "link" if action == ACTIONS.device_link else "compile", target)
    if not target:
        after = after + for_host(base.sanitizers + after)
    elif action == ACTIONS.device_link and "-fsanitize=address" in base.sanitizers + after:
        files = depset(build.toolchain.device_asan, transitive = [files])
    return struct(before = base.before, after = after, files = files, options = base.options, shape = base.shape)
