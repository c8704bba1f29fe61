"""Explain one file: find it, plan the jobs, and gather what they write to it and make from it."""

import os

from transform.core.diagnostics import Diagnostic, TransformError, located, user_error
from transform.core.files import read_file
from transform.core.paths import inside
from transform.formats.lines import split_lines
from transform.jobs.config import Job, read_jobs
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.provenance.results import Explanation
from transform.provenance.sources import changes_made_from
from transform.provenance.tracer import UnitTracer
from transform.report.file_diff import file_text
from transform.sync.plan import Plan
from transform.sync.planning.job_state import Policy
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.units import Place
from transform.sync.workspace import Workspace


def explain_file(workspace: Workspace, given_path: str, line: int) -> Explanation:
    """Explain one line of a file, or the whole file if `line` is 0."""
    root = workspace.folders.root
    location = _find_file(given_path, root)
    path = workspace.folders.checkout.path_of(location) or given_path
    if os.path.isdir(location):
        raise user_error("is a folder", "name a file in it", path)

    file = read_file(location, path)
    with located(path):
        ledgers = load_ledgers(workspace)
    plan, obstacles = _try_to_plan(workspace, path, ledgers)
    with located(path):
        units = UnitTracer(path, file, line, plan).trace(ledgers.values())
    if file is None and not units:
        raise user_error("does not exist, and no job writes it", "check the path", path)

    line_count = len(split_lines(file_text(file) or ""))
    if line > line_count:
        raise user_error(f"has no line {line}", f"it ends at line {line_count}", path)
    if line:
        units = [unit for unit in units if line in unit.lines]

    return Explanation(
        path=path,
        line=line,
        units=units,
        feeds=changes_made_from(location, plan),
        sources={job.name: job.source for job in plan.jobs},
        obstacles=obstacles,
    )


def _find_file(path: str, root: str) -> str:
    """Return the location that a path means. It starts at the working directory or the target."""
    from_here = os.path.realpath(path)
    from_target = os.path.realpath(os.path.join(root, path))
    candidates = [from_here, from_target] if inside(root, from_here) else [from_target, from_here]
    for location in candidates:
        if os.path.exists(location):
            return location
    return candidates[0]


def _try_to_plan(
    workspace: Workspace, path: str, ledgers: dict[str, Ledger]
) -> tuple[Plan, tuple[Diagnostic, ...]]:
    """Plan the recorded jobs. If they cannot run, return an empty plan and the errors."""
    empty_plan = Plan(workspace.folders.root)
    try:
        jobs = read_jobs(workspace)
        if not jobs:
            return empty_plan, ()
        if sources := _sources_of_a_copy(path, jobs, ledgers):
            request = Request(only_sources=sources, policy=Policy(partial=True))
            plan = plan_jobs(workspace.folders, request)
            if any(change.place.path == path for change in plan.changes):
                return plan, ()
        return plan_jobs(workspace.folders, Request()), ()
    except TransformError as error:
        return empty_plan, error.diagnostics


def _sources_of_a_copy(
    path: str, jobs: dict[str, Job], ledgers: dict[str, Ledger]
) -> frozenset[str]:
    """Return the source of a file that the only job converted. No other then has to be planned."""
    if len(jobs) != 1:
        return frozenset()
    ((name, job),) = jobs.items()
    record = ledgers[name].records.get(Place(path)) if name in ledgers else None
    return frozenset(record.sources if record and job.provider else ())
