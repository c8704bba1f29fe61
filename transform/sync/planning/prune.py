"""Deal with what a job owns and no longer wants."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from transform.core.diagnostics import TransformError, fault
from transform.core.files import is_lfs_pointer
from transform.core.paths import safe_path
from transform.sync.editors.base import Host
from transform.sync.editors.merge import Merged, conflict_markers
from transform.sync.editors.opening import by_host
from transform.sync.guards.kept import keeps_typed_lines
from transform.sync.plan import Action, Change, OnConflict
from transform.sync.planning.authorship import Formatting, formatting_of
from transform.sync.planning.classify import classify
from transform.sync.planning.job_state import Context
from transform.sync.planning.renames import renames
from transform.sync.reasons import Reason
from transform.sync.state.base import by_checksum, filled_in
from transform.sync.state.record import ADOPTED, Record
from transform.sync.units import KEYED, Edits, Kind, Place, Unit


class Move(NamedTuple):
    """A renamed unit's hand edit, merged into what is wanted at its new place."""

    old: Place
    merged: Merged

    def goes_ahead(self, policy: OnConflict) -> bool:
        can_mark = policy is OnConflict.MARKERS and self.merged.content is not None
        return not self.merged.clashes or can_mark or policy is OnConflict.OVERWRITE


def prune(
    context: Context,
    orphans: list[Place],
    new: Mapping[Place, Unit],
    protected: Callable[[str], str],
    on_loan: Container[Place],
) -> dict[Place, Move]:
    """Returns the edits that move, by their new place. Orphans `on_loan` are never deleted."""
    records = context.ledger.records
    for place in orphans:
        if records[place].is_seed or place in context.others or protected(place.path):
            del records[place]
        elif not _still_ours(context, place):
            del records[place]
            context.changes.append(
                Change(context.ledger.job, place, Action.RELEASE, why=Reason.LINK_CHANGED)
            )
    orphans = [place for place in orphans if place in records]
    moves = _moves(context, orphans, new) if orphans and new else {}
    moving = {move.old: move for move in moves.values()}

    def retire(host: Host, places: list[Place]) -> None:
        for place in places:
            if place not in moving:
                _retire(context, host, place, keep=context.policy.keep or place in on_loan)
            elif moving[place].goes_ahead(context.policy.on_conflict):
                host.remove(place, records.pop(place))

    for places in by_host(orphans):
        context.edit(places, retire)
    return moves


def take(context: Context, taken: list[Place], protected: Callable[[str], str]) -> None:
    """Remove the files, keys and items of the user's whose content moves elsewhere."""

    def remove(host: Host, places: list[Place]) -> None:
        if why := protected(places[0].path):
            raise fault(f"is read-only: {why}", "leave it out")
        if context.workspace.resolve(safe_path(places[0].path)) != places[0].path:
            raise fault("is behind a link, so it cannot be moved", "leave it out")
        for place in places:
            if host.actual(place, None) is not None:
                host.remove(place, Record())
                context.changes.append(
                    Change(context.ledger.job, place, Action.MOVE, why=Reason.CONTENT_MOVES)
                )

    for places in by_host(taken):
        context.edit(places, remove)


def _still_ours(context: Context, place: Place) -> bool:
    try:
        return context.workspace.resolve(place.path) == place.path
    except TransformError as error:
        context.findings.record(error)
        return False


def _retire(context: Context, host: Host, place: Place, *, keep: bool) -> None:
    record = context.ledger.records[place]
    actual = host.actual(place, record)
    action, why = Action.RELEASE, Reason.NONE
    if actual is None:
        why = Reason.ALREADY_GONE
    elif not _is_unedited(context, place, record, actual):
        why = Reason.EDITED_AND_UNWANTED
    elif ADOPTED in record.flags:
        why = Reason.ADOPTED_AND_UNWANTED
    elif not keep:
        action = Action.DELETE
    if action is Action.DELETE:
        host.remove(place, record)
    elif actual is not None:
        host.release(place)
        context.released.add(place)
    del context.ledger.records[place]
    values = (actual, None) if place.kind in KEYED and action is Action.DELETE else None
    context.changes.append(
        Change(context.ledger.job, place, action, why=why, values=values, ignored=record.local)
    )


def _is_unedited(context: Context, place: Place, record: Record, actual: bytes) -> bool:
    if classify(record.base, actual, None, context.edits) is Action.DELETE:
        return True
    if (
        is_lfs_pointer(actual)
        or formatting_of(place, record.base, actual, b"") is Formatting.OUTDATED
    ):
        return True
    return context.edits is Edits.GUARD and context.history.record_of(place, actual) is not None


def _moves(context: Context, orphans: list[Place], new: Mapping[Place, Unit]) -> dict[Place, Move]:
    if context.edits is Edits.GUARD:
        return {}
    records = context.ledger.records
    bases: dict[Place, bytes] = {}
    edited: dict[Place, bytes] = {}
    for place, _, actual in _survey(context, orphans):
        record = records[place]
        base = record.base.text(actual or b"")
        if base is not None and ADOPTED not in record.flags:
            bases[place] = base
            if actual is not None and not _is_unedited(context, place, record, actual):
                edited[place] = actual
    if not edited:
        return {}
    arriving = _survey(context, [place for place, unit in new.items() if not unit.once])
    vacant = {place: host for place, host, actual in arriving if actual is None}
    wanted = {place: host.comparable(new[place].content) for place, host in vacant.items()}
    known = by_checksum(wanted.values())
    bases = {old: filled_in(text, known) for old, text in bases.items()}
    moves = {}
    for old, place in renames(bases, set(edited), wanted).items():
        if records[old].local and place.path not in context.ignored:
            continue  # what was typed into a private file stays there
        host = vacant[place]
        merged = host.merge(bases[old], edited[old], wanted[place])
        is_kept = keeps_typed_lines(old, records[old].base, edited[old], merged.content)
        has_markers = conflict_markers(edited[old]) > conflict_markers(bases[old])
        if has_markers or not (merged.clashes or is_kept):
            merged = Merged(None, host.merge(None, edited[old], wanted[place]).clashes)
        moves[place] = Move(old, merged)
    return moves


def _survey(context: Context, places: list[Place]) -> list[tuple[Place, Host, bytes | None]]:
    found: list[tuple[Place, Host, bytes | None]] = []
    for group in by_host(place for place in places if place.kind is not Kind.ITEM):
        with context.findings.collecting(group[0].path):
            host = context.peek(group[0])
            found += ((place, host, host.actual(place, None)) for place in group)
    return found
