"""Make up a name or a description where a document has none that an agent takes."""

import re

from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.names import kebab
from transform.providers.model import Document
from transform.sync.units import digest

_NAME_LENGTH = 64
_DIGEST_LENGTH = 6
_SUMMARY_LENGTH = 200
_FIRST_LINE_OF_TEXT = lazy_regex(r"^[#>\s]*(\w.*)", re.MULTILINE)


def slug(name: str, *, ascii_only: bool = False) -> str:
    """Return a name that skills and subagents may have."""
    usable = re.sub(r"[^\x00-\x7f]", " ", name) if ascii_only else name
    text = kebab(usable)
    if not text:
        raise user_error(f'"{name}" has no letter or digit that a name may hold', "rename it")
    if len(text) <= _NAME_LENGTH:
        return text
    ending = "-" + digest(text.encode())[:_DIGEST_LENGTH]
    return text[: _NAME_LENGTH - len(ending)].rstrip("-") + ending


def summary(document: Document) -> str:
    """Return the first line of the text, to stand in for a missing description."""
    line = _FIRST_LINE_OF_TEXT.search(document.body)
    if line is None:
        return document.name
    text = line[1].strip()
    if len(text) > _SUMMARY_LENGTH:
        start = text[:_SUMMARY_LENGTH]
        sentences, stop, _ = start.rpartition(". ")
        text = f"{sentences}." if stop else start.rpartition(" ")[0] or start
    return without_long_dashes(text)


def without_long_dashes(description: str) -> str:
    """Shorten each `---`, at which some agents end the front matter wherever it stands."""
    return re.sub(r"-{3,}", "--", description)
