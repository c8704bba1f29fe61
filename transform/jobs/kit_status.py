"""How a kit stands: its pin, the edits made to it here, and the update that waits."""

from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.jobs.config import Job
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.jobs.sources import pinned_commit
from transform.sync.plan import Action, Plan, Revision
from transform.sync.workspace import Workspace

_EDITED = Action.KEEP_EDIT, Action.KEEP_DELETED, Action.MERGE, Action.CONFLICT


class KitStatus(NamedTuple):
    name: str
    source: str
    items: tuple[str, ...]
    commit: str
    edited: tuple[str, ...] = ()
    """The files and keys that were edited or deleted here."""
    waiting: tuple[str, ...] = ()
    """Those that an update would change."""
    update: Revision | None = None
    error: str = ""
    """Why the source could not be asked for an update."""


def kit_status(name: str, job: Job, workspace: Workspace) -> KitStatus:
    commit, _ = pinned_commit(name, workspace)
    status = KitStatus(name, job.source, job.kit or (job.mapping,), commit)
    request = Request(name, alone=True)
    try:
        pinned = plan_jobs(workspace.folders, request)
        status = status._replace(edited=tuple(str(each.place) for each in pinned.having(*_EDITED)))
        updated = plan_jobs(workspace.folders, request._replace(update=True))
    except TransformError as error:
        return status._replace(error=str(error.diagnostics[0]))
    return status._replace(waiting=_changed(name, updated), update=updated.jobs[0].revision)


def _changed(name: str, plan: Plan) -> tuple[str, ...]:
    written = {write.path for write in plan.writes} | {each.place.path for each in plan.conflicts}
    paths = {change.place.path for change in plan.changes if change.job == name}
    return tuple(sorted(paths & written))
