"""explain."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from transform.cli import options as o
from transform.cli.output import emit, print_diagnostics

if TYPE_CHECKING:
    from transform.provenance.explain import Explanation, Provenance

app = typer.Typer()

_STATES = {
    "pristine": "no",
    "edited": "yes, by hand",
    "deleted": "deleted by hand",
    "seeded": "it was written once, and is yours to edit",
    "unwritten": "the job has not written it yet",
    "unrecorded": "unknown: no record is kept, as after --once",
}
_LINE_STATES = {True: ", this line included", False: ", but not this line", None: ""}
_NEXT = {
    "unchanged": "changes nothing",
    "create": "writes it",
    "keep-edit": "keeps the edit",
    "keep-deleted": "leaves it deleted",
    "merge": "merges the edit with a change in the source",
    "conflict": 'meets a conflict; "transform plan" shows both sides',
    "move": "moves it",
}
_SOURCES = 5


@app.command(epilog=o.examples("explain AGENTS.md", "explain agents/critic.md:40"))
def explain(
    place: Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="A target or source file.")],
    target: o.Target = None,
) -> None:
    """Tell where a text came from, and whether it was edited."""
    from dataclasses import replace

    from transform.api.explain import explain
    from transform.core.diagnostics import Severity
    from transform.report.terminal import escape_log_commands, one_line

    path, _, line = place.rpartition(":")
    if not (path and line.isdecimal()) or os.path.exists(place):
        path, line = place, "0"
    found = explain(path, int(line), target=target)
    print_diagnostics(replace(obstacle, severity=Severity.WARNING) for obstacle in found.obstacles)
    emit(escape_log_commands("".join(f"{one_line(row)}\n" for row in _rows(found))))


def _rows(found: "Explanation") -> Iterator[str]:
    for index, unit in enumerate(sorted(found.units, key=lambda unit: list(unit.lines[:1]))):
        yield from [""] * bool(index)
        yield _heading(unit)
        facts = _facts(unit, found.sources.get(unit.job, ""))
        yield from (f"  {name:10}  {fact}" for name, fact in facts.items() if fact)
    if not (found.units or found.feeds):
        place = f"{found.path}:{found.line}" if found.line else found.path
        yield f"{place} is yours: no job wrote it."
    if found.feeds:
        yield f"{found.path} is a source of:"
        yield from (f"  {c.place}, by {c.origin.rule} in the job {c.job}" for c in found.feeds)


def _heading(unit: "Provenance") -> str:
    if not (unit.lines and unit.place.part):
        return str(unit.place)
    first, last = unit.lines[0], unit.lines[-1]
    return f"{unit.place}, " + (f"line {first}" if first == last else f"lines {first}-{last}")


def _facts(unit: "Provenance", root: str) -> dict[str, str]:
    sources = unit.origin.sources
    named = unit.source_line or ", ".join(sources[:_SOURCES])
    if not unit.source_line and len(sources) > _SOURCES:
        named += f" and {len(sources) - _SOURCES:,} more"
    action = unit.next_action
    return {
        "job": unit.job,
        "rule": unit.origin.rule,
        "source": named and (named if root == "." else f"{named}, in {root}"),
        "edited": _STATES[unit.state] + _LINE_STATES[unit.line_edited],
        "next apply": _NEXT.get(action, f"{action}s it") if action else "",
    }
