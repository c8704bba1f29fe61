"""Python's truth values. It counts empty containers as false, and JavaScript does not."""

from transform.port.code import Code, call_text
from transform.port.model.types import BOOL, INT, Atom, Type

_SIZES = {"list": "length", "tuples": "length", "bytes": "length", "set": "size", "dict": "size"}
_MAY_BE_FALSE_ONLY_IN_PYTHON = {*_SIZES, "TimeDelta", "Any"}


def languages_agree(value: Type) -> bool:
    """Return whether both languages count the same values of this type as true."""
    for atom in value.atoms:
        if atom.kind in _MAY_BE_FALSE_ONLY_IN_PYTHON and not _stays_a_record(atom):
            return False
    return True


def _stays_a_record(atom: Atom) -> bool:
    """Return whether an atom is a record that always has a key. One that may not becomes a Map."""
    fields = atom.fields
    if fields is None or fields.record is None:
        return False
    may_be_empty = fields.root.required == frozenset()
    if may_be_empty:
        fields.make_map()
    return not may_be_empty


def truthy(code: Code) -> Code:
    """Return a value that JavaScript counts as true exactly when Python counts this one so."""
    if languages_agree(code.type):
        return code
    if size := _SIZES.get(code.type.without_none.kind):
        dot = "?." if "None" in code.type.kinds else "."
        return Code(f"{code.primary}{dot}{size}", INT)
    return Code(call_text("py.truthy", code.text), BOOL)


def boolean(code: Code) -> Code:
    test = truthy(code)
    if test.type.kind == "bool":
        return test
    return Code(call_text("Boolean", test.text), BOOL)
