"""Make a value fit where it is used: as a declared type, a truth value, text or a sequence."""

import ast
from typing import NamedTuple

from transform.port.code import Code, Precedence, called
from transform.port.model.kinds import ARRAYS, ERROR_KINDS, NUMBERS, PRIMITIVES
from transform.port.model.source import Refusal
from transform.port.model.types import ANY, BOOL, BROKEN, INT, STR, Atom, Cell, Type, join, link
from transform.port.spelling import Shape, described
from transform.port.translate.context import Context, settled

_SIZES = {"list": "length", "tuples": "length", "bytes": "length", "set": "size", "dict": "size"}
_FALSE_ONLY_IN_PYTHON = {*_SIZES, "TimeDelta", "Any"}
_VIEWS = ("keys", "values", "items", "range", "zip", "map", "filter", "enumerate", "reversed")
_UNHASHABLE = ("list", "dict", "set")
_PRINTED_ALIKE = {"str", "int", "Path", "CalendarDate", "DateTime", "TimeDelta"}


def cast(context: Context, code: Code, target: Type) -> Code:
    if code.type.present.atoms == target.atoms and code.type != target:
        return Code(f"{code.tight}!", target)
    return Code(
        f"{code.at(Precedence.UNARY)} as {context.spell(target)}", target, Precedence.RELATION
    )


def typed(context: Context, code: Code) -> Code:
    """For a place that gives TypeScript no type to go by."""
    return cast(context, code, code.type) if code.needs_context else code


def as_array(context: Context, code: Code) -> Code:
    """For a place to which a tuple of like items is as good as an array."""
    cells = code.type.atoms[0].cells if code.type.kind == "tuple" else ()
    kinds = {cell.type.kind for cell in cells}
    return code if len(kinds) == 1 and kinds <= PRIMITIVES else typed(context, code)


def present(code: Code) -> Code:
    """For a use at which Python would fail on None."""
    is_optional = "None" in code.type.kinds and code.type.present.atoms
    return Code(f"{code.tight}!", code.type.present) if is_optional else code


def stored(context: Context, code: Code, cell: Cell, node: ast.AST) -> Code:
    cell.add(code.type)
    return fitted(context, code, cell.type, node) if cell.is_fixed else code


def fitted(context: Context, code: Code, target: Type, node: ast.AST) -> Code:
    link(code.type, target)
    if code.type.is_pending or target.is_pending or ANY in (code.type, target):
        return code
    if code.type.kind == "bool" and "bool" not in target.kinds and target.kinds & NUMBERS:
        return Code(called("Number", code.text), INT)
    if target.present.kind == "iterable" and code.type.kind not in ("iterable", "None"):
        items = iterated(context, code, node)
        target.present.atoms[0].cells[0].add(items.item)
        return Code(items.stream, target.present)
    fitting = code.type.only(atom for atom in code.type.atoms if _fits(atom, target))
    if not fitting.atoms:
        cause = f"this is {described(code.type)}, where {described(target)} is expected"
        raise Refusal(node, cause, "correct the value or the annotation")
    return code if fitting is code.type else cast(context, code, fitting)


def _fits(atom: Atom, target: Type) -> bool:
    if twin := target.like(atom):
        return atom.kind == "function" or all(map(_holds_what_fits, atom.cells, twin.cells))
    if atom.kind in NUMBERS and target.kinds & NUMBERS:
        return True
    if atom.owner and any(other.owner in atom.owner.lineage for other in target.atoms):
        return True
    if (atom.owner.origin if atom.owner else atom.kind) in ERROR_KINDS:
        return bool(target.kinds & ERROR_KINDS)
    sequences = [other for other in target.atoms if other.kind in ("list", "tuples")]
    for cell in atom.cells if atom.kind in ARRAYS and sequences else ():
        sequences[0].cells[0].add(cell.type)
    return atom.kind in ARRAYS and bool(sequences)


def _holds_what_fits(cell: Cell, wanted: Cell) -> bool:
    is_open = not wanted.is_fixed or cell is wanted or {cell.type, wanted.type} & {ANY, BROKEN}
    return bool(is_open) or all(_fits(atom, wanted.type) for atom in cell.type.atoms)


def is_true_alike(value: Type) -> bool:
    """Whether both languages count the same values of this type as true."""
    return not any(a.kind in _FALSE_ONLY_IN_PYTHON and not _is_record(a) for a in value.atoms)


def _is_record(atom: Atom) -> bool:
    if atom.fields and atom.fields.record is not None and atom.fields.root.required == frozenset():
        atom.fields.make_map()  # it may be empty
    return atom.fields is not None and atom.fields.record is not None


def truthy(code: Code) -> Code:
    """A value that JavaScript counts as true exactly when Python counts this one so."""
    if is_true_alike(code.type):
        return code
    if size := _SIZES.get(code.type.present.kind):
        return Code(f"{code.tight}{'?.' if 'None' in code.type.kinds else '.'}{size}", INT)
    return Code(called("py.truthy", code.text), BOOL)


def boolean(code: Code) -> Code:
    test = truthy(code)
    return test if test.type.kind == "bool" else Code(called("Boolean", test.text), BOOL)


def shape(context: Context, value: Type, node: ast.AST) -> str:
    found = Shape(value)
    if found.doubt:
        cause = f"prints what may be {found.doubt}, which the port cannot tell apart there"
        place = context.module.source.shown, getattr(node, "lineno", 0)
        context.findings.warn("printing", cause, "make it one or the other", *place)
    return found.text


def as_text(context: Context, code: Code, node: ast.AST, *, in_template: bool = False) -> Code:
    called_name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
    if called_name in _VIEWS and code.type.kind == "list":
        raise Refusal(
            node, f"printing what {called_name}() gives cannot be ported", "print a list of it"
        )
    if code.type.kind == "str" or (in_template and code.type.kinds <= _PRINTED_ALIKE):
        return code
    if code.type.kinds <= _PRINTED_ALIKE:
        return Code(called("String", code.text), STR)
    return Code(called("py.str", code.text, shape(context, code.type, node)), STR)


def check_key(value: Type, node: ast.AST) -> None:
    """A Map or a Set tells objects apart by identity, which is wrong for most of Python's."""
    for atom in value.atoms:
        by_identity = atom.owner and not any(each.is_dataclass for each in atom.owner.lineage)
        if not by_identity and atom.kind not in {*PRIMITIVES, *_UNHASHABLE, "Any", "broken"}:
            cause = f"{described(Type((atom,)))} as a dict key or set member cannot be ported"
            raise Refusal(node, cause, "use its text instead")


class Items(NamedTuple):
    array: Code
    stream: str
    """The same items, made only as a loop asks for them."""
    item: Type

    @property
    def binding(self) -> Precedence:
        return self.array.binding if self.stream == self.array.text else Precedence.MEMBER


def item_type(value: Type) -> Type | None:
    """None if it cannot be looped over."""
    found = []
    for atom in value.atoms:
        if atom.kind in ("str", "TextFile", "Any"):
            found.append(ANY if atom.kind == "Any" else STR)
        elif atom.kind in (*ARRAYS, "set", "iterable", "dict"):
            found += (cell.type for cell in (atom.cells[:1] if atom.fields else atom.cells))
            if atom.fields:
                atom.fields.make_map()
    return join(*found) if found or value.kinds & ARRAYS else None


def iterated(context: Context, code: Code, node: ast.AST) -> Items:
    settled(code.type)
    code = present(as_array(context, code))
    if (item := item_type(code.type)) is None:
        raise Refusal(node, f"a loop over {described(code.type)} cannot be ported")
    if code.type.kinds <= ARRAYS:
        return Items(code, code.bare or code.text, item)
    if code.type.kind in ("", "Any"):
        stream = called(f"py.list<{context.spell(item)}>", code.text)
        return Items(Code(stream, code.type), stream, item)
    stream = f"{code.tight}.keys()" if code.type.kind == "dict" else code.text
    return Items(Code(f"[...{stream}]", code.type, bare=stream), stream, item)
