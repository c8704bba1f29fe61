"""This module judges how strongly the name of a setting says that its value is a credential."""

from enum import Enum

from transform.core.lazy_regex import lazy_regex
from transform.core.names import words

NAME_HINT = lazy_regex(r"token|secret|pass|pw|key|auth|bearer|pat|cred|cookie|session|sig|salt|jwt")
"""A name in lower case that holds none of these is harmless."""

_TELLING = lazy_regex(r"token|secret|passw(?:or)?d|passphrase|authorization|bearer|apikey")
_SUGGESTIVE = lazy_regex(r"keys?|pass|pwd?|pat|auth|cred(?:ential)?s?|cookie|session|sig|salt|jwt")
_KINDS_OF_KEY = lazy_regex(r"api|access|secret|private|auth|license|subscription|account|master")
_TELLING_IN_CAPITALS = ("key", "pass", "pwd", "pw", "pat")
# After one of the words above, these say that the value is only about a credential.
_ABOUT = lazy_regex(
    r"file|path|dir|url|uri|endpoint|host|name|id|type|env|var|prefix|command|helper|method"
    r"|mode|provider|scopes?|limit|count|length|size|budget|ttl|expiry|timeout|hash|arn|ref"
)
_NOT_SECRET = lazy_regex(r"public|publishable|max|min")
_LOOKUP_KEY = lazy_regex(r"\b(?:cache|idempotency|library|component|project|sort|partition) key$")
# At the end of a name, these only tell one credential from another.
_QUALIFIER = lazy_regex(r"\d+|value|b64|base64|prod|production|dev|staging|test|old|new")
_END_OF_ACRONYM = lazy_regex(r"(?<=[A-Z])(?=[A-Z][a-z])")


class Suspicion(Enum):
    """A suspicion is what a name alone says about its value."""

    HARMLESS = "harmless"
    SUGGESTIVE = "suggestive"
    """The value may be a credential, as under `auth`."""
    TELLING = "telling"
    """The value is meant to be a credential, as under `API_KEY`."""


def suspicion_of(name: str) -> Suspicion:
    """Judge a name, mainly by its last word: `TOKEN_FILE` is a file, and no token."""
    parts = _significant_words(name)
    if parts[-2:] == ["secret", "id"]:
        return Suspicion.SUGGESTIVE
    if not parts or _is_about_a_credential(parts) or _is_no_secret(parts):
        return Suspicion.HARMLESS
    if _ends_in_a_credential(parts, in_capitals=name.isupper()):
        return Suspicion.TELLING
    if any(_is_telling(part) or _SUGGESTIVE.fullmatch(part) for part in parts):
        return Suspicion.SUGGESTIVE
    return Suspicion.HARMLESS


def _significant_words(name: str) -> list[str]:
    parts = [word.lower() for word in words(_END_OF_ACRONYM.sub(" ", name))]
    while parts and _QUALIFIER.fullmatch(parts[-1]):
        parts.pop()
    return parts


def _is_about_a_credential(parts: list[str]) -> bool:
    """Tell whether a word such as "file" follows the last word that hints at a credential."""
    for part in reversed(parts):
        if _ABOUT.fullmatch(part):
            return True
        if NAME_HINT.search(part):
            return False
    return False


def _is_no_secret(parts: list[str]) -> bool:
    if any(_NOT_SECRET.fullmatch(part) for part in parts):
        return True
    return _LOOKUP_KEY.search(" ".join(parts)) is not None


def _ends_in_a_credential(parts: list[str], *, in_capitals: bool) -> bool:
    last = parts[-1]
    if _is_telling(last):
        return True
    if len(parts) == 1:
        return False
    if last == "key" and _KINDS_OF_KEY.fullmatch(parts[-2]):
        return True
    return in_capitals and last in _TELLING_IN_CAPITALS


def _is_telling(word: str) -> bool:
    return _TELLING.search(word) is not None and word not in ("tokens", "tokenizer")
