"""A plan as other people may see it: without the content of git-ignored files."""

from dataclasses import replace

from transform.core.files import File
from transform.sync.plan import Change, Plan, Write


def shareable(plan: Plan) -> Plan:
    """The report still says that such a file changes, but not how."""
    if not any(write.private for write in plan.writes) and not plan.conflicts:
        return plan
    changes = tuple(map(_without_values, plan.changes))
    return replace(plan, changes=changes, writes=tuple(map(_without_data, plan.writes)))


def _without_values(change: Change) -> Change:
    return change._replace(conflict_hunks=(), values=None) if change.ignored else change


def _without_data(write: Write) -> Write:
    if not write.private:
        return write
    before, after = (file and File(b"", file.mode) for file in (write.before, write.after))
    return write._replace(before=before, after=after)
