"""Decide what becomes of each unit that a job wants, and keep the edits made to it by hand.

A unit has three states. Its *base* is what the job last wrote, *actual* is what the file holds now,
and *desired* is what the source says now. `Reconciler._sync` takes a unit through these steps:

1. Read the three states. The base comes from the job's ledger.
2. Compare them (`classify.py`). If actual is the base or is already desired, nobody edited the
   unit, and it gets the desired content.
3. Otherwise, ask whether git or a formatter made the difference (`authorship.py`). Such a
   difference is not an edit, and need not be kept.
4. What is left is a hand edit. If the source has not changed, the edit stays. If it has, rebuild
   the text of the base from its checksums (`records/base.py`), and merge the three states
   (`editors/merge.py`).
5. Check that the merge holds every line that the user typed (`guards/kept.py`). If it does not, or
   if both sides changed the same lines, the unit is in conflict and `--on-conflict` decides.
6. Hand the result to the file's editor, and record *desired* as the new base. The base is never the
   merged text, so the next run still sees the edit as an edit.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from transform.core.files import is_lfs_pointer
from transform.formats.notes import with_note_of
from transform.sync.editors.base import FileEditor
from transform.sync.editors.items import with_item_flags
from transform.sync.editors.merge import Merged, count_conflict_markers
from transform.sync.editors.opening import open_editor
from transform.sync.guards.credentials import refuse_credentials
from transform.sync.guards.kept import keeps_typed_lines
from transform.sync.guards.seen import report_lfs_pointer
from transform.sync.plan import Action, Change, ConflictHunk, OnConflict
from transform.sync.planning.authorship import Formatting, formatting_of, is_only_generated
from transform.sync.planning.classify import classify
from transform.sync.planning.job_state import JobState
from transform.sync.planning.prune import Move
from transform.sync.reasons import Reason
from transform.sync.records.base import Base
from transform.sync.records.record import (
    ADOPTED,
    CLAIMED,
    FOUND,
    MEANS,
    NO_FLAGS,
    SEEDED,
    Flags,
    Record,
    means_flag,
)
from transform.sync.records.record_files import record_file
from transform.sync.units import KEYED, EditPolicy, Place, Unit, UnitKind

_NO_EDIT_TO_KEEP = (Action.CREATE, Action.UPDATE, Action.ADOPT, Action.UNCHANGED)
_WRITES_THE_UNIT_AS_GENERATED = (Action.CREATE, Action.UPDATE, Action.OVERWRITE)


class States(NamedTuple):
    """The three states of one unit: as the job last wrote it, as it is, and as it is wanted."""

    place: Place
    record: Record | None
    actual: bytes | None
    desired: bytes

    @property
    def base(self) -> Base | None:
        return self.record.base if self.record else None


class Decision(NamedTuple):
    action: Action
    content: bytes | None
    """This is what the place is to hold. None leaves the place and its record as they are."""
    why: Reason = Reason.NONE
    conflict_hunks: tuple[ConflictHunk, ...] = ()


class Reconciler:
    """A reconciler brings the units that one job wants into their files."""

    def __init__(
        self, job: JobState, units: Mapping[Place, Unit], moves: Mapping[Place, Move]
    ) -> None:
        self._job = job
        self._units = units
        self._moves = moves

    def reconcile_file(self, editor: FileEditor, places: list[Place]) -> None:
        """Reconcile the units of one file, and add a change for each to the job."""
        job = self._job
        has_new_header = False
        if not job.policy.partial:
            has_new_header = editor.renew_header(places, self._units[places[0]].placement)
        editor.line_up(places, self._units)

        changes = []
        for place in places:
            unit = self._units[place]
            if unit.once:
                changes.append(self._seed(editor, place, unit))
            else:
                changes.append(self._sync(editor, place, unit))

        if has_new_header:
            _report_new_header(changes)
        for anchor in editor.missing_anchors():
            cause = f'has no line "{anchor}", so the block goes at the end'
            job.findings.note("anchor", cause, "move it if you like", places[0].path)
        job.changes += changes

    def _sync(self, editor: FileEditor, place: Place, unit: Unit) -> Change:
        states = self._read_states(editor, place, unit)

        # The text of a new block may be in the file already, without markers.
        is_new = states.record is None and states.actual is None
        is_claimed = is_new and editor.claim(place, states.desired)
        if is_claimed:
            states = states._replace(actual=states.desired)

        decision = self._decide(editor, states)
        if decision.content is not None:
            flags = _flags_to_record(states, decision, is_claimed=is_claimed)
            has_changed = self._carry_out(editor, states, unit, decision, flags)
            if has_changed and decision.content == states.actual:
                why = Reason.ORDER if place.kind is UnitKind.KEY else Reason.MODE_OR_MARKERS
                decision = Decision(Action.UPDATE, decision.content, why)
        return self._as_change(states, unit, decision)

    # Reading the three states

    def _read_states(self, editor: FileEditor, place: Place, unit: Unit) -> States:
        desired = editor.comparable(unit.content)
        record = self._find_record(place, desired)
        actual = editor.actual(place, record)
        if record is not None and record.is_seed:
            record = None  # a seed has no base, and has been the user's since it was written
        elif record is None and actual is not None:
            # The ledger may have lost the record of text that the job did write.
            record = self._job.history.record_of(place, actual)
        return States(place, record, actual, desired)

    def _find_record(self, place: Place, desired: bytes) -> Record | None:
        """Return the record that holds a unit's base.

        Another job may share the place, as when two kits both add the same server.
        """
        own = self._job.ledger.records.get(place)
        other_ledger = self._job.others.get(place)
        if other_ledger is None:
            return own
        other = other_ledger.records[place]
        if own is None:
            return other
        # The other job may already have written this very content.
        if not own.is_seed and other.base.equals(desired):
            return own._replace(versions=other.versions, entries=other.entries)
        return own

    # Deciding

    def _decide(self, editor: FileEditor, states: States) -> Decision:
        if states.place in self._moves:
            return self._decide_renamed(states, self._moves[states.place])

        action = classify(states.base, states.actual, states.desired, self._job.edits)
        if action in _NO_EDIT_TO_KEEP:
            return Decision(action, states.desired)
        if states.actual is None:
            return self._decide_missing(states)
        if states.place.path in self._job.policy.reset:
            return Decision(Action.OVERWRITE, states.desired)

        decision = self._decide_changed_by_a_tool(states, states.actual)
        if decision is not None:
            return decision
        return self._decide_hand_edit(editor, states, states.actual, action)

    def _decide_renamed(self, states: States, move: Move) -> Decision:
        """Decide about the new place of an edited unit. Pruning has merged the edit already."""
        if move.merged.conflict_hunks:
            return self._conflict(states, move.merged, Reason.RENAMED_AND_BOTH_CHANGED)
        return Decision(Action.MOVE, move.merged.content, Reason.EDIT_FOLLOWS_RENAME)

    def _decide_missing(self, states: States) -> Decision:
        """Bring back a unit that is gone, unless the user deleted it."""
        job = self._job
        path = states.place.path
        comes_back = (
            path in job.policy.reset
            or path in job.ignored  # a fresh clone has no ignored files
            or job.workspace.folders.checkout.is_home  # nor has a new machine any
            or path in job.git_resolved  # it was on the side of a git conflict that was dropped
            or self._is_stashed(states)
        )
        if comes_back:
            return Decision(Action.CREATE, states.desired)
        return Decision(Action.KEEP_DELETED, None, Reason.DELETED)

    def _is_stashed(self, states: States) -> bool:
        """Return whether `git stash` took a new block or key away, and left its record behind."""
        place = states.place
        record = states.record
        if place.kind is UnitKind.FILE or record is None:
            return False
        stashed_file = self._job.history.stashed(place.path, record_file(place, record))
        return open_editor(place, stashed_file, {}).actual(place, record) is not None

    def _decide_changed_by_a_tool(self, states: States, actual: bytes) -> Decision | None:
        """Decide about a unit that git or a formatter changed. Return None if a person did."""
        if is_lfs_pointer(actual):
            report_lfs_pointer(states.place.path, self._job.findings)
            return Decision(Action.UNCHANGED, None)

        base = states.base
        if base is not None and base.equals(_with_note(actual, states.desired)):
            return Decision(Action.UPDATE, states.desired)  # "remove --keep" takes the note out
        formatting = formatting_of(states.place, base, actual, states.desired)
        if formatting is Formatting.CURRENT:
            action = Action.ADOPT if base is None else Action.UNCHANGED
            return Decision(action, actual)
        if base is None:
            return None
        if formatting is Formatting.OUTDATED or self._is_earlier_output(states, base, actual):
            return Decision(Action.UPDATE, states.desired)
        return None

    def _is_earlier_output(self, states: States, base: Base, actual: bytes) -> bool:
        """Return whether git has put back text that the job wrote before, or on another branch."""
        job = self._job
        follows_a_git_merge = states.place.path in job.git_resolved or len(base.versions) > 1
        if job.edits is EditPolicy.MERGE and not follows_a_git_merge:
            return False  # going back to an earlier text is then an edit like any other
        earlier = job.history.base(states.place)
        return earlier.equals(actual) or is_only_generated(base, earlier, actual, states.desired)

    def _decide_hand_edit(
        self, editor: FileEditor, states: States, actual: bytes, action: Action
    ) -> Decision:
        """Keep an edit, merge it, or call it a conflict. `action` is what `classify` proposed."""
        if count_conflict_markers(actual) > count_conflict_markers(states.desired):
            hunks = editor.merge(None, actual, states.desired).conflict_hunks
            # The content is left out, so that markers are never written around markers.
            return self._conflict(states, Merged(None, hunks), Reason.UNRESOLVED_MARKERS)
        if action is Action.KEEP_EDIT:
            return Decision(Action.KEEP_EDIT, actual, Reason.EDITED)

        base = states.base
        if base is None:
            why = Reason.YOURS_DIFFERS
        elif action is Action.MERGE:
            return self._merge(editor, states, base, actual)
        elif self._job.edits is EditPolicy.GUARD:
            why = Reason.GENERATED_AND_EDITED
        else:
            why = Reason.NO_BASE
        return self._conflict(states, editor.merge(None, actual, states.desired), why)

    def _merge(self, editor: FileEditor, states: States, base: Base, actual: bytes) -> Decision:
        """Merge a hand edit with a change in the source."""
        base_text = base.text(actual, states.desired)
        merged = editor.merge(base_text, actual, states.desired)
        if merged.conflict_hunks:
            return self._conflict(states, merged, Reason.BOTH_CHANGED)
        if not keeps_typed_lines(states.place, base, actual, merged.content):
            every_difference = editor.merge(None, actual, states.desired)
            return self._conflict(states, every_difference, Reason.BOTH_CHANGED)
        return Decision(Action.MERGE, merged.content)

    def _conflict(self, states: States, merged: Merged, why: Reason) -> Decision:
        """Treat a conflict as `--on-conflict` asks."""
        on_conflict = self._job.policy.on_conflict
        if on_conflict is OnConflict.OVERWRITE:
            return Decision(Action.OVERWRITE, states.desired, why)
        content = merged.content if on_conflict is OnConflict.MARKERS else None
        return Decision(Action.CONFLICT, content, why, merged.conflict_hunks)

    # Carrying a decision out

    def _carry_out(
        self, editor: FileEditor, states: States, unit: Unit, decision: Decision, flags: Flags
    ) -> bool:
        """Put the decided content in the file, and record it. Return whether the file changed."""
        job = self._job
        place = states.place
        is_ignored = place.path in job.ignored
        may_hold_credentials = is_ignored or job.allow_secrets or _was_shared(states, decision)
        if not may_hold_credentials and not job.copies_shared_output(unit):
            refuse_credentials(place, unit, job.source, job.workspace.folders.root, job.findings)

        edited = None if decision.action in _WRITES_THE_UNIT_AS_GENERATED else decision.content
        has_changed, flags = editor.put(place, unit, edited, flags)
        if states.record is not None and states.record.former_owners:
            flags = frozenset(flag for flag in flags if not flag.startswith(f"{MEANS}="))
            if unit.our_spelling:
                flags |= {means_flag(editor.comparable(unit.our_spelling))}
        is_local = place.path in job.local
        job.ledger.remember(place, unit, states.desired, flags, job.edits, local=is_local)
        return has_changed

    def _as_change(self, states: States, unit: Unit, decision: Decision) -> Change:
        place = states.place
        values = None
        if place.kind in KEYED and decision.content not in (None, states.actual):
            values = (states.actual, decision.content)
        move = self._moves.get(place)
        base = states.base if decision.action is Action.CONFLICT else None
        return Change(
            job=self._job.ledger.job,
            place=place,
            action=decision.action,
            origin=unit.origin,
            why=decision.why,
            conflict_hunks=decision.conflict_hunks,
            values=values,
            ignored=place.path in self._job.ignored,
            renamed_from=move.old if move else None,
            marked=decision.action is Action.CONFLICT and decision.content is not None,
            source_changed=base is not None and not base.equals(states.desired),
        )

    # Seeds

    def _seed(self, editor: FileEditor, place: Place, unit: Unit) -> Change:
        """Write a `once` unit if its place is free, and leave it to the user from then on."""
        job = self._job
        record = job.ledger.records.get(place)
        actual = editor.actual(place, record)
        desired = editor.comparable(unit.content)
        is_local = place.path in job.ignored

        action = Action.UNCHANGED
        values = None
        # A seed that the user deleted stays deleted, but a fresh clone has no ignored files.
        was_never_written = record is None or FOUND in record.flags
        if actual is None and (was_never_written or is_local or place.path in job.policy.reset):
            if not (is_local or job.allow_secrets):
                refuse_credentials(
                    place, unit, job.source, job.workspace.folders.root, job.findings
                )
            editor.claim(place, desired)  # a block's text may be there already, without markers
            editor.put(place, unit, None, NO_FLAGS)
            action = Action.CREATE
            if place.kind in KEYED:
                values = (None, desired)

        is_ours = was_seeded(record, actual, desired)
        flags = frozenset({SEEDED if is_ours else FOUND})
        if place.kind is UnitKind.ITEM:
            item = json.loads(desired)
            flags = with_item_flags(flags, written=item, generated=item)
        job.ledger.remember_seed(place, unit, flags, local=place.path in job.local)
        return Change(
            job=job.ledger.job,
            place=place,
            action=action,
            origin=unit.origin,
            why=Reason.SEEDED if is_ours else Reason.YOURS_WAS_FIRST,
            values=values,
            ignored=is_local,
        )


def was_seeded(record: Record | None, actual: bytes | None, desired: bytes) -> bool:
    """Return whether a seed's place holds the seed, or is about to, and not the user's own text."""
    if actual is None:
        return True
    if record is None:
        return actual == desired
    return FOUND not in record.flags


def _with_note(actual: bytes, desired: bytes) -> bytes:
    # Any bytes are valid Latin-1.
    return with_note_of(desired.decode("latin-1"), actual.decode("latin-1")).encode("latin-1")


def _report_new_header(changes: list[Change]) -> None:
    """Show a file's new header as an update of its first unchanged block, since it is no unit."""
    for index, change in enumerate(changes):
        if change.action is Action.UNCHANGED:
            changes[index] = change._replace(action=Action.UPDATE, why=Reason.NEW_HEADER)
            return


def _flags_to_record(states: States, decision: Decision, *, is_claimed: bool) -> Flags:
    if is_claimed:
        return frozenset({ADOPTED, CLAIMED})
    if states.record is not None:
        return states.record.flags
    # Our own markers show that a block is ours, even with no record of it.
    if decision.action is Action.ADOPT and states.place.kind is not UnitKind.BLOCK:
        return frozenset({ADOPTED})
    return NO_FLAGS


def _was_shared(states: States, decision: Decision) -> bool:
    """Return whether an earlier run already put the desired content in a file that git shares."""
    if states.record is None or states.record.local:
        return False
    return decision.action is Action.UNCHANGED or states.record.base.equals(states.desired)
