"""Arithmetic and comparisons. The table has a row for each pair of types."""

import ast
from itertools import pairwise
from typing import TypeGuard

from transform.port.code import Code, Precedence, called, infix, negated
from transform.port.model.kinds import NUMBERS, PRIMITIVES
from transform.port.model.source import Refusal, is_none, literal_text, unsupported
from transform.port.model.types import BOOL, STR, Type
from transform.port.spelling import Shape
from transform.port.translate import access, conditions, conversions, library, strings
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
_ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def binary(context: Context, node: ast.BinOp) -> Code:
    if isinstance(node.op, ast.Mod) and (template := literal_text(node.left)) is not None:
        return strings.percent(context, template, node)
    steps = [node]
    while isinstance(node.op, ast.Add) and _is_sum(inner := steps[0].left):
        steps.insert(0, inner)
    code, *rest = map(context.expression, [steps[0].left, *(step.right for step in steps)])
    if isinstance(node.op, ast.Add) and all(each.type.kind == "str" for each in (code, *rest)):
        return infix("+", [code, *rest], STR)
    for step, right in zip(steps, rest, strict=True):
        operands = [library.given(step.left, code), library.given(step.right, right)]
        code = library.call(context, step, f"operator.{NAMES[type(node.op)]}", operands)
    return code


def _is_sum(node: ast.expr) -> TypeGuard[ast.BinOp]:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)


def unary(context: Context, node: ast.UnaryOp) -> Code:
    if isinstance(node.op, ast.Not):
        return conditions.logical(context, node)
    operands = library.operands(context, node.operand)
    code = library.call(context, node, f"operator.{NAMES[type(node.op)]}", operands)
    return code._replace(text=f"-({code.text[1:]})") if code.text.startswith("--") else code


def compare(context: Context, node: ast.Compare) -> Code:
    if any(map(context.may_act, node.comparators[:-1])):
        raise unsupported(node, "a call in the middle of a chain of comparisons", "give it a name")
    operands = [
        library.given(each, context.expression(each)) for each in (node.left, *node.comparators)
    ]
    pairs = zip(node.ops, pairwise(operands), strict=True)
    codes = [_compared(context, operator, left, right) for operator, (left, right) in pairs]
    return infix("&&", codes, BOOL) if len(codes) > 1 else codes[0]


def _compared(context: Context, operator: ast.cmpop, left: Argument, right: Argument) -> Code:
    if isinstance(operator, ast.In | ast.NotIn):
        code = access.contains(context, right, left)
        return code if isinstance(operator, ast.In) else negated(code)
    if type(operator) in _ORDERS:
        return _ordered(_ORDERS[type(operator)], left, right)
    is_equal = isinstance(operator, ast.Is | ast.Eq)
    if isinstance(operator, ast.Is | ast.IsNot) or _is_identity_enough(left, right):
        return infix("===" if is_equal else "!==", [left.code, right.code], BOOL)
    Shape(left.code.type)
    code = Code(called("py.equal", left.code.text, right.code.text), BOOL)
    return code if is_equal else negated(code)


def _is_identity_enough(left: Argument, right: Argument) -> bool:
    first, second = left.code.type.present, right.code.type.present
    if is_none(left.node) or is_none(right.node):
        return True
    if all(atom.owner and atom.owner.origin == "Enum" for atom in (*first.atoms, *second.atoms)):
        return True
    if "str" in (first.kind, second.kind):
        return all(each.kinds & {"str", "Any"} for each in (first, second))
    return _family(first) == _family(second) and first.kinds <= PRIMITIVES


def _family(value: Type) -> set[str]:
    return {"float" if kind in NUMBERS else kind for kind in value.kinds}


def _ordered(operator: str, left: Argument, right: Argument) -> Code:
    kinds = left.code.type.present.kinds | right.code.type.present.kinds
    if "set" in kinds:
        raise Refusal(left.node, f"{operator} on sets cannot be ported", "use issubset")
    if kinds <= NUMBERS or kinds in ({"CalendarDate"}, {"DateTime"}, {"TimeDelta"}):
        return infix(operator, map(conversions.present, (left.code, right.code)), BOOL)
    order = called("py.compare", left.code.text, right.code.text)
    return Code(f"{order} {operator} 0", BOOL, Precedence.RELATION)
