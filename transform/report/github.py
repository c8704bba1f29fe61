"""The plan as annotations, which GitHub Actions shows at their file and line."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from transform.core.diagnostics import Diagnostic, Severity
from transform.core.files import read_file
from transform.formats.lines import differences, split_lines
from transform.report import agents, attention, conflicts, summary
from transform.report.annotations import Annotation, Level
from transform.report.commands import new_commands
from transform.report.file_diff import diff_file, file_text
from transform.report.line_numbers import LineNumbers
from transform.report.style import Style
from transform.report.terminal import escape_log_commands, one_line
from transform.report.wording import clipped, join_nonempty, plural
from transform.sync.plan import Action, FailOn, Plan, Role, Write

_MAX_OF_A_KIND = 50
"""GitHub shows only the first few annotations, and the rest would flood the log."""
_MAX_DIFF_CHARACTERS = 2000
_LEVELS: dict[Severity, Level] = {
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.NOTE: "notice",
}

LineNumbersOf = Callable[[str], LineNumbers]


def render(plan: Plan, style: Style) -> bytes:
    line_numbers = cache(partial(_read_line_numbers, plan.target))
    warnings = attention.diagnostics_besides_losses(plan, Severity.WARNING)
    others = [warning for warning in warnings if warning.code != "unresolved"]
    # These are generators, so that no file is read for an annotation past the limit.
    kinds = [
        _conflicts(plan, line_numbers),
        _wider_access(plan),
        _commands(plan, line_numbers),
        _files_out_of_sync(plan),
        _hand_edits(plan, line_numbers, strict=style.strict),
        _diagnostics(others),
    ]
    may_fail = {
        FailOn.LOSS: _diagnostics(plan.losses, as_errors=style.strict),
        FailOn.UNRESOLVED: _diagnostics(plan.unresolved),
        FailOn.UNMAPPED: _unmapped(plan),
    }
    failures = []
    for kind in plan.failures:
        for annotation in may_fail.pop(kind):
            failures.append(annotation._replace(level="error").workflow_command(plan.target))
    verdict = summary.verdict(plan, strict=style.strict)
    log = _log([*kinds, *may_fail.values()], plan.target)
    return "".join([_opening(plan, verdict), *failures, log]).encode()


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    verdict = attention.refusal(errors).title
    log = _log([_diagnostics(errors)], os.path.realpath(target))
    return f"{verdict}.\n{log}".encode()


def _opening(plan: Plan, verdict: str) -> str:
    lines = [f"{verdict}.", summary.own_text(plan)]
    for row in agents.rows(plan):
        facts = join_nonempty("; ", f"always-on tokens {row.always_on}", row.changes, row.limits)
        lines.append(f"{row.agent}: {facts}")
    return escape_log_commands("".join(f"{one_line(line)}\n" for line in lines if line))


def _log(kinds: Iterable[Iterator[Annotation]], target: str) -> str:
    lines = []
    for annotations in kinds:
        for written, annotation in enumerate(annotations):
            if written == _MAX_OF_A_KIND:
                lines.append("There are more of this kind; --format json lists all.\n")
                break
            lines.append(annotation.workflow_command(target))
    return "".join(lines)


def _read_line_numbers(target: str, path: str) -> LineNumbers:
    file = read_file(f"{target}/{path}", path)
    return LineNumbers(path, file_text(file) or "")


def _conflicts(plan: Plan, line_numbers: LineNumbersOf) -> Iterator[Annotation]:
    for change, item in zip(plan.conflicts, conflicts.topic(plan).items, strict=True):
        place = change.place
        line = line_numbers(place.path).first_line(place)
        if change.conflict_hunks and change.conflict_hunks[0].line:
            line += change.conflict_hunks[0].line - 1
        message = f"{place} {item.remark}\n{item.command}\n{conflicts.excerpt(change)}".rstrip()
        yield Annotation("error", "Conflict", message, path=place.path, line=line)


def _wider_access(plan: Plan) -> Iterator[Annotation]:
    for item in attention.wider_access(plan).items:
        yield Annotation("warning", "Wider access", f"{item.subject} {item.remark}")


def _commands(plan: Plan, line_numbers: LineNumbersOf) -> Iterator[Annotation]:
    for command in new_commands(plan):
        line = 0
        if command.keys:
            line = min(line_numbers(command.path).key_lines(command.keys), default=0)
        message = command.text or "is executable"
        yield Annotation("warning", "Will run", message, path=command.path, line=line)


def _files_out_of_sync(plan: Plan) -> Iterator[Annotation]:
    if plan.applied:
        return
    required = [write for write in plan.writes if not (write.ignored or write.optional)]
    content = [write for write in required if write.role is Role.CONTENT]
    # Our own records are named only if nothing else explains why the check fails.
    for write in content or required:
        message = f'"transform apply" would {write.action} this file'
        if write.action is Action.UPDATE and write.role is Role.CONTENT:
            message += "\n" + clipped(diff_file(write).text, _MAX_DIFF_CHARACTERS)
        line = _first_changed_line(write)
        yield Annotation("error", "Out of sync", message.rstrip(), path=write.path, line=line)


def _first_changed_line(write: Write) -> int:
    """Return the line of the present file at which the first change is, or 0 if there is none."""
    old = split_lines(file_text(write.before) or "")
    new = split_lines(file_text(write.after) or "")
    for removed, _ in differences(old, new):
        return min(removed.start + 1, len(old))
    return 0


def _hand_edits(plan: Plan, line_numbers: LineNumbersOf, *, strict: bool) -> Iterator[Annotation]:
    level: Level = "error" if strict else "notice"
    for change in plan.having(Action.KEEP_EDIT, Action.KEEP_DELETED):
        place = change.place
        line = line_numbers(place.path).first_line(place)
        message = f"{place} was {change.reason}"
        yield Annotation(level, "Hand edit", message, path=place.path, line=line)


def _diagnostics(
    diagnostics: Iterable[Diagnostic], *, as_errors: bool = False
) -> Iterator[Annotation]:
    for diagnostic in diagnostics:
        fails = as_errors or diagnostic.code == "budget"
        yield Annotation(
            level="error" if fails else _LEVELS[diagnostic.severity],
            title=diagnostic.code.replace("-", " ").capitalize() or "Error",
            message=diagnostic.message,
            path=diagnostic.file,
            line=diagnostic.line,
        )


def _unmapped(plan: Plan) -> Iterator[Annotation]:
    for job in plan.jobs:
        paths = plan.unmapped(job)
        if paths:
            heading = f"{job.name} has no rule for {plural(len(paths), 'source file')}"
            listed = paths if FailOn.UNMAPPED in plan.fail_on else paths[:_MAX_OF_A_KIND]
            yield Annotation("warning", "Unmapped", "\n".join([heading, *listed]))
