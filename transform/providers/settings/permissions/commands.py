"""Patterns for shell commands.

In the neutral syntax `*` is any text. If the only one follows a space at the end, the words
before it also match alone: `git *` matches `git` and `git log`, but not `gitk`.
"""

import re

from transform.core.lazy_regex import lazy_regex
from transform.providers.profile.slots import fill_slots, slot_pattern
from transform.providers.settings.permissions.model import Fit, PermissionFormat, Spelling

_ANY_ARGUMENTS = " *"
_END_OF_A_WORD = r"(\s|$)"
_SPECIAL_IN_A_REGEX = r"[\\^$.*+?()[\]{}|/]"
_SIMPLE_REGEX = lazy_regex(
    r"\^(?P<text>(?:\\[^\w\s]|\\s\+?|\.\*|[^\\^$.*+?()[\]{}|])++)(?P<end>\$|\\b|\(\\s\|\$\)|)"
)


def spell(pattern: str, fmt: PermissionFormat) -> Spelling | None:
    words = pattern.removesuffix(_ANY_ARGUMENTS)
    is_a_prefix = words != pattern and "*" not in words
    if fmt.commands == "regex":
        regex = f"^{_escaped(words)}{_END_OF_A_WORD}" if is_a_prefix else f"^{_escaped(pattern)}$"
        return Spelling([fill_slots(fmt.regex, regex)])
    if fmt.commands == "arguments":
        return _with_arguments(pattern, words, is_a_prefix=is_a_prefix)
    if fmt.commands == "glob" and is_a_prefix and not fmt.bare_commands:
        return _as_glob(pattern, words, fmt)._replace(values=[words, pattern])
    if fmt.commands == "glob":
        return _as_glob(words + fmt.any_arguments if is_a_prefix else pattern, words, fmt)

    start = words.removesuffix("*")
    if "*" in start:
        return None
    ends_inside_a_word = start != words
    if fmt.commands == "start":
        return Spelling([start], Fit.SAME if ends_inside_a_word else Fit.WIDER)
    if not set("'\"\\$|&;<>").isdisjoint(start):
        return None  # the agent compares the words after the shell has read them
    if ends_inside_a_word:
        return Spelling([start], Fit.NARROWER)
    return Spelling([start], Fit.SAME if is_a_prefix else Fit.WIDER)


def _as_glob(glob: str, words: str, fmt: PermissionFormat) -> Spelling:
    """Agents differ on whether an inner ` *` may match nothing, and on `?`."""
    is_alike = "*" not in words.removesuffix("*") and "?" not in words
    is_exact = fmt.exact or "*" in glob
    return Spelling([glob], Fit.SAME if fmt.open or (is_alike and is_exact) else Fit.WIDER)


def _with_arguments(pattern: str, words: str, *, is_a_prefix: bool) -> Spelling | None:
    first, _, arguments = pattern.partition(" ")
    if not set("*?:").isdisjoint(first):
        return None
    if first == words:
        return Spelling([first], Fit.SAME if is_a_prefix else Fit.WIDER)
    if is_a_prefix:
        return Spelling([words.replace(" ", ":", 1), f"{first}:{arguments}"])
    return Spelling([f"{first}:{arguments}"], Fit.WIDER if "?" in arguments else Fit.SAME)


def _escaped(pattern: str) -> str:
    pieces = (re.sub(_SPECIAL_IN_A_REGEX, r"\\\g<0>", piece) for piece in pattern.split("*"))
    return ".*".join(pieces)


def understand(text: str, fmt: PermissionFormat) -> list[str | None]:
    """Return the neutral patterns for one of an agent's, or None in place of one."""
    pattern = _neutral(text.strip(), fmt)
    if pattern and pattern.endswith(_ANY_ARGUMENTS) and pattern.count("*") > 1 and not fmt.open:
        return [pattern, pattern.removesuffix(_ANY_ARGUMENTS)]
    return [pattern]


def _neutral(text: str, fmt: PermissionFormat) -> str | None:
    if fmt.commands == "regex":
        regex = slot_pattern(fmt.regex).fullmatch(
            text.removesuffix("i") if text[0] == "/" else text
        )
        return _from_regex(regex["x"]) if regex else text + _ANY_ARGUMENTS
    if fmt.last_wins and "?" in text:
        return None  # there it stands for any one character
    if fmt.commands == "start":
        return text + "*"
    if fmt.commands == "words":
        return None if "*" in text else text + _ANY_ARGUMENTS
    if text.endswith(":*") and (fmt.commands == "arguments" or not fmt.last_wins):
        text = text.removesuffix(":*") + _ANY_ARGUMENTS
    if fmt.commands == "arguments" and ":" in text.partition(" ")[0]:
        return text.replace(":", " ", 1)
    is_exact = fmt.exact and fmt.commands == "glob"
    return text if is_exact or "*" in text else text + _ANY_ARGUMENTS


def _from_regex(regex: str) -> str | None:
    match = _SIMPLE_REGEX.fullmatch(regex)
    if match is None or r"\*" in regex:
        return None
    text = re.sub(r"\\s\+?", " ", match["text"]).replace(".*", "*")
    ending = {"$": "", "": "*"}.get(match["end"], _ANY_ARGUMENTS)
    return re.sub(r"\\(.)", r"\1", text) + ending
