"""List the runs that wrote, and take the last one back."""

from dataclasses import replace

from transform.api.target import StrPath, locate
from transform.sync.plan import Plan
from transform.sync.writing.apply import commit, exclusive
from transform.sync.writing.journal import Journal, Run
from transform.sync.writing.undo import plan_undo


def undo(*, target: StrPath | None = None, user: bool = False, dry_run: bool = False) -> Plan:
    """Restore the tree as it was before the last run. Refused if that would discard an edit."""
    folders = locate(target, user=user)
    if dry_run:
        _, plan = plan_undo(folders)
        return plan
    with exclusive(folders):
        run, plan = plan_undo(folders)
        commit(folders, plan.writes, f"undo {run.command}", undoing=run)
    return replace(plan, applied=True)


def log(*, target: StrPath | None = None, user: bool = False) -> list[Run]:
    """Return the runs that wrote to this checkout, newest first."""
    return Journal(locate(target, user=user)).runs()
