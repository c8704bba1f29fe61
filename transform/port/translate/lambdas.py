"""Lambdas, and functions that are passed to the library."""

import ast
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from transform.port.code import Code, Precedence
from transform.port.layout import SPACE, chained
from transform.port.model.source import Refusal, parameter_names, unsupported
from transform.port.model.types import Cell, Stage, Type, make_type
from transform.port.translate import conversions, truthiness
from transform.port.translate.context import Context

_WRAPPERS: WeakKeyDictionary[ast.expr, ast.Lambda] = WeakKeyDictionary()


def arrow(context: Context, parameters: str, body: Code) -> str:
    returns = f": {context.spell(body.type)}" if body.needs_context else ""
    head = f"({parameters}){returns} =>"
    text = f"({body.text})" if body.text.startswith("{") else body.text
    breaks_by_itself = text.startswith(("({", "["))
    if breaks_by_itself:
        return f"{head} {text}"
    return chained(f"{head}{SPACE}{text}")


def lambda_(context: Context, node: ast.Lambda) -> Code:
    if context.frame.in_arrow:  # Python's would all see a loop's last item
        raise unsupported(node, "a lambda that a comprehension or lambda makes", "write a function")
    cells = _parameter_cells(context, node)
    parameters = []
    with context.inside_arrow():
        for name, cell in cells.items():
            variable = context.add_constant(name, cell)
            parameters.append(f"{context.reference(variable)}: {context.spell(cell.type)}")
        body = context.expression(node.body)
    returned = context.solver.cell(node)
    body = conversions.store(context, body, returned, node)
    result = make_type("function", *cells.values(), returned)
    return Code(arrow(context, ", ".join(parameters), body), result, Precedence.ARROW)


def callback(
    context: Context, node: ast.expr, given: Sequence[Type], result: Cell, *, is_test: bool
) -> Code:
    """Return an arrow for the library to call with such values. It has the type of its result."""
    function = _as_lambda(node, arity=len(given))
    cells = _parameter_cells(context, function)
    if len(cells) != len(given):
        raise Refusal(node, f"this lambda is called with {len(given)} arguments", "correct it")
    parameters = []
    with context.inside_arrow():
        for (name, cell), value in zip(cells.items(), given, strict=True):
            cell.add(value)
            parameters.append(context.reference(context.add_constant(name, cell)))
        body = context.expression(function.body)
    if is_test:
        body = truthiness.truthy(body)
    body = conversions.store(context, body, result, node)
    return Code(arrow(context, ", ".join(parameters), body), body.type, Precedence.ARROW)


def call_without_arguments(function: ast.expr) -> ast.expr:
    """Return an expression for what `function()` gives."""
    return _as_lambda(function, arity=0).body


def _parameter_cells(context: Context, node: ast.Lambda) -> dict[str, Cell]:
    names = parameter_names(node)
    if len(names) != len(node.args.args) or node.args.defaults:
        raise unsupported(node, "a lambda with defaults or stars", "make it a function")
    return {name: context.solver.cell((node, name), Stage.PARAMETERS) for name in names}


def _as_lambda(function: ast.expr, arity: int) -> ast.Lambda:
    """Return a lambda as it is, and any other function as `lambda item: function(item)`."""
    if isinstance(function, ast.Lambda):
        return function
    # Types are kept by node, so each translation has to get the same nodes.
    if function not in _WRAPPERS:
        source = ast.unparse(function)
        parameter = "item" + "_" * source.count("item")
        parameters = ", ".join([parameter] * arity)
        wrapper = ast.parse(f"lambda {parameters}: ({source})({parameters})", mode="eval").body
        assert isinstance(wrapper, ast.Lambda)
        _WRAPPERS[function] = ast.increment_lineno(wrapper, function.lineno - 1)
    return _WRAPPERS[function]
