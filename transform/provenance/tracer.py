"""Find the units that jobs have in one file, each with its lines, its state and its origin."""

import json
from collections.abc import Iterable, Sequence

from transform.core.files import File
from transform.formats import structured
from transform.formats.edits import fingerprint, value_at
from transform.formats.lines import matching_runs, split_lines
from transform.provenance.results import Provenance, State
from transform.provenance.sources import find_source_line
from transform.report.file_diff import file_text
from transform.report.line_numbers import LineNumbers
from transform.sync.editors.base import FileEditor
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.plan import Plan
from transform.sync.records.record import FOUND
from transform.sync.state.ledger import Ledger
from transform.sync.units import Place, UnitKind


class UnitTracer:
    """This traces the units of one file. `line` is the line in question, or 0 if there is none."""

    def __init__(self, path: str, file: File | None, line: int, plan: Plan) -> None:
        self._path = path
        self._file = file
        self._line = line
        self._plan = plan
        self._text = file_text(file) or ""
        self._line_numbers = LineNumbers(path, self._text)
        self._changes = {
            (change.job, change.place): change
            for change in plan.changes
            if change.place.path == path
        }
        self._item_indexes: dict[tuple[str, ...], dict[str, int]] = {}

    def trace(self, ledgers: Iterable[Ledger]) -> list[Provenance]:
        """Return the recorded units, then those still to be written, then unrecorded blocks."""
        units = []
        recorded: set[Place] = set()
        for ledger in ledgers:
            places = [place for place in ledger.records if place.path == self._path]
            recorded.update(places)
            units += self._recorded_units(ledger, places)

        for job, place in self._changes:
            if place not in recorded:
                units.append(Provenance(job, place, State.UNWRITTEN))

        units = [self._add_origin(unit) for unit in units]
        return units + self._unrecorded_blocks(recorded)

    def _recorded_units(self, ledger: Ledger, places: list[Place]) -> list[Provenance]:
        units = []
        for places_of_editor in by_editor(places):
            editor = open_editor(places_of_editor[0], self._file, {})
            for place in places_of_editor:
                was_the_users = FOUND in ledger.records[place].flags
                if not was_the_users:
                    units.append(self._recorded_unit(ledger, editor, place))
        return units

    def _recorded_unit(self, ledger: Ledger, editor: FileEditor, place: Place) -> Provenance:
        record = ledger.records[place]
        actual = editor.actual(place, record)
        if actual is None:
            return Provenance(ledger.job, place, State.DELETED)

        lines = self._lines(place, actual)
        if record.is_seed:
            return Provenance(ledger.job, place, State.SEEDED, lines)
        if record.base.equals(actual):
            return Provenance(ledger.job, place, State.PRISTINE, lines)

        line_edited = None
        if self._line in lines:
            line_edited = self._is_line_edited(place, record.base.text(actual), actual)
        return Provenance(ledger.job, place, State.EDITED, lines, line_edited=line_edited)

    def _unrecorded_blocks(self, recorded: set[Place]) -> list[Provenance]:
        units = []
        for name in self._line_numbers.blocks:
            place = Place(self._path, UnitKind.BLOCK, name)
            if place not in recorded:
                job, _, _ = name.partition("/")
                lines = self._line_numbers.lines(place)
                units.append(Provenance(job, place, State.UNRECORDED, lines))
        return units

    def _lines(self, place: Place, actual: bytes) -> Sequence[int]:
        if place.kind is not UnitKind.ITEM:
            return self._line_numbers.lines(place)
        keys = tuple(place.keys)
        index = self._index_items(keys).get(fingerprint(json.loads(actual)))
        if index is None:
            return ()
        return self._line_numbers.key_lines((*keys, index))

    def _index_items(self, keys: tuple[str, ...]) -> dict[str, int]:
        """Return the index of each item of the list at `keys`, by the item's fingerprint."""
        if keys not in self._item_indexes:
            value = value_at(structured.parse(self._path, self._text), keys)
            self._item_indexes[keys] = {
                fingerprint(item): index for index, item in enumerate(value)
            }
        return self._item_indexes[keys]

    def _is_line_edited(self, place: Place, base: bytes | None, actual: bytes) -> bool | None:
        """Tell whether the line in question was edited, or return None if that is unknown."""
        if base is None or place.kind not in (UnitKind.FILE, UnitKind.BLOCK):
            return None
        old = split_lines(base.decode(errors="replace"))
        new = split_lines(actual.decode(errors="replace"))
        index = self._line - self._line_numbers.first_line(place)
        if not 0 <= index < len(new):  # the line belongs to the block's markers
            return None
        for _, start, length in matching_runs(old, new):
            if start <= index < start + length:
                return False
        return True

    def _add_origin(self, unit: Provenance) -> Provenance:
        change = self._changes.get((unit.job, unit.place))
        if change is None:
            return unit
        source_line = ""
        if self._line in unit.lines and not unit.line_edited:
            text = split_lines(self._text)[self._line - 1]
            source_line = find_source_line(text, change, self._plan)
        return unit._replace(
            origin=change.origin, next_action=change.action, source_line=source_line
        )
