"""Turn what jobs want into changes and writes. Nothing here writes to the target."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial

from transform.core.diagnostics import Findings, TransformError
from transform.core.progress import track
from transform.core.tree import Tree
from transform.formats.text import canonical
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.guards.markers import refuse_markers_in_sources
from transform.sync.guards.private import without_leaks
from transform.sync.guards.seen import Unseen
from transform.sync.plan import Action, Change
from transform.sync.planning.job_state import JobState, Policy
from transform.sync.planning.ownership import Ownership, Protection
from transform.sync.planning.prettier import ignore_list
from transform.sync.planning.project_tools import ProjectTools
from transform.sync.planning.prune import prune, take
from transform.sync.planning.reconcile import Reconciler, was_seeded
from transform.sync.planning.renames import successors
from transform.sync.reasons import Reason
from transform.sync.state.git_merge import settle_git_conflicts
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger, generated_files, load_ledgers
from transform.sync.state.recall import garbled_paths, recall
from transform.sync.target import STATE
from transform.sync.units import Output, Place, Unit, UnitKind
from transform.sync.view import View
from transform.sync.workspace import Workspace

_ATTRIBUTES = b"* linguist-generated\n"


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
        self._workspace, self._findings, self._policy = workspace, findings, policy
        self._running = running
        self._tools, self._uses_prettier = tools, tools.use_prettier()
        self._ledgers = load_ledgers(workspace)
        written = [place.path for ledger in self._ledgers.values() for place in ledger.stored]
        self._ownership = Ownership(workspace, partial(protected, written), findings)
        self._histories: dict[str, History] = {}
        self._settled: set[str] = set()
        self._on_loan: set[Place] = set()
        self._restricted: dict[str, int] = {}
        self._taken: set[Place] = set()
        self.changes: list[Change] = []
        self.released: set[Place] = set()
        self.unrecorded: set[str] = set()

    def ledger(self, job: str) -> Ledger:
        if job not in self._ledgers:
            self._ledgers[job] = Ledger(self._workspace, job)
        return self._ledgers[job]

    def owners(self) -> set[str]:
        """The jobs that own anything."""
        return {job for job, ledger in self._ledgers.items() if ledger.records}

    def generated_files(self) -> set[str]:
        return generated_files(self._ledgers.values(), self._workspace.folders)

    def catch_up(self, recorded: Collection[str], unrecorded: Collection[str] = ()) -> None:
        """Repair what git did to the running jobs' files and ledgers. This comes first.

        `recorded` holds the names of jobs, and `unrecorded` the files that lack a block's record.
        """
        jobs = {self.ledger(job): self._history(job) for job in self._running}
        self._settled = settle_git_conflicts(self._workspace, jobs)
        for path in sorted(self._settled):
            cause = "git left a conflict in its generated text, which is written anew"
            self._findings.note("git-conflict", cause, 'stage it with "git add"', path)
        for ledger, history in jobs.items():
            if not ledger.exists:
                recalled = recall(ledger, history, self._workspace)
                if ledger.job not in recorded:
                    # After `remove --keep` these are the user's, unless the job wants them again.
                    self._on_loan |= recalled
                continue
            if paths := {*self._settled, *unrecorded, *garbled_paths(ledger, history)}:
                recall(ledger, history, self._workspace, paths)

    def view_for(self, job: str, released: Collection[Place], hidden: Iterable[str] = ()) -> View:
        """`released` holds units that this run gives up, so they are the user's text already."""
        records = self.ledger(job).records
        return View(self._workspace, records, self._findings, released, hidden)

    def ignored_targets(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that lead to a file which git ignores."""
        real = {}
        for path in set(paths):
            with suppress(TransformError):  # reported when the unit is placed
                real[path] = self._workspace.resolve(path)
        ignored = self._tools.gitignore.ignored(list(real.values()))
        return {path for path in real if real[path] in ignored}

    def plan(
        self,
        job: str,
        output: Output,
        source: Tree | None = None,
        *,
        allow_secrets: bool = False,
        is_recorded: bool = True,
    ) -> set[str]:
        """Returns the paths that the job has a hand in."""
        ledger = self.ledger(job)
        units, held = self._guarded_units(ledger, output, source, is_recorded=is_recorded)
        paths = {place.path for place in (*units, *ledger.records)}
        others = {
            place: other
            for other in self._ledgers.values()
            if other is not ledger
            for place in other.records
        }
        self._refuse_foreign(units, others)
        ignored = self._tools.unshared(list(filter(self._is_real, paths)))
        ignored |= {place.path for place, unit in units.items() if unit.private}
        context = JobState(
            workspace=self._workspace,
            findings=self._findings,
            policy=self._policy,
            ledger=ledger,
            history=self._history(job),
            others=others,
            edits=output.edits,
            source=source,
            ignored=ignored,
            optional={place.path for place in ledger.excluded},
            settled=self._settled,
            uses_prettier=self._uses_prettier,
            allow_secrets=allow_secrets,
            is_recorded=is_recorded,
        )
        take(context, output.taken, self._ownership.protection)
        self._sync(context, units, held)
        self._note_personal_excludes(ledger, units, ignored, held)
        self._taken.update(output.taken)
        self.changes += context.changes
        self.released |= context.released
        self.unrecorded |= context.unrecorded
        if self._taken:
            self.changes = _as_updates(self.changes, self._taken, self._workspace.writes)
        return paths

    def plan_once(self, name: str, output: Output, source: Tree, *, allow_secrets: bool) -> None:
        """Plan units that belong to the user once they are written."""
        uses_prettier, ledgers = self._uses_prettier, self._ledgers
        self._uses_prettier, self._ledgers = False, {**ledgers, name: Ledger(self._workspace, name)}
        self._ledgers[name].records.clear()  # those of a recorded job with the same name
        self.plan(name, output, source, allow_secrets=allow_secrets, is_recorded=False)
        self._uses_prettier, self._ledgers = uses_prettier, ledgers
        self._ownership.forget()

    def save(self, recorded: Collection[str]) -> None:
        """Plan the writes that keep the ledgers of the running jobs."""
        for job in self._running:
            self.ledger(job).save(self._restricted, keep=job in recorded)
        attributes = f"{STATE}/.gitattributes"
        existing = self._workspace.read(attributes)
        has_jobs = bool(recorded or self.owners())
        if has_jobs and existing is None:
            self._workspace.keep(attributes, _ATTRIBUTES)
        elif not has_jobs and existing and canonical(existing.data) == _ATTRIBUTES:
            self._workspace.keep(attributes, None)

    def _history(self, job: str) -> History:
        if job not in self._histories:
            self._histories[job] = History(self._workspace.folders, job)
        return self._histories[job]

    def _guarded_units(
        self, ledger: Ledger, output: Output, source: Tree | None, *, is_recorded: bool
    ) -> tuple[dict[Place, Unit], set[Place]]:
        """The units to bring in, and the places to leave alone since their source is unseen."""
        if source is None:
            return {}, set()
        self._restricted |= source.restricted
        refuse_markers_in_sources(source, self._findings)
        wanted = without_leaks(output, source, self.ignored_targets, self._findings)
        units = self._place(ledger, wanted, source, output.taken)
        ledger.restore_paths(units)
        unseen = Unseen(source, output.skips)
        held = unseen.held(ledger.records, units)
        unseen.report(self._findings, must_repair=is_recorded)
        units = {place: unit for place, unit in units.items() if place not in held}
        if self._uses_prettier:
            units |= self._ownership.place(
                ledger.job, self._prettier_list(ledger, units, held), set()
            )
        return units, held

    def _place(
        self, ledger: Ledger, wanted: list[Unit], source: Tree, taken: list[Place]
    ) -> dict[Place, Unit]:
        locate = self._workspace.folders.locate
        read = source.opened.keys() - {locate(place.path) for place in taken}
        units = self._ownership.place(ledger.job, wanted, read)
        displaced = [
            unit._replace(path=unit.otherwise, once=False, otherwise="")
            for place, unit in units.items()
            if unit.otherwise and self._is_displaced(ledger, place, unit)
        ]
        return units | self._ownership.place(ledger.job, displaced, read)

    def _prettier_list(
        self, ledger: Ledger, units: Mapping[Place, Unit], held: set[Place]
    ) -> list[Unit]:
        sources = {
            place: record.sources
            for place, record in ledger.records.items()
            if not record.is_seed and (self._policy.partial or place in held)
        }
        for place, unit in units.items():
            if not unit.once and not unit.private:
                sources[place] = unit.origin.sources
        return ignore_list(sources)

    def _sync(self, context: JobState, units: Mapping[Place, Unit], held: set[Place]) -> None:
        ledger, moves = context.ledger, {}
        _succeed_items(ledger, units, held)
        if not self._policy.partial:
            orphans = [place for place in _orphans(ledger, units) if place not in held]
            new = {place: unit for place, unit in units.items() if place not in ledger.records}
            moves = prune(context, orphans, new, self._ownership.protection, self._on_loan)
        reconciler = Reconciler(context, units, moves)
        # A seeded file comes before the blocks and keys that go into it.
        ordered = sorted(units, key=lambda place: place.kind is not UnitKind.FILE)
        for places in track(by_editor(ordered), "Planning"):
            context.edit(places, reconciler.settle)
        context.record_scaffolds()

    def _note_personal_excludes(
        self, ledger: Ledger, units: Mapping[Place, Unit], ignored: set[str], held: set[Place]
    ) -> None:
        """Other clones lack a file that one person's git ignores, and must not fail for that."""
        personal = self._tools.gitignore.personal(ignored)
        excluded = set()
        for place, unit in units.items():
            is_still_local = place in ledger.excluded and place.path in ignored
            if is_still_local or (place.path in personal and not unit.private):
                excluded.add(place)
        unplanned = ledger.excluded - units.keys()
        ledger.excluded = excluded | (unplanned if self._policy.partial else unplanned & held)

    def _is_displaced(self, ledger: Ledger, place: Place, unit: Unit) -> bool:
        try:
            file = self._workspace.read(place.path)
        except TransformError:
            return False  # reported when the seed itself is planned
        actual = file and canonical(file.data)
        return not was_seeded(ledger.records.get(place), actual, canonical(unit.content))

    def _refuse_foreign(self, units: dict[Place, Unit], others: Mapping[Place, Ledger]) -> None:
        """A job that is not running still has a say in what it owns."""
        if not others:
            return
        for place, unit in units.items():
            owned = place if place in others else Place(place.path)
            other = others.get(owned)
            if not other or other.job in self._running or other.records[owned].is_seed or unit.once:
                continue
            desired = open_editor(owned, None, {}).comparable(unit.content)
            if owned != place or not other.records[owned].base.equals(desired):
                self._findings.error(
                    f"{unit.origin} and the job {other.job} want different content in {owned}",
                    "run all jobs together, rename one of the two, or remove that job",
                    unit.origin.file,
                    unit.origin.line,
                )

    def _is_real(self, path: str) -> bool:
        try:
            return self._workspace.resolve(path) == path
        except TransformError:
            return False


def _orphans(ledger: Ledger, units: Mapping[Place, Unit]) -> list[Place]:
    """What the job no longer wants. Seeds are remembered for as long as it wants anything."""
    return [
        place
        for place, record in ledger.records.items()
        if place not in units
        and place.kind is not UnitKind.SCAFFOLD
        and not (units and record.is_seed)
    ]


def _succeed_items(ledger: Ledger, units: Mapping[Place, Unit], held: set[Place]) -> None:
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
    for place, old in successors(gone, new).items():
        ledger.rename(old, place)


def _as_updates(changes: list[Change], taken: set[Place], written: Collection[str]) -> list[Change]:
    """What is taken out of a place and then created in it has only changed, if at all."""
    back = taken & {change.place for change in changes if change.action is Action.CREATE}
    told = []
    for change in changes:
        if change.place not in back:
            told.append(change)
        elif change.action is Action.CREATE:
            action = Action.UPDATE if change.place.path in written else Action.ADOPT
            told.append(change._replace(action=action, why=Reason.NONE))
    return told
