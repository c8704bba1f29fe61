"""Resolve the conflicts that git left in generated text, which the run writes anew anyway."""

from collections.abc import Mapping
from contextlib import suppress

from transform.core.conflicts import git_sides
from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.lazy_regex import lazy_regex
from transform.formats.blocks import BlockSyntax
from transform.formats.text import as_text, canonical
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.plan import Write
from transform.sync.records.base import Base, checksum
from transform.sync.records.record import Record, by_place
from transform.sync.state.history import History
from transform.sync.state.ledger import Ledger
from transform.sync.units import Place, UnitKind
from transform.sync.view import without_units
from transform.sync.workspace import Workspace

_BLOCK_NAME = lazy_regex(rb"transform:begin (\S+)")


def resolve_git_conflicts(workspace: Workspace, jobs: Mapping[Ledger, History]) -> set[str]:
    """Keep the first side of each file whose two sides differ only in what we wrote.

    Return the paths of the files that this changes.
    """
    resolved_paths = set()
    for path in sorted(_paths_that_may_conflict(jobs)):
        with suppress(TransformError):  # whoever plans the file reports what is wrong with it
            file = None if workspace.is_behind_link(path) else workspace.read(path)
            if file is None:
                continue
            resolved = _resolved(path, file, jobs)
            if resolved != file:
                workspace.write(Write(path, file, resolved, holds_user_text=True))
                resolved_paths.add(path)
    return resolved_paths


def _paths_that_may_conflict(jobs: Mapping[Ledger, History]) -> set[str]:
    paths = set()
    for ledger in jobs:
        for place, record in ledger.records.items():
            # A whole file conflicts only if its record does, so most need not be read twice.
            if place.kind is not UnitKind.FILE or len(record.versions) > 1:
                paths.add(place.path)
    return paths


def _resolved(path: str, file: File, jobs: Mapping[Ledger, History]) -> File:
    """Return the file as its first side has it, or unchanged if that would lose the user's text."""
    if not _shows_signs_of_a_merge(file.data):
        return file
    text = as_text(file.data)
    if text is None:
        return file

    syntax = BlockSyntax(path)
    sides = [syntax.without_twins(side) for side in git_sides(text.content)]
    first = File(text.encode(sides[0]), file.mode)
    second = File(text.encode(sides[-1]), file.mode)
    if first == second or _differ_only_in_our_text(path, first, second, jobs):
        return first
    return file


def _shows_signs_of_a_merge(data: bytes) -> bool:
    """Return whether there are conflict markers, or a block that two branches have each added."""
    if b"<<<<<<<" in data:
        return True
    block_names = _BLOCK_NAME.findall(data)
    return len(set(block_names)) < len(block_names)


def _differ_only_in_our_text(
    path: str, first: File, second: File, jobs: Mapping[Ledger, History]
) -> bool:
    records = _known_units(path, jobs)
    if _users_lines(records, first) != _users_lines(records, second):
        return False
    for places in by_editor(records):
        first_editor = open_editor(places[0], first, {})
        second_editor = open_editor(places[0], second, {})
        for place in places:
            record = records[place]
            kept = first_editor.actual(place, record)
            dropped = second_editor.actual(place, record)
            if dropped is not None and not _can_drop(record.base, kept, dropped):
                return False
    return True


def _can_drop(base: Base, kept: bytes | None, dropped: bytes) -> bool:
    """Return whether `kept` can win over `dropped` with no hand edit lost, and none made up."""
    if kept is None:
        return not base.added_lines(dropped)
    on_one_side_only = set(kept.split(b"\n")) ^ set(dropped.split(b"\n"))
    disputed = {checksum(line) for line in on_one_side_only if line.strip()}
    return disputed <= base.varying_checksums()


def _known_units(path: str, jobs: Mapping[Ledger, History]) -> dict[Place, Record]:
    """Return the units that either side of a file may hold, each with every version it has had."""
    found = []
    for ledger, history in jobs.items():
        for place, record in ledger.records.items():
            if place.path == path:
                found.append((place, record))
        for place, records in history.records.items():
            if place.path == path:
                found += [(place, record) for record in records]
    return by_place(found)


def _users_lines(records: dict[Place, Record], file: File) -> list[bytes]:
    """Return the lines of a file that lie outside our units, without the blank ones."""
    rest = without_units(records, file)
    if rest is None:
        return []
    return [line for line in canonical(rest.data).split(b"\n") if line.strip()]
