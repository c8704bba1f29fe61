"""The cells of one program.

Each cell is kept under a site: a syntax node, or a tuple that holds one. Code that is translated
again thus finds the same cells.
"""

from collections.abc import Hashable
from typing import Self

from transform.port.model.kinds import NUMBERS
from transform.port.model.types import (
    ANY,
    FLOAT,
    UNKNOWN,
    WHOLE,
    Atom,
    Cell,
    Fields,
    Stage,
    Type,
    Worklist,
    join,
)


class FloatCell(Cell):
    """A float cell is declared a float, but prints as one only if callers give it one."""

    def __init__(self, worklist: Worklist, declared: Type) -> None:
        super().__init__(worklist, Stage.NUMBERS, declared)
        self._type = declared.without_kinds(NUMBERS)

    def _numbers_in(self, value: Type) -> Type:
        if value is ANY:
            return ANY
        numbers = UNKNOWN
        if value.kinds & {"float", "broken"}:
            numbers = FLOAT
        if value.kinds & {"int", "whole", "bool"}:
            numbers = join(numbers, WHOLE)
        return numbers

    def follow(self, other: Self) -> None:
        """Become one cell with `other`, if both are declared alike."""
        if self._type == other.root._type:
            self._parent = other.root

    def default_to_float(self) -> None:
        if not self.root._type.kinds & NUMBERS:
            self.add(FLOAT)


class Solver:
    """The solver makes the cells of a program, and takes them through the stages of inference."""

    def __init__(self) -> None:
        self.worklist = Worklist()
        self.records: list[Fields] = []
        """The fields of each dict stand here at the index of their `number`."""
        self._cells: dict[Hashable, Cell] = {}
        self._floats: list[FloatCell] = []
        self._fields: dict[Hashable, Fields] = {}

    def cell(self, site: Hashable, stage: Stage = Stage.ITEMS) -> Cell:
        if site not in self._cells:
            self._cells[site] = Cell(self.worklist, stage)
        return self._cells[site]

    def fixed(self, declared: Type) -> Cell:
        return Cell(self.worklist, Stage.OPEN, declared)

    def public(self, declared: Type) -> Cell:
        """Return the cell for an annotated parameter, result or field."""
        if "float" not in declared.kinds or self.worklist.stage is not Stage.OPEN:
            return self.fixed(declared)
        cell = FloatCell(self.worklist, declared)
        self._floats.append(cell)
        return cell

    def holding(self, site: Hashable, *values: Type) -> Cell:
        """Return the cell of a site, widened by these values."""
        cell = self.cell(site)
        for value in values:
            cell.add(value)
        return cell

    def dict_type(self, site: Hashable, key: Cell, value: Cell, *, is_map: bool) -> Type:
        if site not in self._fields:
            self._fields[site] = Fields(
                self.worklist, value, number=len(self.records), cell_at=self.cell
            )
            self.records.append(self._fields[site])
        fields = self._fields[site]
        if is_map:
            fields.make_map()
        return Type((Atom("dict", (key, value), fields),))

    def advance(self, stage: Stage) -> None:
        """Enter a stage, and make stale whatever read a cell that is given up in it."""
        if stage is self.worklist.stage:
            return
        self.worklist.stage = stage
        for number in self._floats:
            number.default_to_float()
        if stage > Stage.NUMBERS:
            for fields in self.records:
                if fields.root.required is None:
                    fields.make_map()
        for cell in self._cells.values():
            if cell.is_given_up_in(stage):
                cell.root.notify_readers()
