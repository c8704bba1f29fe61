"""Tests, and what each outcome tells about the types of variables."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from transform.port.code import Code, call_text, conditional, infix, negated
from transform.port.model.kinds import CLASSES
from transform.port.model.source import is_none
from transform.port.model.types import BOOL, INT, Type
from transform.port.translate import class_tests, lambdas, truthiness, untyped
from transform.port.translate.context import Context
from transform.port.translate.narrowing import Narrowing, merge_paths

_ALWAYS_TRUE = {"object", *CLASSES.values()} - {"TimeDelta"}


class TranslatedTest(NamedTuple):
    code: Code
    if_true: Narrowing
    if_false: Narrowing


def test(context: Context, node: ast.expr) -> TranslatedTest:
    """Return code that is true in JavaScript's sense exactly when the node is in Python's."""
    if isinstance(node, ast.BoolOp):
        operands, if_true, if_false = _short_circuit(context, node, test)
        result = BOOL if all(code.type.kind == "bool" for code in operands) else INT
        return TranslatedTest(infix(_operator(node), operands, result), if_true, if_false)
    condition = _value(context, node)
    return condition._replace(code=truthiness.truthy(condition.code))


def _value(context: Context, node: ast.expr) -> TranslatedTest:
    """Return a node's own value, and what follows if it is true or false."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        inner = test(context, node.operand)
        return TranslatedTest(negated(inner.code), if_true=inner.if_false, if_false=inner.if_true)
    if isinstance(node, ast.BoolOp):
        operands, if_true, if_false = _short_circuit(context, node, _value)
        return TranslatedTest(_deciding_operand(context, node, operands), if_true, if_false)
    code = context.expression(node)
    if_true, if_false = _narrow(context, node, code)
    return TranslatedTest(code, if_true, if_false)


def _narrow(context: Context, node: ast.expr, code: Code) -> tuple[Narrowing, Narrowing]:
    """Return what holds if an expression is true, and what holds if it is false."""
    unchanged = context.narrowing
    if code.type.is_pending:
        return unchanged, unchanged
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and is_none(node.comparators[0]):
        if_not_none, if_none = _narrow_by_none(context, node.left)
        if isinstance(node.ops[0], ast.Is | ast.Eq):
            return if_none, if_not_none
        return if_not_none, if_none
    if isinstance(node, ast.Call) and context.library_name(node.func) == "isinstance":
        return class_tests.narrow(context, node)
    if _typescript_narrows(code):
        if_not_none, _ = _narrow_by_none(context, node)
        return if_not_none, unchanged
    return unchanged, unchanged


def _typescript_narrows(code: Code) -> bool:
    """Return whether TypeScript sees that a test of this value rules out null."""
    return not truthiness.truthy(code).text.startswith("py.truthy")


def _narrow_by_none(context: Context, node: ast.expr) -> tuple[Narrowing, Narrowing]:
    """Return what holds if an expression is not None, and what holds if it is."""
    if variable := context.tested_variable(node):
        current = context.current_type(variable)
        if "None" in current.kinds:
            if_not_none = context.narrowing_with(variable, current.without_none)
            if_none = context.narrowing_with(variable, current.of_kinds({"None"}))
            return if_not_none, if_none
    return context.narrowing, context.narrowing


def _operator(node: ast.BoolOp) -> str:
    return "&&" if isinstance(node.op, ast.And) else "||"


def _short_circuit(
    context: Context, node: ast.BoolOp, translate: Callable[[Context, ast.expr], TranslatedTest]
) -> tuple[list[Code], Narrowing, Narrowing]:
    """Translate each operand knowing that those before it did not decide.

    Return the operands, what holds if the whole is true, and what holds if it is false.
    """
    is_and = isinstance(node.op, ast.And)
    operands = []
    early_exits = []
    for operand in node.values:
        condition = translate(context, operand)
        operands.append(condition.code)
        early_exits.append(condition.if_false if is_and else condition.if_true)
        context.narrowing = condition.if_true if is_and else condition.if_false
    after_all = context.narrowing
    context.narrowing = merge_paths(after_all, *early_exits)
    after_exit = merge_paths(*early_exits)
    if is_and:
        return operands, after_all, after_exit
    return operands, after_exit, after_all


def _deciding_operand(context: Context, node: ast.BoolOp, operands: list[Code]) -> Code:
    """Return the value of `and` or `or`, which is that of the operand that decides."""
    *early, last = operands
    never_deciding = _ALWAYS_TRUE if isinstance(node.op, ast.And) else {"None"}
    early_types = [operand.type.without_kinds(never_deciding) for operand in early]
    result = untyped.union(context, *early_types, last.type)
    operands = [untyped.convert_for(context, operand, result, node) for operand in operands]
    *early, last = operands
    if all(truthiness.languages_agree(operand.type) for operand in early):
        code = infix(_operator(node), operands, result)
    else:
        code = last
        for index in reversed(range(len(early))):
            left = early[index]
            is_repeatable = isinstance(node.values[index], ast.Name)
            if is_repeatable and _typescript_narrows(left):
                code = _as_conditional(node.op, left, code, result)
            else:
                function = "py.and" if isinstance(node.op, ast.And) else "py.or"
                code = Code(
                    call_text(function, left.text, lambdas.arrow(context, "", code)), result
                )
    return code._replace(needs_context=any(operand.needs_context for operand in operands))


def _as_conditional(operator: ast.boolop, left: Code, right: Code, result: Type) -> Code:
    is_true = truthiness.truthy(left)
    if isinstance(operator, ast.And):
        return conditional(is_true, right, left, result)
    return conditional(is_true, left, right, result)


def logical(context: Context, node: ast.BoolOp | ast.UnaryOp) -> Code:
    return _value(context, node).code


def if_exp(context: Context, node: ast.IfExp) -> Code:
    condition = test(context, node.test)
    context.narrowing = condition.if_true
    body = context.expression(node.body)
    after_body = context.narrowing
    context.narrowing = condition.if_false
    otherwise = context.expression(node.orelse)
    context.narrowing = merge_paths(after_body, context.narrowing)
    result = untyped.union(context, body.type, otherwise.type)
    body = untyped.convert_for(context, body, result, node.body)
    otherwise = untyped.convert_for(context, otherwise, result, node.orelse)
    code = conditional(condition.code, body, otherwise, result)
    return code._replace(needs_context=body.needs_context or otherwise.needs_context)
