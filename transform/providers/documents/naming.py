"""Names and descriptions for what has none that an agent takes."""

import re

from transform.core.diagnostics import user_error
from transform.core.names import kebab
from transform.providers.model import Document
from transform.sync.units import digest

_NAME_LENGTH = 64


def slug(name: str, *, ascii_only: bool = False) -> str:
    """A name that skills and subagents may have."""
    text = kebab(re.sub(r"[^\x00-\x7f]", " ", name) if ascii_only else name)
    if not text:
        raise user_error(f'"{name}" has no letter or digit that a name may hold', "rename it")
    if len(text) <= _NAME_LENGTH:
        return text
    return f"{text[: _NAME_LENGTH - 7].rstrip('-')}-{digest(text.encode())[:6]}"


def summary(document: Document) -> str:
    """Stands in for a missing description: the first line of the text."""
    first = re.search(r"^[#>\s]*(\w.*)", document.body, re.MULTILINE)
    return re.sub(r"-{3,}", "--", first[1].strip()[:200]) if first else document.name
