"""Take changes back."""

from dataclasses import replace

from transform.api.running import StrPath, locate, run_request
from transform.jobs.request import Request
from transform.sync.plan import Plan
from transform.sync.planning.job_state import Policy
from transform.sync.workspace import Workspace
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


def remove(
    job: str,
    *items: str,
    target: StrPath | None = None,
    user: bool = False,
    keep: bool = False,
    dry_run: bool = False,
) -> Plan:
    """Take out a job's unedited content, or with `keep` only its markers, and forget the job.

    With `items`, such as "skill/pdf", only those are taken out of a kit.
    """
    folders = locate(target, user=user)
    request = Request(job, remove=True, shrinks=True, policy=Policy(keep=keep))
    if items:
        from transform.jobs.kits import without_items  # it needs the providers

        request = Request(
            new_jobs={job: without_items(job, items, Workspace(folders))},
            shrinks=True,
            policy=Policy(keep=keep),
        )
    return run_request(folders, request, " ".join(["remove", job, *items]), dry_run=dry_run)


def log(*, target: StrPath | None = None, user: bool = False) -> list[Run]:
    """Return the runs that wrote to this checkout, newest first."""
    return Journal(locate(target, user=user)).runs()
