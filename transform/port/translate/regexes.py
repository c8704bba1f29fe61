"""What can be told of a regular expression before it runs."""

import ast
import re
import warnings
from typing import NamedTuple

from transform.port.model.source import Refusal, literal_text, unsupported

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]", re.DOTALL)
_MAY_SKIP_A_GROUP = re.compile(r"\)(?:[?*]|\{[0,])|\||\(\?<?!")
"""This matches an optional group, an alternative, or a negative lookaround."""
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
    try:
        with warnings.catch_warnings(action="ignore"):
            number = re.compile(pattern).groups
    except re.error as error:
        if isinstance(node, ast.JoinedStr):  # what it inserts may complete the pattern
            return None
        raise Refusal(node, f"the pattern is invalid: {error}", "fix it", is_final=True) from None
    return Groups(number, may_be_missing=_MAY_SKIP_A_GROUP.search(structure) is not None)


def _pattern_text(node: ast.expr) -> str | None:
    if not isinstance(node, ast.JoinedStr):
        return literal_text(node)
    pattern = ""
    for part in node.values:
        text = literal_text(part)
        # An inserted value is taken for a digit, which is valid as plain text and as a count.
        pattern += "1" if text is None else text
    return pattern
