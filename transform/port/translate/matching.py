"""Whether a row of the library table takes the arguments of a call.

library/README.md describes the names that the table uses for types.
"""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from transform.port.code import Code
from transform.port.model.kinds import ARRAYS, NUMBERS, PRIMITIVES
from transform.port.model.source import plain_name, subscript_items
from transform.port.model.types import ANY, Type
from transform.port.translate.binding import POSITIONAL, STARRED, Binding
from transform.port.translate.context import require_inferred
from transform.port.translate.iteration import item_type

TYPE_VARIABLES = frozenset({"T", "U", "K", "V", "P", "Group", "Found"})
TAKE_ANYTHING = (TYPE_VARIABLES - {"P"}) | {
    "Any",
    "Dynamic",
    "Text",
    "Truth",
    "Into",
    "Key",
    "Self",
}
LITERALS = {
    "Divisor": r"(?=.*[1-9])[\d.]+",
    "IntDivisor": r"[1-9]\d*",
    "Small": r"\d{1,3}",
    "Plain": r"(['\"]).+\1",
    "Undollared": r"(['\"])[^$]*\1",
    "Utf8": r"(?i)'utf[-_]?8'",
    "FileMode": r"'[rwax]t?'",
}
"""These take only a literal whose `repr` matches the pattern."""

_KINDS_TAKEN = {
    "P": PRIMITIVES,
    "int": {"int", "whole", "bool"},
    "Int": {"int"},
    "Count": {"int"},
    "Bound": {"int", "whole"},
    "float": {*NUMBERS, "bool"},
    "Float": {"float"},
    "Regex": {"str", "Pattern"},
    "Written": {"str"},
    "TimeFormat": {"str"},
    "ParseFormat": {"str"},
    "list": ARRAYS,
    "List": {"list"},
    "Stored": {"list"},
    "Data": {*ARRAYS, *PRIMITIVES, "dict", "set"},
}
_NEVER_TAKE_ANY = ("P", "Int", "Float", "Written", "Solid", "Stored", "bool")
_DATE_DIRECTIVES = {"TimeFormat": set("aAbBdfHIjmMpSyYz%"), "ParseFormat": set("dfHmMSY%")}


@dataclass(slots=True)
class Argument:
    """An argument is translated when first needed: a lambda must wait for its parameters' types."""

    node: ast.expr
    translate: Callable[[ast.expr], Code]
    keyword: str | None = None
    _code: Code | None = None

    @classmethod
    def translated(cls, node: ast.expr, code: Code) -> Self:
        return cls(node, lambda _: code)

    def with_code(self, code: Code) -> Self:
        return replace(self, _code=code)

    @property
    def form(self) -> str:
        """Return the keyword, or else whether the argument is `STARRED` or `POSITIONAL`."""
        return self.keyword or (STARRED if isinstance(self.node, ast.Starred) else POSITIONAL)

    @property
    def is_translated(self) -> bool:
        return self._code is not None

    @property
    def code(self) -> Code:
        # Not a cached_property, whose lock in Python 3.11 would block the threads of deep code.
        if self._code is None:
            self._code = self.translate(self.node)
        return self._code


@cache
def split_type(annotation: ast.expr) -> tuple[str, list[ast.expr]]:
    """Return the name and the type arguments of an annotation. A union has the name "|"."""
    if isinstance(annotation, ast.BinOp):
        return "|", [annotation.left, annotation.right]
    if isinstance(annotation, ast.Subscript):
        return type_name(annotation.value), subscript_items(annotation)
    return plain_name(annotation) or "None", []


@cache
def type_name(annotation: ast.expr) -> str:
    name, _ = split_type(annotation)
    return name


def takes_arguments(binding: Binding, arguments: Sequence[Argument], *, loosely: bool) -> bool:
    """Return whether each parameter takes what it is given.

    `loosely` also lets through a value that may be of the right type, and may not.
    """
    for parameter, indexes in binding.parameters:
        if parameter.annotation is None:
            continue
        for index in indexes:
            if not _takes_argument(parameter.annotation, arguments[index], loosely=loosely):
                return False
    return True


def _takes_argument(annotation: ast.expr, argument: Argument, *, loosely: bool) -> bool:
    name = type_name(annotation)
    node = argument.node
    if name in ("Text", "Callable"):
        return True
    if name == "Literal":
        return _written(node) in _literals_in(annotation)
    if name in LITERALS:
        return re.fullmatch(LITERALS[name], _written(node)) is not None
    if name == "Display":
        return isinstance(node, ast.List)
    if name == "Count":
        return argument.code.type.kind == "int" and _is_count(node)
    if name == "Number":
        return _is_number_of_open_kind(argument.code.type)
    if name == "Stored" and argument.code.bare:
        return False
    if name == "Written" and isinstance(node, ast.Lambda):
        return False
    if name in _DATE_DIRECTIVES:
        directives = set(re.findall("%(.)", _written(node)))
        if not directives <= _DATE_DIRECTIVES[name]:
            return False
    return takes_type(annotation, argument.code.type, loosely=loosely)


def _written(node: ast.expr) -> str:
    return repr(node.value) if isinstance(node, ast.Constant) else plain_name(node)


@cache
def _literals_in(annotation: ast.expr) -> set[str]:
    _, inner = split_type(annotation)
    return set(map(ast.unparse, inner))


def _is_count(node: ast.expr) -> bool:
    """Return whether an int is far too small to overflow, as a length is."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return _is_count(node.left) and _is_count(node.right)
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int) and node.value < 2**32
    return isinstance(node, ast.Call) and plain_name(node.func) == "len"


def _is_number_of_open_kind(given: Type) -> bool:
    """Return whether a value may be a number, but would not make a float of any result."""
    require_inferred(given)
    kinds = given.without_none.kinds
    return given is ANY or (kinds != {"float"} and bool(kinds & _KINDS_TAKEN["int"]))


def takes_type(annotation: ast.expr, given: Type, *, loosely: bool) -> bool:
    """Return whether an annotation takes a type. None passes, as Python would fail on it."""
    name, inner = split_type(annotation)
    if name in TAKE_ANYTHING:
        return True
    if name == "Solid":  # not waited for: the type of a dict's values may hang on this very call
        return not given.kinds & {"None", "Any"}
    require_inferred(given)
    if given is ANY:
        if name in ("Unknown", "Data"):
            return True
        needs_certainty = any(type_name(part) in _NEVER_TAKE_ANY for part in (annotation, *inner))
        return loosely and not needs_certainty
    present = given if given.kind == "None" else given.without_none
    if len(present.atoms) > 1:
        members = [Type((atom,)) for atom in present.atoms]
        verdicts = (takes_type(annotation, member, loosely=loosely) for member in members)
        return any(verdicts) if loosely else all(verdicts)
    if name == "|":
        return any(takes_type(option, given, loosely=loosely) for option in inner)
    return _takes_member(annotation, present, loosely=loosely)


def _takes_member(annotation: ast.expr, member: Type, *, loosely: bool) -> bool:
    name, inner = split_type(annotation)
    (atom,) = member.atoms
    if name in ("Iterable", "Stream", "Bag") or (name == "list" and atom.kind in ARRAYS and inner):
        item = item_type(member)
        return item is not None and takes_type(inner[0], item, loosely=loosely)
    if atom.kind not in _KINDS_TAKEN.get(name, (name,)):
        return False
    if atom.fields:
        atom.fields.make_map()
    for wanted, cell in zip(inner, atom.cells, strict=False):
        if not takes_type(wanted, cell.type, loosely=loosely):
            return False
    return True
