"""Bring a ledger and the files together again, after git or a person has parted them."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from transform.core.diagnostics import TransformError
from transform.sync.editors.base import FileEditor
from transform.sync.editors.blocks import BlockEditor
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.plan import Write
from transform.sync.records.record import Record
from transform.sync.records.record_files import record_file
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger
from transform.sync.units import Place, UnitKind
from transform.sync.workspace import Workspace


def recall(
    ledger: Ledger, history: History, workspace: Workspace, paths: Collection[str] | None = None
) -> set[Place]:
    """Record again what the job once wrote in these files, or in any, and what is still there.

    Returns the places that this adds to the ledger.
    """
    forgotten = [
        place
        for place in history.records
        if place not in ledger.records and (paths is None or place.path in paths)
    ]
    recalled: dict[Place, Record] = {}
    for places in by_editor(forgotten):
        with suppress(TransformError):  # whoever plans the file reports what is wrong with it
            recalled |= _recall_in_file(places, history, workspace)
    hosts = {place.path for place in recalled}
    for place in forgotten:
        if place.kind is UnitKind.SCAFFOLD and place.path in hosts:
            recalled[place] = history.records[place][0]
    ledger.records |= recalled
    return set(recalled)


def garbled_paths(ledger: Ledger, history: History) -> set[str]:
    """The files whose records a merge has tangled beyond reading."""
    if not ledger.garbled:
        return set()
    return {
        place.path
        for place, records in history.records.items()
        if any(record_file(place, record) in ledger.garbled for record in records)
    }


def _recall_in_file(
    places: list[Place], history: History, workspace: Workspace
) -> Mapping[Place, Record]:
    path = places[0].path
    before = workspace.read(path) if workspace.resolve(path) == path else None
    if before is None:
        return {}
    editor = open_editor(places[0], before, {})
    recalled = {}
    for place in places:
        record = _recognised(editor, place, history)
        if record is not None:
            recalled[place] = record
    after = editor.result()
    if after != before:
        workspace.write(Write(path, before, after, holds_user_text=True))
    return recalled


def _recognised(editor: FileEditor, place: Place, history: History) -> Record | None:
    newest = next((record for record in history.records[place] if not record.entries), None)
    if newest is None:
        return None
    actual = editor.actual(place, newest)
    if actual is None:
        return _without_markers(editor, place, history) if isinstance(editor, BlockEditor) else None
    if newest.is_seed:
        return newest
    if exact := history.record_of(place, actual):
        return exact
    # It was edited since. A key is only a name, so it proves nothing about who wrote the value.
    added = newest.base.added_lines(actual)
    is_mostly_ours = 2 * len(added) < len(actual.split(b"\n"))
    return newest if place.kind is UnitKind.BLOCK or is_mostly_ours else None


def _without_markers(editor: BlockEditor, place: Place, history: History) -> Record | None:
    """Find a block whose markers `remove --keep` took away, and put them back."""
    for body in history.base(place).runs_in(editor.unmarked_text):
        record = history.record_of(place, body)
        if record and editor.claim(place, body):
            return record
    return None
