"""What the functions that plan and write have in common."""

from dataclasses import replace

from transform.core.diagnostics import TransformError
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.sync.plan import Plan
from transform.sync.target import TargetFolders
from transform.sync.writing.apply import commit, exclusive
from transform.sync.writing.journal import Journal


class ConflictError(Exception):
    """A conflict kept a run from writing anything. `plan.conflicts` has the details."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        lines = [f"{conflict.place}: {conflict.reason}" for conflict in plan.conflicts]
        super().__init__("\n".join(lines))


class ApprovalError(ConflictError):
    """An update changes other people's code, so nothing was written. `id` approves just that."""

    def __init__(self, plan: Plan, approval_id: str, lines: list[str]) -> None:
        super().__init__(plan)
        self.id = approval_id
        self.args = ("\n".join([*lines, f'to go ahead, pass approve="{approval_id}"']),)


class FailOnError(ConflictError):
    """Something that `fail_on` names is there, so nothing was written. See `plan.failures`."""

    def __init__(self, plan: Plan) -> None:
        from transform.report.summary import verdict  # most runs do without reports

        super().__init__(plan)
        self.args = (verdict(plan),)


def run_request(folders: TargetFolders, request: Request, command: str, *, dry_run: bool) -> Plan:
    """Plan, and write unless `dry_run`. A run with nothing to write takes no lock."""
    if dry_run:
        return _plan(folders, request._replace(repoint=True))  # its plan warns of that
    journal = Journal(folders)
    start = journal.position()
    plan = _plan_undisturbed(folders, request, journal)
    if plan is None or _has_work(plan):
        with exclusive(folders):
            if plan is None or journal.position() != start:
                plan = _plan(folders, request)
            if _has_work(plan):
                _require_approval(plan, request.approve)
                commit(folders, plan.writes, command)
    if plan.failures:
        raise FailOnError(plan)
    if plan.blocked:
        raise ConflictError(plan)
    return replace(plan, applied=True)


def _plan(folders: TargetFolders, request: Request) -> Plan:
    plan = replace(plan_jobs(folders, request), fail_on=request.fail_on)
    if all(job.budget is None for job in plan.jobs):
        return plan
    from transform.jobs.agents import with_budgets  # a mapping needs no provider otherwise

    return with_budgets(plan)


def _require_approval(plan: Plan, given: str | bool) -> None:
    if given is True or not any(job.unreviewed for job in plan.jobs):
        return
    from transform.report.approval import approval_id, risks  # most runs do without reports

    found = risks(plan)
    if found and given != approval_id(found):
        lines = [f"{risk.where}: {risk.what}" for risk in found]
        raise ApprovalError(plan, approval_id(found), lines)


def _has_work(plan: Plan) -> bool:
    return bool(plan.writes) and not plan.blocked and not plan.failures


def _plan_undisturbed(folders: TargetFolders, request: Request, journal: Journal) -> Plan | None:
    """Plan without the lock. Return None if another run wrote meanwhile, which voids the plan."""
    quiet = journal.position()._replace(pending=False)
    if journal.position() != quiet:
        return None
    try:
        plan = _plan(folders, request)
    except TransformError:
        if journal.position() == quiet:
            raise
        return None
    return plan if journal.position() == quiet else None
