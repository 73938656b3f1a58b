"""Reports a user's mistake without a Starlark traceback."""

def report(ctx, message):
    """Fails the analysis of a target. Unlike fail() it returns, and so should the caller.

    Bazel gives rules no direct way to raise a plain error. An undefined Make
    variable raises one, of the form "in X attribute of RULE: $(Y) not defined",
    and X is free text.

    Args:
      ctx: The rule context.
      message: What is wrong and how to mend it.
    """
    ctx.expand_make_variables("the SYCL set-up:\n\n{}\n\nHence in an".format(message), "$(SYCL_SETUP)", {})
