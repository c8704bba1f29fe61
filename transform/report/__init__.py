"""Render a plan as text, a patch, Markdown, HTML, JSON or GitHub annotations.

Each format is a module of the same name, with the function `render`. All but `text` and `diff`
also have `render_errors`. The command line imports this file at start-up, so the formats and the
engine are imported only when a report is made.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from transform.core.diagnostics import Diagnostic
from transform.report.style import Format, Style

if TYPE_CHECKING:
    from transform.sync.plan import Plan

__all__ = ["Format", "Style", "format_errors", "format_plan"]


def format_plan(plan: "Plan", format: Format | str = Format.TEXT, **style: Any) -> bytes:
    """Return a report in UTF-8; only a patch may hold other bytes. Keywords are `Style`'s."""
    from transform.report.sharing import shareable

    if format != Format.DIFF:
        plan = _with_agents(plan)
    # Text is for whoever runs the command. A patch leaves ignored files out by itself.
    if format not in (Format.TEXT, Format.DIFF):
        plan = shareable(plan)
    report: bytes = _renderer(format).render(plan, Style(**style))
    return report


def _with_agents(plan: "Plan") -> "Plan":
    if plan.agents or not plan.writes:
        return plan
    from transform.jobs.agents import compare_agents  # a run with nothing to do is spared it

    return replace(plan, agents=compare_agents(plan))


def format_errors(errors: Sequence[Diagnostic], format: Format | str, target: str) -> bytes:
    """Return the report of a run that was refused. It is empty for text and for a patch."""
    if format in (Format.TEXT, Format.DIFF):
        return b""
    report: bytes = _renderer(format).render_errors(errors, target)
    return report


def _renderer(format: Format | str) -> ModuleType:
    return import_module(f"{__name__}.{Format(format)}")
