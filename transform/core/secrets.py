"""Find literal credentials, so that reports can mask them and plans can refuse to spread them.

A value is judged by the name that it stands under first, and by its own form second.
"""

import re
from collections.abc import Iterator
from enum import Enum

from transform.core.conflicts import find_conflicts, side_lines
from transform.core.names import words
from transform.core.token_shapes import PREFIXED, PRIVATE_KEY, UNMISTAKABLE

MASK = "********"

# Files that hold one person's settings, and never belong in a shared tree.
PRIVATE_FILE = re.compile(
    r"(?:^|/)(?:\.env(?!\.(?:example|sample|template)$)(?:\.[^/]+)?"
    r"|[^/]+\.local\.(?:md|json|toml|ya?ml))$",
    re.IGNORECASE,
)

_TELLING = re.compile(r"token|secret|passw(?:or)?d|passphrase|authorization|bearer|apikey")
_SUGGESTIVE = re.compile(r"keys?|pass|pwd?|pat|auth|cred(?:ential)?s?|cookie|session|sig|salt|jwt")
_KINDS_OF_KEY = re.compile(r"api|access|secret|private|auth|license|subscription|account|master")
# After one of the words above, these say that the value is only about a credential.
_ABOUT = re.compile(
    r"file|path|dir|url|uri|endpoint|host|name|id|type|env|var|prefix|command|helper|method"
    r"|mode|provider|scopes?|limit|count|length|size|budget|ttl|expiry|timeout|hash|arn|ref"
)
_NOT_SECRET = re.compile(r"public|publishable|max|min")
_LOOKUP_KEY = re.compile(r"\b(?:cache|idempotency|project|sort|partition) key$")
# At the end of a name, these only tell one credential from another.
_QUALIFIER = re.compile(r"\d+|value|b64|base64|prod|production|dev|staging|test|old|new")

_NAME_PART = re.compile(
    r"token|secret|pass|pw|key|auth|bearer|pat|cred|cookie|session|sig|salt|jwt"
)
_NAME_START = re.compile(r"[\w.-]*\Z", re.ASCII)
# `NAME=x`, `"name": "x"`, `--name x`, `"--name", "x"` and `Bearer x`
_VALUE = re.compile(
    r"""(?P<name>[\w.-]{0,60}+)
    (?:\\?["']?[ \t]*[:=][ \t]*|(?P<apart>["']?,\s{0,80}|\n[ \t]*-[ ]|[ \t]+))
    (?P<quote>\\?["']|)(?i:(?:bearer|basic|token|bot|ssws|apikey)[ ])?""",
    re.VERBOSE | re.ASCII,
)
_QUOTED = {
    '"': re.compile(r'(?:[^"\\\n]|\\.){1,4096}+(?=")'),
    "'": re.compile(r"[^'\n]{1,4096}+(?=')"),
}
_UNQUOTED = re.compile(r"""(?:(?![&;]\w+=|[,;]\s|\\[n"])[!#-&(-_a-~]){1,4096}""")
_IN_A_URL = re.compile(r"""://(?:[^\s/:@"']{0,100}:([^\s/"']{3,200})|(\w{20,200}))@""")
_AS_A_USER = re.compile(r"""(?<![\w-])(?:-u|--user)["',\s]{1,80}[\w.@-]{1,100}:([^\s"']{6,200})""")
_LONG_WORD = re.compile(r"[\w+/=.:~-]{20,}", re.ASCII)

_REFERENCE = re.compile(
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
_CODE = re.compile(
    r"""
      ^[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*$ | ^[a-z_]{2,}(?:\.[a-z_]{2,})+\b  # an attribute
    | ^[A-Za-z_.]+[(\[](?:$|.*[)\]]\W*$)                               # a call or an index
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"example|your|xxxx|\*\*\*|\.\.\.|placeholder|change_?me|redacted|dummy|sample|[_-]here"
    r"|^(?:pass(?:word)?|secret|required|optional|disabled)$",
    re.IGNORECASE,
)
_SHORTEST = 6

# Letters become "a" and digits "0". Most prose has no random word, and this finds that out fastest.
_CLASSES = re.sub(rb"\d", b"0", re.sub(rb"[A-Za-z]", b"a", bytes(range(256))))
_SIGNS_OF_RANDOMNESS = b"0a", b"a" * 16


class _Name(Enum):
    HARMLESS = "harmless"
    SUGGESTIVE = "suggestive"
    TELLING = "telling"


def mask(text: str) -> str:
    """Hide everything that may be a credential. The number of lines stays the same."""
    if "<<<<<<<" not in text:
        return _masked(text)
    # Conflict markers part a value from the line that gives it away, so each side is read alone.
    raw, lines = text.split("\n"), _masked(text).split("\n")
    for side in side_lines(len(raw), find_conflicts(raw)):
        masked = _masked("\n".join(raw[index] for index in side)).split("\n")
        for index, line in zip(side, masked, strict=False):
            if line != raw[index]:
                lines[index] = line
    return "\n".join(lines)


def secret_lines(text: str, *, settings: bool) -> list[int]:
    """The lines that hold a credential, counted from 1.

    In `settings` any literal under a telling name counts. Prose and code are full of examples,
    so there the value must also look random.
    """
    if not settings:
        classes = text.encode("ascii", "replace").translate(_CLASSES)
        if not any(sign in classes for sign in _SIGNS_OF_RANDOMNESS):
            return []
    lines, line, done = [], 1, 0
    for start, _ in sorted(_spans(text, settings=settings)):
        line += text.count("\n", done, start)
        lines.append(line)
        done = start
    return list(dict.fromkeys(lines))


def _masked(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in sorted(_spans(text, settings=True)):
        if end > done:
            start = max(start, done)
            pieces += text[done:start], re.sub(r"[^\r\n]+", MASK, text[start:end])
            done = end
    return "".join(pieces) + text[done:]


def _spans(text: str, *, settings: bool) -> Iterator[tuple[int, int]]:
    yield from _by_name(text, settings=settings)
    yield from _by_form(text)
    for found in _IN_A_URL.finditer(text):
        value = found[1] or found[2]
        if (
            _is_literal(value)
            and not _CODE.search(value)
            and ((settings and found[1]) or _looks_random(value))
        ):
            yield found.span(1 if found[1] else 2)
    for found in _AS_A_USER.finditer(text):
        if _is_literal(found[1]) and _looks_random(found[1]):
            yield found.span(1)


def _by_name(text: str, *, settings: bool) -> Iterator[tuple[int, int]]:
    lowered = text.encode("ascii", "replace").lower().decode()  # offsets stay those of `text`
    position = 0
    while part := _NAME_PART.search(lowered, position):
        position = part.end()
        found = _VALUE.match(text, part.start())
        if found is None:
            continue
        start = _NAME_START.search(text, max(0, part.start() - 60), part.start())
        name = (start[0] if start else "") + found["name"]
        position = found.end("name")
        if found["apart"] is not None and not (name.startswith("--") or name.lower() == "bearer"):
            continue
        if start and text.endswith("${", 0, start.start()):
            continue  # a reference, with a default
        value = _QUOTED.get(found["quote"], _UNQUOTED).match(text, found.end())
        if value and _is_credential(name, value[0], settings, is_quoted=bool(found["quote"])):
            position = value.end()
            yield value.span()


def _is_credential(name: str, value: str, settings: bool, *, is_quoted: bool) -> bool:
    kind = _kind_of(name)
    if kind is _Name.HARMLESS or len(value) < _SHORTEST or not _is_literal(value):
        return False
    is_a_variable_value = settings and is_quoted and name.isupper()
    if _CODE.search(value) and (not is_a_variable_value or _names_a_lookup(value)):
        return False
    if not settings:
        return kind is _Name.TELLING and _looks_random(value)
    if kind is _Name.SUGGESTIVE:
        return _looks_random(value)
    if " " in value:
        return name.isupper()  # under any other name, it is a label or a sentence
    is_a_word = re.fullmatch(r"[A-Za-z]+\W*|[a-z]+(?:[_-][a-z]+)+\W*", value) is not None
    return (
        not is_a_word or name.isupper() or (is_quoted and len(value) >= 8) or _looks_random(value)
    )


def _names_a_lookup(code: str) -> bool:
    return "env" in code.lower() or _NAME_PART.search(code.lower()) is not None


def _kind_of(name: str) -> _Name:
    """The last word says what a name stands for: `TOKEN_STORE` is a store, and no token."""
    parts = [word.lower() for word in words(re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])", " ", name))]
    while parts and _QUALIFIER.fullmatch(parts[-1]):
        parts.pop()
    if parts[-2:] == ["secret", "id"]:
        return _Name.SUGGESTIVE
    last = max((n for n, part in enumerate(parts) if _NAME_PART.search(part)), default=0)
    if not parts or any(map(_ABOUT.fullmatch, parts[last:])):
        return _Name.HARMLESS
    if any(map(_NOT_SECRET.fullmatch, parts)) or _LOOKUP_KEY.search(" ".join(parts)):
        return _Name.HARMLESS
    if _is_telling(parts[-1]):
        return _Name.TELLING
    if len(parts) > 1 and parts[-1] == "key" and _KINDS_OF_KEY.fullmatch(parts[-2]):
        return _Name.TELLING
    if len(parts) > 1 and name.isupper() and parts[-1] in ("key", "pass", "pwd", "pw", "pat"):
        return _Name.TELLING
    if any(_is_telling(part) or _SUGGESTIVE.fullmatch(part) for part in parts):
        return _Name.SUGGESTIVE
    return _Name.HARMLESS


def _is_telling(word: str) -> bool:
    return _TELLING.search(word) is not None and word not in ("tokens", "tokenizer")


def _by_form(text: str) -> Iterator[tuple[int, int]]:
    for word in _LONG_WORD.finditer(text):
        for found in PREFIXED.finditer(text, *word.span()):
            if _looks_random(found["rest"], run=16) and not _PLACEHOLDER.search(found[0]):
                yield found.span()
        for found in UNMISTAKABLE.finditer(text, *word.span()):
            if not _PLACEHOLDER.search(found[0]):
                yield found.span()
    for found in PRIVATE_KEY.finditer(text):
        yield found.span(1)


def _is_literal(value: str) -> bool:
    return not (_REFERENCE.search(value) or _PLACEHOLDER.search(value))


def _looks_random(value: str, run: int = 10) -> bool:
    """Whether capitals, small letters and digits take turns more often than they do in words."""
    characters = re.sub(r"[^A-Za-z0-9]", "", value)
    if len(characters) < run:
        return False
    # A capital that starts a word is no turn, or every name in camel case would count.
    stretches = re.findall(r"[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|[0-9]+", characters)
    turns = len(stretches) - 1
    is_hexadecimal = re.search(r"[0-9a-fA-F]{16}", characters) is not None
    longest_average = 4 if re.search(r"[0-9]", characters) else 2.5
    return turns >= 5 and (is_hexadecimal or longest_average * turns >= len(characters))
