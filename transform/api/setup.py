"""Set a project up for its agents."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from transform.api.arguments import Names, as_paths
from transform.api.convert import provider_names, scope_keys
from transform.api.running import ConflictError, run_request
from transform.api.target import StrPath, locate, path_in_target, refuse_home
from transform.core.diagnostics import suggest, user_error
from transform.core.tree import Tree
from transform.jobs.config import Job, conversion_job, read_jobs
from transform.jobs.overlay import team_tree
from transform.jobs.request import OneOff, Request
from transform.jobs.run import plan_jobs
from transform.providers.detect import detect, surely_in_use, writes_shared_file
from transform.providers.init.choices import Choices
from transform.providers.init.run import Setup
from transform.providers.profiles import NEUTRAL, Profiles
from transform.providers.scope import Scope
from transform.providers.values import without_repeats
from transform.sync.plan import OnConflict, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.target import CONFIG, TargetFolders
from transform.sync.workspace import Workspace

_JOB = conversion_job(NEUTRAL)


def list_providers(*, target: StrPath | None = None, user: bool = False) -> dict[str, str]:
    """Return the title of each provider, by name. The project's own profiles are among them."""
    profiles = Profiles.of(locate(target, user=user).checkout)
    return {each.name: each.title for each in profiles.all() if each.signs or not user}


class Detection(NamedTuple):
    found: dict[str, list[str]]
    """Each provider whose own files are there, with those files."""
    agents: list[str]
    """Those among them that `init` would write for."""
    hint: str
    """The shared instruction file, if there is one. Many agents read it, so it points to none."""
    recorded: tuple[str, ...]
    """The agents that an earlier `init` wrote for."""


def detect_providers(
    *, exclude: Names = (), include: Names = (), target: StrPath | None = None, user: bool = False
) -> Detection:
    folders = locate(target, user=user)
    refuse_home(folders, "init")
    workspace = Workspace(folders)
    job = read_jobs(workspace).get(_JOB)
    return _detect(workspace, Profiles.of(folders.checkout), job, _scope(job, exclude, include))


def _detect(workspace: Workspace, profiles: Profiles, job: Job | None, scope: Scope) -> Detection:
    tree = team_tree(workspace)
    found = surely_in_use(detect(tree, profiles, scope), profiles, scope)
    found.pop(NEUTRAL, None)
    return Detection(
        found,
        agents=[name for name in found if profiles[name].role == "agent"],
        hint=tree.find(profiles.shared_file) or "",
        recorded=job.to if job else (),
    )


def _scope(job: Job | None, exclude: Names, include: Names) -> Scope:
    recorded = Scope(job.exclude, job.include, job.keep, job.apart) if job else Scope()
    given = scope_keys(exclude, include)
    return replace(
        recorded,
        exclude=without_repeats(
            each for each in recorded.exclude + given["exclude"] if each not in given["include"]
        ),
        include=without_repeats(recorded.include + given["include"]),
    )


def init(
    to: Names | None = None,
    *,
    add: Names = (),
    sources: Names | None = None,
    share: StrPath | Iterable[StrPath] = (),
    prefer: str = "",
    exclude: Names = (),
    include: Names = (),
    target: StrPath | None = None,
    user: bool = False,
    dry_run: bool = False,
    on_conflict: OnConflict | str = OnConflict.STOP,
    allow_secrets: bool = False,
) -> Plan:
    """Gather what the agents have into AGENTS.md and .agents/, and generate their files from it.

    `sources` are the providers to gather from: by default, all that are found.
    """
    folders = locate(target, user=user)
    refuse_home(folders, "init")
    workspace = Workspace(folders)
    profiles = Profiles.of(folders.checkout)
    job = read_jobs(workspace).get(_JOB)
    scope = _scope(job, exclude, include)
    detection = _detect(workspace, profiles, job, scope)

    targets = provider_names(to) if to else list(detection.recorded or detection.agents)
    targets = list(without_repeats([*targets, *(provider_names(add) if add else ())]))
    if not targets:
        fix = "name the agents to write for with --to"
        raise user_error("no agent's own files were found", fix)
    source_names = (
        provider_names(sources) if sources else _usual_sources(detection, targets, profiles)
    )
    prefer = prefer.strip().lower()
    if prefer and prefer not in (*source_names, *targets, NEUTRAL):
        cause = f'"{prefer}" cannot be preferred, since nothing is gathered from it'
        raise user_error(cause, suggest(prefer, {*source_names, NEUTRAL}))

    layouts = [profiles[name] for name in source_names if profiles[name].is_layout]
    choices = Choices(
        _JOB,
        frozenset(source_names),
        frozenset(targets),
        scope,
        share=tuple(
            path_in_target(each, folders, from_target=target is not None)
            for each in as_paths(share)
        ),
        prefer=prefer,
        shared_is_generated=any(
            writes_shared_file(workspace.tree(), each, profiles) for each in layouts
        ),
        keeps_rivals=OnConflict(on_conflict) is OnConflict.STOP,
    )
    if job is None:  # later, it may be missing since it has moved
        _refuse_missing(choices.share, folders)
    request = Request(
        _JOB,
        definition={"from": NEUTRAL, "to": targets},
        additions={"include": scope.include},
        allow_secrets=allow_secrets,
        policy=Policy(OnConflict(on_conflict)),
    )
    request = _with_setup(request, workspace, profiles, choices)
    return run_request(folders, request, "init", dry_run=dry_run)


def _usual_sources(detection: Detection, targets: list[str], profiles: Profiles) -> list[str]:
    # The targets count too, since what is written for them makes the next run find them.
    names = [name for name in (*detection.found, *targets) if profiles[name].role != "package"]
    if detection.recorded:  # by now the neutral layout is newer than another tool's sources
        return [name for name in names if name in targets]
    return names


def sharing_request(folders: TargetFolders, paths: list[str]) -> Request | None:
    """Return the request that shares what was added beside a job's blocks, keys and items."""
    workspace = Workspace(folders)
    job = read_jobs(workspace).get(_JOB)
    profiles = Profiles.of(folders.checkout)
    with_parts = {place.path for place in Ledger(workspace, _JOB).records if place.part}
    files = [
        path
        for path in paths
        if path in with_parts and not f"/{path}".endswith(f"/{profiles.shared_file}")
    ]
    if job is None or not files:
        return None
    agents = frozenset(job.to)
    choices = Choices(
        _JOB, agents, agents, _scope(job, (), ()), share=tuple(files), only_shared=True
    )
    return _with_setup(Request(_JOB), workspace, profiles, choices)


def _with_setup(
    request: Request, workspace: Workspace, profiles: Profiles, choices: Choices
) -> Request:
    """Return the request for the job, with the gathering ahead of it."""

    def still(addresses: tuple[str, ...]) -> tuple[str, ...]:
        """What the user now wants settled is looked at again."""
        if choices.prefer:
            return ()
        return tuple(each for each in addresses if not choices.shares(each.partition("#")[0]))

    scope = replace(choices.scope, keep=still(choices.scope.keep), apart=still(choices.scope.apart))
    choices = choices._replace(scope=scope, foreign=_written_by_other_jobs(workspace))
    setup = Setup(profiles, choices, _in_sync(workspace))
    return request._replace(one_off=OneOff("init", setup.generate, setup.review))


def _refuse_missing(paths: Iterable[str], folders: TargetFolders) -> None:
    for path in paths:
        if os.path.isabs(path) or not os.path.exists(folders.locate(path)):
            raise user_error("is not in this project", "check --share", path)


def _written_by_other_jobs(workspace: Workspace) -> frozenset[str]:
    ledgers = [ledger for name, ledger in load_ledgers(workspace).items() if name != _JOB]
    return frozenset(place.path for ledger in ledgers for place in ledger.records)


def _in_sync(workspace: Workspace) -> Tree:
    """Return the project as `apply` would leave it, unless a job or an edit is in the way."""
    jobs = read_jobs(workspace)
    for name, job in jobs.items():
        if name != _JOB and job.provider and job.source == ".":
            cause = f"the job {name} converts files that would move"
            raise user_error(cause, f'run "transform remove {name}" first', CONFIG)
    if _JOB not in jobs:
        return team_tree(workspace)
    if jobs[_JOB].source != ".":
        cause = f"the job {_JOB} reads {jobs[_JOB].source}"
        raise user_error(cause, "rename or remove that job", CONFIG)
    folders = workspace.folders
    plan = plan_jobs(folders, Request(_JOB))
    records = Ledger(workspace, _JOB).records
    if any(change.place in records for change in plan.conflicts):
        raise ConflictError(plan)
    applied = Workspace(folders)
    applied.writes |= {write.path: write for write in plan.writes}
    return team_tree(applied)
