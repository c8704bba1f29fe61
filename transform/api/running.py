"""What the functions that plan and write have in common."""

import os
from dataclasses import replace

from transform.core.diagnostics import TransformError
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.sync.plan import Plan
from transform.sync.target import TargetFolders, project_root
from transform.sync.writing.apply import commit, exclusive
from transform.sync.writing.journal import Journal

StrPath = str | os.PathLike[str]


class ConflictError(Exception):
    """A conflict kept a run from writing anything. `plan.conflicts` has the details."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        super().__init__("\n".join(f"{c.place}: {c.reason}" for c in plan.conflicts))


def locate(target: StrPath | None) -> TargetFolders:
    return TargetFolders(project_root(os.getcwd()) if target is None else os.fspath(target))


def run_request(folders: TargetFolders, request: Request, command: str, *, dry_run: bool) -> Plan:
    """Plan, and write unless `dry_run`. A run with nothing to write takes no lock."""
    if dry_run:
        return plan_jobs(folders, request)
    journal = Journal(folders)
    start = journal.position()
    plan = _plan_undisturbed(folders, request, journal)
    if plan is None or (plan.writes and not plan.blocked):
        with exclusive(folders):
            if plan is None or journal.position() != start:
                plan = plan_jobs(folders, request)
            if plan.writes and not plan.blocked:
                commit(folders, plan.writes, command)
    if plan.blocked:
        raise ConflictError(plan)
    return replace(plan, applied=True)


def _plan_undisturbed(folders: TargetFolders, request: Request, journal: Journal) -> Plan | None:
    """None if another run was writing meanwhile, so that what we saw proves nothing."""
    quiet = journal.position()._replace(pending=False)
    try:
        plan = plan_jobs(folders, request) if journal.position() == quiet else None
    except TransformError:
        if journal.position() == quiet:
            raise
        return None
    return plan if journal.position() == quiet else None
