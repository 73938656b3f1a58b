"""Writes labels for messages, wherever the rules fail or warn."""

visibility("//sycl/...")

def label_text(label):
    """Returns a label as users write it: `//pkg:x` in the main repository, where str() and format() put two at-signs first.

    fail() and print() shorten a label only if it is an argument by itself, which
    does not serve a message that is put together in one place and raised in another.

    Args:
      label: A Label.

    Returns:
      A string. A label of another repository keeps its canonical form, which Bazel's command line accepts too.
    """
    return str(label) if label.workspace_name else "//{}:{}".format(label.package, label.name)
