"""The plan as workflow commands, which GitHub Actions shows at their file and line."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Severity
from transform.core.files import read_file
from transform.core.git import git_root
from transform.core.paths import inside
from transform.formats.lines import differences, split_lines
from transform.report import Style, attention, summary
from transform.report.commands import commands
from transform.report.hunks import content, shown
from transform.report.line_numbers import LineNumbers
from transform.report.summary import clipped, plural
from transform.report.terminal import escape_unsafe
from transform.sync.plan import Action, Change, Plan, Role

_OF_A_KIND = 50
"""GitHub shows only the first few, and the rest would flood the log."""
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    level: str
    title: str
    message: str
    path: str = ""
    """Relative to the target."""
    line: int = 0

    def command(self, target: str) -> str:
        """A file that is not in the repository is named in the message instead."""
        properties, message = {"title": self.title}, self.message
        location = os.path.normpath(os.path.join(target, self.path))
        path = inside(git_root(target) or target, location)
        if self.path and path and os.path.isfile(location):
            properties = {"file": path, "line": str(self.line or 1), **properties}
        elif self.path:
            message = f"{self.path}{f':{self.line}' * bool(self.line)}: {message}"
        listed = ",".join(
            f"{k}={escape_unsafe(v).translate(_IN_PROPERTY)}" for k, v in properties.items()
        )
        return f"::{self.level} {listed}::{escape_unsafe(message).translate(_IN_MESSAGE)}\n"


def render(plan: Plan, style: Style) -> bytes:
    layout = cache(partial(_layout, plan.target))
    edits = plan.having(Action.KEEP_EDIT, Action.KEEP_DELETED)
    warnings = [d for d in plan.diagnostics if d.severity is Severity.WARNING and d.code != "loss"]
    tolerated = "error" if style.strict else ""
    kinds = [
        (_conflict(change, layout(change.place.path)) for change in plan.conflicts),
        _commands(plan, layout),
        _drift(plan),
        (_hand_edit(change, layout(change.place.path), tolerated) for change in edits),
        (_diagnostic(loss, tolerated) for loss in plan.losses),
        map(_diagnostic, warnings),
        _unmapped(plan),
    ]
    return _written(kinds, plan.target, summary.verdict(plan, strict=style.strict))


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    title = attention.refusal(errors).title
    return _written([map(_diagnostic, errors)], os.path.realpath(target), title)


def _written(kinds: Iterable[Iterator[Annotation]], target: str, verdict: str) -> bytes:
    lines: list[str] = []
    for kind in kinds:
        lines += (annotation.command(target) for annotation in islice(kind, _OF_A_KIND))
        if next(kind, None):
            lines.append("There are more of this kind; --format json lists all.\n")
    return "".join([*lines, f"{verdict}.\n"]).encode()


def _layout(target: str, path: str) -> LineNumbers:
    return LineNumbers(path, content(read_file(f"{target}/{path}", path)) or "")


def _conflict(change: Change, layout: LineNumbers) -> Annotation:
    within = max(0, change.conflict_hunks[0].line - 1) if change.conflict_hunks else 0
    message = f"{change.place} {change.reason}\n{attention.both_sides(change)}".rstrip()
    line = layout.first_line(change.place) + within
    return Annotation("error", "Conflict", message, change.place.path, line)


def _hand_edit(change: Change, layout: LineNumbers, level: str) -> Annotation:
    message, line = f"{change.place} was {change.reason}", layout.first_line(change.place)
    return Annotation(level or "notice", "Hand edit", message, change.place.path, line)


def _commands(plan: Plan, layout: Callable[[str], LineNumbers]) -> Iterator[Annotation]:
    for path, keys, text in commands(plan):
        line = next(iter(layout(path).key_lines(keys)), 0) if keys else 0
        yield Annotation("warning", "Will run", text or "is executable", path, line)


def _drift(plan: Plan) -> Iterator[Annotation]:
    writes = [
        write for write in plan.writes if not (write.ignored or write.optional or plan.applied)
    ]
    for write in [write for write in writes if write.role is Role.CONTENT] or writes:
        old, new = (split_lines(content(file) or "") for file in (write.before, write.after))
        first = next((gone.start + 1 for gone, _ in differences(old, new)), 0)
        message = f'"transform apply" would {write.action} this file'
        if write.before and write.after and write.role is Role.CONTENT:
            message += f"\n{clipped(shown(write).text, 2000)}"
        yield Annotation("error", "Out of sync", message.rstrip(), write.path, min(first, len(old)))


def _unmapped(plan: Plan) -> Iterator[Annotation]:
    for job in plan.jobs:
        if paths := job.coverage.unmapped:
            message = f"{job.name} has no rule for {plural(len(paths), 'source file')}"
            yield Annotation("warning", "Unmapped", "\n".join([message, *paths[:_OF_A_KIND]]))


def _diagnostic(found: Diagnostic, level: str = "") -> Annotation:
    title = found.code.replace("-", " ").capitalize() or "Error"
    return Annotation(
        level or _LEVELS[found.severity], title, found.message, found.file, found.line
    )
