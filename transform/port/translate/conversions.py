"""Make a value fit the type that is expected of it."""

import ast

from transform.port.code import Code, call_text
from transform.port.model.kinds import ARRAYS, ERROR_KINDS, NUMBERS, PRIMITIVES
from transform.port.model.source import Refusal
from transform.port.model.symbols import class_of, classes_of, library_kind
from transform.port.model.types import ANY, BROKEN, INT, Atom, Cell, Type, link
from transform.port.spelling import in_python
from transform.port.translate import casts, iteration, untyped
from transform.port.translate.context import Context

_UNHASHABLE = ("list", "dict", "set")
_ALLOWED_AS_KEYS = {*PRIMITIVES, *_UNHASHABLE, "Any", "broken"}
"""The unhashable kinds are let through, since Python itself fails on them."""


def store(context: Context, code: Code, cell: Cell, node: ast.AST) -> Code:
    """Let a value flow into a cell, and return it in the form that the cell takes."""
    cell.add(code.type)
    if cell.is_fixed:
        return coerce(context, code, cell.type, node)
    return untyped.convert_for(context, code, cell.type, node)


def coerce(context: Context, code: Code, target: Type, node: ast.AST) -> Code:
    """Return a value as one of the target type, or refuse it if it cannot be one."""
    link(code.type, target)
    if code.type.is_pending or target.is_pending:
        return code
    if target is ANY:
        return untyped.convert(context, code, node)
    if code.type is ANY:
        return Code(call_text("py.unboxed", code.text), ANY) if target.kinds & NUMBERS else code
    if code.type.kind == "bool" and "bool" not in target.kinds and target.kinds & NUMBERS:
        return Code(call_text("Number", code.text), INT)
    expected = target.without_none
    if expected.kind == "iterable" and code.type.kind not in ("iterable", "None"):
        items = iteration.iterate(context, code, node)
        items = untyped.store_items(context, items, expected.cells[0], node)
        return Code(items.stream, expected)
    fitting = code.type.only(atom for atom in code.type.atoms if _fits(atom, target))
    if not fitting.atoms:
        cause = f"this is {in_python(code.type)}, where {in_python(target)} is expected"
        raise Refusal(node, cause, "correct the value or the annotation")
    return code if fitting is code.type else casts.cast(context, code, fitting)


def _fits(atom: Atom, target: Type) -> bool:
    if expected := target.find_like(atom):
        return atom.kind == "function" or all(map(_contents_fit, atom.cells, expected.cells))
    if atom.kind in NUMBERS and target.kinds & NUMBERS:
        return True
    owner = class_of(atom)
    if owner and any(class_ in owner.lineage for class_ in classes_of(target)):
        return True
    if library_kind(atom) in ERROR_KINDS:
        return bool(target.kinds & ERROR_KINDS)
    sequences = target.of_kinds(("list", "tuples"))
    if atom.kind in ARRAYS and sequences.atoms:
        for cell in atom.cells:
            sequences.cells[0].copy_from(cell)
        return True
    return False


def _contents_fit(cell: Cell, expected: Cell) -> bool:
    if not expected.is_fixed or cell is expected:
        return True
    if {cell.type, expected.type} & {ANY, BROKEN}:
        return True
    return all(_fits(atom, expected.type) for atom in cell.type.atoms)


def check_key(value: Type, node: ast.AST) -> None:
    """Refuse a key that Python compares by value, since a Map or a Set goes by identity."""
    for atom in value.atoms:
        owner = class_of(atom)
        if owner:
            is_allowed = not any(class_.is_dataclass for class_ in owner.lineage)
        else:
            is_allowed = atom.kind in _ALLOWED_AS_KEYS
        if not is_allowed:
            cause = f"{in_python(Type((atom,)))} as a dict key or set member cannot be ported"
            raise Refusal(node, cause, "use its text instead")
