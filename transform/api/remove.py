"""Take a job's content out of the target."""

from transform.api.running import run_request
from transform.api.target import StrPath, locate
from transform.jobs.request import Request
from transform.sync.plan import Plan
from transform.sync.planning.job_state import Policy
from transform.sync.workspace import Workspace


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
