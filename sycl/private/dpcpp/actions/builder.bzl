"""The one way to run the builder, the program behind every action of DPC++. toolchain/internal/builder has its source."""

load("//sycl/private:labels.bzl", "label_text")

visibility("//sycl/...")

# The peak of a pass is 330 MB for one small kernel and grows with templates.
# A device link runs up to four tools, each of 180 MB or less for small modules.
def _resources(_os, _inputs):
    return {"cpu": 1, "memory": 800}

_NO_COMMAND = struct(before = [], after = [], files = depset(), options = {})

def run_builder(ctx, toolchain, *, verb, options, inputs, outputs, command = _NO_COMMAND, compilation = None, unused = None, **kwargs):
    """Registers an action that runs the builder.

    Args:
      ctx: The rule context.
      toolchain: The `internal` of SyclToolchainInfo.
      verb: What the builder is to do. `builder VERB -help` lists a verb's flags.
      options: A dict of those flags. A list or depset repeats the flag; None leaves it out.
      inputs: A depset of the action's inputs.
      outputs: Its outputs.
      command: The compiler's flags and files, as command.bzl describes them.
      compilation: For a verb that reads a target's sources, the result of rules/sources.bzl.
      unused: For a pass, the file in which to list the inputs that it did not read.
      **kwargs: Passed on to ctx.actions.run.
    """
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    singles = ["-compiler", toolchain.compiler, "-root", toolchain.root, "-label", label_text(ctx.label)] + (["-unused", unused] if unused else [])
    for name, value in (command.options | options).items():
        if type(value) in ("list", "depset"):
            if value:
                args.add_all(value, before_each = "-" + name, expand_directories = False)
        elif value != None:
            singles += ["-" + name, value]
    args.add_all(singles, expand_directories = False)
    if compilation:
        args.add_all(compilation.headers, before_each = "-declared")
        args.add_all(compilation.additional_inputs, before_each = "-readable")

    # As in the C++ rules, a target's macros and directories go after the toolchain's flags and before the user's.
    args.add_all(["--"] + command.before)
    if compilation:
        _add_compilation(args, compilation, toolchain.cxx_includes)
    args.add_all(command.after)

    ctx.actions.run(
        executable = toolchain.builder,
        arguments = [verb, args],
        inputs = depset(compilation.additional_inputs if compilation else [], transitive = [inputs, command.files] + ([compilation.headers] if compilation else [])),
        outputs = outputs + ([unused] if unused else []),
        unused_inputs_list = unused,
        resource_set = _resources,
        toolchain = None,
        use_default_shell_env = True,
        **kwargs
    )

def _add_compilation(args, compilation, left_out):
    """Adds macros and include directories without flattening them during analysis."""
    cc = compilation.context
    args.add_all(cc.defines, format_each = "-D%s")
    args.add_all(compilation.local_defines, format_each = "-D%s")

    # Under the feature external_include_paths a directory is in two lists. GCC then takes it for the system's, and Clang does not.
    external = {directory: None for directory in cc.external_includes.to_list()}
    own = lambda directory: None if directory in external else directory
    args.add_all(cc.quote_includes, before_each = "-iquote", map_each = own, allow_closure = True)
    args.add_all(cc.includes, format_each = "-I%s", map_each = own, allow_closure = True)

    # The driver adds the SYCL headers itself, after their wrappers of standard headers.
    others = lambda directory: None if directory in left_out else directory
    args.add_all(cc.system_includes, before_each = "-isystem", map_each = others, allow_closure = True)
    args.add_all(cc.external_includes, before_each = "-isystem", map_each = others, allow_closure = True)
