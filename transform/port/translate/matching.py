"""Which arguments a parameter in the library table takes."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from transform.port.code import Code
from transform.port.model.kinds import ARRAYS, NUMBERS, PRIMITIVES
from transform.port.model.types import ANY, Type
from transform.port.translate.context import settled
from transform.port.translate.conversions import item_type

VARIABLES = frozenset({"T", "U", "K", "V", "P", "Group", "Found"})
ANYTHING = VARIABLES - {"P"} | {"Any", "Dynamic", "Text", "Truth", "Into", "Key", "Self"}
_KINDS = {
    "P": PRIMITIVES,
    "int": {"int", "whole", "bool"},
    "Int": {"int"},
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
_NEVER_GUESSED = ("P", "Int", "Float", "Written", "Solid", "Stored")
LITERALS = {
    "Divisor": r"(?=.*[1-9])[\d.]+",
    "IntDivisor": r"[1-9]\d*",
    "Factor": r"\d{1,4}",
    "Plain": r"(['\"]).+\1",
    "Undollared": r"(['\"])[^$]*\1",
    "Utf8": r"(?i)'utf[-_]?8'",
    "FileMode": r"'[rwax]t?'",
}
"""What has to be written out, as `repr` writes it."""
_DIRECTIVES = {"TimeFormat": "aAbBdfHIjmMpSyYz%", "ParseFormat": "dfHmMSY%"}


@dataclass
class Argument:
    """Translated when first needed: a lambda has to wait for the types of its parameters."""

    node: ast.expr
    translate: Callable[[ast.expr], Code]
    keyword: str | None = None
    _code: Code | None = None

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
def parts(annotation: ast.expr) -> tuple[str, list[ast.expr]]:
    if isinstance(annotation, ast.BinOp):
        return "|", [annotation.left, annotation.right]
    if isinstance(annotation, ast.Subscript):
        inner = annotation.slice
        return parts(annotation.value)[0], inner.elts if isinstance(inner, ast.Tuple) else [inner]
    return getattr(annotation, "id", "None"), []


def accepts(annotation: ast.expr, argument: Argument, *, loosely: bool) -> bool:
    """`loosely` also lets through what may be of the right type, and may not."""
    (head, inner), node = parts(annotation), argument.node
    written = repr(node.value) if isinstance(node, ast.Constant) else getattr(node, "id", "")
    if head == "Literal":
        return written in map(ast.unparse, inner)
    if head == "Text":
        return True
    if head == "Stored" and argument.code.bare:
        return False
    if head == "Display":
        return isinstance(node, ast.List)
    if head in LITERALS:
        return re.fullmatch(LITERALS[head], written) is not None
    if head in _DIRECTIVES and set(re.findall("%(.)", written)) - set(_DIRECTIVES[head]):
        return False
    if head == "Callable" or (isinstance(node, ast.Lambda) and head == "Written"):
        return head == "Callable"
    return admits(annotation, argument.code.type, loosely)


def admits(annotation: ast.expr, given: Type, loosely: bool) -> bool:
    """None is let through, since Python would fail on it."""
    head, inner = parts(annotation)
    if head in ANYTHING:
        return True
    if head == "Solid":  # not waited for: the type of a dict's values may hang on this very call
        return not given.kinds & {"None", "Any"}
    settled(given)
    if given is ANY:
        is_guessed = not any(parts(each)[0] in _NEVER_GUESSED for each in (annotation, *inner))
        return head in ("Unknown", "Data") or (loosely and is_guessed)
    members = [Type((atom,)) for atom in given.present.atoms or given.atoms]
    if len(members) > 1:
        return (any if loosely else all)(admits(annotation, each, loosely) for each in members)
    if head == "|":
        return any(admits(option, given, loosely) for option in inner)
    atom = members[0].atoms[0]
    if head in ("Iterable", "Stream") or (head == "list" and atom.kind in ARRAYS and inner):
        item = item_type(members[0])
        return item is not None and admits(inner[0], item, loosely)
    if atom.kind not in _KINDS.get(head, {head}):
        return False
    if atom.fields:
        atom.fields.make_map()
    pairs = zip(inner, atom.cells, strict=False)
    return all(admits(wanted, cell.type, loosely) for wanted, cell in pairs)
