"""What a caller can choose about a report."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Format(StrEnum):
    TEXT = "text"
    DIFF = "diff"
    MARKDOWN = "markdown"
    HTML = "html"
    JSON = "json"
    GITHUB = "github"


class Style(NamedTuple):
    diffs: bool = True
    """Show each file's diff, and not only the summary."""
    show: Sequence[str] = ()
    """Show the diffs of these files, folders or globs only. A patch is always whole."""
    color: bool = False
    strict: bool = False
    """Count hand edits and losses as failures, as `check --strict` does."""
    allow_secrets: bool = False
    """Let a patch show credentials and git-ignored files. Other formats always mask credentials."""
    lines: int | None = None
    """Text is cut to this many lines, unless `show` is given."""
    width: int | None = None
    """Text is wrapped at this many columns."""
    characters: int = 65_000
    """Markdown is cut to this length. A GitHub comment holds 65,536 characters."""
