"""The arguments of a call of ported code. Keywords become positions, or an object of options."""

import ast
from functools import partial

from transform.core.diagnostics import suggest
from transform.port.code import object_text
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import Class, Function, Parameter
from transform.port.quoting import object_entry
from transform.port.translate import conversions, identifiers, iteration, untyped
from transform.port.translate.context import Context
from transform.port.translate.displays import with_comments


def for_untyped(context: Context, node: ast.Call) -> list[str]:
    """Return the arguments for a callee whose parameters are not known."""
    if node.keywords:
        raise Refusal(node, "keyword arguments cannot be ported here", "pass them by position")
    return [untyped.convert(context, context.expression(value), value).text for value in node.args]


def for_constructor(context: Context, node: ast.Call, class_: Class) -> list[str]:
    for ancestor in class_.lineage:
        init = ancestor.members.get("__init__")
        if isinstance(init, Function):
            identifiers.check_not_excluded(init, node)
            return for_parameters(context, node, init.parameters, init.rest)
        if ancestor.is_dataclass:
            fields = [
                Parameter(field.name, field.cell, field.value, is_option=True)
                for field in ancestor.fields()
            ]
            return for_parameters(context, node, fields, are_fields=True)
    if class_.origin:
        return for_untyped(context, node)
    return for_parameters(context, node, parameters=[])


def for_parameters(
    context: Context,
    node: ast.Call,
    parameters: list[Parameter],
    rest: Parameter | None = None,
    *,
    are_fields: bool = False,
) -> list[str]:
    given = _bind(node, parameters, has_rest=rest is not None)
    positional = [parameter for parameter in parameters if not parameter.is_option]
    options = [parameter for parameter in given if parameter.is_option]
    ported_order = [given[parameter] for parameter in positional + options if parameter in given]
    _check_order(context, node, ported_order, python_order=list(given.values()))
    key_for = context.names.member if are_fields else context.names.variable

    def translate(parameter: Parameter) -> str:
        text = _argument(context, parameter, given[parameter])
        return object_entry(key_for(parameter.name), text) if parameter.is_option else text

    texts = {
        parameter: with_comments(context, value, partial(translate, parameter))
        for parameter, value in given.items()
    }
    arguments = [texts.get(parameter, "undefined") for parameter in positional]
    if rest:
        arguments += [_argument(context, rest, value) for value in node.args[len(positional) :]]
    if options:
        arguments.append(object_text(texts[parameter] for parameter in options))
    while arguments and arguments[-1] == "undefined":
        arguments.pop()
    return arguments


def _argument(context: Context, parameter: Parameter, node: ast.expr) -> str:
    if isinstance(node, ast.Starred):
        items = iteration.iterate(context, context.expression(node.value), node)
        items = untyped.store_items(context, items, parameter.cell, node)
        return f"...{items.stream}"
    return conversions.store(context, context.expression(node), parameter.cell, node).text


def _bind(
    node: ast.Call, parameters: list[Parameter], *, has_rest: bool
) -> dict[Parameter, ast.expr]:
    """Return what each parameter is given, in the order of the call."""
    positional = [parameter for parameter in parameters if not parameter.is_keyword_only]
    given = dict(zip(positional, node.args, strict=False))
    has_star = any(isinstance(value, ast.Starred) for value in given.values())
    has_double_star = any(keyword.arg is None for keyword in node.keywords)
    if has_star or has_double_star:
        raise unsupported(node, "unpacking into named parameters", "pass them one by one")
    if len(node.args) > len(positional) and not has_rest:
        raise Refusal(node, "the call has too many arguments", "correct it", is_final=True)
    by_name = {parameter.name: parameter for parameter in parameters}
    for keyword in node.keywords:
        name = keyword.arg or ""
        if name not in by_name:
            cause = f'there is no parameter "{name}"'
            raise Refusal(node, cause, suggest(name, by_name), is_final=True)
        given[by_name[name]] = keyword.value
    for parameter in parameters:
        if parameter not in given and parameter.default is None:
            raise Refusal(node, f'the call lacks "{parameter.name}"', "pass it", is_final=True)
    return given


def _check_order(
    context: Context, node: ast.Call, ported_order: list[ast.expr], python_order: list[ast.expr]
) -> None:
    """Refuse a call whose arguments would have their effects in another order."""
    if ported_order == python_order:
        return
    with_effects = [value for value in python_order if context.may_have_effects(value)]
    if [value for value in ported_order if value in with_effects] != with_effects:
        cause = "these arguments would be evaluated in another order"
        raise Refusal(node, cause, "write them in the order of the parameters")
