"""Restore from a job's history the records that its ledger has lost."""

from collections.abc import Collection
from contextlib import suppress

from transform.core.diagnostics import TransformError
from transform.sync.editors.base import FileEditor
from transform.sync.editors.blocks import BlockEditor
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.plan import Write
from transform.sync.records.record import CLAIMED, Record
from transform.sync.records.record_files import record_file
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger
from transform.sync.units import Place, UnitKind
from transform.sync.workspace import Workspace


def recall(
    ledger: Ledger,
    history: History,
    workspace: Workspace,
    paths: Collection[str] | None = None,
    *,
    with_adopted: bool = True,
) -> set[Place]:
    """Record again the units that the job once wrote and that are still there. Return their places.

    If `paths` is given, only those files are looked at. Without `with_adopted`, what the user had
    before the job did stays theirs.
    """
    forgotten = [place for place in history.records if place not in ledger.records]
    if paths is not None:
        forgotten = [place for place in forgotten if place.path in paths]
    if not with_adopted:
        forgotten = [place for place in forgotten if not _was_the_users(history.records[place])]

    recalled: dict[Place, Record] = {}
    for places in by_editor(forgotten):
        with suppress(TransformError):  # whoever plans the file reports what is wrong with it
            recalled |= _recall_in_file(places, history, workspace)

    # A scaffold comes back with the units that it holds.
    recalled_paths = {place.path for place in recalled}
    for place in forgotten:
        if place.kind is UnitKind.SCAFFOLD and place.path in recalled_paths:
            recalled[place] = history.records[place][0]

    ledger.records |= recalled
    return set(recalled)


def _was_the_users(records: list[Record]) -> bool:
    return any(
        each.was_there_first or each.former_owners or CLAIMED in each.flags for each in records
    )


def garbled_paths(ledger: Ledger, history: History) -> set[str]:
    """Return the paths of the files whose records a git merge has tangled beyond reading."""
    if not ledger.garbled:
        return set()  # this spares reading the history
    paths = set()
    for place, records in history.records.items():
        if any(record_file(place, record) in ledger.garbled for record in records):
            paths.add(place.path)
    return paths


def _recall_in_file(
    places: list[Place], history: History, workspace: Workspace
) -> dict[Place, Record]:
    path = places[0].path
    if workspace.is_behind_link(path):
        return {}
    before = workspace.read(path)
    if before is None:
        return {}

    editor = open_editor(places[0], before, {})
    recalled = {}
    for place in places:
        record = _recognise(editor, place, history)
        if record is not None:
            recalled[place] = record

    after = editor.result()  # it differs if a block got its markers back
    if after != before:
        workspace.write(Write(path, before, after, holds_user_text=True))
    return recalled


def _recognise(editor: FileEditor, place: Place, history: History) -> Record | None:
    """Return the record to restore for a place, or None if its content may not be ours."""
    newest = _newest_record(history, place)
    if newest is None:
        return None
    actual = editor.actual(place, newest)
    if actual is None:
        if isinstance(editor, BlockEditor):
            return _restore_markers(editor, place, history)
        return None
    if newest.is_seed:
        return newest
    if exact := history.record_of(place, actual):
        return exact

    # It was edited since. Markers show that a block is ours, but a path or a key is only a name.
    if place.kind is UnitKind.BLOCK or _is_mostly_ours(newest, actual):
        return newest
    return None


def _newest_record(history: History, place: Place) -> Record | None:
    """Return the newest record of a unit itself, as opposed to one of a listing's entries."""
    for record in history.records[place]:
        if not record.entries:
            return record
    return None


def _is_mostly_ours(record: Record, actual: bytes) -> bool:
    line_count = len(actual.split(b"\n"))
    return len(record.base.added_lines(actual)) < line_count / 2


def _restore_markers(editor: BlockEditor, place: Place, history: History) -> Record | None:
    """Put back the markers that `remove --keep` took from a block, and return its record."""
    for body in history.base(place).occurrences_in(editor.text_outside_blocks()):
        record = history.record_of(place, body)
        if record and editor.claim(place, body):
            return record
    return None
