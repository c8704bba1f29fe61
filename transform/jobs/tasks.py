"""Make the requested jobs ready to run: each with its source and its generator."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from transform.core.checkout import Checkout
from transform.core.diagnostics import Findings, suggest, user_error
from transform.core.paths import inside
from transform.core.tree import Tree
from transform.jobs.config import Job
from transform.jobs.generators import Generator, generator_for
from transform.jobs.request import NewJob, Request
from transform.jobs.sources import Source, open_source
from transform.sync.target import CONFIG, TargetFolders
from transform.sync.workspace import Workspace


@dataclass(slots=True)
class ReadyJob:
    """A job that is ready to run, with what it read and wrote in the last attempt."""

    job: Job
    generator: Generator
    source: Source
    checkout: Checkout
    read: list[Tree] = field(default_factory=list)
    written: set[str] = field(default_factory=set)


def prepare(workspace: Workspace, request: Request, jobs: dict[str, Job]) -> dict[str, ReadyJob]:
    folders = workspace.folders
    findings = Findings()
    tasks = {}
    for name, job in jobs.items():
        given = request.source if request.name in ("", name) else ""
        new = request.new_jobs.get(name, NewJob(job, given))
        with findings.collecting("" if request.definition or request.new_jobs else CONFIG):
            source = open_source(
                name, job, workspace, update=request.update, given=new.given, commit=new.commit
            )
            generator = generator_for(name, job, folders.root, source.folder)
            if source.folder == folders.root:
                checkout = folders.checkout
            else:
                checkout = Checkout(source.folder, exported=source.exported)
            variables = {**job.vars, **generator.variables}
            job = job.model_copy(update={"remote": source.remote, "vars": variables})
            tasks[name] = ReadyJob(job, generator, source, checkout)
    findings.raise_errors()
    groups = {group for task in tasks.values() for group in task.generator.groups}
    for group in sorted(request.only - groups):
        findings.error(f'there is no group "{group}"', suggest(group, groups))
    findings.raise_errors()
    return tasks


def warn_of_ci(task: ReadyJob, folders: TargetFolders, findings: Findings) -> None:
    effect = "so a fresh clone or CI cannot re-sync"
    obstacle = task.source.local_only
    if obstacle:
        fix = "move it in, give --source as a git URL, or use --once"
        if task.job.is_added:
            fix = "move it in, or add it by its git URL"
        findings.warn("portable", f"the source {obstacle}, {effect}", fix, task.job.source)
    if folders.checkout.ignored([folders.locate(folders.config)]):
        fix = f'add "!{CONFIG}" to .gitignore'
        findings.warn("portable", f"git ignores it, {effect}", fix, CONFIG)
    mapping = os.path.abspath(os.path.join(folders.root, task.job.mapping))
    if not task.job.is_added and inside(folders.git_root or folders.root, mapping) is None:
        cause = f"the mapping is outside the target, {effect}"
        findings.warn("portable", cause, "move it in", task.job.mapping)


def run_once_if_in_place(
    request: Request, tasks: Mapping[str, ReadyJob], recorded: Collection[str]
) -> Request:
    """A job would take the files that it has moved for gone, and delete them at their new paths."""
    for name, task in tasks.items():
        if not task.generator.is_in_place:
            continue
        if name in recorded:
            cause = f"the mapping of the job {name} now moves or edits files in place"
            fix = f'run "transform remove {name}", and then apply the mapping by its name'
            raise user_error(cause, fix, CONFIG)
        return request._replace(once=True)
    return request
