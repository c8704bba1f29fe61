"""Turn what jobs want into changes and writes. Nothing here writes to the target."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import NamedTuple

from transform.core.diagnostics import Findings, TransformError
from transform.core.progress import track
from transform.core.tree import Tree
from transform.formats.text import canonical
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.guards.markers import refuse_markers_in_sources
from transform.sync.guards.private import without_leaks
from transform.sync.guards.seen import Unseen, held_for_errors
from transform.sync.plan import Action, Change
from transform.sync.planning.in_place import rewrite_in_place
from transform.sync.planning.job_state import JobState, Policy
from transform.sync.planning.ownership import Ownership, Protection
from transform.sync.planning.placement import Placer
from transform.sync.planning.project_tools import ProjectTools
from transform.sync.planning.prune import prune, take
from transform.sync.planning.reconcile import Reconciler
from transform.sync.planning.renames import successors
from transform.sync.reasons import Reason
from transform.sync.records.record import ADOPTED, CLAIMED, Record
from transform.sync.state.git_merge import resolve_git_conflicts
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger, generated_files, load_ledgers
from transform.sync.state.recall import garbled_paths, recall
from transform.sync.target import PERSONAL_JOB
from transform.sync.units import EditPolicy, Handover, Origin, Output, Place, Unit, UnitKind
from transform.sync.view import View
from transform.sync.workspace import Workspace

_ATTRIBUTES = b"* linguist-generated\n"


class Tenure(Enum):
    """What becomes of a job's units once they are written."""

    RECORDED = "recorded"
    """The job keeps them in sync."""
    ONCE = "once"
    """They are written as a recorded job would write them, and then forgotten."""
    HANDED_OVER = "handed over"
    """They are the user's own files at once, which later jobs of the run may read and edit."""


class JobOutput(NamedTuple):
    """What one job wants. This is the planner's only input, whatever the command."""

    name: str
    output: Output
    source: Tree | None = None
    """None for a job that is being removed."""
    tenure: Tenure = Tenure.RECORDED
    allow_secrets: bool = False
    held: Mapping[str, frozenset[Place]] = {}
    """The groups to write nothing of, each with the places that are in conflict."""


class Planner:
    """Plans jobs one after another, each over the result of those before."""

    def __init__(
        self,
        workspace: Workspace,
        findings: Findings,
        policy: Policy,
        running: Collection[str],
        protected: Protection,
        tools: ProjectTools,
    ) -> None:
        """`running` names the jobs of this run. Other jobs keep what they own."""
        self.changes: list[Change] = []
        self.released: set[Place] = set()
        """Units that stay in the target, and are the user's from now on."""
        self.unrecorded: set[str] = set()
        """Files with a block under a job's markers that its ledger knows nothing of."""

        self._workspace = workspace
        self._findings = findings
        self._policy = policy
        self._running = running
        self._tools = tools
        self._uses_prettier = tools.uses_prettier()
        self._ledgers = load_ledgers(workspace)
        written = [place.path for ledger in self._ledgers.values() for place in ledger.stored]
        self._new_ownership = partial(Ownership, workspace, partial(protected, written), findings)
        self._ownership = self._new_ownership()
        self._histories: dict[str, History] = {}
        self._git_resolved: set[str] = set()
        self._on_loan: set[Place] = set()
        self._source_modes: dict[str, int] = {}
        self._taken: set[Place] = set()

    def ledger(self, job: str) -> Ledger:
        if job not in self._ledgers:
            self._ledgers[job] = Ledger(self._workspace, job)
        return self._ledgers[job]

    def owners(self) -> set[str]:
        """Return the jobs that own anything."""
        return {job for job, ledger in self._ledgers.items() if ledger.records}

    def owner(self, job: str, place: Place) -> str:
        """Return what a job's generator is told by `Inputs.owner`."""
        with suppress(TransformError):  # reported when the unit gets its place
            place = place._replace(path=self._workspace.resolve(place.path))
        ledgers = self.ledger(job), *self._ledgers.values()
        return next((ledger.job for ledger in ledgers if place in ledger.records), "")

    def adopted_by(self, job: str, released: Collection[Place]) -> dict[Place, tuple[str, ...]]:
        """Return what a job's generator is told as `Inputs.adopted`."""
        adopted = {}
        for place, record in self.ledger(job).records.items():
            is_adopted = CLAIMED in record.flags or (
                ADOPTED in record.flags and record.former_owners
            )
            if is_adopted and place not in released:
                adopted[place._replace(part=place.part.removeprefix(f"{job}/"))] = record.sources
        return adopted

    def hand_over(self, job: str, handed_over: Mapping[Place, Handover]) -> None:
        """Record what the user has in these places as the job's own earlier output."""
        ledger = self.ledger(job)
        paths = sorted({place.path for place in handed_over})
        ignored = self._tools.unshared(paths) | self._tools.left_behind(paths)
        for places in by_editor(handed_over):
            path = places[0].path
            editor = open_editor(places[0], self._workspace.read(path), {})
            for place in places:
                content = editor.actual(place, None)
                if content is None:
                    continue
                agents, source = handed_over[place]
                unit = Unit(path, content, Origin(sources=(source,)))
                flags = frozenset({ADOPTED})
                ledger.remember(
                    place, unit, content, flags, EditPolicy.GUARD, local=path in ignored
                )
                ledger.add_former_owners(place, agents)

    def why_read_only(self, path: str) -> str:
        """Return what a generator is told by `Inputs.read_only`."""
        if why := self._ownership.protection(path):
            return f"it is read-only: {why}"
        for ledger in self._ledgers.values():
            record = ledger.records.get(Place(path))
            if record is not None and not record.is_seed and Place(path) not in self._on_loan:
                return (
                    f'{ledger.job} keeps it in sync; change its source, and run "transform apply"'
                )
        return ""

    def paths_besides(self, job: str) -> set[str]:
        """Return the files that the other jobs write to."""
        return {place.path for place in self._owners_besides(self.ledger(job))}

    def files_in_play(self, job: str) -> set[str]:
        """Return what a job's generator is told by `Inputs.in_play`."""
        records = self.ledger(job).records.values()
        return self.paths_besides(job).union(*(record.sources for record in records))

    def generated_files(self) -> set[str]:
        return generated_files(self._ledgers.values(), self._workspace.folders)

    def view_for(self, job: str, released: Collection[Place], hidden: Iterable[str] = ()) -> View:
        """Return the target as a job reads it. Units in `released` count as the user's already.

        No job sees what the personal one wrote, since other clones lack that.
        """
        records = self._still_its_own(self.ledger(job))
        if PERSONAL_JOB in self._ledgers:
            records = self._ledgers[PERSONAL_JOB].records | records
        return View(self._workspace, records, self._findings, released, hidden)

    def _still_its_own(self, ledger: Ledger) -> dict[Place, Record]:
        """Return a job's records, but for the files that an earlier job has just begun to write."""
        taken_over = {
            place
            for other in self._ledgers.values()
            if other is not ledger
            for place in other.records.keys() - other.stored.keys()
            if place.kind is UnitKind.FILE and place in ledger.records
        }
        if not taken_over:
            return ledger.records
        return {place: each for place, each in ledger.records.items() if place not in taken_over}

    def ignored_targets(self, paths: Iterable[str]) -> set[str]:
        """Return those of the paths that lead to a file which git ignores."""
        real_paths = {}
        for path in set(paths):
            with suppress(TransformError):  # reported when the unit gets its place
                real_paths[path] = self._workspace.resolve(path)
        ignored = self._tools.gitignore.ignored(real_paths.values())
        ignored |= self._workspace.folders.checkout.unversioned(real_paths.values())
        return {path for path, real_path in real_paths.items() if real_path in ignored}

    def catch_up(
        self, recorded: Collection[str], unrecorded: Collection[str] = (), *, gathers: bool = False
    ) -> None:
        """Repair what git did to the running jobs' files and ledgers. Call this before `plan`.

        `recorded` holds the names of jobs, and `unrecorded` the files that lack a block's record.
        A run that `gathers` the user's files into a new job must see them, even if an earlier
        try was taken back with git.
        """
        histories = {self.ledger(job): self._history(job) for job in self._running}
        self._git_resolved = resolve_git_conflicts(self._workspace, histories)
        for path in sorted(self._git_resolved):
            cause = "git left a conflict in its generated text, which is written anew"
            self._findings.note("git-conflict", cause, 'stage it with "git add"', path)
        for ledger, history in histories.items():
            if ledger.exists:
                doubtful = {*self._git_resolved, *unrecorded, *garbled_paths(ledger, history)}
                if doubtful:
                    recall(ledger, history, self._workspace, doubtful)
                continue
            is_new = ledger.job not in recorded
            recalled = recall(
                ledger, history, self._workspace, with_adopted=not (gathers and is_new)
            )
            if is_new:
                # After `remove --keep` these are the user's, unless the job wants them again.
                self._on_loan |= recalled

    def plan(self, job: JobOutput) -> set[str]:
        """Decide about each unit that a job wants or owns, and return their paths."""
        placer = self._placer(job)
        ledger = placer.ledger
        wanted = self._without_leaks(job)
        in_place = [unit for unit in wanted if unit.replaces]
        units, held = self._placed_units(
            job, [unit for unit in wanted if not unit.replaces], placer
        )
        paths = {place.path for place in (*units, *ledger.records)}
        paths |= {unit.path for unit in in_place if unit.path != unit.replaces}
        were_personal = self._evict_personal(job, paths)
        others = self._owners_besides(ledger)
        self._refuse_foreign(units, others)
        ignored = self._tools.unshared([path for path in paths if self._is_real(path)])
        ignored -= self._tools.gitignore.personal(were_personal)
        ignored |= {place.path for place, unit in units.items() if unit.private}
        if job.name == PERSONAL_JOB:
            ignored = paths
        state = self._state(job, ledger, others, paths, ignored, uses_prettier=placer.uses_prettier)

        if in_place or job.output.blocked:
            rewrite_in_place(state, job.output, in_place, self.why_read_only)
        take(state, job.output, placer.ownership.protection)
        self._reconcile(state, units, held, placer.ownership)
        self._note_personal_excludes(ledger, units, ignored, held)

        self.changes += state.changes
        self.released |= state.released
        self.unrecorded |= state.unrecorded
        self._taken.update(job.output.taken)
        if self._taken:
            self.changes = _joined_replacements(self.changes, self._taken, self._workspace.writes)
        return paths

    def _state(
        self,
        job: JobOutput,
        ledger: Ledger,
        others: Mapping[Place, Ledger],
        paths: set[str],
        ignored: set[str],
        *,
        uses_prettier: bool = False,
    ) -> JobState:
        return JobState(
            workspace=self._workspace,
            findings=self._findings,
            policy=self._policy,
            ledger=ledger,
            history=self._history(job.name),
            others=others,
            edits=job.output.edits,
            source=job.source,
            ignored=ignored,
            local=ignored | self._tools.left_behind(paths),
            optional={place.path for place in ledger.excluded},
            git_resolved=self._git_resolved,
            uses_prettier=uses_prettier,
            allow_secrets=job.allow_secrets,
            recipients=job.output.recipients,
            is_recorded=job.tenure is Tenure.RECORDED,
        )

    def _evict_personal(self, job: JobOutput, paths: set[str]) -> set[str]:
        """Take personal output out of the files that another job now wants, and return those."""
        personal = self._ledgers.get(PERSONAL_JOB)
        if personal is None or job.name == PERSONAL_JOB:
            return set()
        wanted = {
            place.path for place in personal.records if not personal.records[place].is_seed
        } & paths
        state = self._state(JobOutput(PERSONAL_JOB, Output()), personal, {}, wanted, wanted)
        orphans = [place for place in _orphans(personal, {}) if place.path in wanted]
        prune(state, orphans, {}, self._ownership.protection, ())
        state.record_scaffolds()
        self.changes += state.changes
        self._taken.update(orphans)
        return wanted

    def save(self, recorded: Collection[str]) -> None:
        """Plan the writes that store the ledgers of the running jobs."""
        for job in self._running:
            self.ledger(job).save(self._source_modes, keep=job in recorded)
        path = f"{self._workspace.folders.state}/.gitattributes"
        attributes = self._workspace.read(path)
        if recorded or self.owners() - {PERSONAL_JOB}:
            if attributes is None:
                self._workspace.write_state(path, _ATTRIBUTES)
        elif attributes is not None and canonical(attributes.data) == _ATTRIBUTES:
            self._workspace.write_state(path, None)

    def _history(self, job: str) -> History:
        if job not in self._histories:
            self._histories[job] = History(self._workspace.folders, job)
        return self._histories[job]

    def _placer(self, job: JobOutput) -> Placer:
        if job.tenure is not Tenure.HANDED_OVER:
            uses_prettier = self._uses_prettier and job.name != PERSONAL_JOB
            return Placer(self._workspace, self.ledger(job.name), self._ownership, uses_prettier)
        # Nothing keeps this ledger or these claims, so later jobs find the files unowned.
        ledger = Ledger(self._workspace, job.name)
        ledger.records.clear()  # those of a recorded job that has the same name
        return Placer(self._workspace, ledger, self._new_ownership(), uses_prettier=False)

    def _without_leaks(self, job: JobOutput) -> list[Unit]:
        if job.source is None:
            return []
        if job.name == PERSONAL_JOB:
            return [unit._replace(private=True) for unit in job.output.units]
        return without_leaks(job.output, job.source, self.ignored_targets, self._findings)

    def _placed_units(
        self, job: JobOutput, wanted: list[Unit], placer: Placer
    ) -> tuple[dict[Place, Unit], set[Place]]:
        """Return the units to bring in, and the places to leave alone as their source is unseen."""
        source = job.source
        if source is None:
            return {}, set()
        self._source_modes |= source.restricted
        refuse_markers_in_sources(source, self._findings)
        units = placer.place_units(wanted, source, job.output.taken)
        placer.ledger.restore_paths(units)

        unseen = Unseen(source, job.output.skips)
        held = unseen.held(placer.ledger.records, units)
        held |= held_for_errors(placer.ledger.records, units, job.output.invalid)
        held |= _held_with_their_groups(job.held, placer.ledger, units)
        unseen.report(self._findings, must_repair=job.tenure is Tenure.RECORDED)
        units = {place: unit for place, unit in units.items() if place not in held}
        if placer.uses_prettier and job.tenure is Tenure.RECORDED:
            staying = placer.ledger.records.keys() if self._policy.partial else held
            ignored = self._tools.unshared(sorted({place.path for place in units}))
            in_every_clone = set(ignored) - self._tools.gitignore.personal(ignored)
            units |= placer.prettier_list(units, staying, in_every_clone)
        return units, held

    def _owners_besides(self, ledger: Ledger) -> dict[Place, Ledger]:
        owners = {}
        for other in self._ledgers.values():
            if other is not ledger:
                owners.update(dict.fromkeys(other.records, other))
        return owners

    def _refuse_foreign(self, units: Mapping[Place, Unit], others: Mapping[Place, Ledger]) -> None:
        """Refuse to change what a job owns that is not running, and so cannot object itself."""
        if not others:
            return
        for place, unit in units.items():
            owned = place if place in others else Place(place.path)
            owner = others.get(owned)
            if owner is None or owner.job in self._running:
                continue
            record = owner.records[owned]
            if record.is_seed or unit.once:
                continue
            desired = open_editor(owned, None, {}).comparable(unit.content)
            if owned != place or not record.base.equals(desired):
                self._findings.error(
                    f"{unit.origin} and the job {owner.job} want different content in {owned}",
                    "run all jobs together, rename one of the two, or remove that job",
                    unit.origin.file,
                    unit.origin.line,
                )

    def _is_real(self, path: str) -> bool:
        """Whether a path leads through no link."""
        try:
            return self._workspace.resolve(path) == path
        except TransformError:
            return False

    def _reconcile(
        self, state: JobState, units: Mapping[Place, Unit], held: set[Place], ownership: Ownership
    ) -> None:
        """Remove what the job no longer wants, and then bring in what it does."""
        ledger = state.ledger
        _pass_on_item_records(ledger, units, held)
        moves = {}
        if not self._policy.partial:
            orphans = [place for place in _orphans(ledger, units) if place not in held]
            new = {place: unit for place, unit in units.items() if place not in ledger.records}
            moves = prune(state, orphans, new, ownership.protection, self._on_loan)
        reconciler = Reconciler(state, units, moves)
        # A seeded file comes before the blocks and keys that go into it.
        files_first = sorted(units, key=lambda place: place.kind is not UnitKind.FILE)
        for places in track(by_editor(files_first), "Planning"):
            state.edit(places, reconciler.reconcile_file)
        state.record_scaffolds()

    def _note_personal_excludes(
        self, ledger: Ledger, units: Mapping[Place, Unit], ignored: set[str], held: set[Place]
    ) -> None:
        """Record the files that one person's git ignores, so that other clones may lack them."""
        personal = self._tools.gitignore.personal(ignored)
        excluded = ledger.excluded - units.keys()
        if not self._policy.partial:
            excluded &= held
        for place, unit in units.items():
            is_still_excluded = place in ledger.excluded and place.path in ignored
            if is_still_excluded or (place.path in personal and not unit.private):
                excluded.add(place)
        ledger.excluded = excluded


def _orphans(ledger: Ledger, units: Mapping[Place, Unit]) -> list[Place]:
    """Return what the job no longer wants."""
    orphans = []
    for place, record in ledger.records.items():
        if place in units or place.kind is UnitKind.SCAFFOLD:
            continue
        if record.is_seed and units:
            continue  # a seed is remembered for as long as the job wants anything
        orphans.append(place)
    return orphans


def _held_with_their_groups(
    conflicts: Mapping[str, frozenset[Place]], ledger: Ledger, units: Mapping[Place, Unit]
) -> set[Place]:
    if not conflicts:
        return set()
    held = {place for place, unit in units.items() if unit.origin.group in conflicts}
    # Records do not say which group wrote them, so any of the orphans may belong to one.
    return held.union(_orphans(ledger, units)).difference(*conflicts.values())


def _pass_on_item_records(ledger: Ledger, units: Mapping[Place, Unit], held: set[Place]) -> None:
    """Hand the record of a changed list item to its new version, which then replaces it."""
    gone = {
        place: record
        for place, record in ledger.records.items()
        if place.kind is UnitKind.ITEM and place not in units and place not in held
    }
    new = {
        place: unit
        for place, unit in units.items()
        if place.kind is UnitKind.ITEM and place not in ledger.records
    }
    for new_place, old_place in successors(gone, new).items():
        ledger.rename(old_place, new_place)


def _joined_replacements(
    changes: list[Change], taken: set[Place], written: Collection[str]
) -> list[Change]:
    """Report a place that is emptied and then filled again as one change, as the user sees it."""
    created = {change.place for change in changes if change.action is Action.CREATE}
    replaced = taken & created
    joined = []
    for change in changes:
        if change.place not in replaced:
            joined.append(change)
        elif change.action is Action.CREATE:
            action = Action.UPDATE if change.place.path in written else Action.ADOPT
            joined.append(change._replace(action=action, why=Reason.NONE))
    return joined
