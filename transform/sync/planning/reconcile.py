"""Decide what becomes of each unit that a job wants."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from transform.core.files import is_lfs_pointer
from transform.sync.editors.base import FileEditor
from transform.sync.editors.blocks import BlockEditor
from transform.sync.editors.items import marked_as
from transform.sync.editors.merge import Merged, conflict_markers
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
from transform.sync.records.record import ADOPTED, CLAIMED, FOUND, NO_FLAGS, SEEDED, Flags, Record
from transform.sync.records.record_files import record_file
from transform.sync.units import KEYED, EditPolicy, Place, Unit, UnitKind

_WRITES_THE_UNIT = Action.CREATE, Action.UPDATE, Action.OVERWRITE


class States(NamedTuple):
    """One unit as we last wrote it, as it is, and as it is wanted."""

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
    """What the place is to hold. None leaves the place and its record as they are."""
    why: Reason = Reason.NONE
    conflict_hunks: tuple[ConflictHunk, ...] = ()


class Reconciler:
    def __init__(self, job: JobState, units: Mapping[Place, Unit], moves: Mapping[Place, Move]):
        self._job, self._units, self._moves = job, units, moves

    def settle(self, editor: FileEditor, places: list[Place]) -> None:
        if isinstance(editor, BlockEditor):
            self._job.changes += self._settle_blocks(editor, places)
        else:
            self._job.changes += [self._settle(editor, place) for place in places]

    def _settle_blocks(self, editor: BlockEditor, places: list[Place]) -> list[Change]:
        job = self._job
        may_renew = not job.policy.partial and editor.holds_only({it.part for it in places})
        has_new_header = may_renew and editor.renew_header(self._units[places[0]].placement)
        editor.line_up([(place.part, self._units[place].placement) for place in places])
        changes = [self._settle(editor, place) for place in places]
        unchanged = [n for n, change in enumerate(changes) if change.action is Action.UNCHANGED]
        if has_new_header and unchanged:
            first = unchanged[0]
            changes[first] = changes[first]._replace(action=Action.UPDATE, why=Reason.NEW_HEADER)
        for anchor in editor.missing_anchors:
            cause = f'has no line "{anchor}", so the block goes at the end'
            job.findings.note("anchor", cause, "move it if you like", places[0].path)
        return changes

    def _settle(self, editor: FileEditor, place: Place) -> Change:
        unit = self._units[place]
        return self._seed(editor, place, unit) if unit.once else self._sync(editor, place, unit)

    def _sync(self, editor: FileEditor, place: Place, unit: Unit) -> Change:
        states = self._look(editor, place, unit)
        was_unmarked = states.record is None and states.actual is None
        is_claimed = was_unmarked and editor.claim(place, states.desired)
        if is_claimed:
            states = states._replace(actual=states.desired)
        decision = self._decide(editor, states)
        if decision.content is not None:
            flags = _flags(states, decision, is_claimed=is_claimed)
            has_changed = self._carry_out(editor, states, unit, decision, flags)
            if has_changed and decision.content == states.actual:
                decision = Decision(Action.UPDATE, decision.content, Reason.MODE_OR_MARKERS)
        shows_values = place.kind in KEYED and decision.content not in (None, states.actual)
        return Change(
            self._job.ledger.job,
            place,
            decision.action,
            unit.origin,
            decision.why,
            decision.conflict_hunks,
            values=(states.actual, decision.content) if shows_values else None,
            ignored=place.path in self._job.ignored,
            renamed_from=self._moves[place].old if place in self._moves else None,
            marked=decision.action is Action.CONFLICT and decision.content is not None,
        )

    def _look(self, editor: FileEditor, place: Place, unit: Unit) -> States:
        desired = editor.comparable(unit.content)
        record = self._record(place, desired)
        actual = editor.actual(place, record)
        if record is not None and record.is_seed:
            record = None
        elif record is None and actual is not None:
            record = self._job.history.record_of(place, actual)
        return States(place, record, actual, desired)

    def _record(self, place: Place, desired: bytes) -> Record | None:
        own = self._job.ledger.records.get(place)
        other_owner = self._job.others.get(place)
        if other_owner is None:
            return own
        other = other_owner.records[place]
        if own is None:
            return other
        # The other job may already have brought this very content in.
        if not own.is_seed and other.base.equals(desired):
            return own._replace(versions=other.versions, entries=other.entries)
        return own

    def _carry_out(
        self, editor: FileEditor, states: States, unit: Unit, decision: Decision, flags: Flags
    ) -> bool:
        """Put the decided content in place, and record the unit. Returns whether it changed."""
        job, place = self._job, states.place
        is_local = place.path in job.ignored
        if not (is_local or job.allow_secrets or _was_shared(states, decision)):
            refuse_credentials(place, unit, job.source, job.findings)
        edited = None if decision.action in _WRITES_THE_UNIT else decision.content
        has_changed, flags = editor.put(place, unit, edited, flags)
        job.ledger.remember(place, unit, states.desired, flags, job.edits, local=is_local)
        return has_changed

    def _decide(self, editor: FileEditor, states: States) -> Decision:
        place, _, actual, desired = states
        if move := self._moves.get(place):
            if move.merged.conflict_hunks:
                return self._conflict(move.merged, desired, Reason.RENAMED_AND_BOTH_CHANGED)
            return Decision(Action.MOVE, move.merged.content, Reason.EDIT_FOLLOWS_RENAME)
        action = classify(states.base, actual, desired, self._job.edits)
        if action in (Action.CREATE, Action.UPDATE, Action.ADOPT, Action.UNCHANGED):
            return Decision(action, desired)
        if actual is None:
            return self._decide_missing(states)
        if place.path in self._job.policy.reset:
            return Decision(Action.OVERWRITE, desired)
        return self._not_an_edit(states, actual) or self._decide_edit(
            editor, states, actual, action
        )

    def _decide_missing(self, states: States) -> Decision:
        job, path = self._job, states.place.path
        # A fresh clone has no ignored files.
        is_due = path in job.policy.reset or path in job.ignored or path in job.settled
        if is_due or self._is_stashed(states):
            return Decision(Action.CREATE, states.desired)
        return Decision(Action.KEEP_DELETED, None, Reason.DELETED)

    def _is_stashed(self, states: States) -> bool:
        """A stash takes a new block or key out of its file, and leaves the new record behind."""
        place, record = states.place, states.record
        if place.kind is UnitKind.FILE or record is None:
            return False
        stashed = self._job.history.stashed(place.path, record_file(place, record))
        return open_editor(place, stashed, {}).actual(place, record) is not None

    def _not_an_edit(self, states: States, actual: bytes) -> Decision | None:
        """The decision if git or a formatter, and no person, made the difference."""
        job, (place, _, _, desired), base = self._job, states, states.base
        if is_lfs_pointer(actual):
            report_lfs_pointer(place.path, job.findings)
            return Decision(Action.UNCHANGED, None)
        formatting = formatting_of(place, base, actual, desired)
        if formatting is Formatting.CURRENT and base is not None:
            return Decision(Action.UNCHANGED, actual)
        if formatting is Formatting.CURRENT:
            return Decision(Action.ADOPT, actual)
        if base is None:
            return None
        if formatting is Formatting.OUTDATED:
            return Decision(Action.UPDATE, desired)
        # Where edits are merged, going back to an earlier text is an edit like any other.
        after_a_merge = place.path in job.settled or len(base.versions) > 1
        if job.edits is EditPolicy.GUARD or after_a_merge:
            earlier = job.history.base(place)
            if earlier.equals(actual) or is_only_generated(base, earlier, actual, desired):
                return Decision(Action.UPDATE, desired)
        return None

    def _decide_edit(
        self, editor: FileEditor, states: States, actual: bytes, action: Action
    ) -> Decision:
        base, desired = states.base, states.desired
        if conflict_markers(actual) > conflict_markers(desired):
            conflict_hunks = editor.merge(None, actual, desired).conflict_hunks
            return self._conflict(Merged(None, conflict_hunks), desired, Reason.UNRESOLVED_MARKERS)
        if action is Action.KEEP_EDIT:
            return Decision(action, actual, Reason.EDITED)
        if action is Action.MERGE and base is not None:
            merged = editor.merge(base.text(actual, desired), actual, desired)
            if merged.conflict_hunks:
                return self._conflict(merged, desired, _why(action, base, self._job.edits))
            if keeps_typed_lines(states.place, base, actual, merged.content):
                return Decision(Action.MERGE, merged.content)
        merged = editor.merge(None, actual, desired)
        return self._conflict(merged, desired, _why(action, base, self._job.edits))

    def _conflict(self, merged: Merged, desired: bytes, why: Reason) -> Decision:
        policy = self._job.policy.on_conflict
        if policy is OnConflict.OVERWRITE:
            return Decision(Action.OVERWRITE, desired, why)
        if policy is OnConflict.MARKERS and merged.content is not None:
            return Decision(Action.CONFLICT, merged.content, why, merged.conflict_hunks)
        return Decision(Action.CONFLICT, None, why, merged.conflict_hunks)

    def _seed(self, editor: FileEditor, place: Place, unit: Unit) -> Change:
        job = self._job
        record, is_local = job.ledger.records.get(place), place.path in job.ignored
        actual, desired = editor.actual(place, record), editor.comparable(unit.content)
        is_ours = was_seeded(record, actual, desired)
        is_due = not record or FOUND in record.flags or place.path in job.policy.reset
        action, values = Action.UNCHANGED, None
        if actual is None and (is_due or is_local):
            if not (is_local or job.allow_secrets):
                refuse_credentials(place, unit, job.source, job.findings)
            editor.put(place, unit, None, NO_FLAGS)
            action = Action.CREATE
            values = (None, desired) if place.kind in KEYED else None
        flags = frozenset({SEEDED if is_ours else FOUND})
        if place.kind is UnitKind.ITEM:
            value = json.loads(desired)
            flags = marked_as(flags, value, value)
        job.ledger.remember_seed(place, unit, flags, local=is_local)
        why = Reason.SEEDED if is_ours else Reason.YOURS_WAS_FIRST
        return Change(
            job.ledger.job, place, action, unit.origin, why, values=values, ignored=is_local
        )


def was_seeded(record: Record | None, actual: bytes | None, desired: bytes) -> bool:
    """Whether what stands in a seed's place is, or is about to be, the seed."""
    if actual is None:
        return True
    return FOUND not in record.flags if record else actual == desired


def _flags(states: States, decision: Decision, *, is_claimed: bool) -> Flags:
    if is_claimed:
        return frozenset({ADOPTED, CLAIMED})
    if states.record is not None:
        return states.record.flags
    # Our own markers show that a block is ours, even with no record of it.
    if decision.action is Action.ADOPT and states.place.kind is not UnitKind.BLOCK:
        return frozenset({ADOPTED})
    return NO_FLAGS


def _was_shared(states: States, decision: Decision) -> bool:
    """Whether the wanted content already stands in a shared file, by an earlier run."""
    if states.record is None or states.record.local:
        return False
    return decision.action is Action.UNCHANGED or states.record.base.equals(states.desired)


def _why(action: Action, base: Base | None, edits: EditPolicy) -> Reason:
    if base is None:
        return Reason.YOURS_DIFFERS
    if action is Action.MERGE:
        return Reason.BOTH_CHANGED
    if edits is EditPolicy.GUARD:
        return Reason.GENERATED_AND_EDITED
    return Reason.NO_BASE
