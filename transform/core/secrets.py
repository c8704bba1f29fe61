"""This module finds literal credentials, so that reports mask them and plans do not spread them.

A credential gives itself away by the name that it stands under, by its own shape, or by its
position in a URL or a login.
"""

import re
from collections.abc import Iterator

from transform.core.conflicts import find_conflicts, side_lines
from transform.core.lazy_regex import lazy_regex
from transform.core.secret_names import NAME_HINT
from transform.core.secret_values import (
    is_credential,
    is_literal,
    is_placeholder,
    looks_like_code,
    looks_random,
    may_hold_a_random_word,
)
from transform.core.token_shapes import PREFIXED, PRIVATE_KEY, SHORTEST_AFTER_PREFIX, UNMISTAKABLE

MASK = "********"

# These files hold one person's settings, and never belong in a shared tree.
PRIVATE_FILE = lazy_regex(
    r"(?:^|/)(?:\.env(?!\.(?:example|sample|template)$)(?:\.[^/]+)?"
    r"|[^/]+\.local\.(?:md|json|toml|ya?ml))$",
    re.IGNORECASE,
)

_Span = tuple[int, int]

_BATCH_SIZE = 1 << 16
_LONGEST_NAME_START = 60
_NAME_START = lazy_regex(r"[\w.-]*\Z", re.ASCII)
# This matches up to the x in `NAME=x`, `"name": "x"`, `--name x`, `"--name", "x"` and `Bearer x`.
_UP_TO_THE_VALUE = lazy_regex(
    r"""(?P<name>[\w.-]{0,60}+)
    (?:\\?["']?[ \t]*[:=][ \t]*|(?P<gap>["']?,\s{0,80}|\n[ \t]*-[ ]|[ \t]+))
    (?P<quote>\\?["']|)(?i:(?:bearer|basic|token|bot|ssws|apikey)[ ])?""",
    re.VERBOSE | re.ASCII,
)
_QUOTED_VALUES = {
    '"': re.compile(r'(?:[^"\\\n]|\\.){1,4096}+(?=")'),
    "'": re.compile(r"[^'\n]{1,4096}+(?=')"),
}
_UNQUOTED_VALUE = lazy_regex(r"""(?:(?![&;]\w+=|[,;]\s|\\[n"])[!#-&(-_a-~]){1,4096}""")
_URL_LOGIN = lazy_regex(
    r"""://(?:[^\s/:@"']{0,100}:(?P<password>[^\s/"']{3,200})|(?P<token>\w{20,200}))@"""
)
_USER_OPTION = lazy_regex(
    r"""(?<![\w-])(?:-u|--user)["',\s]{1,80}[\w.@-]{1,100}:(?P<password>[^\s"']{6,200})"""
)
_LONG_WORD = lazy_regex(r"[\w+/=.:~-]{20,}", re.ASCII)


def mask(text: str) -> str:
    """Hide everything that may be a credential. The number of lines stays the same."""
    masked = _masked(text)
    if "<<<<<<<" not in text:
        return masked

    # Conflict markers part a value from the line that gives it away, so each side is read alone.
    lines = text.split("\n")
    masked_lines = masked.split("\n")
    for numbers in side_lines(len(lines), find_conflicts(lines)):
        side = "\n".join(lines[number] for number in numbers)
        for number, masked_line in zip(numbers, _masked(side).split("\n"), strict=False):
            if masked_line != lines[number]:
                masked_lines[number] = masked_line
    return "\n".join(masked_lines)


def secret_lines(text: str, *, settings: bool) -> list[int]:
    """Return the lines that hold a credential, counted from 1.

    In `settings` any literal under a telling name counts. Prose and code are full of examples,
    so there the value must also look random.
    """
    if not settings and not may_hold_a_random_word(text.encode("ascii", "replace")):
        return []
    return _lines_of(_credentials(text, settings=settings), text)


def secret_lines_in_bytes(content: bytes, *, settings: bool) -> list[int]:
    """Do as `secret_lines` does, for content in any encoding that extends ASCII."""
    if not settings and not may_hold_a_random_word(content):
        return []
    text = content.decode("latin-1")  # any bytes are valid Latin-1
    return _lines_of(_credentials(text, settings=settings), text)


def _lines_of(spans: list[_Span], text: str) -> list[int]:
    lines = set()
    line = 1
    position = 0
    for start, _ in spans:
        line += text.count("\n", position, start)
        lines.add(line)
        position = start
    return sorted(lines)


def _masked(text: str) -> str:
    pieces = []
    position = 0
    for start, end in _credentials(text, settings=True):
        if end <= position:
            continue
        start = max(start, position)
        pieces.append(text[position:start])
        pieces.append(re.sub(r"[^\r\n]+", MASK, text[start:end]))
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def _credentials(text: str, *, settings: bool) -> list[_Span]:
    """Return the span of each credential, in order. Spans may overlap."""
    spans = [
        *_by_name(text, settings=settings),
        *_by_shape(text),
        *_in_urls(text, settings=settings),
        *_in_user_options(text),
    ]
    return sorted(spans)


def _by_name(text: str, *, settings: bool) -> Iterator[_Span]:
    position = 0
    # Searching for a hint and then looking around it is much quicker than matching every name.
    for hint in _hints(text):
        lead = _UP_TO_THE_VALUE.match(text, hint) if hint >= position else None
        if lead is None:
            continue
        position = lead.end("name")
        name_start = _name_start(text, hint)
        name = text[name_start:position]
        is_assigned = lead["gap"] is None
        if not (is_assigned or name.startswith("--") or name.lower() == "bearer"):
            continue
        if text.endswith("${", 0, name_start):
            continue  # a reference, with a default
        quote = lead["quote"]
        value = _QUOTED_VALUES.get(quote, _UNQUOTED_VALUE).match(text, lead.end())
        if value and is_credential(name, value[0], settings=settings, is_quoted=bool(quote)):
            position = value.end()
            yield value.span()


def _hints(text: str) -> Iterator[int]:
    """Yield the offset of each hint at a name. A large text is not copied whole."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BATCH_SIZE) + 1 or len(text)
        # Unlike `str.lower`, this keeps every offset.
        lowered = text[start:end].encode("ascii", "replace").lower().decode()
        for hint in NAME_HINT.finditer(lowered):
            yield start + hint.start()
        start = end


def _name_start(text: str, offset: int) -> int:
    """Return where the name starts that an offset lies in."""
    found = _NAME_START.search(text, max(0, offset - _LONGEST_NAME_START), offset)
    return found.start() if found else offset


def _by_shape(text: str) -> Iterator[_Span]:
    # The patterns for tokens are slow, so they only see words that are long enough.
    for word in _LONG_WORD.finditer(text):
        start, end = word.span()
        for token in PREFIXED.finditer(text, start, end):
            if looks_random(token["rest"], SHORTEST_AFTER_PREFIX) and not is_placeholder(token[0]):
                yield token.span()
        for token in UNMISTAKABLE.finditer(text, start, end):
            if not is_placeholder(token[0]):
                yield token.span()
    for key in PRIVATE_KEY.finditer(text):
        yield key.span("body")


def _in_urls(text: str, *, settings: bool) -> Iterator[_Span]:
    for login in _URL_LOGIN.finditer(text):
        group = "password" if login["password"] else "token"
        value = login[group]
        if not is_literal(value) or looks_like_code(value):
            continue
        if (settings and group == "password") or looks_random(value):
            yield login.span(group)


def _in_user_options(text: str) -> Iterator[_Span]:
    for login in _USER_OPTION.finditer(text):
        if is_literal(login["password"]) and looks_random(login["password"]):
            yield login.span("password")
