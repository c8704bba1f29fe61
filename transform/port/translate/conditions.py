"""Tests, and what each outcome tells about the types of variables."""

import ast
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.port.code import Code, called, choice, infix, negated
from transform.port.model.kinds import CLASSES
from transform.port.model.source import is_none
from transform.port.model.symbols import LibraryName
from transform.port.model.types import BOOL, INT, Atom, Type, join
from transform.port.translate import class_tests, conversions, lambdas
from transform.port.translate.context import Context, Narrowing, merged

_ALWAYS_TRUE = {"object", *CLASSES.values()} - {"TimeDelta"}


class Test(NamedTuple):
    code: Code
    yes: Narrowing
    no: Narrowing


def test(context: Context, node: ast.expr) -> Test:
    """The code is true in JavaScript's sense exactly when the node is in Python's."""
    if isinstance(node, ast.BoolOp):
        codes, yes, no = _in_turn(context, node, partial(test, context))
        result = BOOL if all(code.type.kind == "bool" for code in codes) else INT
        return Test(infix(_operator(node), codes, result), yes, no)
    code, yes, no = _value(context, node)
    return Test(conversions.truthy(code), yes, no)


def _value(context: Context, node: ast.expr) -> Test:
    """The node's own value, and what follows if it is true or false."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        code, no, yes = test(context, node.operand)
        return Test(negated(code), yes, no)
    if isinstance(node, ast.BoolOp):
        codes, yes, no = _in_turn(context, node, partial(_value, context))
        return Test(_chosen(context, node, codes), yes, no)
    code, known = context.expression(node), context.known
    if code.type.is_pending:
        return Test(code, known, known)
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and is_none(node.comparators[0]):
        present, absent = _by_presence(context, node.left)
        is_equal = isinstance(node.ops[0], ast.Is | ast.Eq)
        return Test(code, absent, present) if is_equal else Test(code, present, absent)
    if isinstance(node, ast.Call) and context.symbol(node.func) == LibraryName("isinstance"):
        return Test(code, *class_tests.outcomes(context, node))
    return Test(code, _by_presence(context, node)[0] if _is_followed(code) else known, known)


def _is_followed(code: Code) -> bool:
    """Whether TypeScript sees that a test of this value rules out null."""
    return not conversions.truthy(code).text.startswith("py.truthy")


def _by_presence(context: Context, node: ast.expr) -> tuple[Narrowing, Narrowing]:
    variable, whole = context.subject(node)
    if variable is None or "None" not in whole.kinds:
        return context.known, context.known
    absent = whole.only(atom for atom in whole.atoms if atom.kind == "None")
    return context.knowing(variable, whole.present), context.knowing(variable, absent)


def _operator(node: ast.BoolOp) -> str:
    return "&&" if isinstance(node.op, ast.And) else "||"


def _in_turn(
    context: Context, node: ast.BoolOp, translate: Callable[[ast.expr], Test]
) -> tuple[list[Code], Narrowing, Narrowing]:
    """Each operand is reached only if those before it did not decide."""
    is_and = isinstance(node.op, ast.And)
    codes, decided = [], []
    for operand in node.values:
        code, yes, no = translate(operand)
        codes.append(code)
        decided.append(no if is_and else yes)
        context.known = yes if is_and else no
    through, context.known = context.known, merged(context.known, *decided)
    return (codes, through, merged(*decided)) if is_and else (codes, merged(*decided), through)


def _chosen(context: Context, node: ast.BoolOp, codes: list[Code]) -> Code:
    """`and` and `or` give one of their operands."""
    *early, code = codes
    is_and = isinstance(node.op, ast.And)
    result = join(*(_deciding(each.type, is_and) for each in early), code.type)
    needs_context = any(each.needs_context for each in codes)
    if all(conversions.is_true_alike(each.type) for each in early):
        return infix(_operator(node), codes, result)._replace(needs_context=needs_context)
    for left, operand in reversed(list(zip(early, node.values, strict=False))):
        if isinstance(operand, ast.Name) and _is_followed(left):
            yes, no = (code, left) if is_and else (left, code)
            code = choice(conversions.truthy(left), yes, no, result)
        else:
            later = lambdas.arrow(context, "", code)
            code = Code(called("py.and" if is_and else "py.or", left.text, later), result)
    return code._replace(needs_context=needs_context)


def _deciding(value: Type, is_and: bool) -> Type:
    def decides(atom: Atom) -> bool:
        return atom.kind not in _ALWAYS_TRUE if is_and else atom.kind != "None"

    return value.only(filter(decides, value.atoms))


def logical(context: Context, node: ast.BoolOp | ast.UnaryOp) -> Code:
    return _value(context, node).code


def if_exp(context: Context, node: ast.IfExp) -> Code:
    condition, context.known, otherwise = test(context, node.test)
    yes = context.expression(node.body)
    after, context.known = context.known, otherwise
    no = context.expression(node.orelse)
    context.known = merged(after, context.known)
    code = choice(condition, yes, no, join(yes.type, no.type))
    return code._replace(needs_context=yes.needs_context or no.needs_context)
