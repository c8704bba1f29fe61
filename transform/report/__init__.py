"""One plan, several renderings."""

from collections.abc import Sequence
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from transform.core.diagnostics import Diagnostic
    from transform.sync.plan import Plan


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
    allow_secrets: bool = False
    """Let a patch show credentials and git-ignored files. Other formats always mask credentials."""
    diff_lines: int | None = None
    """With more lines of diff than this, text gives the summary alone."""
    characters: int = 65_000
    """The most that Markdown may take. A GitHub comment holds 65,536."""


def format_plan(plan: "Plan", format: Format | str = Format.TEXT, **style: Any) -> bytes:
    """A report in UTF-8. Only a patch may hold other bytes. Keywords are those of `Style`."""
    from transform.report.sharing import shareable

    # Text is for whoever runs the command. A patch leaves ignored files out by itself.
    if format not in (Format.TEXT, Format.DIFF):
        plan = shareable(plan)
    report: bytes = _renderer(format).render(plan, Style(**style))
    return report


def format_errors(errors: Sequence["Diagnostic"], format: Format | str, target: str) -> bytes:
    """The report of a run that was refused. Text and patches have none."""
    if format in (Format.TEXT, Format.DIFF):
        return b""
    report: bytes = _renderer(format).render_errors(errors, target)
    return report


def _renderer(format: Format | str) -> Any:
    return import_module(f"{__name__}.{Format(format)}")
