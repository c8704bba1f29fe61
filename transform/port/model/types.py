"""Types, inferred by letting values flow into cells until nothing changes.

A variable, a parameter and the items of a list are each a cell. Scalars widen a cell. Containers
that meet in one share their own cells from then on, so what is put into an alias is not missed.
"""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Final, Protocol, Self

from transform.port.model.kinds import NUMBERS, SHOWN_ONLY_BY_TYPE, TUPLES


class Inspectable(Protocol):
    """This is all that inference needs of a ported class. `symbols.class_of` gives the rest."""

    is_inspected: bool


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one is slow to make
class Atom:
    """An atom is one member of a union.

    The kind "tuple" has a cell for each item, and the kind "tuples" one cell for all items.
    """

    kind: str
    cells: tuple["Cell", ...] = ()
    fields: "Fields | None" = None
    owner: Inspectable | None = None

    def is_like(self, other: "Atom") -> bool:
        """Return whether the two differ at most in what their cells hold."""
        return (
            self.kind == other.kind
            and self.owner is other.owner
            and len(self.cells) == len(other.cells)
        )


class Type:
    """A type is a union of atoms. It has none as long as nothing has been inferred."""

    __slots__ = ("atoms", "kind", "kinds")

    def __init__(self, atoms: tuple[Atom, ...] = ()) -> None:
        self.atoms: Final = atoms
        self.kinds: Final = frozenset([atom.kind for atom in atoms])
        self.kind: Final = atoms[0].kind if len(self.kinds) == 1 else ""
        """This is the kind that all atoms have, or "" if they differ."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.atoms == other.atoms

    def __hash__(self) -> int:
        return hash(self.atoms)

    @property
    def without_none(self) -> "Type":
        return self.without_kinds(("None",)) if "None" in self.kinds else self

    @property
    def ambiguity(self) -> str:
        """Name two kinds that a value may be of and that look alike in JavaScript, or return ""."""
        if self.kind:
            return ""
        kinds = self.kinds
        if "float" in kinds and kinds & {"int", "whole"}:
            return "an int or a float"
        if "list" in kinds and kinds & TUPLES:
            return "a list or a tuple"
        return ""

    @property
    def is_pending(self) -> bool:
        return not self.atoms or self is BROKEN

    @property
    def cells(self) -> tuple["Cell", ...]:
        """Return the cells of the first atom, for a type whose atoms are all of one kind."""
        return self.atoms[0].cells

    def only(self, atoms: Iterable[Atom]) -> "Type":
        """Return the union of some of the atoms, which is this very object if none is dropped."""
        kept = tuple(atoms)
        return self if kept == self.atoms else Type(kept)

    def of_kinds(self, kinds: Collection[str]) -> "Type":
        if self.atoms and self.kinds.isdisjoint(kinds):
            return UNKNOWN
        return self.only(atom for atom in self.atoms if atom.kind in kinds)

    def without_kinds(self, kinds: Collection[str]) -> "Type":
        return self.only(atom for atom in self.atoms if atom.kind not in kinds)

    def find_like(self, atom: Atom) -> Atom | None:
        for own in self.atoms:
            if own.is_like(atom):
                return own
        return None


def make_type(kind: str, *cells: "Cell") -> Type:
    return Type((Atom(kind, cells),)) if cells else _type_without_cells(kind)


@cache
def _type_without_cells(kind: str) -> Type:
    return Type((Atom(kind),))


UNKNOWN = Type()
ANY = make_type("Any")
NONE = make_type("None")
BOOL = make_type("bool")
INT = make_type("int")
FLOAT = make_type("float")
WHOLE = make_type("whole")
STR = make_type("str")
BROKEN = make_type("broken")
"""Code that was refused has this type. Using it is no further error."""


class Stage(IntEnum):
    """Inference gives up on empty cells in stages, and from then on reads them as Any.

    The cells that feed others go first, so that the others may still get a type.
    """

    OPEN = 0
    NUMBERS = 1
    """A declared float that has been given nothing counts as a float."""
    PARAMETERS = 2
    ITEMS = 3
    VARIABLES = 4


@dataclass(slots=True)
class Worklist:
    """The worklist tracks which functions and modules have to be translated again."""

    stage: Stage = Stage.OPEN
    reader: Hashable = None
    """This is the function or module that is being translated."""
    stale: dict[Hashable, None] = field(default_factory=dict)
    """The keys form an ordered set, which keeps the output the same from run to run."""
    in_doubt: set[Hashable] = field(default_factory=set)
    """These readers have to tell an int from a float, or a list from a tuple, as they run."""

    def doubt(self) -> None:
        """Have the reader translated again, with Any for each of its ambiguous types."""
        if self.reader not in self.in_doubt:
            self.in_doubt.add(self.reader)
            self.stale[self.reader] = None

    def needs_any_for(self, value: Type) -> bool:
        return self.reader in self.in_doubt and bool(value.ambiguity)


class _UnionFindNode:
    """A node of a union-find forest remembers its readers, and makes them stale when it changes."""

    def __init__(self, worklist: Worklist) -> None:
        self._worklist = worklist
        self._parent: Self | None = None
        self._readers: dict[Hashable, None] = {}

    @property
    def root(self) -> Self:
        if self._parent is None:
            return self
        root = self._parent
        while root._parent is not None:
            root = root._parent
        self._parent = root
        return root

    def notify_readers(self) -> None:
        self._worklist.stale.update(self._readers)
        self._readers.clear()

    def _read(self) -> Self:
        root = self if self._parent is None else self.root
        root._readers[self._worklist.reader] = None
        return root


class Cell(_UnionFindNode):
    """A cell holds the union of all that flows into it. An annotation makes it fixed."""

    def __init__(self, worklist: Worklist, stage: Stage, declared: Type = UNKNOWN) -> None:
        super().__init__(worklist)
        self.is_fixed = bool(declared.atoms)
        self._stage = stage
        self._type = declared
        self._is_exposed = False

    def is_given_up_in(self, stage: Stage) -> bool:
        """Return whether the cell is empty, and this is the first stage that reads it as Any."""
        root = self.root
        return root._stage is stage and not root._type.atoms

    @property
    def type(self) -> Type:
        if self._worklist.needs_any_for(self.root._type):
            self.expose()
        root = self._read()
        if root._type.atoms or root.is_fixed:
            return root._type
        is_given_up = root._stage <= self._worklist.stage
        return ANY if is_given_up else root._type

    def add(self, value: Type) -> None:
        root = self.root
        if root.is_fixed:
            link(value, root._type)
            value = _join(root._numbers_in(value), root._sequences_in(value))
        if value is root._type:
            return
        if root._is_exposed:
            expose(value)
            if value.kinds & SHOWN_ONLY_BY_TYPE:
                value = ANY
        while True:
            before = root._type
            wider = _join(before, value)
            if wider is before:
                return
            root = self.root  # joining a type that holds itself can merge this very cell
            if root._type is before:
                root._type = wider
                root.notify_readers()

    def copy_from(self, source: "Cell") -> None:
        """Take in the values of another cell, where no code stands between that converts them."""
        self.add(source.type)
        if self.type is ANY:
            source.expose()

    def _numbers_in(self, value: Type) -> Type:
        """Return the part of a value that widens even a fixed cell.

        Python leaves a number as it is, whichever kind is declared, and prints it so. An untyped
        one may be of either kind or too large for a `number`, so it stays untyped.
        """
        if self._type.kinds & NUMBERS:
            return value if value is ANY else value.of_kinds(NUMBERS)
        return UNKNOWN

    def _sequences_in(self, value: Type) -> Type:
        """Return the tuple that is given for a declared list, or the list for a declared tuple."""
        declared = self._type.of_kinds(("list", "tuples"))
        if declared.kind == "list" and value.kinds & TUPLES and "tuple" not in self._type.kinds:
            return make_type("tuples", *declared.cells)
        if declared.kind == "tuples" and "list" in value.kinds:
            return make_type("list", *declared.cells)
        return UNKNOWN

    def merge(self, other: "Cell") -> None:
        kept = self.root
        absorbed = other.root
        if kept is absorbed:
            return
        if kept.is_fixed:
            absorbed._share_with_fixed(kept)
            return
        if absorbed.is_fixed:
            kept._share_with_fixed(absorbed)
            return
        absorbed._parent = kept
        kept._stage = max(kept._stage, absorbed._stage)
        absorbed.notify_readers()
        kept.add(absorbed._type)
        if absorbed._is_exposed:
            kept.expose()

    def _share_with_fixed(self, fixed: "Cell") -> None:
        """Widen this cell by all that code which goes by the annotation may put into it."""
        declared = fixed._read()._type
        own = self._read()._type
        if declared is ANY:
            self.expose()
            return
        if own is ANY:
            fixed.add(ANY)
        if "float" in declared.kinds and own.kinds & NUMBERS:
            fixed.add(own.of_kinds(NUMBERS))
            declared = declared.without_kinds(NUMBERS)
            if "float" not in own.kinds:
                declared = join(declared, WHOLE)
        self.add(declared)

    def expose(self) -> None:
        """Record that untyped code reads the cell, so that each value has to show what it is."""
        root = self.root
        if root._is_exposed:
            return
        root._is_exposed = True
        expose(root._type)
        if root._type.kinds & SHOWN_ONLY_BY_TYPE:
            root._type = ANY
            root.notify_readers()


class Fields(_UnionFindNode):
    """The fields of a dict decide its form.

    A dict that is only ever given literal keys is a record, and becomes an object. Any other
    becomes a Map.
    """

    def __init__(
        self, worklist: Worklist, value: Cell, number: int, cell_at: Callable[[Hashable], Cell]
    ) -> None:
        super().__init__(worklist)
        self.number = number
        self.name = ""
        """Its interface gets this name, if that is free."""
        self.required: frozenset[str] | None = None
        """Every display of the dict has these keys. It is None until one has been seen."""
        self._value = value
        self._cell_at = cell_at
        self._cells: dict[str, Cell] = {}
        self._is_map = False

    @property
    def record(self) -> dict[str, Cell] | None:
        """Return the cell of each key, or None if the dict is a Map."""
        root = self._read()
        return None if root._is_map else root._cells

    def is_required(self, key: str) -> bool:
        return key in (self.root.required or ())

    def cell(self, key: str) -> Cell:
        root = self._read()
        self.add_key(key)
        return root._value if root._is_map else root._cells[key]

    def add_key(self, key: str) -> None:
        root = self.root
        if not root._is_map and key not in root._cells:
            root._cells[key] = self._cell_at((root, key))
            root.notify_readers()

    def add_display(self, keys: frozenset[str], name: str) -> None:
        """Record that the dict is written out somewhere with these keys."""
        root = self.root
        root.name = root.name or name
        required = keys if root.required is None else root.required & keys
        if required != root.required:
            root.required = required
            root.notify_readers()

    def make_map(self) -> None:
        root = self.root
        if root._is_map:
            return
        root._is_map = True
        root.notify_readers()
        for cell in root._cells.values():
            root._value.merge(cell)

    def merge(self, other: "Fields") -> None:
        kept = self.root
        absorbed = other.root
        if kept._is_map or absorbed._is_map:
            kept.make_map()
            absorbed.make_map()
        elif kept is not absorbed:
            absorbed._parent = kept
            absorbed.notify_readers()
            for key, cell in absorbed._cells.items():
                kept.cell(key).merge(cell)
            if absorbed.required is not None:
                kept.add_display(absorbed.required, absorbed.name)


def join(*types: Type) -> Type:
    """Return the union of types. Containers of one kind share their cells from then on."""
    union = UNKNOWN
    for member in types:
        union = _join(union, member)
    return union


def _join(first: Type, second: Type) -> Type:
    if first is second or not second.atoms or first is BROKEN:
        return first
    if not first.atoms or second is BROKEN:
        return second
    if first is ANY or second is ANY:
        expose(first)
        expose(second)
        return ANY
    link(second, first)
    new = tuple(atom for atom in second.atoms if not first.find_like(atom))
    return Type(first.atoms + new) if new else first


def link(value: Type, target: Type) -> None:
    """Record that a value is used where `target` is expected."""
    if target is ANY:
        expose(value)
    elif value is ANY:
        _fill_with_any(target)
    for atom in value.atoms:
        if not atom.cells:
            continue
        expected = target.find_like(atom)
        if expected is None:
            continue
        for expected_cell, cell in zip(expected.cells, atom.cells, strict=True):
            expected_cell.merge(cell)
        if expected.fields and atom.fields:
            expected.fields.merge(atom.fields)


def expose(value: Type) -> None:
    """Record that untyped code sees a value. Such code takes each dict in it for a Map."""
    for atom in value.atoms:
        if atom.fields:
            atom.fields.make_map()
        if atom.owner:
            atom.owner.is_inspected = True
        for cell in atom.cells:
            cell.expose()


def _fill_with_any(target: Type) -> None:
    """Record that anything may arrive as `target`, so that what its annotation omits is Any."""
    for atom in target.atoms:
        if atom.fields:
            atom.fields.make_map()
        for cell in atom.cells:
            cell.add(ANY)
