"""The result of `explain`, as text."""

from transform.provenance.results import Explanation, Provenance, State
from transform.report.terminal import escape_log_commands, one_line
from transform.sync.plan import Action

_WAS_EDITED = {
    State.PRISTINE: "no",
    State.EDITED: "yes, by hand",
    State.DELETED: "deleted by hand",
    State.SEEDED: "it was written once, and is yours to edit",
    State.UNWRITTEN: "the job has not written it yet",
    State.UNRECORDED: "unknown: no record is kept, as after --once",
}
_NEXT_APPLY = {
    Action.CREATE: "writes it",
    Action.UPDATE: "updates it",
    Action.MERGE: "merges the edit with a change in the source",
    Action.MOVE: "moves it",
    Action.OVERWRITE: "overwrites it",
    Action.DELETE: "deletes it",
    Action.ADOPT: "adopts it",
    Action.RELEASE: "releases it",
    Action.KEEP_EDIT: "keeps the edit",
    Action.KEEP_DELETED: "leaves it deleted",
    Action.CONFLICT: 'meets a conflict; "transform plan" shows both sides',
    Action.UNCHANGED: "changes nothing",
}
_MAX_NAMED_SOURCES = 5


def explanation_text(explanation: Explanation) -> str:
    lines: list[str] = []
    for unit in sorted(explanation.units, key=_first_line):
        if lines:
            lines.append("")
        lines += _describe_unit(unit, explanation.sources.get(unit.job, ""))

    if explanation.feeds:
        lines.append(f"{explanation.path} is a source of:")
        for change in explanation.feeds:
            lines.append(f"  {change.place}, by {change.origin.rule} in the job {change.job}")
    elif not explanation.units:
        asked = f"{explanation.path}:{explanation.line}" if explanation.line else explanation.path
        lines.append(f"{asked} is yours: no job wrote it.")
    return escape_log_commands("".join(f"{one_line(line)}\n" for line in lines))


def _first_line(unit: Provenance) -> int:
    return unit.lines[0] if unit.lines else 0


def _describe_unit(unit: Provenance, job_source: str) -> list[str]:
    facts = {
        "job": unit.job,
        "rule": unit.origin.rule,
        "source": _sources(unit, job_source),
        "edited": _was_edited(unit),
        "next apply": _NEXT_APPLY[unit.next_action] if unit.next_action else "",
    }
    rows = [f"  {label:10}  {fact}" for label, fact in facts.items() if fact]
    return [_heading(unit), *rows]


def _heading(unit: Provenance) -> str:
    if not unit.place.part or not unit.lines:
        return str(unit.place)
    if len(unit.lines) == 1:
        return f"{unit.place}, line {unit.lines[0]}"
    return f"{unit.place}, lines {unit.lines[0]}-{unit.lines[-1]}"


def _sources(unit: Provenance, job_source: str) -> str:
    paths = unit.origin.sources
    if not paths:
        return ""
    if unit.source_line:
        text = unit.source_line
    else:
        text = ", ".join(paths[:_MAX_NAMED_SOURCES])
        if len(paths) > _MAX_NAMED_SOURCES:
            text += f" and {len(paths) - _MAX_NAMED_SOURCES:,} more"
    return text if job_source == "." else f"{text}, in {job_source}"


def _was_edited(unit: Provenance) -> str:
    answer = _WAS_EDITED[unit.state]
    if unit.line_edited is None:
        return answer
    if unit.line_edited:
        return f"{answer}, this line included"
    return f"{answer}, but not this line"
