"""The Kept guard for a text that is rewritten in place: no word of it gets lost on the way.

It knows nothing of references or templates, and only compares the text before and after.
"""

import re
from collections.abc import Set
from urllib.parse import unquote

from transform.core.diagnostics import user_error
from transform.sync.guards.missing import quoted

_WORD = re.compile(r"[^\W_]+")
_PATH = re.compile(r"(?<![\w.%-])[\w.%-]*+/[\w./%-]*+")


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(unquote(text).lower()))


def refuse_lost_words(
    before: str, after: str, *retired: Set[str], fix: str = "move it by hand"
) -> None:
    """Raise for the first line with a word that is gone, unless that is `retired` or in a path."""
    if before == after:
        return
    old_lines = before.split("\n")
    new_lines = set(after.split("\n"))
    successors = words_of("\n".join(new_lines.difference(old_lines)))
    for number, line in enumerate(old_lines, 1):
        if line in new_lines:
            continue
        lost = words_of(_PATH.sub("", line)) - successors
        if any(all(word not in words for words in retired) for word in lost):
            raise user_error(f"would lose the line {quoted(line)}", fix, line=number)
