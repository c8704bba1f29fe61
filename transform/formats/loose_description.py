"""This module tells the lines of a description from the keys after it.

People paste example dialogues into a description without quotes or indentation. Lines such as
`Context: ...` and `user: "..."` then look like keys.
"""

import re
from collections.abc import Sequence

from transform.core.lazy_regex import lazy_regex

# Outside an example, these are keys in any letter case.
_SETTINGS = frozenset(
    {
        "allowed-tools",
        "alwaysapply",
        "applyto",
        "argument-hint",
        "color",
        "description",
        "disallowedtools",
        "globs",
        "hooks",
        "mode",
        "model",
        "name",
        "paths",
        "permission",
        "permissionmode",
        "readonly",
        "skills",
        "tools",
    }
)
_SPEAKERS = frozenset({"user", "assistant", "commentary"})
_USUAL_KEY = lazy_regex(r"[a-z_$][\w.$-]*")
_EXAMPLE_TAG = lazy_regex(r"</?example>", re.IGNORECASE)
_PROSE_AT_THE_MARGIN = lazy_regex(r"\n[^\s#-]")


def continuing_entries(description: str, following: Sequence[tuple[str, str]]) -> int:
    """Count the entries, given as key and value, that are really more of the description."""
    count = _length_of_dialogue(description, following)
    is_prose = count > 0 or _PROSE_AT_THE_MARGIN.search(description) is not None
    # A line such as "Note: ..." is a key too, unless there is prose around it.
    for number, (key, value) in enumerate(following[count:], start=count + 1):
        if _USUAL_KEY.fullmatch(key) or key.lower() in _SETTINGS:
            break
        is_prose = is_prose or _PROSE_AT_THE_MARGIN.search(value) is not None
        if is_prose:
            count = number
    return count


def _length_of_dialogue(description: str, following: Sequence[tuple[str, str]]) -> int:
    """Count the entries up to the last one that is speech or stands in an example."""
    length = 0
    is_in_example = _leaves_example_open(description, was_open=False)
    has_passed_setting = False
    for number, (key, value) in enumerate(following, start=1):
        line = f"{key}:{value}"
        is_setting = key.lower() in _SETTINGS
        if is_setting and not is_in_example:
            break
        # Only a closing tag shows that a setting was part of an example.
        has_passed_setting = has_passed_setting or is_setting
        if is_in_example and "</" in line and _EXAMPLE_TAG.search(line):
            length = number
            has_passed_setting = False
        elif _is_speech(key, value) and not has_passed_setting:
            length = number
        is_in_example = _leaves_example_open(line, was_open=is_in_example)
    return length


def _leaves_example_open(text: str, *, was_open: bool) -> bool:
    tags = _EXAMPLE_TAG.findall(text)
    return not tags[-1].startswith("</") if tags else was_open


def _is_speech(key: str, value: str) -> bool:
    if key.startswith("<"):  # as in "<example>Context: ..."
        return True
    is_sentence = " " in value.partition("\n")[0].strip()
    return key.lower() in _SPEAKERS and is_sentence
