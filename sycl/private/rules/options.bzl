"""Expands the flags and macros in a target's attributes as the C++ rules do.

sources.bzl calls this first. The toolchain's `target_flags` gets the result as `options`.
"""

load("//sycl/private:labels.bzl", "label_text")
load("//sycl/private:overrides.bzl", "VENDORS")

visibility("//sycl/...")

_LOCATION_ATTRIBUTES = ["additional_compiler_inputs", "additional_linker_inputs", "data", "deps", "srcs"]

def expand_options(ctx):
    """Expands locations and Make variables, and splits into words.

    Args:
      ctx: The rule context.

    Returns:
      A dict with a list for each attribute.
    """
    options = {}
    for name in ["conlyopts", "copts", "cxxopts", "defines", "linkopts", "local_defines"] + [vendor + "_copts" for vendor in VENDORS]:
        options[name] = []
        for value in getattr(ctx.attr, name, []):
            text = expand(ctx, name, value)
            words = [text] if name.endswith(("copts", "cxxopts", "conlyopts")) and "no_copts_tokenization" in ctx.features else ctx.tokenize(text)
            if name.endswith("defines") and len(words) != 1:
                fail("{} of {} has {}, which is not one word. Quote it as for a shell.".format(name, label_text(ctx.label), repr(value)))
            options[name] += words
    return options

def expand(ctx, attribute, value):
    """Expands locations and Make variables in one value of an attribute.

    Args:
      ctx: The rule context.
      attribute: The attribute's name, for errors.
      value: The text.

    Returns:
      The expanded text.
    """
    if "$" not in value:
        return value
    targets = {target.label: target for name in _LOCATION_ATTRIBUTES for target in getattr(ctx.attr, name, [])}

    # "$$" is a literal dollar sign, also before "(location ...)", so the text between those is expanded piece by piece.
    return "$".join([
        ctx.expand_make_variables(attribute, ctx.expand_location(piece, targets.values()), {"BINDIR": ctx.bin_dir.path, "GENDIR": ctx.bin_dir.path})
        for piece in value.split("$$")
    ])
