"""Take skills, rules and more from other repositories, and tell how those stand."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from transform.api.arguments import Names, as_tuple
from transform.api.convert import provider_names
from transform.api.running import run_request
from transform.api.target import StrPath, locate
from transform.core.diagnostics import Findings, user_error
from transform.core.secrets import mask
from transform.jobs.config import Job, conversion_job, read_jobs
from transform.jobs.kit_status import KitStatus, kit_status
from transform.jobs.kits import Addition, job_for, open_catalog
from transform.jobs.overlay import team_jobs, team_tree
from transform.jobs.request import NewJob, Request
from transform.jobs.switching import from_lock_file
from transform.kits.items import KitSelection
from transform.kits.layout import Offer
from transform.kits.locks import is_lock_file
from transform.providers.detect import detect, present
from transform.providers.discover import project_folders
from transform.providers.profiles import NEUTRAL, Profiles
from transform.providers.values import without_repeats
from transform.sync.plan import OnConflict, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.target import CONFIG
from transform.sync.workspace import Workspace


def add(
    source: StrPath,
    items: Names = (),
    *,
    without: Names = (),
    rename: Mapping[str, str] | None = None,
    mapping: str = "",
    vars: Mapping[str, str] | None = None,
    job: str | None = None,
    to: Names | None = None,
    target: StrPath | None = None,
    user: bool = False,
    update: bool = False,
    approve: str | bool = False,
    on_conflict: OnConflict | str = OnConflict.STOP,
    allow_secrets: bool = False,
    dry_run: bool = False,
) -> Plan:
    """Copy items such as "skill/pdf" into .agents/, pin their commit, and update every agent.

    With no items, all documents are taken. `source` may also be another tool's lock file.
    """
    folders = locate(target, user=user)
    workspace = Workspace(folders)
    jobs = read_jobs(workspace)
    selection = KitSelection(as_tuple(items), as_tuple(without), rename or {})
    given = Addition(
        os.fspath(source), selection, job or "", "", mapping, vars or {}, allow_secrets
    )
    if mapping and any(selection):
        raise user_error("a mapping decides itself what is taken", "give no items with --mapping")
    if vars and not mapping:
        raise user_error("variables are for a mapping", "add --mapping, or drop --var")

    findings = Findings()
    additions, one_off = [given], None
    if is_lock_file(given.source):
        additions, one_off = from_lock_file(given, findings)
    new_jobs: dict[str, NewJob] = {}
    for addition in additions:
        name, new = job_for(addition, jobs, workspace, update=update)
        new_jobs[name] = new
        jobs[name] = new.job
    command = f"add {' '.join(new_jobs)}"
    if to or not (mapping or team_jobs(jobs)):
        new_jobs |= _conversion(to, jobs, workspace, findings)

    policy = Policy(OnConflict(on_conflict))
    request = Request(
        new_jobs=new_jobs, update=update, approve=approve, policy=policy, one_off=one_off
    )
    plan = run_request(folders, request, command, dry_run=dry_run)
    return replace(plan, diagnostics=(*findings, *plan.diagnostics))


def _conversion(
    to: Names | None, jobs: Mapping[str, Job], workspace: Workspace, findings: Findings
) -> dict[str, NewJob]:
    """Return the job that passes the neutral layout on to these agents, or to those found."""
    name = next(iter(team_jobs(jobs)), conversion_job(NEUTRAL))
    if name in jobs and name not in team_jobs(jobs):
        raise user_error(f"the job {name} reads {jobs[name].source}", "rename that job", CONFIG)
    if name in jobs:
        agents = without_repeats([*jobs[name].to, *provider_names(to or ())])
        return {name: NewJob(jobs[name].model_copy(update={"to": agents}))}

    tree = team_tree(workspace)
    profiles = Profiles.of(tree.checkout)
    if to:
        found = provider_names(to)
    else:
        found = [each for each in detect(tree, profiles) if profiles[each].role == "agent"]
    if not found:
        cause = "no agent's own files were found, so only agents that read .agents/ get the kit"
        findings.warn("unloaded", cause, "name the others with --to")
        return {}
    # Passing on what the project had already is a larger change, which is for init to make.
    signs = [sign for agent in found for sign in profiles[agent].signs]
    has_files = present(tree, (profiles.shared_file, *profiles.neutral.folders, *signs))
    has_its_own = bool(has_files) or len(project_folders(tree, [profiles.neutral])) > 1
    keys = {"from": NEUTRAL, "to": found, "kits_only": has_its_own}
    return {name: NewJob(Job.model_validate(keys))}


class KitItem(NamedTuple):
    id: str
    description: str
    is_default: bool
    """Whether it is taken if nothing is named."""


def list_items(
    source: StrPath, *, target: StrPath | None = None, user: bool = False
) -> list[KitItem]:
    """Return what a source offers. For one that was added already, that is at its pin."""
    if is_lock_file(os.fspath(source)):
        raise user_error("a lock file has no items of its own", "see what it adds with --dry-run")
    workspace = Workspace(locate(target, user=user))
    name, new = job_for(Addition(os.fspath(source)), _kit_jobs(workspace), workspace)
    catalog = open_catalog(name, new, workspace)
    default = {offer.id for offer in catalog.select(KitSelection(), Findings())}

    def describe(offer: Offer) -> str:
        if offer.entries:
            return "; ".join(entry.shown[1] for entry in offer.entries)
        keys = offer.document.fields if offer.document else catalog.front_matter(offer.path)
        return str(keys.get("description") or "")

    return [
        KitItem(str(offer.id), mask(" ".join(describe(offer).split())), offer.id in default)
        for offer in catalog.all()
    ]


def list_kits(*, target: StrPath | None = None, user: bool = False) -> list[KitStatus]:
    """Return each kit with its pin and local edits, and ask its source whether an update waits."""
    workspace = Workspace(locate(target, user=user))
    return [kit_status(name, job, workspace) for name, job in _kit_jobs(workspace).items()]


def _kit_jobs(workspace: Workspace) -> dict[str, Job]:
    return {name: job for name, job in read_jobs(workspace).items() if job.is_added}
