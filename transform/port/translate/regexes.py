"""What can be told of a regular expression before it runs."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from transform.port.model.source import Refusal, literal_text, unsupported

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]", re.DOTALL)
_MAY_SKIP_A_GROUP = re.compile(r"\)(?:[?*]|\{[0,])|\||\(\?<?!")
"""This matches an optional group, an alternative, or a negative lookaround."""
_CAPTURING_GROUP = re.compile(r"\((?!\?)|\(\?P<")
_UNSUPPORTED = {
    "a conditional group": r"\(\?\(",
    "an atomic group": r"\(\?>",
    "a possessive quantifier": r"[*+?}]\+",
    "a flag for one group": r"\(\?[a-zA-Z-]+:",
}


class Groups(NamedTuple):
    number: int
    may_be_missing: bool


def groups_of(node: ast.expr) -> Groups | None:
    """Return what is known of a pattern's groups, or None unless the pattern is written out."""
    pattern = _pattern_text(node)
    if pattern is None:
        return None
    structure = _ESCAPE_OR_CLASS.sub("x", pattern)
    for feature, syntax in _UNSUPPORTED.items():
        if re.search(syntax, structure):
            raise unsupported(node, f"a pattern with {feature}", "write it without")
    if any(map(_may_skip_a_capture, _repeated_groups(structure))):
        # Python keeps what it captured in an earlier repetition, and JavaScript forgets that.
        what = "a pattern that repeats a group with an optional group in it"
        raise unsupported(node, what, "write the inner one as (?:...)")
    try:
        with warnings.catch_warnings(action="ignore"):
            number = re.compile(pattern).groups
    except re.error as error:
        if isinstance(node, ast.JoinedStr):  # what it inserts may complete the pattern
            return None
        raise Refusal(node, f"the pattern is invalid: {error}", "fix it", is_final=True) from None
    return Groups(number, may_be_missing=_MAY_SKIP_A_GROUP.search(structure) is not None)


def _repeated_groups(structure: str) -> Iterator[str]:
    """Yield what stands inside each group that may match more than once."""
    openings = []
    for index, character in enumerate(structure):
        if character == "(":
            openings.append(index)
        elif character == ")" and openings:
            start = openings.pop() + 1
            if structure.startswith(("*", "+", "{"), index + 1):
                yield structure[start:index]


def _may_skip_a_capture(structure: str) -> bool:
    return bool(_CAPTURING_GROUP.search(structure) and _MAY_SKIP_A_GROUP.search(structure))


def _pattern_text(node: ast.expr) -> str | None:
    if not isinstance(node, ast.JoinedStr):
        return literal_text(node)
    pattern = ""
    for part in node.values:
        text = literal_text(part)
        # An inserted value is taken for a digit, which is valid as plain text and as a count.
        pattern += "1" if text is None else text
    return pattern
