"""Hints that let the runtime print a value as Python would."""

from transform.port.code import array_text, object_text
from transform.port.model.kinds import ARRAYS, NUMBERS, PRIMITIVES, SHOWN_ONLY_BY_TYPE
from transform.port.model.symbols import class_of
from transform.port.model.types import Atom, Cell, Type
from transform.port.quoting import object_entry
from transform.port.spelling import MAX_TYPE_DEPTH

_SHOWN_BY_VALUE = PRIMITIVES - SHOWN_ONLY_BY_TYPE


class ValueShape:
    """A shape tells which numbers in a value are floats, and which arrays are tuples.

    The value itself does not show that in JavaScript. Working out a shape also marks the classes
    in it as inspected.
    """

    def __init__(self, value: Type) -> None:
        self.ambiguity = ""
        """This names two kinds that a part of the value may be of, and that look alike."""
        self.has_set_of_numbers = False
        self.text = self._of_union(value, depth=0)

    def _of_union(self, union: Type, depth: int) -> str:
        kinds = union.kinds
        if kinds <= _SHOWN_BY_VALUE:
            return ""
        self.ambiguity = union.ambiguity or self.ambiguity
        mixes_numbers = "float" in kinds and bool(kinds & {"int", "whole"})

        hints = {}
        # A lone number is mostly a sum that started at 0, and one among others mostly an int.
        is_likely_int = mixes_numbers and depth > 0
        if "float" in kinds and not is_likely_int:
            hints["float"] = "true"
        if depth <= MAX_TYPE_DEPTH:
            for atom in union.atoms:
                hints |= self._hints(atom, depth + 1)
        if hints == {"float": "true"}:
            return '"float"'
        return _object_or_nothing(hints)

    def _hints(self, atom: Atom, depth: int) -> dict[str, str]:
        if owner := class_of(atom):
            for class_ in (owner, *owner.descendants()):
                class_.is_inspected = True
        if atom.fields and atom.fields.record is not None:
            return self._record_hints(atom.fields.record, depth)
        if atom.kind not in (*ARRAYS, "set", "dict"):
            return {}
        self.has_set_of_numbers |= is_set_of_numbers(atom)
        shapes = [self._of_union(cell.type, depth) for cell in atom.cells]
        if atom.kind == "tuple":
            if not any(shapes):
                return {"tuple": "[]"}
            return {"tuple": array_text(shape or "{}" for shape in shapes)}
        hints = {}
        if shapes[-1]:
            hints["each"] = shapes[-1]
        if atom.kind == "dict" and shapes[0]:
            hints["keys"] = shapes[0]
        if atom.kind == "tuples":
            hints["tuple"] = "[]"
        return hints

    def _record_hints(self, record: dict[str, Cell], depth: int) -> dict[str, str]:
        shapes = {name: self._of_union(cell.type, depth) for name, cell in record.items()}
        fields = _object_or_nothing(shapes)
        return {"fields": fields} if fields else {}


def is_set_of_numbers(atom: Atom) -> bool:
    """Python keeps such a set in an order of its own. For text, its order changes with each run."""
    return atom.kind == "set" and bool(atom.cells[0].type.kinds & NUMBERS)


def mark_inspected(value: Type) -> None:
    """Record that the runtime looks into such values, and so needs the fields of their classes."""
    ValueShape(value)


def _object_or_nothing(hints: dict[str, str]) -> str:
    entries = [object_entry(name, hint) for name, hint in hints.items() if hint]
    return object_text(entries) if entries else ""
