"""Arithmetic and comparisons. The table has a row for each pair of types."""

import ast
from itertools import pairwise
from typing import TypeGuard

from transform.port.code import Code, Precedence, call_text, infix, negated
from transform.port.model.kinds import NUMBERS, PRIMITIVES
from transform.port.model.source import Refusal, is_none, literal_text, unsupported
from transform.port.model.symbols import library_kind
from transform.port.model.types import BOOL, STR, Type
from transform.port.shapes import mark_inspected
from transform.port.translate import access, conditions, formatting, library
from transform.port.translate.context import Context
from transform.port.translate.matching import Argument

NAMES = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
}
"""The table has each operator under its name in Python's `operator` module."""
_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ORDERED_BY_VALUE_OF = ({"CalendarDate"}, {"DateTime"}, {"TimeDelta"})


def binary(context: Context, node: ast.BinOp) -> Code:
    template = literal_text(node.left)
    if isinstance(node.op, ast.Mod) and template is not None:
        return formatting.percent(context, template, node)
    operations = _chain_of(node)
    left = context.expression(operations[0].left)
    rights = [context.expression(operation.right) for operation in operations]
    if _is_sum(node) and all(code.type.kind == "str" for code in (left, *rights)):
        return infix("+", [left, *rights], STR)
    for operation, right in zip(operations, rights, strict=True):
        operands = [
            Argument.translated(operation.left, left),
            Argument.translated(operation.right, right),
        ]
        left = library.call(context, operation, f"operator.{NAMES[type(node.op)]}", operands)
    return left


def _chain_of(node: ast.BinOp) -> list[ast.BinOp]:
    """Return all the additions of `a + b + c`, innermost first. Other operations stand alone."""
    operations = [node]
    while _is_sum(node) and _is_sum(node.left):
        node = node.left
        operations.insert(0, node)
    return operations


def _is_sum(node: ast.expr) -> TypeGuard[ast.BinOp]:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)


def unary(context: Context, node: ast.UnaryOp) -> Code:
    if isinstance(node.op, ast.Not):
        return conditions.logical(context, node)
    operand = Argument(node.operand, context.expression)
    code = library.call(context, node, f"operator.{NAMES[type(node.op)]}", [operand])
    if code.text.startswith("--"):  # that would be a decrement
        return code._replace(text=f"-({code.text.removeprefix('-')})")
    return code


def compare(context: Context, node: ast.Compare) -> Code:
    evaluated_twice = node.comparators[:-1]
    if any(context.may_have_effects(operand) for operand in evaluated_twice):
        raise unsupported(node, "a call in the middle of a chain of comparisons", "give it a name")
    operands = [
        Argument.translated(operand, context.expression(operand))
        for operand in (node.left, *node.comparators)
    ]
    comparisons = [
        _comparison(context, operator, left, right)
        for operator, (left, right) in zip(node.ops, pairwise(operands), strict=True)
    ]
    return infix("&&", comparisons, BOOL)


def _comparison(context: Context, operator: ast.cmpop, left: Argument, right: Argument) -> Code:
    if isinstance(operator, ast.In | ast.NotIn):
        code = access.contains(context, container=right, item=left)
        return code if isinstance(operator, ast.In) else negated(code)
    if type(operator) in _ORDERINGS:
        return _ordering(_ORDERINGS[type(operator)], left, right)
    asks_if_equal = isinstance(operator, ast.Is | ast.Eq)
    if isinstance(operator, ast.Is | ast.IsNot) or _is_strict_equality_enough(left, right):
        return infix("===" if asks_if_equal else "!==", [left.code, right.code], BOOL)
    mark_inspected(left.code.type)
    code = Code(call_text("py.equal", left.code.text, right.code.text), BOOL)
    return code if asks_if_equal else negated(code)


def _is_strict_equality_enough(left: Argument, right: Argument) -> bool:
    if is_none(left.node) or is_none(right.node):
        return True
    first = left.code.type.without_none
    second = right.code.type.without_none
    if all(library_kind(atom) == "Enum" for atom in first.atoms + second.atoms):
        return True
    if "str" in (first.kind, second.kind):
        return all(side.kinds & {"str", "Any"} for side in (first, second))
    return first.kinds <= PRIMITIVES and _kinds_in_javascript(first) == _kinds_in_javascript(second)


def _kinds_in_javascript(value: Type) -> set[str]:
    return {"number" if kind in NUMBERS else kind for kind in value.kinds}


def _ordering(operator: str, left: Argument, right: Argument) -> Code:
    kinds = left.code.type.kinds | right.code.type.kinds  # with a None, `py.compare` raises
    if "set" in kinds:
        raise Refusal(left.node, f"{operator} on sets cannot be ported", "use issubset")
    if kinds <= NUMBERS or kinds in _ORDERED_BY_VALUE_OF:
        return infix(operator, [left.code, right.code], BOOL)
    order = call_text("py.compare", left.code.text, right.code.text)
    return Code(f"{order} {operator} 0", BOOL, Precedence.RELATION)
