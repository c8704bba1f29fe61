"""isinstance, and the classes that it or an `except` names."""

import ast

from transform.port.code import Code, Precedence, called, infix, quoted
from transform.port.model.kinds import CLASSES, ERROR_KINDS, ERRORS, NUMBERS
from transform.port.model.source import unsupported
from transform.port.model.symbols import Class, LibraryName
from transform.port.model.types import ANY, BOOL, STR, WHOLE, Atom, Type, join, of
from transform.port.translate.context import Context, Narrowing

Wanted = Class | str
"""A ported class, or a kind."""
_TYPEOF = {"str": "string", "bool": "boolean", "int": "number", "float": "number"}
_NATIVE = {"dict": "Map", "set": "Set", "bytes": "Buffer"}
_ARRAYS = {"list": "list", "tuple": "tuples"}
_ALSO = (("tuples", "tuple"), ("bool", "int"), ("whole", "float"))
_CELLS = {"list": 1, "tuple": 1, "set": 1, "Pattern": 2, "Match": 2}


def classes(context: Context, node: ast.expr) -> list[Wanted]:
    if isinstance(node, ast.Tuple | ast.BinOp):
        parts = node.elts if isinstance(node, ast.Tuple) else [node.left, node.right]
        return [each for part in parts for each in classes(context, part)]
    if isinstance(symbol := context.symbol(node), Class):
        return [symbol]
    name = symbol.name if isinstance(symbol, LibraryName) else ""
    kind = CLASSES.get(name) or ERRORS.get(name) or name
    if kind not in (*_TYPEOF, *_NATIVE, *_ARRAYS, *CLASSES.values(), *ERROR_KINDS):
        raise unsupported(node, f"a test for {ast.unparse(node)}")
    return [kind, "DateTime"] if kind == "CalendarDate" else [kind]


def isinstance_(context: Context, node: ast.Call) -> Code:
    value, wanted = context.expression(node.args[0]), classes(context, node.args[1])
    kinds = {"tuple" if kind == "tuples" else kind for kind in value.type.kinds}
    kinds |= NUMBERS if "whole" in kinds else set()
    for pair in ({"int", "float"}, {*_ARRAYS}):
        if pair <= kinds and len(pair & {*wanted}) == 1:
            raise unsupported(node, "telling {} from {}".format(*sorted(pair)), "test for both")
    if len(wanted) > 1 and context.may_act(node.args[0]):
        raise unsupported(node, "testing a call for several types", "give its result a name")
    for atom in value.type.atoms:
        if atom.fields:
            atom.fields.make_map()
    wanted += ["bool"] if "int" in wanted and "bool" in kinds else []
    tests = {test.text: test for test in (_test(context, value, each) for each in wanted)}
    return infix("||", tests.values(), BOOL)


def _test(context: Context, value: Code, wanted: Wanted) -> Code:
    if isinstance(wanted, Class):
        return infix("instanceof", [value, Code(context.reference(wanted), ANY)], BOOL)
    if value.type is ANY and wanted in NUMBERS:
        return Code(called(f"py.is{wanted.title()}", value.text), BOOL)
    if value.type is not ANY and not any(_is_of(atom, wanted) for atom in value.type.atoms):
        is_possible = any(_may_be(atom, wanted) for atom in value.type.atoms)
        if not is_possible:
            return Code("false", BOOL)
    if wanted in _TYPEOF:
        name = Code(f"typeof {value.at(Precedence.UNARY)}", STR, Precedence.UNARY)
        return infix("===", [name, Code(quoted(_TYPEOF[wanted]), STR)], BOOL)
    if wanted in _ARRAYS:
        return Code(called("Array.isArray", value.text), BOOL)
    return infix("instanceof", [value, Code(_NATIVE.get(wanted, f"py.{wanted}"), ANY)], BOOL)


def outcomes(context: Context, node: ast.Call) -> tuple[Narrowing, Narrowing]:
    wanted, (variable, whole) = classes(context, node.args[1]), context.subject(node.args[0])
    if variable is None:
        return context.known, context.known
    others = [atom for atom in whole.atoms if not any(_is_of(atom, each) for each in wanted)]
    sure = whole.only(atom for atom in whole.atoms if atom not in others)
    possible = (each for each in wanted if any(_may_be(atom, each) for atom in others))
    found = join(*(_instance(context, each, node) for each in possible))
    if {"int", "float"} <= found.kinds:  # the value has to show which it is
        found = join(found.only(atom for atom in found.atoms if atom.kind not in NUMBERS), WHOLE)
    yes = join(sure, found)
    return context.knowing(variable, yes), context.knowing(variable, whole.only(others))


def _is_of(atom: Atom, wanted: Wanted) -> bool:
    if isinstance(wanted, Class):
        return atom.owner is not None and wanted in atom.owner.lineage
    return atom.kind == wanted or (atom.kind, wanted) in _ALSO


def _may_be(atom: Atom, wanted: Wanted) -> bool:
    kinds = (atom.owner.origin if atom.owner else atom.kind, getattr(wanted, "origin", wanted))
    is_ancestor = isinstance(wanted, Class) and atom.owner in wanted.lineage
    return atom.kind == "Any" or is_ancestor or ERROR_KINDS.issuperset(kinds)


def _instance(context: Context, wanted: Wanted, node: ast.Call) -> Type:
    if isinstance(wanted, Class):
        return wanted.instance
    anything = context.solver.fixed(ANY)
    if wanted == "dict":
        return context.solver.mapping(node, anything, anything, is_map=True)
    return of(_ARRAYS.get(wanted, wanted), *[anything] * _CELLS.get(wanted, 0))
