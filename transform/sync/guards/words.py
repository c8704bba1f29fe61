"""The Kept guard for a text that is rewritten in place: nothing of it gets lost on the way.

It knows nothing of references or templates, and only compares the text before and after.
"""

import re
from collections.abc import Set
from urllib.parse import unquote

from transform.core.diagnostics import user_error
from transform.formats.front_matter import Page
from transform.sync.guards.missing import missing_value, quoted

_WORD = re.compile(r"[^\W_]+")
_PATH = re.compile(r"(?<![\w.%-])[\w.%-]*+/[\w./%-]*+")


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(unquote(text).lower()))


def refuse_lost_words(before: str, after: str, *retired: Set[str]) -> None:
    """Raise for the first line with a word that is gone, unless that is `retired` or in a path."""
    if before == after:
        return
    old_lines = before.split("\n")
    new_lines = set(after.split("\n"))
    changed = "\n".join(line for line in old_lines if line not in new_lines)
    successors = "\n".join(new_lines.difference(old_lines))
    # Most of a changed line stays, and splitting at spaces shows that far quicker than a regex.
    old_tokens = set(changed.split())
    new_tokens = set(successors.split())
    lost = _words_outside_paths(" ".join(old_tokens - new_tokens))
    lost -= words_of(" ".join(new_tokens - old_tokens))
    for words in retired:
        lost = lost - words
    if lost:
        lost -= words_of(successors)
    if not lost:
        return
    for number, line in enumerate(old_lines, 1):
        if line not in new_lines and lost & _words_outside_paths(line):
            raise user_error(f"would lose the line {quoted(line)}", "move it by hand", line=number)


def _words_outside_paths(text: str) -> set[str]:
    return words_of(_PATH.sub("", text))


def refuse_lost_lines(before: Page, after: Page) -> None:
    """Raise unless a template keeps each value, and each line in its order.

    A line may get a prefix, and a heading another level.
    """
    fix = 'have the template use all of "body", and take text out with "sections" or "replace"'
    if after.head != before.head and (missing := missing_value(dict(before.meta()), [after.text])):
        raise user_error(f"would lose {missing.what}", 'drop keys with "front_matter"', line=1)
    new_lines = iter(after.body.split("\n"))
    for number, line in enumerate(before.body.split("\n"), before.head.count("\n") + 1):
        kept = line.lstrip("#").rstrip()
        if kept and not any(kept in new for new in new_lines):
            raise user_error(f"would lose the line {quoted(line)}", fix, line=number)
