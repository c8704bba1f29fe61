"""Set a project up for its agents."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from transform.api.convert import job_name, names
from transform.api.running import ConflictError, StrPath, locate, run_request
from transform.core.diagnostics import user_error
from transform.jobs.config import Job, read_jobs
from transform.jobs.request import OneOff, Request
from transform.jobs.run import plan_jobs
from transform.providers.detect import detect
from transform.providers.init.run import gather
from transform.providers.profiles import NEUTRAL, Profiles
from transform.sync.plan import OnConflict, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.target import CONFIG, TargetFolders
from transform.sync.workspace import Workspace


def list_providers(*, target: StrPath | None = None) -> dict[str, str]:
    """The title of each provider, by name. The project's own profiles are among them."""
    return {profile.name: profile.title for profile in Profiles(locate(target).root).all()}


class Detection(NamedTuple):
    found: dict[str, list[str]]
    """Each provider whose own files are there, with those files."""
    agents: list[str]
    """Those among them that `init` would write for."""
    hint: str
    """The shared instruction file, if there is one. Many agents read it, so it names none."""
    recorded: tuple[str, ...]
    """Whom an earlier `init` wrote for."""


def detect_providers(*, target: StrPath | None = None) -> Detection:
    folders = locate(target)
    workspace, profiles = Workspace(folders), Profiles(folders.root)
    tree = workspace.tree()
    found = {name: paths for name, paths in detect(tree, profiles).items() if name != NEUTRAL}
    job = read_jobs(workspace).get(job_name(NEUTRAL))
    agents = [name for name in found if profiles[name].role == "agent"]
    return Detection(found, agents, tree.find(profiles.shared) or "", job.to if job else ())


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
    folders, name = locate(target), job_name(NEUTRAL)
    workspace, profiles = Workspace(folders), Profiles(folders.root)
    _refuse_rivals(folders, read_jobs(workspace))
    found, agents, _, recorded = detect_providers(target=target)
    if not (targets := names(to) if to else list(recorded) or agents):
        raise user_error(
            "no agent's own files were found", "name the agents to write for with --to"
        )
    # The targets too, since what is written for them makes the next run find them.
    known = [name for name in (*found, *targets) if profiles[name].role != "package"]
    chosen = names(sources) if sources else known
    # A layout is what its users wrote, and the agents' files are only copies of it.
    chosen = sorted(set(chosen) - {NEUTRAL}, key=lambda n: (not profiles[n].is_layout, n))
    others = (ledger for job, ledger in load_ledgers(workspace).items() if job != name)
    owned = {place.path for ledger in others for place in ledger.records}
    request = Request(
        name,
        {"from": NEUTRAL, "to": targets},
        allow_secrets=allow_secrets,
        policy=Policy(OnConflict(on_conflict)),
        one_off=OneOff("init", partial(gather, chosen, targets, owned)),
    )
    return run_request(folders, request, "init", dry_run=dry_run)


def _refuse_rivals(folders: TargetFolders, jobs: dict[str, Job]) -> None:
    """Files cannot move while a job converts them, or while they hold a hand edit."""
    for name, job in jobs.items():
        is_ours = name == job_name(NEUTRAL)
        if job.provider and not is_ours and job.source == ".":
            cause = f"the job {name} converts files that would move"
            raise user_error(cause, f'run "transform remove {name}" first', CONFIG)
        if is_ours and job.source != ".":
            raise user_error(
                f"the job {name} reads {job.source}", "rename or remove that job", CONFIG
            )
        if is_ours:
            plan = plan_jobs(folders, Request(name))
            records = Ledger(Workspace(folders), name).records
            if any(change.place in records for change in plan.conflicts):
                raise ConflictError(plan)
