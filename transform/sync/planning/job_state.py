"""What is known while one job is planned."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from transform.core.diagnostics import Findings, TransformError
from transform.core.files import File
from transform.core.paths import relative
from transform.core.tree import Tree
from transform.sync.editors.base import FileEditor, Scaffolds
from transform.sync.editors.blocks import BlockEditor
from transform.sync.editors.keys import KeyEditor
from transform.sync.editors.opening import open_editor
from transform.sync.guards.markers import refuse_markers_around_units
from transform.sync.plan import Action, Change, OnConflict, Write
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger
from transform.sync.units import EditPolicy, Place, UnitKind
from transform.sync.workspace import Workspace

_KEEPING = frozenset({Action.MERGE, Action.MOVE, Action.CONFLICT})
_DISPLACING = frozenset({Action.MOVE, Action.OVERWRITE})
_FOR_THE_GROUP, _FOR_OTHERS, _READABLE = 0o070, 0o007, 0o444


class Policy(NamedTuple):
    on_conflict: OnConflict = OnConflict.STOP
    partial: bool = False
    """Only some groups were generated, so a missing unit has not been removed."""
    keep: bool = False
    """Release what is no longer wanted, instead of deleting it."""
    reset: frozenset[str] = frozenset()
    """Files whose hand edits are to be discarded."""


@dataclass(slots=True, kw_only=True)
class JobState:
    workspace: Workspace
    findings: Findings
    policy: Policy
    ledger: Ledger
    history: History
    others: Mapping[Place, Ledger]
    """What other jobs own."""
    edits: EditPolicy
    source: Tree | None
    ignored: set[str]
    """The paths whose records stay out of the shared tree."""
    optional: set[str]
    """The paths that `check` does not insist on."""
    settled: set[str]
    """Files in which a git conflict was settled for one side. They lack the other's units."""
    uses_prettier: bool
    allow_secrets: bool
    is_recorded: bool
    changes: list[Change] = field(default_factory=list)
    released: set[Place] = field(default_factory=set)
    """Units that stay in the target, and that the job reads as the user's from now on."""
    unrecorded: set[str] = field(default_factory=set)
    """Files with a block under the job's markers that its ledger knows nothing of."""
    scaffolds: dict[str, Scaffolds] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Scaffolds are inherited, so that whichever job leaves a file last takes it along.
        owners = {**self.others, **dict.fromkeys(self.ledger.records, self.ledger)}
        for place, owner in owners.items():
            if place.kind is UnitKind.SCAFFOLD:
                self.scaffolds.setdefault(place.path, {})[place.part] = owner.records[place]

    def peek(self, place: Place) -> FileEditor:
        """A host for reading only."""
        return open_editor(place, self.workspace.read(place.path), {})

    def edit(self, places: list[Place], change: Callable[[FileEditor, list[Place]], None]) -> None:
        """Let `change` work on the file that holds these places, and plan the resulting write."""
        path, kind, _ = places[0]
        try:
            before = self.workspace.read(path)
            scaffolds = {} if kind is UnitKind.FILE else self.scaffolds.setdefault(path, {})
            if kind is not UnitKind.FILE and before:
                refuse_markers_around_units(path, before)
            editor = open_editor(places[0], before, scaffolds, uses_prettier=self.uses_prettier)
            if isinstance(editor, KeyEditor):
                editor.find_items({place: self.ledger.records.get(place) for place in places})
            elif isinstance(editor, BlockEditor) and self._has_unrecorded_block(path, editor):
                self.unrecorded.add(path)
            count = len(self.changes)
            change(editor, places)
            changes = self.changes[count:]
            after = self._no_more_readable(editor.result(), changes)
            if after != before:
                self.workspace.write(self._write(places[0], before, after, changes))
            if after is None:
                scaffolds.clear()
        except TransformError as error:
            self.findings.record(error, path)

    def record_scaffolds(self) -> None:
        records = self.ledger.records
        hosts = {
            place.path for place in records if place.kind not in (UnitKind.FILE, UnitKind.SCAFFOLD)
        }
        for place in [place for place in records if place.kind is UnitKind.SCAFFOLD]:
            del records[place]
        for path in hosts:
            for part, record in self.scaffolds.get(path, {}).items():
                local = path in self.ignored
                records[Place(path, UnitKind.SCAFFOLD, part)] = record._replace(local=local)

    def _has_unrecorded_block(self, path: str, editor: BlockEditor) -> bool:
        ours = (name for name in editor.names if name.startswith(f"{self.ledger.job}/"))
        places = (Place(path, UnitKind.BLOCK, name) for name in ours)
        return self.ledger.exists and any(place not in self.ledger.records for place in places)

    def _write(
        self, place: Place, before: File | None, after: File | None, changes: list[Change]
    ) -> Write:
        actions = {change.action for change in changes}
        sources = [path for change in changes for path in change.origin.sources]
        is_mixed = place.kind is not UnitKind.FILE or not actions.isdisjoint(_KEEPING)
        return Write(
            place.path,
            before,
            after,
            ignored=place.path in self.ignored,
            holds_user_text=before is not None and is_mixed,
            # With no change to its name, this is the old place of a unit that moves with its edit.
            displaces=not actions or not actions.isdisjoint(_DISPLACING),
            copied_from=self._original(sources),
            optional=place.path in self.optional,
            private=place.path in self.ignored or any(change.ignored for change in changes),
        )

    def _no_more_readable(self, file: File | None, changes: list[Change]) -> File | None:
        if file is None or self.source is None or not self.source.restricted:
            return file
        mode = file.mode
        for path in (path for change in changes for path in change.origin.sources):
            source_mode = self.source.restricted.get(path, _READABLE)
            for rights in (_FOR_THE_GROUP, _FOR_OTHERS):
                if not source_mode & rights & _READABLE:
                    mode &= ~rights
        return File(file.data, mode)

    def _original(self, sources: list[str]) -> str:
        if self.is_recorded or not self.source or not sources or self.source.checkout.exported:
            return ""
        return relative(self.source.locate(sources[0]), self.workspace.folders.root)
