"""What in a plan needs a person, most pressing first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Severity
from transform.core.paths import suffix
from transform.core.secrets import mask
from transform.report.commands import commands
from transform.report.summary import clipped, plural
from transform.report.values import conflict_hunks
from transform.sync.editors.merge import marked
from transform.sync.plan import Action, Change, Plan
from transform.sync.reasons import Reason

_EXCERPT_LINES = 40
_BY_CODE = ("loss", "unresolved")


class TopicItem(NamedTuple):
    """Any of these may be, or quote, users' text."""

    subject: str = ""
    remark: str = ""
    places: Sequence[str] = ()
    excerpt: str = ""

    def where(self, quoted: Callable[[str], str] = str) -> str:
        """Few places beside a subject, which they only help to find. More beside a remark."""
        named = self.places[: 1 if self.subject else 3]
        more = len(self.places) - len(named)
        return ", ".join(map(quoted, named)) + f" and {more:,} more" * bool(more)


class Topic(NamedTuple):
    title: str
    items: list[TopicItem]
    advice: Sequence[str] = ()
    severity: Severity = Severity.WARNING
    standing: bool = True
    """Whether every run says it again, also one that changes nothing."""


def topics(plan: Plan) -> list[Topic]:
    warnings = [d for d in plan.diagnostics if d.severity is Severity.WARNING]
    others = _by_message(d for d in warnings if d.code not in _BY_CODE)
    found = [
        _conflicts(plan),
        _commands(plan),
        _losses(plan.losses),
        Topic(plural(len(others), "warning"), others),
        _unmapped(plan),
        _unresolved([d for d in warnings if d.code == "unresolved"]),
        _follow_ups(plan),
    ]
    return [topic for topic in found if topic.items]


def notes(plan: Plan) -> Topic:
    """What needs nobody, but explains a result."""
    noted = (d for d in plan.diagnostics if d.severity is Severity.NOTE and d.code != "loss")
    items = _by_message(noted)
    return Topic(plural(len(items), "note"), items, severity=Severity.NOTE)


def refusal(errors: Sequence[Diagnostic]) -> Topic:
    title = f"{plural(len(errors), 'error')}, so nothing is written"
    items = [
        TopicItem(remark=error.message, places=[error.location] * bool(error.file))
        for error in errors
    ]
    return Topic(title, items, severity=Severity.ERROR)


def both_sides(change: Change) -> str:
    lines = "".join(map(marked, conflict_hunks(change))).split("\n")[:-1]
    kept = [clipped(line, 400) for line in lines[:_EXCERPT_LINES]]
    if rest := len(lines) - len(kept):
        kept.append(f"and {plural(rest, 'more line')}")
    return "\n".join(kept)


def _conflicts(plan: Plan) -> Topic:
    items = [TopicItem(str(c.place), c.reason, excerpt=both_sides(c)) for c in plan.conflicts]
    ways = list(_ways_out(plan))
    return Topic(plural(len(items), "conflict"), items, ways, Severity.ERROR, standing=False)


def _ways_out(plan: Plan) -> Iterator[str]:
    in_markers = [change for change in plan.conflicts if _is_in_markers(change)]
    if in_markers:
        yield "Keep what you want of each side, take the markers out, and apply again."
    if len(in_markers) < len(plan.conflicts):
        yield "Edit the file until it agrees with the source, or change the source."
    if any(change.why is Reason.GENERATED_AND_EDITED for change in plan.conflicts):
        yield '"transform adopt PATH" carries an edit back to the source.'
    if not in_markers and any(map(_can_mark, plan.conflicts)):
        yield "Apply with --on-conflict markers to have both sides in the file."
    if plan.blocked:
        yield "Apply with --on-conflict skip to write all the rest."
    yield "Apply with --on-conflict overwrite to take the source; undo brings yours back."


def _is_in_markers(change: Change) -> bool:
    return change.marked or change.why is Reason.UNRESOLVED_MARKERS


def _can_mark(change: Change) -> bool:
    return any(hunk.line for hunk in change.conflict_hunks) and suffix(change.place.path) != ".json"


def _commands(plan: Plan) -> Topic:
    places: dict[str, list[str]] = {}
    items = []
    for command in commands(plan):
        if command.text:
            places.setdefault(command.text, []).append(command.where)
        else:
            items.append(TopicItem(command.path, "is executable"))
    items[:0] = (TopicItem(text, places=where) for text, where in places.items())
    advice = ["Read each one: it runs with the rights of whoever starts the agent."]
    return Topic(f"{plural(len(items), 'command')} that will run", items, advice, standing=False)


def _losses(losses: list[Diagnostic]) -> Topic:
    title = "1 loss" if len(losses) == 1 else f"{len(losses):,} losses"
    commonest = sorted(_by_message(losses), key=lambda item: -len(item.places))
    return Topic(f"{title} in conversion", commonest)


def _unmapped(plan: Plan) -> Topic:
    items = [
        TopicItem(path, f"in {job.name}" * (len(plan.jobs) > 1))
        for job in plan.jobs
        for path in job.coverage.unmapped
    ]
    advice = ['These stay behind. In a mapping, add a rule for each, or a "skip" with a reason.']
    return Topic(f"{plural(len(items), 'source file')} unmapped", items, advice)


def _unresolved(warnings: list[Diagnostic]) -> Topic:
    places: dict[str, list[str]] = {}
    for warning in warnings:
        places.setdefault(warning.subject, []).append(warning.location)
    commonest = sorted(places.items(), key=lambda entry: (-len(entry[1]), entry[0]))
    title = f"{plural(len(places), 'reference')} left as written"
    if len(warnings) > len(places):
        title += f", in {len(warnings):,} places"
    advice = [
        'Correct each in the source, or give its new place under "references" in the mapping.'
    ]
    return Topic(title, [TopicItem(text, places=where) for text, where in commonest], advice)


def _follow_ups(plan: Plan) -> Topic:
    """What is left to do by hand is said once, when a job first writes."""
    creating = {change.job for change in plan.having(Action.CREATE)}
    starting = [job for job in plan.jobs if job.is_first_run and job.name in creating]
    texts = [text for job in starting for text in job.follow_ups]
    items = [TopicItem(remark=mask(" ".join(text.split()))) for text in texts]
    return Topic(f"{plural(len(items), 'thing')} to do by hand", items, standing=False)


def _by_message(diagnostics: Iterable[Diagnostic]) -> list[TopicItem]:
    places: dict[str, list[str]] = {}
    for diagnostic in diagnostics:
        places.setdefault(diagnostic.message, []).extend(filter(None, [diagnostic.location]))
    return [TopicItem(remark=message, places=where) for message, where in places.items()]
