"""Plan the requested jobs, in dependency order, over one picture of the target."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import permutations

from transform.core.diagnostics import Diagnostic, Findings, suggest, user_error
from transform.core.tree import Tree
from transform.jobs.config import Job, read_jobs, record_jobs
from transform.jobs.generation import Generated, Generation
from transform.jobs.generators import generator_for
from transform.jobs.order import Needs, file_read, in_order
from transform.jobs.overlay import PersonalOverlay, team_jobs, team_tree
from transform.jobs.request import OneOff, Request, is_another_source, select_jobs
from transform.jobs.sources import pin_path
from transform.jobs.tasks import ReadyJob, prepare, run_once_if_in_place, warn_of_ci
from transform.jobs.unreviewed import unreviewed
from transform.legacy.protection import protected_paths
from transform.sync.guards.invisible import refuse_invisible_text
from transform.sync.guards.kept import missing_content
from transform.sync.guards.missing import Missing
from transform.sync.guards.private import IGNORED
from transform.sync.guards.tracked import report_untracked
from transform.sync.plan import Action, JobSummary, OnConflict, Plan
from transform.sync.planning.ownership import Protection
from transform.sync.planning.planner import JobOutput, Planner, Tenure
from transform.sync.planning.project_tools import PlannedSettings, ProjectTools, planned_settings
from transform.sync.review import Outcome
from transform.sync.state.receipts import read_receipts
from transform.sync.target import CONFIG, PERSONAL_JOB, TargetFolders
from transform.sync.units import Inputs, Output, Place
from transform.sync.workspace import Workspace
from transform.sync.writing.journal import Journal


@dataclass(frozen=True, slots=True)
class _Assumptions:
    """What a plan depends on, although it is known only once the plan has been made."""

    order: list[str]
    tool_files: PlannedSettings = field(default_factory=dict)
    """The ignore files and Prettier settings that the run itself writes."""
    released: frozenset[Place] = frozenset()
    """The units that the run gives up, and that jobs therefore read as the user's."""
    unrecorded: frozenset[str] = frozenset()
    """The files with a block of ours that has no record."""
    staying: dict[str, Missing] = field(default_factory=dict)
    """The files that must not move, each with what it would lose."""
    held: dict[tuple[str, str], frozenset[Place]] = field(default_factory=dict)
    """The groups that are written whole or not at all, by job and name, with their conflicts."""


def plan_jobs(folders: TargetFolders, request: Request) -> Plan:
    """Plan the jobs again and again, until the plan bears out all that it assumed."""
    workspace = Workspace(folders)
    recorded = read_jobs(workspace)
    protected = partial(protected_paths, Tree(folders.root, checkout=folders.checkout))
    if request.remove and not _is_passed_on(request, recorded):
        return _plan_removal(workspace, request, recorded, protected)
    tasks = prepare(workspace, request, select_jobs(request, recorded, folders))
    request = run_once_if_in_place(request, tasks, recorded)
    needs = Needs()
    assumed = _Assumptions(list(tasks))
    # This ends, since what has been learnt only grows, and the order follows from it.
    while True:
        attempt = _Attempt(workspace, request, assumed, protected)
        attempt.run(tasks, recorded)
        _learn_needs(needs, tasks, folders)
        learnt = attempt.learnt(in_order(list(tasks), needs))
        if learnt != assumed:
            assumed = learnt
        elif attempt.passes_review():
            return attempt.finish(tasks, recorded)
        else:
            assumed = replace(assumed, tool_files={})  # the next attempt may write other ones
        workspace = Workspace(folders)


def _is_passed_on(request: Request, recorded: dict[str, Job]) -> bool:
    """Whether a removal takes away what the agents' files are made from."""
    job = recorded.get(request.name)
    return bool(job and job.is_added and team_jobs(recorded)) and not request.policy.keep


class _Attempt:
    """One pass over the jobs, under assumptions that it may prove wrong."""

    def __init__(
        self, workspace: Workspace, request: Request, assumed: _Assumptions, protected: Protection
    ) -> None:
        self._workspace = workspace
        self._request = request
        self._assumed = assumed
        self._findings = Findings()
        tools = ProjectTools(workspace.folders, assumed.tool_files)
        self._checkout = workspace.folders.checkout.judged_by(tools.gitignore)
        self._removed = [request.name] if request.remove else []
        running = [*self._removed, *assumed.order]
        self._planner = Planner(
            workspace, self._findings, request.policy, running, protected, tools
        )
        self._summaries: list[JobSummary] = []
        self._missing: dict[str, Missing] = {}
        self._strays: dict[Place, Diagnostic] = {}

    def run(self, tasks: dict[str, ReadyJob], recorded: dict[str, Job]) -> None:
        one_off = self._request.one_off
        self._planner.catch_up(recorded, self._assumed.unrecorded, gathers=one_off is not None)
        for name in self._removed:
            self._planner.plan(JobOutput(name, Output()))
        output = self._run_one_off(one_off) if one_off else Output()
        if output.job_lists:
            task = tasks[self._request.name]
            task.job = task.job.model_copy(update=output.job_lists)
            root = self._workspace.folders.root
            task.generator = generator_for(self._request.name, task.job, root, task.source.folder)
        if output.handed_over:
            self._planner.hand_over(self._request.name, output.handed_over)
        for name in self._assumed.order:
            with self._findings.collecting():
                self._run_job(name, tasks[name], recorded.get(name))
        if output.moved and not self._findings.errors:
            self._missing = missing_content(output, self._planner.changes, self._workspace)

    def learnt(self, order: list[str]) -> _Assumptions:
        """Add what this attempt found to what it assumed.

        An earlier value always wins. Otherwise two attempts could overturn each other for ever.
        """
        return _Assumptions(
            order,
            tool_files={**planned_settings(self._workspace.writes), **self._assumed.tool_files},
            released=self._assumed.released | self._planner.released,
            unrecorded=self._assumed.unrecorded | self._planner.unrecorded,
            staying=self._missing | self._assumed.staying,
            held=self._groups_in_conflict() | self._assumed.held,
        )

    def _groups_in_conflict(self) -> dict[tuple[str, str], frozenset[Place]]:
        if self._request.policy.on_conflict is not OnConflict.SKIP:
            return {}
        conflicts: dict[tuple[str, str], set[Place]] = {}
        for change in self._planner.changes:
            if change.action is Action.CONFLICT and change.origin.group:
                conflicts.setdefault((change.job, change.origin.group), set()).add(change.place)
        return {group: frozenset(places) for group, places in conflicts.items()}

    def passes_review(self) -> bool:
        one_off, name = self._request.one_off, self._request.name
        if one_off is None or one_off.review is None:
            return True
        changes = [change for change in self._planner.changes if change.job == name]
        review = one_off.review(Outcome(team_tree(self._workspace), changes, self._findings.errors))
        self._findings.add(*review.findings)
        for place, agents in review.stand_ins.items():
            self._planner.ledger(name).add_former_owners(place, agents)
        return review.is_final

    def finish(self, tasks: dict[str, ReadyJob], recorded: dict[str, Job]) -> Plan:
        self._report_files_that_stay()
        for (_, group), conflicts in self._assumed.held.items():
            cause = f'is in conflict, so nothing of the group "{group}" is written'
            self._findings.warn("held", cause, file=min(conflicts).path, subject=group)
        self._findings.raise_errors()
        written = {path for task in tasks.values() for path in task.written}
        if not self._request.once and not self._request.policy.partial:
            written |= self._run_overlay(self._jobs_after(tasks, recorded), tasks)
        if self._request.one_off is None:  # init says itself what it leaves
            self._report_strays()
        unknown = self._request.policy.reset - written
        if unknown:
            fix = "give --reset a file's path from the target"
            raise user_error(f'no job writes "{min(unknown)}"', fix)
        if tasks and not self._request.once:
            self._record(tasks, recorded)
        return _plan(self._workspace, self._planner, self._request, self._findings, self._summaries)

    def _jobs_after(self, tasks: dict[str, ReadyJob], recorded: dict[str, Job]) -> dict[str, Job]:
        jobs = recorded | {name: task.job for name, task in tasks.items()}
        return {name: job for name, job in jobs.items() if name not in self._removed}

    def _run_overlay(self, jobs: dict[str, Job], running: Collection[str]) -> set[str]:
        overlay = PersonalOverlay(self._workspace, self._planner, self._findings)
        is_affected = not team_jobs(jobs) or not team_jobs(jobs).keys().isdisjoint(running)
        if running and is_affected and (summary := overlay.plan(jobs)):
            self._summaries.append(summary)
        self._findings.raise_errors()
        return overlay.written

    def _report_files_that_stay(self) -> None:
        for path, missing in (self._assumed.staying | self._missing).items():
            cause = f"would lose {missing.what} if it moved"
            if path in self._missing:  # its generator was told to leave it, and could not
                self._findings.error(cause, "make that change by hand", path, missing.line)
            else:
                self._findings.warn("kept", cause, "it stays where it is", path, missing.line)

    def _report_strays(self) -> None:
        ledgers = [self._planner.ledger(job) for job in self._planner.owners()]
        changes = self._planner.changes
        deleted = {change.place for change in changes if change.action is Action.DELETE}
        for place, warning in self._strays.items():
            if place not in deleted and not any(place in ledger.records for ledger in ledgers):
                self._findings.add(warning)

    def _run_job(self, name: str, task: ReadyJob, recorded: Job | None) -> None:
        planner = self._planner
        reads_the_target = task.checkout is self._workspace.folders.checkout
        held = {group: places for (job, group), places in self._assumed.held.items() if job == name}
        generation = Generation(
            task.generator,
            task.source,
            view=partial(planner.view_for, name, self._assumed.released),
            source_checkout=self._checkout if reads_the_target else task.checkout,
            target_checkout=self._checkout,
            only=self._request.only,
            allow_secrets=task.job.allow_secrets,
            is_recorded=not self._request.once,
            generated=planner.generated_files,
            adopted=planner.adopted_by(name, self._assumed.released),
            only_sources=self._request.only_sources,
            owner=partial(planner.owner, name),
            in_play=partial(planner.files_in_play, name),
            overwrites=self._request.policy.on_conflict is OnConflict.OVERWRITE,
            # If an earlier job failed, what it should have written is missing.
            may_be_empty=self._request.shrinks or bool(self._findings.errors),
            read_only=planner.why_read_only,
            held=held,
            receipts=read_receipts(self._workspace) if task.generator.is_in_place else {},
            has_run_before=cache(
                partial(Journal(self._workspace.folders).has_run, f"apply {name}")
            ),
        )
        generated, task.read = generation.run(planner.ignored_targets)
        self._findings.add(*generated.findings)
        self._strays |= generated.output.strays
        tenure = Tenure.ONCE if self._request.once else Tenure.RECORDED
        job = JobOutput(
            name, generated.output, generated.source, tenure, task.job.allow_secrets, held
        )
        if self._request.shrinks and not generated.output.coverage.mapped:
            self._removed.append(name)
            job = JobOutput(name, Output())
        elif not self._findings.errors and not task.generator.is_in_place:
            _refuse_emptiness(name, generated, owns_anything=name in planner.owners())
        if task.job.is_added:
            refuse_invisible_text(generated.output.units, generated.source, self._findings)
        is_first_run = not planner.ledger(name).exists
        summary = _summary(job, generated.source.label, is_first_run=is_first_run)
        task.written = planner.plan(job)
        if task.job.is_added:
            changes = [change for change in planner.changes if change.job == name]
            theirs = unreviewed(changes, task, recorded, generated.output, self._workspace.folders)
            summary = summary._replace(items=generated.output.items, unreviewed=theirs)
        self._summaries.append(
            summary._replace(revision=task.source.revision, budget=task.job.budget)
        )

    def _run_one_off(self, one_off: OneOff) -> Output:
        request = self._request
        target = self._workspace.tree()
        adopted: dict[Place, tuple[str, ...]] = {}
        if request.name:
            adopted = self._planner.adopted_by(request.name, self._assumed.released)
            folders = self._workspace.folders
            view = self._planner.view_for(request.name, self._assumed.released)
            target = Tree(folders.root, view, checkout=folders.checkout)
        inputs = Inputs(
            source=target,
            target=target,
            findings=self._findings,
            allow_secrets=request.allow_secrets,
            staying=frozenset(self._assumed.staying),
            adopted=adopted,
            owner=partial(self._planner.owner, one_off.name),
            overwrites=request.policy.on_conflict is OnConflict.OVERWRITE,
            whole_target=team_tree(self._workspace),
            read_only=self._planner.why_read_only,
        )
        output = one_off.generate(inputs)
        job = JobOutput(one_off.name, output, target, Tenure.HANDED_OVER, request.allow_secrets)
        self._summaries.append(_summary(job, source_label="", is_first_run=True))
        self._planner.plan(job)
        return output

    def _record(self, tasks: dict[str, ReadyJob], recorded: dict[str, Job]) -> None:
        """Plan the writes of transform.yaml, the ledgers and the pins."""
        workspace = self._workspace
        findings = self._findings
        jobs = self._jobs_after(tasks, recorded)
        for name in self._removed:
            workspace.write_state(pin_path(name, workspace.folders), None)
        for name, task in tasks.items():
            if name not in jobs:
                continue
            workspace.write_state(pin_path(name, workspace.folders), task.source.pin)
            if name in recorded and is_another_source(recorded[name], task.job.source):
                cause = f"the job {name} leaves its source {recorded[name].source}"
                findings.warn("repointed", cause, "that takes --repoint", CONFIG)
            if recorded.get(name) != task.job and not workspace.folders.checkout.is_home:
                warn_of_ci(task, workspace.folders, findings)
            if self._request.tracked:
                ledger = self._planner.ledger(name)
                report_untracked(ledger, task.job.source, workspace.folders, findings)
        self._planner.save(jobs)
        record_jobs(workspace, recorded, jobs)
        for name in sorted(self._planner.owners() - {*jobs, PERSONAL_JOB}):
            cause = "belongs to a job that is no longer recorded"
            findings.warn(
                "abandoned",
                cause,
                f"run transform remove {name}",
                f"{workspace.folders.state}/{name}",
            )


def _summary(job: JobOutput, source_label: str, *, is_first_run: bool) -> JobSummary:
    follow_ups = tuple(job.output.follow_ups)
    return JobSummary(
        job.name,
        source_label or ".",
        job.output.coverage,
        follow_ups,
        is_first_run,
        recipients=job.output.recipients,
    )


def _refuse_emptiness(name: str, generated: Generated, *, owns_anything: bool) -> None:
    output = generated.output
    source = generated.source
    if output.units or output.coverage.mapped:
        return
    ignored = [path for path, why in output.coverage.skipped.items() if why == IGNORED]
    if ignored:
        cause = f"{IGNORED} and all else that {name} reads, and git may share the copies"
        fix = "track it, have git ignore the copies too, or name its folder with --source"
        raise user_error(cause, fix, source.shown(ignored[0]))
    if owns_anything:
        cause = f"yields nothing, which would remove all that {name} wrote"
        raise user_error(
            cause, f"check the source, or run transform remove {name}", source.label or "."
        )


def _learn_needs(needs: Needs, tasks: dict[str, ReadyJob], folders: TargetFolders) -> None:
    for reader, writer in permutations(tasks, 2):
        path = file_read(tasks[reader].read, folders, tasks[writer].written)
        if path is not None:
            needs.setdefault(reader, {}).setdefault(writer, path)


def _plan_removal(
    workspace: Workspace, request: Request, recorded: dict[str, Job], protected: Protection
) -> Plan:
    name = request.name
    findings = Findings()
    tools = ProjectTools(workspace.folders, {})
    planner = Planner(workspace, findings, request.policy, [name], protected, tools)
    known = {*recorded, *planner.owners()}
    if name not in known:
        raise user_error(f'there is no job "{name}"', suggest(name, known), CONFIG)
    planner.catch_up(recorded)
    planner.plan(JobOutput(name, Output()))
    findings.raise_errors()
    remaining = {other: job for other, job in recorded.items() if other != name}
    if name == PERSONAL_JOB or name in team_jobs(recorded):
        PersonalOverlay(workspace, planner, findings).plan(
            {} if name == PERSONAL_JOB else remaining
        )
        findings.raise_errors()
    workspace.write_state(pin_path(name, workspace.folders), None)
    planner.save(remaining)
    record_jobs(workspace, recorded, remaining)
    return _plan(workspace, planner, request, findings, [])


def _plan(
    workspace: Workspace,
    planner: Planner,
    request: Request,
    findings: Findings,
    summaries: Iterable[JobSummary],
) -> Plan:
    workspace.refuse_hidden_writes()
    return Plan(
        workspace.folders.root,
        tuple(summaries),
        tuple(planner.changes),
        tuple(write for _, write in sorted(workspace.writes.items())),
        tuple(findings),
        request.policy.on_conflict,
        is_home=workspace.folders.checkout.is_home,
    )
