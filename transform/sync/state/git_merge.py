"""Settle the conflicts that git left in generated text, which the next run writes anew anyway."""

import re
from collections.abc import Mapping
from contextlib import suppress

from transform.core.conflicts import git_sides
from transform.core.diagnostics import TransformError
from transform.core.files import File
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

_BLOCK_NAME = re.compile(rb"transform:begin (\S+)")


def settle_git_conflicts(workspace: Workspace, jobs: Mapping[Ledger, History]) -> set[str]:
    """Keep the first side wherever the two sides differ only in what we wrote.

    Returns the paths of the files that this settles.
    """
    suspects = {
        place.path
        for ledger in jobs
        for place, record in ledger.records.items()
        # Git merges a whole file as it merges its record, so most need not be read twice.
        if place.kind is not UnitKind.FILE or len(record.versions) > 1
    }
    settled = set()
    for path in sorted(suspects):
        with suppress(TransformError):  # whoever plans the file reports what is wrong with it
            file = workspace.read(path) if workspace.resolve(path) == path else None
            repaired = file and _repaired(path, file, jobs)
            if repaired != file:
                workspace.write(Write(path, file, repaired, holds_user_text=True))
                settled.add(path)
    return settled


def _repaired(path: str, file: File, jobs: Mapping[Ledger, History]) -> File:
    has_conflicts = b"<<<<<<<" in file.data
    names = _BLOCK_NAME.findall(file.data)
    text = as_text(file.data) if has_conflicts or len(set(names)) < len(names) else None
    if text is None:
        return file
    syntax = BlockSyntax(path)
    sides = [syntax.without_twins(side) for side in git_sides(text.content)]
    first, second = (File(text.encode(side), file.mode) for side in (sides[0], sides[-1]))
    return first if first == second or _differ_by_us(path, first, second, jobs) else file


def _differ_by_us(path: str, first: File, second: File, jobs: Mapping[Ledger, History]) -> bool:
    records = _known_units(path, jobs)
    if _users_lines(records, first) != _users_lines(records, second):
        return False
    for places in by_editor(records):
        first_editor, second_editor = (open_editor(places[0], side, {}) for side in (first, second))
        for place in places:
            record = records[place]
            kept, dropped = first_editor.actual(place, record), second_editor.actual(place, record)
            if dropped is not None and not _can_drop(record.base, kept, dropped):
                return False
    return True


def _can_drop(base: Base, kept: bytes | None, dropped: bytes) -> bool:
    """Whether no edit by hand is lost, or mistaken for one, if `kept` wins over `dropped`."""
    if kept is None:
        return not base.added_lines(dropped)
    disputed = set(kept.split(b"\n")) ^ set(dropped.split(b"\n"))
    return {checksum(line) for line in disputed if line.strip()} <= base.varying_checksums()


def _known_units(path: str, jobs: Mapping[Ledger, History]) -> dict[Place, Record]:
    """Those that either side may hold, each with every version that it has had."""
    found: list[tuple[Place, Record]] = []
    for ledger, history in jobs.items():
        found += ledger.records.items()
        found += ((place, each) for place, records in history.records.items() for each in records)
    return by_place(item for item in found if item[0].path == path)


def _users_lines(records: dict[Place, Record], file: File) -> list[bytes]:
    rest = without_units(records, file)
    lines = canonical(rest.data).split(b"\n") if rest else []
    return [line for line in lines if line.strip()]
