"""Deal with what a job owns and no longer wants."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.files import is_lfs_pointer
from transform.core.paths import safe_path
from transform.sync.editors.base import FileEditor
from transform.sync.editors.merge import Merged, conflict_markers
from transform.sync.editors.opening import by_editor
from transform.sync.guards.kept import keeps_typed_lines
from transform.sync.plan import Action, Change, OnConflict
from transform.sync.planning.authorship import Formatting, formatting_of
from transform.sync.planning.classify import classify
from transform.sync.planning.job_state import JobState
from transform.sync.planning.renames import renames
from transform.sync.reasons import Reason
from transform.sync.records.base import by_checksum, filled_in
from transform.sync.records.record import ADOPTED, Record
from transform.sync.units import KEYED, EditPolicy, Place, Unit, UnitKind


class Move(NamedTuple):
    """A renamed unit's hand edit, merged into what is wanted at its new place."""

    old: Place
    merged: Merged

    def goes_ahead(self, policy: OnConflict) -> bool:
        can_mark = policy is OnConflict.MARKERS and self.merged.content is not None
        return not self.merged.conflict_hunks or can_mark or policy is OnConflict.OVERWRITE


def prune(
    job: JobState,
    orphans: list[Place],
    new: Mapping[Place, Unit],
    protected: Callable[[str], str],
    on_loan: Container[Place],
) -> dict[Place, Move]:
    """Returns the edits that move, by their new place. Orphans `on_loan` are never deleted."""
    records = job.ledger.records
    for place in orphans:
        if records[place].is_seed or place in job.others or protected(place.path):
            del records[place]
        elif not _still_ours(job, place):
            del records[place]
            job.changes.append(
                Change(job.ledger.job, place, Action.RELEASE, why=Reason.LINK_CHANGED)
            )
    orphans = [place for place in orphans if place in records]
    moves = _moves(job, orphans, new) if orphans and new else {}
    moving = {move.old: move for move in moves.values()}

    def retire(editor: FileEditor, places: list[Place]) -> None:
        for place in places:
            if place not in moving:
                _retire(job, editor, place, keep=job.policy.keep or place in on_loan)
            elif moving[place].goes_ahead(job.policy.on_conflict):
                editor.remove(place, records.pop(place))

    for places in by_editor(orphans):
        job.edit(places, retire)
    return moves


def take(job: JobState, taken: list[Place], protected: Callable[[str], str]) -> None:
    """Remove the files, keys and items of the user's whose content moves elsewhere."""

    def remove(editor: FileEditor, places: list[Place]) -> None:
        if why := protected(places[0].path):
            raise user_error(f"is read-only: {why}", "leave it out")
        if job.workspace.resolve(safe_path(places[0].path)) != places[0].path:
            raise user_error("is behind a link, so it cannot be moved", "leave it out")
        for place in places:
            if editor.actual(place, None) is not None:
                editor.remove(place, Record())
                job.changes.append(
                    Change(job.ledger.job, place, Action.MOVE, why=Reason.CONTENT_MOVES)
                )

    for places in by_editor(taken):
        job.edit(places, remove)


def _still_ours(job: JobState, place: Place) -> bool:
    try:
        return job.workspace.resolve(place.path) == place.path
    except TransformError as error:
        job.findings.record(error)
        return False


def _retire(job: JobState, editor: FileEditor, place: Place, *, keep: bool) -> None:
    record = job.ledger.records[place]
    actual = editor.actual(place, record)
    action, why = Action.RELEASE, Reason.NONE
    if actual is None:
        why = Reason.ALREADY_GONE
    elif not _is_unedited(job, place, record, actual):
        why = Reason.EDITED_AND_UNWANTED
    elif ADOPTED in record.flags:
        why = Reason.ADOPTED_AND_UNWANTED
    elif not keep:
        action = Action.DELETE
    if action is Action.DELETE:
        editor.remove(place, record)
    elif actual is not None:
        editor.release(place)
        job.released.add(place)
    del job.ledger.records[place]
    values = (actual, None) if place.kind in KEYED and action is Action.DELETE else None
    job.changes.append(
        Change(job.ledger.job, place, action, why=why, values=values, ignored=record.local)
    )


def _is_unedited(job: JobState, place: Place, record: Record, actual: bytes) -> bool:
    if classify(record.base, actual, None, job.edits) is Action.DELETE:
        return True
    if (
        is_lfs_pointer(actual)
        or formatting_of(place, record.base, actual, b"") is Formatting.OUTDATED
    ):
        return True
    return job.edits is EditPolicy.GUARD and job.history.record_of(place, actual) is not None


def _moves(job: JobState, orphans: list[Place], new: Mapping[Place, Unit]) -> dict[Place, Move]:
    if job.edits is EditPolicy.GUARD:
        return {}
    records = job.ledger.records
    bases: dict[Place, bytes] = {}
    edited: dict[Place, bytes] = {}
    for place, _, actual in _survey(job, orphans):
        record = records[place]
        base = record.base.text(actual or b"")
        if base is not None and ADOPTED not in record.flags:
            bases[place] = base
            if actual is not None and not _is_unedited(job, place, record, actual):
                edited[place] = actual
    if not edited:
        return {}
    arriving = _survey(job, [place for place, unit in new.items() if not unit.once])
    vacant = {place: editor for place, editor, actual in arriving if actual is None}
    wanted = {place: editor.comparable(new[place].content) for place, editor in vacant.items()}
    known = by_checksum(wanted.values())
    bases = {old: filled_in(text, known) for old, text in bases.items()}
    moves = {}
    for old, place in renames(bases, set(edited), wanted).items():
        if records[old].local and place.path not in job.ignored:
            continue  # what was typed into a private file stays there
        editor = vacant[place]
        merged = editor.merge(bases[old], edited[old], wanted[place])
        is_kept = keeps_typed_lines(old, records[old].base, edited[old], merged.content)
        has_markers = conflict_markers(edited[old]) > conflict_markers(bases[old])
        if has_markers or not (merged.conflict_hunks or is_kept):
            merged = Merged(None, editor.merge(None, edited[old], wanted[place]).conflict_hunks)
        moves[place] = Move(old, merged)
    return moves


def _survey(job: JobState, places: list[Place]) -> list[tuple[Place, FileEditor, bytes | None]]:
    found: list[tuple[Place, FileEditor, bytes | None]] = []
    for group in by_editor(place for place in places if place.kind is not UnitKind.ITEM):
        with job.findings.collecting(group[0].path):
            editor = job.peek(group[0])
            found += ((place, editor, editor.actual(place, None)) for place in group)
    return found
