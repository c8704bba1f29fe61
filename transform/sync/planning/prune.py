"""Delete or release the orphans: the units that a job owns and no longer wants.

An orphan that was edited by hand is never deleted. If it was only renamed, its edit follows it.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.files import is_lfs_pointer
from transform.core.paths import SKILL_FILE, ancestors, basename, parent, safe_path
from transform.sync.editors.base import FileEditor
from transform.sync.editors.merge import Merged, count_conflict_markers
from transform.sync.editors.opening import by_editor
from transform.sync.guards.kept import keeps_typed_lines
from transform.sync.plan import Action, Change, OnConflict
from transform.sync.planning.authorship import Formatting, formatting_of
from transform.sync.planning.classify import classify
from transform.sync.planning.job_state import JobState
from transform.sync.planning.renames import find_renames
from transform.sync.reasons import Reason
from transform.sync.records.base import fill_stand_ins, lines_by_checksum
from transform.sync.records.record import ADOPTED, Record
from transform.sync.units import KEYED, EditPolicy, Output, Place, Unit, UnitKind

WhyProtected = Callable[[str], str]
"""Such a function returns why a path is read-only, or "" if it may be written."""


class Move(NamedTuple):
    """A move is a renamed unit's hand edit, merged into what is desired at its new place."""

    old: Place
    merged: Merged

    def goes_ahead(self, on_conflict: OnConflict) -> bool:
        """Return whether the new place gets written, so that the old one can be removed."""
        if not self.merged.conflict_hunks or on_conflict is OnConflict.OVERWRITE:
            return True
        return on_conflict is OnConflict.MARKERS and self.merged.content is not None


def prune(
    job: JobState,
    orphans: list[Place],
    new: Mapping[Place, Unit],
    protected: WhyProtected,
    on_loan: Container[Place],
) -> dict[Place, Move]:
    """Take the orphans out of the job. Return the edits that follow a rename, by their new place.

    `new` holds the units that the job wants and has no record of. Orphans that are `on_loan` may be
    the user's, so they are never deleted.
    """
    records = job.ledger.records
    _forget_untouchable(job, orphans, protected)
    orphans = [place for place in orphans if place in records]
    moves = _find_moves(job, orphans, new)
    moves_by_old_place = {move.old: move for move in moves.values()}
    needed = _files_of_edited_skills(
        job, [each for each in orphans if each not in moves_by_old_place]
    )

    def retire_all(editor: FileEditor, places: list[Place]) -> None:
        for place in places:
            move = moves_by_old_place.get(place)
            if move is None:
                keep = job.policy.keep or place in on_loan
                _retire(job, editor, place, keep=keep, is_needed=place in needed)
            elif move.goes_ahead(job.policy.on_conflict):
                editor.remove(place, records.pop(place))

    for places in by_editor(orphans):
        job.edit(places, retire_all)
    return moves


def take(job: JobState, output: Output, protected: WhyProtected) -> None:
    """Remove the files, keys and items of the user's whose content moves elsewhere."""

    def remove_all(editor: FileEditor, places: list[Place]) -> None:
        path = places[0].path
        if protection := protected(path):
            raise user_error(f"is read-only: {protection}", "leave it out")
        if job.workspace.resolve(safe_path(path)) != path:
            raise user_error("is behind a link, so it cannot be moved", "leave it out")
        for place in places:
            if editor.actual(place, None) is not None:
                editor.remove(place, Record())
                new_path = output.renamed.get(path, "")
                why = Reason.MOVES_TO if new_path else Reason.CONTENT_MOVES
                change = Change(job.ledger.job, place, Action.MOVE, why=why, moved_to=new_path)
                job.changes.append(change)

    for places in by_editor(output.taken):
        job.edit(places, remove_all)


def _forget_untouchable(job: JobState, orphans: list[Place], protected: WhyProtected) -> None:
    """Drop the records of the orphans that are not this job's to remove."""
    records = job.ledger.records
    for place in orphans:
        if records[place].is_seed or place in job.others or protected(place.path):
            del records[place]
        elif _leads_elsewhere(job, place.path):
            del records[place]
            change = Change(job.ledger.job, place, Action.RELEASE, why=Reason.LINK_CHANGED)
            job.changes.append(change)


def _leads_elsewhere(job: JobState, path: str) -> bool:
    try:
        return job.workspace.is_behind_link(path)
    except TransformError as error:
        job.findings.record(error)
        return True


def _files_of_edited_skills(job: JobState, orphans: list[Place]) -> set[Place]:
    """An edited skill stays and is still loaded, so it needs the rest of its folder."""
    files = [place for place in orphans if place.kind is UnitKind.FILE]
    skills = [place for place in files if basename(place.path) == SKILL_FILE]
    folders = {
        parent(place.path)
        for place, _, actual in _read_places(job, skills)
        if actual is not None and not _is_unedited(job, place, job.ledger.records[place], actual)
    }
    if not folders:
        return set()
    return {place for place in files if not folders.isdisjoint(ancestors(place.path))}


def _retire(
    job: JobState, editor: FileEditor, place: Place, *, keep: bool, is_needed: bool
) -> None:
    """Delete one orphan, or release it to the user."""
    record = job.ledger.records[place]
    actual = editor.actual(place, record)
    why = _reason_to_release(job, place, record, actual)
    if why is Reason.NONE and is_needed:
        why = Reason.PART_OF_AN_EDITED_SKILL

    values = None
    if why is Reason.NONE and not keep:
        action = Action.DELETE
        editor.remove(place, record)
        if place.kind in KEYED:
            values = (actual, None)
    else:
        action = Action.RELEASE
        if actual is not None:
            editor.release(place)
            job.released.add(place)

    del job.ledger.records[place]
    change = Change(job.ledger.job, place, action, why=why, values=values, ignored=record.local)
    job.changes.append(change)


def _reason_to_release(job: JobState, place: Place, record: Record, actual: bytes | None) -> Reason:
    """Return why an orphan cannot be deleted, or `Reason.NONE` if it can."""
    if actual is None:
        return Reason.ALREADY_GONE
    if not _is_unedited(job, place, record, actual):
        return Reason.EDITED_AND_UNWANTED
    if record.former_owners:
        # While its agents are served, it follows the source. Otherwise it is theirs again.
        are_served = job.recipients.issuperset(record.former_owners)
        return Reason.NONE if are_served else Reason.GIVEN_BACK
    if ADOPTED in record.flags:
        return Reason.ADOPTED_AND_UNWANTED
    return Reason.NONE


def _is_unedited(job: JobState, place: Place, record: Record, actual: bytes) -> bool:
    if classify(record.base, actual, desired=None, edits=job.edits) is Action.DELETE:
        return True
    if is_lfs_pointer(actual):
        return True
    if formatting_of(place, record.base, actual, desired=b"") is Formatting.OUTDATED:
        return True
    # Only where edits are merged does going back to an earlier text count as an edit.
    return job.edits is EditPolicy.GUARD and job.history.record_of(place, actual) is not None


def _find_moves(
    job: JobState, orphans: list[Place], new: Mapping[Place, Unit]
) -> dict[Place, Move]:
    """Find the edited orphans that were only renamed, and merge each edit into its new place."""
    if not orphans or not new or job.edits is EditPolicy.GUARD:
        return {}
    bases, edited = _read_orphans(job, orphans)
    if not edited:
        return {}

    editors = _editors_of_vacant_places(job, new)
    desired = {place: editor.comparable(new[place].content) for place, editor in editors.items()}
    # A line that the edit removed from a base may still be in the renamed source.
    desired_lines = lines_by_checksum(desired.values())
    bases = {old: fill_stand_ins(text, desired_lines) for old, text in bases.items()}

    moves = {}
    for old, place in find_renames(bases, set(edited), desired).items():
        record = job.ledger.records[old]
        if record.local and place.path not in job.ignored:
            continue  # what was typed into a private file stays there
        editor = editors[place]
        actual = edited[old]
        merged = editor.merge(bases[old], actual, desired[place])
        is_kept = keeps_typed_lines(old, record.base, actual, merged.content)
        loses_lines = not is_kept and not merged.conflict_hunks
        has_unresolved_markers = count_conflict_markers(actual) > count_conflict_markers(bases[old])
        if loses_lines or has_unresolved_markers:
            every_difference = editor.merge(None, actual, desired[place])
            merged = Merged(None, every_difference.conflict_hunks)
        moves[place] = Move(old, merged)
    return moves


def _read_orphans(
    job: JobState, orphans: list[Place]
) -> tuple[dict[Place, bytes], dict[Place, bytes]]:
    """Return the base text of each orphan that we wrote, and the actual text of the edited ones."""
    bases = {}
    edited = {}
    for place, _, actual in _read_places(job, orphans):
        record = job.ledger.records[place]
        base_text = record.base.text(actual or b"")
        if base_text is None or ADOPTED in record.flags:
            continue
        bases[place] = base_text
        if actual is not None and not _is_unedited(job, place, record, actual):
            edited[place] = actual
    return bases, edited


def _editors_of_vacant_places(job: JobState, new: Mapping[Place, Unit]) -> dict[Place, FileEditor]:
    """Return an editor for each new place that an edit could move into."""
    synced = [place for place, unit in new.items() if not unit.once]
    return {place: editor for place, editor, actual in _read_places(job, synced) if actual is None}


def _read_places(
    job: JobState, places: Iterable[Place]
) -> list[tuple[Place, FileEditor, bytes | None]]:
    """Return each place with an editor and its content. List items have no names to change."""
    named = [place for place in places if place.kind is not UnitKind.ITEM]
    found = []
    for group in by_editor(named):
        with job.findings.collecting(group[0].path):
            editor = job.open_for_reading(group[0])
            for place in group:
                found.append((place, editor, editor.actual(place, None)))
    return found
