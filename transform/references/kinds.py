"""The kinds of text, which differ in how sure one can be that a word is a path."""

import re
from enum import Enum, auto

from transform.core.paths import basename, suffix
from transform.formats import markdown, structured

_PROSE_SUFFIXES = {".rst", ".adoc", ".html", ".htm", ".xhtml"}
_PROGRAM_SUFFIX = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|astro|rb|go|rs|java|kts?|swift|php|cs|[ch](?:pp)?|cc|"
    r"lua|dart|scala|exs?|s?css|less)"
)
_HISTORY = re.compile(r"(?:change(?:log|s)|history|news|release[-_]?notes)\b", re.IGNORECASE)
_PATTERN_LIST = re.compile(r"\.\w*ignore|\.gitattributes|CODEOWNERS")


class TextKind(Enum):
    PROSE = auto()
    HISTORY = auto()
    """A changelog, which tells how things were."""
    SETTINGS = auto()
    PROGRAM = auto()
    PATTERNS = auto()
    """A list such as .gitignore, in which a lone name matches in every folder."""
    SCRIPT = auto()
    """A shell script, a Makefile or any other text."""

    @classmethod
    def of(cls, path: str) -> "TextKind":
        if markdown.is_markdown(path) or suffix(path) in _PROSE_SUFFIXES:
            return cls.HISTORY if _HISTORY.match(basename(path)) else cls.PROSE
        if structured.is_structured(path):
            return cls.SETTINGS
        if _PROGRAM_SUFFIX.fullmatch(suffix(path)):
            return cls.PROGRAM
        return cls.PATTERNS if _PATTERN_LIST.fullmatch(basename(path)) else cls.SCRIPT

    @property
    def is_prose(self) -> bool:
        return self in (TextKind.PROSE, TextKind.HISTORY)
