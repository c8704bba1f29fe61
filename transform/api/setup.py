"""Set a project up for its agents."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from transform.api.convert import provider_names
from transform.api.running import ConflictError, StrPath, locate, run_request
from transform.core.diagnostics import user_error
from transform.jobs.config import Job, conversion_job, read_jobs
from transform.jobs.request import OneOff, Request
from transform.jobs.run import plan_jobs
from transform.providers.detect import detect
from transform.providers.init.run import gather
from transform.providers.profiles import NEUTRAL, Profiles
from transform.sync.plan import OnConflict, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.target import CONFIG
from transform.sync.workspace import Workspace

_JOB = conversion_job(NEUTRAL)


def list_providers(*, target: StrPath | None = None) -> dict[str, str]:
    """Return the title of each provider, by name. The project's own profiles are among them."""
    profiles = Profiles(locate(target).root)
    return {profile.name: profile.title for profile in profiles.all()}


class Detection(NamedTuple):
    found: dict[str, list[str]]
    """Each provider whose own files are there, with those files."""
    agents: list[str]
    """Those among them that `init` would write for."""
    hint: str
    """The shared instruction file, if there is one. Many agents read it, so it points to none."""
    recorded: tuple[str, ...]
    """The agents that an earlier `init` wrote for."""


def detect_providers(*, target: StrPath | None = None) -> Detection:
    folders = locate(target)
    workspace = Workspace(folders)
    return _detect(workspace, Profiles(folders.root), read_jobs(workspace))


def _detect(workspace: Workspace, profiles: Profiles, jobs: dict[str, Job]) -> Detection:
    tree = workspace.tree()
    found = detect(tree, profiles)
    found.pop(NEUTRAL, None)
    job = jobs.get(_JOB)
    return Detection(
        found,
        agents=[name for name in found if profiles[name].role == "agent"],
        hint=tree.find(profiles.shared_file) or "",
        recorded=job.to if job else (),
    )


def init(
    to: str | Iterable[str] | None = None,
    *,
    sources: str | Iterable[str] | None = None,
    target: StrPath | None = None,
    dry_run: bool = False,
    on_conflict: OnConflict | str = OnConflict.STOP,
    allow_secrets: bool = False,
) -> Plan:
    """Gather what the agents have into AGENTS.md and .agents/, and generate their files from it.

    `sources` are the providers to gather from: by default, all that are found.
    """
    folders = locate(target)
    workspace = Workspace(folders)
    profiles = Profiles(folders.root)
    jobs = read_jobs(workspace)
    _refuse_rivals(workspace, jobs)
    detection = _detect(workspace, profiles, jobs)

    targets = provider_names(to) if to else list(detection.recorded or detection.agents)
    if not targets:
        fix = "name the agents to write for with --to"
        raise user_error("no agent's own files were found", fix)
    if sources:
        source_names = provider_names(sources)
    else:
        # The targets count too, since what is written for them makes the next run find them.
        in_use = [*detection.found, *targets]
        source_names = [name for name in in_use if profiles[name].role != "package"]

    generate = partial(
        gather,
        profiles=profiles,
        sources=source_names,
        targets=targets,
        owned_by_jobs=_owned_by_other_jobs(workspace),
    )
    request = Request(
        _JOB,
        definition={"from": NEUTRAL, "to": targets},
        allow_secrets=allow_secrets,
        policy=Policy(OnConflict(on_conflict)),
        one_off=OneOff("init", generate),
    )
    return run_request(folders, request, "init", dry_run=dry_run)


def _owned_by_other_jobs(workspace: Workspace) -> set[str]:
    paths: set[str] = set()
    for name, ledger in load_ledgers(workspace).items():
        if name != _JOB:
            paths.update(place.path for place in ledger.records)
    return paths


def _refuse_rivals(workspace: Workspace, jobs: dict[str, Job]) -> None:
    """Refuse to move files while a job converts them, or while they hold a hand edit."""
    for name, job in jobs.items():
        if name != _JOB and job.provider and job.source == ".":
            cause = f"the job {name} converts files that would move"
            raise user_error(cause, f'run "transform remove {name}" first', CONFIG)
    if _JOB not in jobs:
        return
    if jobs[_JOB].source != ".":
        cause = f"the job {_JOB} reads {jobs[_JOB].source}"
        raise user_error(cause, "rename or remove that job", CONFIG)
    plan = plan_jobs(workspace.folders, Request(_JOB))
    records = Ledger(workspace, _JOB).records
    if any(change.place in records for change in plan.conflicts):
        raise ConflictError(plan)
