"""What is known while one job is planned, and how its edits to a file become a planned write."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from stat import S_IRGRP, S_IROTH, S_IRWXG, S_IRWXO
from typing import NamedTuple

from transform.core.diagnostics import Findings, TransformError
from transform.core.files import File
from transform.core.paths import relative
from transform.core.tree import Tree
from transform.sync.editors.base import FileEditor, Scaffolds
from transform.sync.editors.opening import open_editor
from transform.sync.guards.markers import refuse_markers_around_units
from transform.sync.plan import Action, Change, OnConflict, Write
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger
from transform.sync.units import EditPolicy, Place, Unit, UnitKind
from transform.sync.workspace import Workspace

_KEEPS_USER_TEXT = frozenset({Action.MERGE, Action.MOVE, Action.CONFLICT})
_DISPLACES_USER_TEXT = frozenset({Action.MOVE, Action.OVERWRITE})

EditUnits = Callable[[FileEditor, list[Place]], None]
"""Such a function edits some places of one file, and adds its changes to the job."""


class Policy(NamedTuple):
    """A policy holds the user's choices for one run."""

    on_conflict: OnConflict = OnConflict.STOP
    partial: bool = False
    """Only some groups were generated, so a missing unit has not been removed."""
    keep: bool = False
    """What is no longer wanted is released instead of deleted."""
    reset: frozenset[str] = frozenset()
    """The hand edits to these files are discarded."""


@dataclass(slots=True, kw_only=True)
class JobState:
    workspace: Workspace
    findings: Findings
    policy: Policy
    ledger: Ledger
    history: History
    others: Mapping[Place, Ledger]
    """These places are owned by other jobs, whose ledgers are given."""
    edits: EditPolicy
    source: Tree | None
    ignored: set[str]
    """Git ignores these paths."""
    local: set[str]
    """No commit has these paths, so their records stay out of the shared tree."""
    optional: set[str]
    """`check` passes even if these paths are out of date."""
    git_resolved: set[str]
    """A git conflict in these files was resolved for one side, so they lack the other's units."""
    uses_prettier: bool
    allow_secrets: bool
    recipients: frozenset[str]
    """The agents that the job is for."""
    is_recorded: bool
    changes: list[Change] = field(default_factory=list)
    released: set[Place] = field(default_factory=set)
    """These units stay in the target, and the job reads them as the user's from now on."""
    unrecorded: set[str] = field(default_factory=set)
    """These files have a block under the job's markers that its ledger knows nothing of."""
    scaffolds: dict[str, Scaffolds] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Scaffolds are inherited, so that the last job to leave a file removes them.
        for place, other_ledger in self.others.items():
            if place.kind is UnitKind.SCAFFOLD:
                self._scaffolds_of(place.path)[place.part] = other_ledger.records[place]
        for place, record in self.ledger.records.items():
            if place.kind is UnitKind.SCAFFOLD:
                self._scaffolds_of(place.path)[place.part] = record

    def open_for_reading(self, place: Place) -> FileEditor:
        """Return an editor for the file of a place. Its edits are not written."""
        return open_editor(place, self.workspace.read(place.path), {})

    def edit(self, places: list[Place], edit_units: EditUnits) -> None:
        """Let `edit_units` work on the file that holds these places, and plan the write.

        An error is added to the findings, so that the other files are still planned.
        """
        try:
            self._edit(places, edit_units)
        except TransformError as error:
            self.findings.record(error, places[0].path)

    def copies_shared_output(self, unit: Unit) -> bool:
        """Whether a unit is made only of files that other jobs have been allowed to share."""
        if not self.others or not self.source or self.source.root != self.workspace.folders.root:
            return False
        places = [Place(path) for path in unit.origin.sources]
        shared = [
            each in self.others and not self.others[each].records[each].local for each in places
        ]
        return bool(shared) and all(shared)

    def record_scaffolds(self) -> None:
        """Have the ledger hold the scaffolds of just the files where the job has blocks or keys."""
        records = self.ledger.records
        partly_owned = set()
        for place in list(records):
            if place.kind is UnitKind.SCAFFOLD:
                del records[place]
            elif place.kind is not UnitKind.FILE:
                partly_owned.add(place.path)
        for path in partly_owned:
            is_local = path in self.local
            for part, record in self.scaffolds.get(path, {}).items():
                records[Place(path, UnitKind.SCAFFOLD, part)] = record._replace(local=is_local)

    def _edit(self, places: list[Place], edit_units: EditUnits) -> None:
        first = places[0]
        before = self.workspace.read(first.path)
        scaffolds: Scaffolds = {}
        if first.kind is not UnitKind.FILE:
            scaffolds = self._scaffolds_of(first.path)
            if before:
                refuse_markers_around_units(first.path, before)

        editor = open_editor(first, before, scaffolds, uses_prettier=self.uses_prettier)
        editor.find_unedited(places, self.ledger.records)
        if self._has_unrecorded_block(first.path, editor):
            self.unrecorded.add(first.path)

        earlier_changes = len(self.changes)
        edit_units(editor, places)
        changes = self.changes[earlier_changes:]

        after = editor.result()
        if after is None:
            scaffolds.clear()
        else:
            after = self._no_more_readable_than_sources(after, changes)
        if after != before:
            self.workspace.write(self._as_write(first, before, after, changes))

    def _scaffolds_of(self, path: str) -> Scaffolds:
        return self.scaffolds.setdefault(path, {})

    def _has_unrecorded_block(self, path: str, editor: FileEditor) -> bool:
        if not self.ledger.exists:
            return False
        for name in editor.block_names():
            is_ours = name.startswith(f"{self.ledger.job}/")
            if is_ours and Place(path, UnitKind.BLOCK, name) not in self.ledger.records:
                return True
        return False

    def _as_write(
        self, place: Place, before: File | None, after: File | None, changes: list[Change]
    ) -> Write:
        actions = {change.action for change in changes}
        has_user_text = place.kind is not UnitKind.FILE or bool(actions & _KEEPS_USER_TEXT)
        # A unit that moves with its edit is reported at its new place, so the old has no change.
        is_left_by_a_move = not changes
        is_ignored = place.path in self.ignored
        return Write(
            place.path,
            before,
            after,
            ignored=is_ignored,
            holds_user_text=before is not None and has_user_text,
            displaces=is_left_by_a_move or bool(actions & _DISPLACES_USER_TEXT),
            copied_from=self._copied_from(changes),
            optional=place.path in self.optional,
            private=is_ignored or any(change.ignored for change in changes),
        )

    def _no_more_readable_than_sources(self, file: File, changes: list[Change]) -> File:
        """Return the file without rights for those who may not read one of its sources."""
        if self.source is None or not self.source.restricted:
            return file
        mode = file.mode
        for path in _sources_of(changes):
            source_mode = self.source.restricted.get(path)
            if source_mode is None:
                continue
            if not source_mode & S_IRGRP:
                mode &= ~S_IRWXG
            if not source_mode & S_IROTH:
                mode &= ~S_IRWXO
        return File(file.data, mode)

    def _copied_from(self, changes: list[Change]) -> str:
        """Return the source of a one-time copy, as a path from the target. Otherwise return ""."""
        if self.is_recorded or self.source is None:
            return ""
        sources = _sources_of(changes)
        if not sources or self.source.checkout.exported:
            return ""
        return relative(self.source.locate(sources[0]), self.workspace.folders.root)


def _sources_of(changes: list[Change]) -> list[str]:
    sources: list[str] = []
    for change in changes:
        sources += change.origin.sources
    return sources
