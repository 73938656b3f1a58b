"""Words of a setting: splitting them, looking them up, and finding the nearest."""

load(":catalogue.bzl", "MAX_COMPARED", "MESSAGES", "SEPARATORS", "SPELLINGS")

_LOWER_CASE = {
    setting: {text.lower(): name for text, name in spellings.items()}
    for setting, spellings in SPELLINGS.items()
}

def message(key, *args):
    """Returns one of the catalogue's messages, filled in."""
    return MESSAGES[key].format(*args)

def words(items):
    """Splits the raw items of a setting into its values.

    Args:
      items: A list of strings.

    Returns:
      A list of non-empty strings.
    """
    text = " ".join(items)
    for separator in SEPARATORS.elems():
        text = text.replace(separator, " ")
    return [word for word in text.split(" ") if word]

def listed(setting, word):
    """Returns the canonical name behind a listed spelling in lower case, or ""."""
    return _LOWER_CASE[setting].get(word, "")

def is_number(text, shortest, longest):
    """Returns whether text is a run of decimal digits of an allowed length."""
    return shortest <= len(text) and len(text) <= longest and not text.strip("0123456789")

def nearest(setting, word):
    """Finds the spelling that is the fewest edits from a word.

    Among equals, the one that shares the longest beginning with it wins.

    Args:
      setting: The name of the setting.
      word: A wrong value, in lower case.

    Returns:
      The spelling.
    """
    word = word[:MAX_COMPARED]
    best, best_score = "", 0
    for text in SPELLINGS[setting]:
        # A difference in length is at least that many edits.
        if best and abs(len(text) - len(word)) * (MAX_COMPARED + 1) - len(word) >= best_score:
            continue
        score = _distance(word, text.lower()) * (MAX_COMPARED + 1) - _common_prefix(word, text.lower())
        if not best or score < best_score:
            best, best_score = text, score
    return best

def _distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a.elems()):
        above, row = row, [i + 1]
        for j, y in enumerate(b.elems()):
            row.append(min(above[j] + (0 if x == y else 1), above[j + 1] + 1, row[j] + 1))
    return row[-1]

def _common_prefix(a, b):
    shorter = min(len(a), len(b))
    for n in range(shorter):
        if a[n] != b[n]:
            return n
    return shorter
