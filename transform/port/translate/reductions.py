"""`any`, `all`, `sum` and `next` of a generator expression, where an array method does the same."""

import ast
from functools import partial

from transform.port.code import TRUE, Code, Precedence, call_text, conditional, infix
from transform.port.model.source import is_none, plain_name
from transform.port.model.types import BOOL, NONE, join
from transform.port.translate import conditions, lambdas
from transform.port.translate.comprehensions import ForClause, lazy_elements, translate_clause
from transform.port.translate.context import Context


def as_array_method(context: Context, name: str, node: ast.Call) -> Code | None:
    """Translate a call of the library function `name`, or return None if no method fits."""
    if not node.args or node.keywords:
        return None
    source, *others = node.args
    if not isinstance(source, ast.GeneratorExp) or len(source.generators) > 1:
        return None
    if name in ("any", "all") and not others:
        return _any_or_all(context, name, source)
    if not source.generators[0].ifs:
        return None
    if name == "sum" and not others and ast.unparse(source.elt) == "1":
        return _count(context, source)
    defaults_to_none = len(others) == 1 and is_none(others[0])
    if name == "next" and defaults_to_none and _yields_its_items(source):
        return _find(context, source)
    return None


def _yields_its_items(source: ast.GeneratorExp) -> bool:
    target = source.generators[0].target
    return isinstance(source.elt, ast.Name) and source.elt.id == plain_name(target)


def _any_or_all(context: Context, name: str, source: ast.GeneratorExp) -> Code:
    clause = translate_clause(context, source, lambda: conditions.test(context, source.elt).code)
    if _is_lazy(clause):
        return Code(call_text(f"py.{name}", lazy_elements(context, clause)), BOOL)
    test = clause.body
    if name == "any":
        if clause.test:
            test = infix("&&", [clause.test, test], BOOL)
        return Code(_method_call(context, clause, "some", test), BOOL)
    if clause.test:
        test = conditional(clause.test, test, TRUE, BOOL)
    return Code(_method_call(context, clause, "every", test), BOOL)


def _count(context: Context, source: ast.GeneratorExp) -> Code:
    clause = translate_clause(context, source, partial(context.expression, source.elt))
    matching = _method_call(context, clause, "filter", clause.test or TRUE)
    return Code(f"{matching}.length", clause.body.type)


def _find(context: Context, source: ast.GeneratorExp) -> Code:
    clause = translate_clause(context, source, partial(context.expression, source.elt))
    result = join(clause.items.item, NONE)
    if _is_lazy(clause):
        return Code(call_text("py.nextOr", lazy_elements(context, clause), "null"), result)
    found = _method_call(context, clause, "find", clause.test or TRUE)
    return Code(f"{found} ?? null", result, Precedence.CONDITIONAL)


def _is_lazy(clause: ForClause) -> bool:
    """Return whether making an array of the items would use up those that Python leaves."""
    return clause.items.array.type.kind in ("iterable", "TextFile")


def _method_call(context: Context, clause: ForClause, method: str, test: Code) -> str:
    predicate = lambdas.arrow(context, clause.pattern, test)
    return call_text(f"{clause.items.array.primary}.{method}", predicate)
