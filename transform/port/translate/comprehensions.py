"""Comprehensions and generator expressions, as chains of array methods."""

import ast
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.port.code import Code, array_text, call_text, conditional, infix
from transform.port.layout import SOFT_BREAK, chained
from transform.port.model.source import ComprehensionNode, unsupported
from transform.port.model.types import BOOL, UNKNOWN, Stage, Type, make_type
from transform.port.translate import casts, conditions, conversions, lambdas, patterns
from transform.port.translate.context import Context
from transform.port.translate.iteration import LoopItems


class ForClause(NamedTuple):
    """A clause is one `for ... in ... if ...` of a comprehension, translated."""

    items: LoopItems
    pattern: str
    test: Code | None
    body: Code
    """The body is the element, or the array that the later clauses make."""
    has_later_clauses: bool
    needs_one_pass: bool
    """The body relies on what the test tells of types, or has effects that the test may see."""


def translate_clause(
    context: Context, node: ComprehensionNode, element: Callable[[], Code], index: int = 0
) -> ForClause:
    """Translate a clause and those after it. `element` is called with all their names in scope."""
    clause = node.generators[index]
    has_later_clauses = index + 1 < len(node.generators)

    def bind(target: ast.expr, value: Type) -> str:
        if not isinstance(target, ast.Name) or clause.is_async:
            raise unsupported(target, "this comprehension")
        cell = context.solver.cell(target, Stage.VARIABLES)
        cell.add(value)
        return context.reference(context.add_constant(target.id, cell))

    items = patterns.loop_items(context, clause.target, clause.iter)
    with context.inside_arrow():
        pattern = patterns.pattern(context, clause.target, items.item, bind)
        narrowing_before = context.narrowing
        test = _all_of(context, clause.ifs)
        needs_one_pass = test is not None and (
            context.narrowing != narrowing_before or _element_may_have_effects(context, node)
        )
        body = _array(context, node, element, index + 1) if has_later_clauses else element()
    return ForClause(
        items,
        pattern,
        test,
        body,
        has_later_clauses=has_later_clauses,
        needs_one_pass=needs_one_pass,
    )


def _all_of(context: Context, nodes: list[ast.expr]) -> Code | None:
    """Join the `if` tests of a clause, and leave the context narrowed by them."""
    tests = []
    for node in nodes:
        condition = conditions.test(context, node)
        context.narrowing = condition.if_true
        tests.append(condition.code)
    return infix("&&", tests, BOOL) if tests else None


def _element_may_have_effects(context: Context, node: ComprehensionNode) -> bool:
    if isinstance(node, ast.DictComp):
        return context.may_have_effects(node.key) or context.may_have_effects(node.value)
    return context.may_have_effects(node.elt)


def _array(
    context: Context, node: ComprehensionNode, element: Callable[[], Code], index: int = 0
) -> Code:
    """Return the array of all elements. The code has the type of one element."""
    clause = translate_clause(context, node, element, index)
    source = clause.items.array.primary
    calls = _method_calls(context, clause)
    if len(calls) == 1:
        return Code(source + calls[0], clause.body.type)
    return Code(chained(SOFT_BREAK.join([source, *calls])), clause.body.type)


def _method_calls(context: Context, clause: ForClause) -> list[str]:
    if clause.needs_one_pass:
        return [call_text(".flatMap", _elements_per_item(context, clause))]
    calls = []
    if clause.test:
        calls.append(call_text(".filter", lambdas.arrow(context, clause.pattern, clause.test)))
        keeps_items = not clause.has_later_clauses and clause.body.text == clause.pattern
        if keeps_items:
            return calls
    method = ".flatMap" if clause.has_later_clauses else ".map"
    calls.append(call_text(method, lambdas.arrow(context, clause.pattern, clause.body)))
    return calls


def _elements_per_item(context: Context, clause: ForClause) -> str:
    """Return an arrow that gives an array of the elements for one item of the source."""
    elements = clause.body
    if not clause.has_later_clauses:
        elements = Code(array_text([casts.typed(context, elements).text]), elements.type)
    if clause.test:
        elements = conditional(clause.test, elements, Code("[]", UNKNOWN), elements.type)
    return lambdas.arrow(context, clause.pattern, elements)


def lazy_elements(context: Context, clause: ForClause) -> str:
    return call_text("py.generate", clause.items.stream, _elements_per_item(context, clause))


def _element(context: Context, node: ast.expr, container: Type) -> Code:
    return conversions.store(context, context.expression(node), container.cells[0], node)


def list_(context: Context, node: ast.ListComp | ast.GeneratorExp) -> Code:
    result = context.container("list", node)
    array = _array(context, node, partial(_element, context, node.elt, result))
    return Code(array.text, result)


def set_(context: Context, node: ast.SetComp) -> Code:
    result = context.container("set", node)
    array = _array(context, node, partial(_element, context, node.elt, result))
    conversions.check_key(array.type, node)
    return Code(call_text("new Set", array.text), result)


def dict_(context: Context, node: ast.DictComp) -> Code:
    keys = context.solver.cell((node, "key"))
    values = context.solver.cell((node, "value"))

    def pair() -> Code:
        key = context.expression(node.key)
        value = context.expression(node.value)
        conversions.check_key(key.type, node)
        key = conversions.store(context, key, keys, node.key)
        value = conversions.store(context, value, values, node.value)
        text = array_text([key.text, value.text])
        return Code(text, make_type("tuple", keys, values), needs_context=True)

    pairs = _array(context, node, pair)
    result = context.solver.dict_type(node, keys, values, is_map=True)
    return Code(call_text("new Map", pairs.text), result)


def generator(context: Context, node: ast.GeneratorExp) -> Code:
    result = context.container("iterable", (node, "lazy"))
    clause = translate_clause(context, node, partial(_element, context, node.elt, result))
    return Code(lazy_elements(context, clause), result)
