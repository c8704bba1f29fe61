"""What the caller asked for, and the jobs that follow from it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from transform.core.diagnostics import suggest, user_error
from transform.core.names import is_job_name
from transform.core.secrets import secret_lines
from transform.jobs.config import Job
from transform.jobs.overlay import team_jobs
from transform.jobs.sources import address, recorded_source
from transform.sync.plan import FailOn
from transform.sync.planning.job_state import Policy
from transform.sync.review import Outcome, Review
from transform.sync.target import CONFIG, TargetFolders
from transform.sync.units import Inputs, Output


class OneOff(NamedTuple):
    """A generator that runs ahead of a job, sees what that job sees, and leaves no record."""

    name: str
    generate: Callable[[Inputs], Output]
    review: Callable[[Outcome], Review] | None = None


class NewJob(NamedTuple):
    """A job to record in place of any of its name."""

    job: Job
    given: str = ""
    """Its source as it was typed."""
    commit: str = ""
    """Where it starts, if not at the newest commit."""


class Request(NamedTuple):
    """What a command asks to have run. Its paths are as the caller typed them."""

    name: str = ""
    """The one job to run. With none, all recorded jobs run."""
    also: tuple[str, ...] = ()
    """More recorded jobs to run with that one."""
    alone: bool = False
    """Whether a kit runs without the conversions that pass it on."""
    definition: Mapping[str, object] = {}
    """Keys of that job to set."""
    new_jobs: Mapping[str, NewJob] = {}
    """If there are any, they run in place of `name`."""
    source: str = ""
    repoint: bool = False
    """Whether `source` may replace another one."""
    variables: Mapping[str, str] = {}
    additions: Mapping[str, tuple[str, ...]] = {}
    """What to add to the lists of a conversion, such as `accept`."""
    only: frozenset[str] = frozenset()
    only_sources: frozenset[str] = frozenset()
    """If there are any, a conversion plans only the copies of these."""
    once: bool = False
    update: bool = False
    allow_secrets: bool = False
    remove: bool = False
    shrinks: bool = False
    """Whether it takes items out of a kit. A job that then yields nothing is removed."""
    approve: str | bool = False
    """The id of the changes in other people's code to let through, or True for any."""
    tracked: bool = False
    """Whether to find the generated files that git does not track."""
    fail_on: frozenset[FailOn] = frozenset()
    policy: Policy = Policy()
    one_off: OneOff | None = None
    """It runs first. If there is no `name` as well, it is all that runs."""


def select_jobs(
    request: Request, recorded: Mapping[str, Job], folders: TargetFolders
) -> dict[str, Job]:
    """Return the jobs to run, with the request's changes made to them."""
    jobs = _named_jobs(request, recorded, folders)
    changes_a_kit = request.remove or any(job.is_added for job in jobs.values())
    if changes_a_kit and not request.alone:
        jobs |= {name: job for name, job in team_jobs(recorded).items() if name not in jobs}
    # Other jobs read what kits write. Starting with that order saves planning twice.
    return dict(sorted(jobs.items(), key=lambda named: not named[1].kit))


def _named_jobs(
    request: Request, recorded: Mapping[str, Job], folders: TargetFolders
) -> dict[str, Job]:
    name = request.name
    if request.new_jobs:
        return {each: new.job for each, new in request.new_jobs.items()}
    if request.remove or (request.one_off and not name):
        return {}
    if name:
        check_job_name(name)
    if request.once and (name in recorded or not request.definition):
        fix = "drop --once, or first run transform remove --keep"
        raise user_error("--once is for a job that is not recorded", fix, CONFIG)
    if not request.definition and not recorded:
        fix = "name a mapping, or pass the right --target"
        raise user_error("no job is recorded here", fix, folders.root)
    if not request.definition and name and name not in recorded:
        raise user_error(f'there is no job "{name}"', suggest(name, recorded), CONFIG)
    names = [name, *request.also] if name else list(recorded)
    if len(names) > 1 and (request.source or request.variables):
        raise user_error("--source and --var change one job, and several are recorded", "add --job")
    return {name: _changed(name, recorded.get(name), request, folders) for name in names}


def _changed(name: str, job: Job | None, request: Request, folders: TargetFolders) -> Job:
    keys = job.model_dump(exclude_defaults=True, by_alias=True) if job else {}
    if job and any(key not in keys for key in request.definition):
        cause = f'the job "{name}" is of another kind'
        raise user_error(cause, "choose another --job", CONFIG)
    if request.definition:
        keys.pop("kits_only", None)  # the user now asks for the whole conversion
    keys |= request.definition
    keys["vars"] = {**keys.get("vars", {}), **request.variables}
    if request.source:
        source = recorded_source(request.source, folders)
        if job and not request.repoint and is_another_source(job, source):
            cause = f"the job {name} reads {job.source}, and would read {source}"
            fix = 'to have both, use "transform add" or another --job; to replace it, add --repoint'
            raise user_error(f"{cause} instead", fix, CONFIG)
        if source != keys.get("source"):
            keys["source"] = source
            keys["remote"] = ""
    for key, added in request.additions.items():
        keys[key] = tuple(dict.fromkeys([*keys.get(key, ()), *added]))
    if request.allow_secrets:
        keys["allow_secrets"] = True
    if not request.once and not keys.get("allow_secrets"):
        _refuse_credentials(keys["vars"])
    return Job.model_validate(keys)


def check_job_name(name: str) -> None:
    if not is_job_name(name):
        raise user_error(f'"{name}" cannot name a job', 'use letters, digits, "-", "_" and "."')


def is_another_source(job: Job, source: str) -> bool:
    """Another ref of the same repository is not."""
    return address(source) not in (address(job.source), address(job.remote))


def _refuse_credentials(variables: Mapping[str, str]) -> None:
    for name, value in variables.items():
        if secret_lines(f'{name}: "{value}"', settings=True):
            cause = f'the variable "{name}" holds a literal credential, and would be recorded'
            raise user_error(cause, "pass a reference such as ${NAME}, --once or --allow-secrets")
