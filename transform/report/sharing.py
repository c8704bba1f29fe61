"""Keep the content of git-ignored files out of the reports that other people may see."""

from dataclasses import replace

from transform.core.files import File
from transform.sync.plan import Change, Plan, Write


def shareable(plan: Plan) -> Plan:
    """Return a plan that tells that a git-ignored file changes, but not how."""
    if not any(write.private for write in plan.writes) and not plan.conflicts:
        return plan
    return replace(
        plan,
        changes=tuple(_shareable_change(change) for change in plan.changes),
        writes=tuple(_shareable_write(write) for write in plan.writes),
    )


def _shareable_change(change: Change) -> Change:
    if not change.ignored:
        return change
    return change._replace(conflict_hunks=(), values=None)


def _shareable_write(write: Write) -> Write:
    if not write.private:
        return write
    return write._replace(before=_emptied(write.before), after=_emptied(write.after))


def _emptied(file: File | None) -> File | None:
    return File(b"", file.mode) if file else None
