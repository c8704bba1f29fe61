"""Parameter lists. Many defaults, and keyword-only parameters, become one object of options."""

import ast
from typing import NamedTuple

from transform.port.code import Code, object_text
from transform.port.layout import bracketed, flat, join_lines
from transform.port.model.source import Refusal
from transform.port.model.symbols import Function, Parameter, Variable
from transform.port.model.types import Stage, make_type
from transform.port.translate import conversions, variables
from transform.port.translate.context import Context

_MUTABLE_DISPLAYS = ast.List | ast.Dict | ast.Set | ast.ListComp | ast.DictComp | ast.SetComp
_IMMUTABLE_KINDS = ("Path", "TimeDelta", "float")


class _ReceivedParameter(NamedTuple):
    parameter: Parameter
    name: str
    initializer: str
    """This is " = default", or empty if the parameter is required."""
    prologue: str = ""


def receive(context: Context, function: Function) -> tuple[str, str]:
    """Bring the parameters into scope. Return their list, and the first lines of the body."""
    # The defaults come first, since they do not see the parameters.
    initializers = [_initializer(context, parameter) for parameter in function.parameters]
    received = [
        _receive_one(context, function, parameter, initializer)
        for parameter, initializer in zip(function.parameters, initializers, strict=True)
    ]
    prologue = join_lines(*(item.prologue for item in received))

    texts = []
    options = []
    for item in received:
        if item.parameter.is_option:
            options.append(item)
        else:
            declared = context.spell(item.parameter.cell.type)
            texts.append(f"{item.name}: {declared}{item.initializer}")
    if options:
        texts.append(_options_object(context, options))
    if function.rest:
        texts.append(_rest(context, function.rest))
        return flat(bracketed("(", texts, ")")), prologue  # no comma may follow a rest parameter
    return bracketed("(", texts, ")"), prologue


def _rest(context: Context, parameter: Parameter) -> str:
    cell = context.solver.fixed(make_type("tuples", parameter.cell))
    variable = context.add_constant(parameter.name, cell)
    return f"...{context.reference(variable)}: {context.spell(cell.type)}"


def _options_object(context: Context, options: list[_ReceivedParameter]) -> str:
    patterns = []
    types = []
    for option in options:
        key = context.names.variable(option.parameter.name)
        pattern = key if option.name == key else f"{key}: {option.name}"
        patterns.append(pattern + option.initializer)
        optional = "?" if option.initializer else ""
        types.append(f"{key}{optional}: {context.spell(option.parameter.cell.type)}")
    text = f"{object_text(patterns)}: {object_text(types)}"
    may_be_omitted = all(option.initializer for option in options)
    return text + " = {}" if may_be_omitted else text


def _initializer(context: Context, parameter: Parameter) -> str:
    node = parameter.default
    if node is None:
        return ""
    code = context.expression(node)
    may_differ_per_call = isinstance(node, ast.Call) and code.type.kind not in _IMMUTABLE_KINDS
    if may_differ_per_call or isinstance(node, _MUTABLE_DISPLAYS):
        cause = "Python makes this default once, and the port would at each call"
        context.refuse(Refusal(node, cause, "default to None"))
    return f" = {conversions.store(context, code, parameter.cell, node).text}"


def _receive_one(
    context: Context, function: Function, parameter: Parameter, initializer: str
) -> _ReceivedParameter:
    """Bring a parameter into scope. If the body sets it to another type, it is copied first."""
    is_reassigned = parameter.name in context.module.scopes.usage(function.node.body).stores
    cell = context.solver.cell(parameter, Stage.VARIABLES) if is_reassigned else parameter.cell
    variable = Variable(parameter.name, cell, is_constant=not is_reassigned)
    context.scope[parameter.name] = variable
    name = context.reference(variable)
    declared = parameter.cell.type
    if is_reassigned:
        variables.set_variable(context, variable, Code(name, declared), function.node)
        wider = context.spell(cell.type)
        if wider != context.spell(declared):
            copy = f"let {name}: {wider} = ${name};"
            return _ReceivedParameter(parameter, f"${name}", initializer, prologue=copy)
    return _ReceivedParameter(parameter, name, initializer)
