"""This module judges whether a value could be a real credential, or only stands in for one."""

import re

from transform.core.lazy_regex import lazy_regex
from transform.core.secret_names import NAME_HINT, Suspicion, suspicion_of

_REFERENCE = lazy_regex(
    r"""
      \$\{.*\} | ^\$\{ | ^\$\w+$ | \$\(.*\) | ^%\w+%$      # a variable or a command of a shell
    | \{\{.*\}\} | \{(?:env|file): | ^\{\w*\}$             # a hole in a template
    | ^<.*>$ | ^\[.*\]$
    | ^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$                      # the name of a variable
    | ^\w+:// | ^[.~]/ | ^\.\w+/                           # an address or a path
    | ^\.{0,2}/(?!.*[+=])[a-z_.-]+/
    """,
    re.VERBOSE,
)
_CODE = lazy_regex(
    r"""
      ^[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*$ | ^[a-z_]{2,}(?:\.[a-z_]{2,})+\b  # an attribute
    | ^[A-Za-z_.]+[(\[](?:$|.*[)\]]\W*$)                               # a call or an index
    """,
    re.VERBOSE,
)
_PLACEHOLDER = lazy_regex(
    r"example|your|xxxx|\*\*\*|\.\.\.|placeholder|change_?me|redacted|dummy|sample|[_-]here"
    r"|^(?:pass(?:word)?|secret|required|optional|disabled)$",
    re.IGNORECASE,
)
_SHORTEST_CREDENTIAL = 6
_SHORTEST_QUOTED_WORD = 8
_SHORTEST_RANDOM = 10
_FEWEST_TURNS = 5
# In random text, a run of one class of characters is on average no longer than this.
_LONGEST_RUN_WITH_DIGITS = 4
_LONGEST_RUN_WITHOUT_DIGITS = 2.5

# This table for `bytes.translate` turns each letter into "a" and each digit into "0".
_CHARACTER_CLASSES = re.sub(rb"\d", b"0", re.sub(rb"[A-Za-z]", b"a", bytes(range(256))))
_LETTER_AFTER_DIGIT = b"0a"
_VERY_LONG_WORD = b"a" * 16
_WINDOW = 1 << 16


def is_credential(name: str, value: str, *, settings: bool, is_quoted: bool) -> bool:
    """Tell whether a value is a credential, given its name and whether it stands in settings."""
    suspicion = suspicion_of(name)
    if suspicion is Suspicion.HARMLESS:
        return False
    if len(value) < _SHORTEST_CREDENTIAL or not is_literal(value):
        return False
    # The password in "DB_PASSWORD": "hunter.two" only happens to look like code.
    is_environment_value = settings and is_quoted and name.isupper()
    may_be_code = _looks_up_a_credential(value) if is_environment_value else True
    if may_be_code and looks_like_code(value):
        return False
    if not settings:
        return suspicion is Suspicion.TELLING and looks_random(value)
    if suspicion is Suspicion.SUGGESTIVE:
        return looks_random(value)
    return name.isupper() or not _is_a_label(value, is_quoted=is_quoted)


def is_literal(value: str) -> bool:
    """Tell whether a value is meant as it stands, and is neither a reference nor a placeholder."""
    return not _REFERENCE.search(value) and not is_placeholder(value)


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.search(value) is not None


def looks_like_code(value: str) -> bool:
    return _CODE.search(value) is not None


def looks_random(value: str, shortest: int = _SHORTEST_RANDOM) -> bool:
    """Tell whether capitals, small letters and digits take turns more often than in words."""
    characters = re.sub(r"[^A-Za-z0-9]", "", value)
    if len(characters) < shortest:
        return False
    # A capital that starts a word is no turn, or every name in camel case would count.
    runs = re.findall(r"[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|[0-9]+", characters)
    turns = len(runs) - 1
    if turns < _FEWEST_TURNS:
        return False
    if re.search(r"[0-9a-fA-F]{16}", characters):
        return True
    longest_run = _LONGEST_RUN_WITHOUT_DIGITS if characters.isalpha() else _LONGEST_RUN_WITH_DIGITS
    return len(characters) <= longest_run * turns


def may_hold_a_random_word(text: bytes) -> bool:
    """Rule out most prose in one pass, which is far quicker than any regular expression."""
    for start in range(0, len(text), _WINDOW):  # a large text is not copied whole
        window = text[start : start + _WINDOW + len(_VERY_LONG_WORD)]
        classes = window.translate(_CHARACTER_CLASSES)
        if _LETTER_AFTER_DIGIT in classes or _VERY_LONG_WORD in classes:
            return True
    return False


def _looks_up_a_credential(code: str) -> bool:
    lowered = code.lower()
    return "env" in lowered or NAME_HINT.search(lowered) is not None


def _is_a_label(value: str, *, is_quoted: bool) -> bool:
    """Tell whether a value is a sentence or a plain word, as in `id-token: required`."""
    if " " in value:
        return True
    if not re.fullmatch(r"[A-Za-z]+\W*|[a-z]+(?:[_-][a-z]+)+\W*", value):
        return False
    if is_quoted and len(value) >= _SHORTEST_QUOTED_WORD:
        return False
    return not looks_random(value)
