"""Lambdas, and functions that are passed to the library."""

import ast
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from transform.port.code import Code, Precedence
from transform.port.layout import SPACE, chained
from transform.port.model.scopes import parameter_names
from transform.port.model.source import Refusal, unsupported
from transform.port.model.types import Cell, Stage, Type, of
from transform.port.translate import conversions
from transform.port.translate.context import Context

_WRAPPERS: WeakKeyDictionary[ast.expr, ast.Lambda] = WeakKeyDictionary()


def arrow(context: Context, parameters: str, body: Code) -> str:
    returns = f": {context.spell(body.type)}" if body.needs_context else ""
    text = f"({body.text})" if body.text.startswith("{") else body.text
    hugs = text[:2] == "({" or text[:1] == "["
    return (
        f"({parameters}){returns} => {text}"
        if hugs
        else chained(f"({parameters}){returns} =>{SPACE}{text}")
    )


def lambda_(context: Context, node: ast.Lambda) -> Code:
    if context.frame.in_arrow:  # Python's would all see a loop's last item
        raise unsupported(node, "a lambda that a comprehension or lambda makes", "write a function")
    cells = _parameters(context, node)
    with context.arrow():
        names = (context.reference(context.local(node, name, cell)) for name, cell in cells.items())
        typed = [
            f"{n}: {context.spell(c.type)}" for n, c in zip(names, cells.values(), strict=True)
        ]
        body = context.expression(node.body)
    result = of("function", *cells.values(), context.solver.holding(node, body.type))
    return Code(arrow(context, ", ".join(typed), body), result, Precedence.ARROW)


def callback(context: Context, node: ast.expr, given: Sequence[Type], is_test: bool) -> Code:
    """A function for the library to call with such values. The code has the type of its result."""
    written = node if isinstance(node, ast.Lambda) else _wrapper(node, len(given))
    cells = _parameters(context, written)
    if len(cells) != len(given):
        raise Refusal(node, f"this lambda is called with {len(given)} arguments", "correct it")
    with context.arrow():
        for cell, value in zip(cells.values(), given, strict=True):
            cell.add(value)
        names = [context.reference(context.local(node, name, cell)) for name, cell in cells.items()]
        body = context.expression(written.body)
    body = conversions.truthy(body) if is_test else body
    return Code(arrow(context, ", ".join(names), body), body.type, Precedence.ARROW)


def called_without_arguments(function: ast.expr) -> ast.expr:
    return (function if isinstance(function, ast.Lambda) else _wrapper(function, 0)).body


def _parameters(context: Context, node: ast.Lambda) -> dict[str, Cell]:
    if len(names := parameter_names(node)) != len(node.args.args) or node.args.defaults:
        raise unsupported(node, "a lambda with defaults or stars", "make it a function")
    return {name: context.solver.cell((node, name), Stage.PARAMETERS) for name in names}


def _wrapper(function: ast.expr, arity: int) -> ast.Lambda:
    """`lambda item: function(item)`, the same nodes each time, since types are kept by node."""
    if function not in _WRAPPERS:
        source = ast.unparse(function)
        names = ", ".join(["item" + "_" * source.count("item")] * arity)
        wrapper = ast.parse(f"lambda {names}: ({source})({names})", mode="eval").body
        assert isinstance(wrapper, ast.Lambda)
        _WRAPPERS[function] = ast.increment_lineno(wrapper, function.lineno - 1)
    return _WRAPPERS[function]
