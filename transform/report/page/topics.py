"""What needs a person, with nothing cut short."""

from collections.abc import Iterator

from transform.core.diagnostics import Severity
from transform.core.nodes import Value
from transform.report.topic import Topic, TopicItem
from transform.report.values import masked_conflict_hunks
from transform.sync.plan import Plan


def topic(found: Topic) -> Value:
    return {
        "title": found.title,
        "items": [_item(item) for item in found.items],
        "advice": found.advice,
        "severity": found.severity,
        "standing": found.standing,
    }


def _item(item: TopicItem) -> Value:
    return {
        "subject": item.subject,
        "remark": item.remark,
        "locations": item.locations,
        "conflict": str(item.conflict.place) if item.conflict else "",
        "listed": item.listed,
        "id": item.id,
        "command": item.command,
    }


def conflicts(plan: Plan) -> Iterator[Value]:
    """Yield both sides of each conflict. Topics and files name it by its place."""
    for change in plan.conflicts:
        if hunks := masked_conflict_hunks(change):
            yield {"place": str(change.place), "hunks": [hunk._asdict() for hunk in hunks]}


def warnings(plan: Plan) -> Iterator[Value]:
    """Yield the losses and other warnings that are about one file, of the source or the target."""
    for warning in plan.diagnostics:
        if warning.file and warning.severity is Severity.WARNING:
            yield {
                "file": warning.file,
                "line": warning.line,
                "message": warning.message,
                "loss": warning.loss,
                "agents": warning.agents,
                "id": warning.id,
            }
