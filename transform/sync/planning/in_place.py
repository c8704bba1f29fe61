"""Move and edit files that are the user's, and stay so. No record is kept of them."""

from collections.abc import Callable, Collection, Mapping

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.paths import safe_path
from transform.sync.guards.private import refuse_exposure
from transform.sync.plan import Action, Change, OnConflict, Write
from transform.sync.planning.job_state import JobState
from transform.sync.reasons import Reason
from transform.sync.state.receipts import update_receipts
from transform.sync.units import Origin, Output, Place, Unit

WhyReadOnly = Callable[[str], str]
"""Such a function returns why a file cannot be edited in place, or "" if it can."""


def rewrite_in_place(job: JobState, output: Output, units: list[Unit], why: WhyReadOnly) -> None:
    """Have each unit take the place of the file that it `replaces`."""
    workspace = job.workspace
    for path, origin in output.blocked.items():
        old = Place(origin.sources[0])
        change = Change(job.ledger.job, Place(path), Action.CONFLICT, origin, Reason.IN_THE_WAY)
        job.changes.append(change._replace(renamed_from=old))

    owners = {place.path: ledger.job for place, ledger in job.others.items() if place.part}
    originals: dict[str, File] = {}
    for unit in units:
        with job.findings.collecting(unit.replaces):
            originals[unit.replaces] = _original(job, unit, why, owners)
    units = [unit for unit in units if unit.replaces in originals]
    # All leave before any arrives, so that two files can swap their names.
    for unit in units:
        if unit.path != unit.replaces:
            workspace.write(Write(unit.replaces, originals[unit.replaces], None, displaces=True))
    for unit in units:
        with job.findings.collecting(unit.replaces):
            _arrive(job, unit, originals)

    refuse_exposure(workspace, job.findings)
    _report_jobs_that_read(job, originals)
    update_receipts(workspace, {unit.replaces: unit.path for unit in units}, output.receipts)


def _report_jobs_that_read(job: JobState, changed: Collection[str]) -> None:
    for place, ledger in job.others.items():
        for source in ledger.records[place].sources:
            if source in changed:
                cause = f"{ledger.job} makes other files from what changes here"
                job.findings.warn("stale", cause, 'run "transform apply" afterwards', source)


def _original(
    job: JobState, unit: Unit, why_read_only: WhyReadOnly, owners: Mapping[str, str]
) -> File:
    # The paths in transform.yaml follow like any others, but no rule edits it.
    only_follows = unit.path == job.workspace.folders.config and unit.origin == Origin()
    for path in dict.fromkeys([unit.replaces, unit.path]):
        if not only_follows and (why := why_read_only(safe_path(path))):
            raise user_error(f"cannot be moved or edited, since {why}", "", path)
        if job.workspace.is_behind_link(path):
            real_path = job.workspace.resolve(path)
            raise user_error("is behind a symbolic link", f"name {real_path} instead", path)
    if unit.path != unit.replaces and unit.replaces in owners:
        cause = f"cannot be moved, since {owners[unit.replaces]} keeps a part of it in sync"
        raise user_error(cause, "remove that job first")
    original = job.workspace.read(unit.replaces)
    if original is None:
        raise user_error("vanished while it was being read", "run again")
    return original


def _arrive(job: JobState, unit: Unit, originals: Mapping[str, File]) -> None:
    is_moved = unit.path != unit.replaces
    before = job.workspace.read(unit.path)
    overwrites = is_moved and before is not None and before.data != unit.content
    if overwrites and job.policy.on_conflict is not OnConflict.OVERWRITE:
        raise user_error(f"cannot move to {unit.path}, which is taken", "choose another path")

    is_a_new_file = before is None and unit.path not in originals
    if is_moved and unit.path in job.ignored:
        cause = f"would drop out of git, which ignores {unit.path}"
        raise user_error(cause, "choose another path, or change .gitignore first")
    job.workspace.write(
        Write(
            unit.path,
            before,
            File(unit.content, unit.mode),
            role=job.workspace.folders.role_of(unit.path),
            holds_user_text=True,
            displaces=overwrites,
            moved_from=unit.replaces if is_a_new_file else "",
        )
    )
    action = Action.UPDATE
    if is_moved:
        action = Action.OVERWRITE if overwrites else Action.MOVE
    origin = unit.origin if is_moved else unit.origin._replace(sources=())
    why = Reason.REFERENCES_FOLLOW if unit.origin == Origin() else Reason.NONE
    change = Change(job.ledger.job, Place(unit.path), action, origin, why)
    job.changes.append(change)
