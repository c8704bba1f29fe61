"""Comprehensions and generator expressions, as chains of array methods."""

import ast
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.port.code import Code, Precedence, called, choice, infix
from transform.port.layout import TIGHT, chained, listed
from transform.port.model.source import is_none, unsupported
from transform.port.model.types import BOOL, NONE, UNKNOWN, Type, join, of
from transform.port.translate import conditions, conversions, lambdas, patterns
from transform.port.translate.context import Context

_Node = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class _Clause(NamedTuple):
    items: conversions.Items
    pattern: str
    test: Code | None
    is_entwined: bool
    """The body relies on what the test tells of types, or either may affect the other."""
    body: Code

    @property
    def is_lazy(self) -> bool:
        return self.items.array.type.kind in ("iterable", "TextFile")


def _clause(context: Context, node: _Node, index: int, body: Callable[[], Code]) -> _Clause:
    clause = node.generators[index]

    def bind(target: ast.expr, value: Type) -> str:
        if not isinstance(target, ast.Name) or clause.is_async:
            raise unsupported(target, "this comprehension")
        variable = context.local(target, target.id)
        variable.cell.add(value)
        return context.reference(variable)

    items = patterns.looped(context, clause.target, clause.iter)
    with context.arrow():
        pattern, before, tests = (
            patterns.pattern(context, clause.target, items.item, bind),
            context.known,
            [],
        )
        for condition in clause.ifs:
            code, context.known, _ = conditions.test(context, condition)
            tests.append(code)
        test = infix("&&", tests, BOOL) if len(tests) > 1 else next(iter(tests), None)
        parts = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        acts = test is not None and any(map(context.may_act, parts))
        return _Clause(items, pattern, test, acts or context.known != before, body())


def _nested(context: Context, node: _Node, index: int, element: Callable[[], Code]) -> _Clause:
    """A clause whose body is those after it, or else the element."""
    is_last = index + 1 == len(node.generators)
    body = element if is_last else partial(_array, context, node, index + 1, element)
    return _clause(context, node, index, body)


def _array(context: Context, node: _Node, index: int, element: Callable[[], Code]) -> Code:
    """The code's type is that of one item."""
    clause, rest = _nested(context, node, index, element), node.generators[index + 1 :]
    body, calls = clause.body, []
    if clause.test and clause.is_entwined:
        calls.append(("flatMap", _each(context, clause, is_nested=bool(rest))))
    elif clause.test:
        calls.append(("filter", lambdas.arrow(context, clause.pattern, clause.test)))
    if not clause.is_entwined and (rest or body.text != clause.pattern or not calls):
        calls.append(("flatMap" if rest else "map", lambdas.arrow(context, clause.pattern, body)))
    steps = [called(f".{method}", argument) for method, argument in calls]
    source = clause.items.array.tight
    text = chained(TIGHT.join([source, *steps])) if len(steps) > 1 else source + steps[0]
    return Code(text, body.type)


def _each(context: Context, clause: _Clause, *, is_nested: bool) -> str:
    """An arrow that gives the items, none or more, for one item of the source."""
    body = clause.body
    if not is_nested:
        body = Code(listed("[", [conversions.typed(context, body).text], "]"), body.type)
    if clause.test:
        body = choice(clause.test, body, Code("[]", UNKNOWN), body.type)
    return lambdas.arrow(context, clause.pattern, body)


def list_(context: Context, node: ast.ListComp | ast.GeneratorExp) -> Code:
    code = _array(context, node, 0, lambda: context.expression(node.elt))
    return Code(code.text, context.container("list", node, code.type))


def set_(context: Context, node: ast.SetComp) -> Code:
    code = _array(context, node, 0, lambda: context.expression(node.elt))
    conversions.check_key(code.type, node)
    return Code(called("new Set", code.text), context.container("set", node, code.type))


def dict_(context: Context, node: ast.DictComp) -> Code:
    keys, values = context.solver.cell((node, "key")), context.solver.cell((node, "value"))

    def pair() -> Code:
        key, value = context.expression(node.key), context.expression(node.value)
        conversions.check_key(key.type, node)
        keys.add(key.type)
        values.add(value.type)
        text = listed("[", [key.text, value.text], "]")
        return Code(text, of("tuple", keys, values), needs_context=True)

    code = _array(context, node, 0, pair)
    return Code(
        called("new Map", code.text), context.solver.mapping(node, keys, values, is_map=True)
    )


def generator(context: Context, node: ast.GeneratorExp) -> Code:
    clause = _nested(context, node, 0, lambda: context.expression(node.elt))
    text = _generated(context, clause, is_nested=len(node.generators) > 1)
    return Code(text, context.container("iterable", (node, "lazy"), clause.body.type))


def _generated(context: Context, clause: _Clause, *, is_nested: bool = False) -> str:
    return called("py.generate", clause.items.stream, _each(context, clause, is_nested=is_nested))


def shortcut(context: Context, name: str, node: ast.Call) -> Code | None:
    """An array method that does the work of a function and its generator, if there is one."""
    source, *others = node.args or [node]
    if not isinstance(source, ast.GeneratorExp) or len(source.generators) > 1 or node.keywords:
        return None
    element, first = source.elt, source.generators[0]
    if name in ("any", "all") and not others:
        clause = _clause(context, source, 0, lambda: conditions.test(context, element).code)
        return _quantified(context, name, clause)
    is_count = name == "sum" and ast.unparse(element) == "1" and not others
    is_search = name == "next" and [is_none(each) for each in others] == [True]
    is_search &= isinstance(element, ast.Name) and element.id == getattr(first.target, "id", "")
    if not first.ifs or not (is_count or is_search):
        return None
    clause = _clause(context, source, 0, lambda: context.expression(element))
    return _count(context, clause) if is_count else _search(context, clause)


def _by_test(context: Context, clause: _Clause, method: str, test: Code | None) -> str:
    arrow = lambdas.arrow(context, clause.pattern, test or Code("true", BOOL))
    return called(f"{clause.items.array.tight}.{method}", arrow)


def _count(context: Context, clause: _Clause) -> Code:
    return Code(_by_test(context, clause, "filter", clause.test) + ".length", clause.body.type)


def _search(context: Context, clause: _Clause) -> Code:
    result = join(clause.items.item, NONE)
    if clause.is_lazy:
        return Code(called("py.nextOr", _generated(context, clause), "null"), result)
    found = _by_test(context, clause, "find", clause.test)
    return Code(f"{found} ?? null", result, Precedence.CONDITIONAL)


def _quantified(context: Context, name: str, clause: _Clause) -> Code:
    test = clause.body
    if clause.is_lazy:
        return Code(called(f"py.{name}", _generated(context, clause)), BOOL)
    if clause.test and name == "any":
        test = infix("&&", [clause.test, test], BOOL)
    elif clause.test:
        test = choice(clause.test, test, Code("true", BOOL), BOOL)
    return Code(_by_test(context, clause, "some" if name == "any" else "every", test), BOOL)
