"""Splits the raw items of a setting into words.

This is the first step in reading a setting. An *item* is one use of the flag or one element of the attribute, such
as "sm_80,RTX 4090". A *word* is one value in it, here "sm_80" and "RTX 4090".
"""

load(":settings/spelling.bzl", "listed")

visibility("//sycl/private/...")

OFF_WORDS = ["off", "false", "no", "n", "0"]

ON_WORDS = ["on", "true", "yes", "y", "1"]

# The most pieces that spaces make of one GPU's name.
_LONGEST_NAME = 7

def words(setting, items):
    """Splits the raw items of a setting into its values.

    An item that starts with OFF takes back those before it.

    Args:
      setting: The name of the setting.
      items: A list of strings.

    Returns:
      A list of non-empty strings.
    """
    found = []
    for item in items:
        for separator in ";\r\n".elems():
            item = item.replace(separator, ",")
        more = [word for phrase in item.split(",") for word in _split_at_spaces(setting, phrase)]
        if more and more[0].lower() in OFF_WORDS:
            found, more = [], more[1:]
        found.extend(more)
    return found

def _split_at_spaces(setting, phrase):
    """Keeps a name such as "RTX 4090" whole."""
    pieces = [piece for piece in phrase.replace("\t", " ").split(" ") if piece]
    found = []
    end = 0
    for start in range(len(pieces)):
        if start == end:
            ends = range(start + 2, min(start + _LONGEST_NAME, len(pieces)) + 1)
            end = max([start + 1] + [i for i in ends if listed(setting, " ".join(pieces[start:i]))])
            found.append(" ".join(pieces[start:end]))
    return found

def is_number(text, shortest, longest):
    """Returns whether text is a run of decimal digits of an allowed length."""
    return shortest <= len(text) and len(text) <= longest and not text.strip("0123456789")
