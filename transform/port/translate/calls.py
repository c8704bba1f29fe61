"""Calls: of ported code, of the library, or of a value."""

import ast
from collections.abc import Sequence

from transform.port.code import Code, call_text, returning_null
from transform.port.model.kinds import ERRORS
from transform.port.model.source import Refusal, literal_text, plain_name, unsupported
from transform.port.model.symbols import Class, Function, FunctionRole, LibraryName
from transform.port.model.types import ANY, BROKEN, Type, join, make_type
from transform.port.translate import (
    access,
    arguments,
    casts,
    class_tests,
    comprehensions,
    conversions,
    displays,
    formatting,
    identifiers,
    library,
    members,
    reductions,
    table,
)
from transform.port.translate.context import Context, Pending, require_inferred
from transform.port.translate.matching import Argument

_MAY_STOP_EARLY = ("any", "all", "next", "zip", "enumerate")
_NOT_VALID_ALONE = ast.Name | ast.Attribute | ast.Lambda | ast.Starred
"""Such an argument may be a callback or a spread, which only its call can translate."""


def call(context: Context, node: ast.Call) -> Code:
    try:
        return _call(context, node)
    except (Pending, Refusal):
        # The arguments have faults of their own to report, and types to pass on.
        values = node.args + [keyword.value for keyword in node.keywords]
        for value in values:
            if value not in context.translated and not isinstance(value, _NOT_VALID_ALONE):
                context.expression(value)
        raise


def _call(context: Context, node: ast.Call) -> Code:
    if _is_dict_of_keywords(context, node):
        return displays.dict_of_keywords(context, node)
    symbol = identifiers.named_symbol(context, node.func)
    if isinstance(symbol, Function):
        identifiers.check_not_excluded(symbol, node)
        return _call_ported(context, node, context.reference(symbol), [symbol])
    if isinstance(symbol, Class):
        return _call_class(context, node, symbol)
    if isinstance(symbol, LibraryName):
        return _call_library(context, node, symbol.name)
    if symbol is None and isinstance(node.func, ast.Attribute):
        return _call_method(context, node, node.func)
    return _call_value(context, node)


def _is_dict_of_keywords(context: Context, node: ast.Call) -> bool:
    """Return whether a call is `dict(a=1)`, or the same with the name of a TypedDict."""
    if node.args or not node.keywords:
        return False
    if context.library_name(node.func) == "dict":
        return True
    alias = context.program.imports.alias(context.module, plain_name(node.func))
    return alias is not None and plain_name(alias.value) == "dict"


def _call_method(context: Context, node: ast.Call, method: ast.Attribute) -> Code:
    if method.attr == "format":
        template = literal_text(context.constant_value(method.value))
        if template:
            return formatting.format_call(context, template, node)
    found = members.look_up(context, method)
    if isinstance(found, members.PortedMember):
        functions = [
            member
            for member in found.candidates
            if isinstance(member, Function) and member.role is not FunctionRole.PROPERTY
        ]
        if functions:
            return _call_ported(context, node, found.text, functions)
        return _call_value(context, node)
    if method.attr == "get":
        code = access.record_get(context, found, node)
        if code:
            return code
    name, receiver = library.member_of(context, found, method)
    return library.call(context, node, name, [receiver, *_eager_arguments(context, node)])


def _call_library(context: Context, node: ast.Call, name: str) -> Code:
    if name == "isinstance" and len(node.args) == 2:
        return class_tests.isinstance_(context, node)
    if kind := ERRORS.get(name):
        text = call_text(f"new py.{kind}", *arguments.for_untyped(context, node))
        return Code(text, make_type(kind))
    if table.is_value(name):
        raise unsupported(node, f"a call of {name}")
    if code := reductions.as_array_method(context, name, node):
        return code
    if name in _MAY_STOP_EARLY:
        return library.call(context, node, name, library.arguments_of(node, context.expression))
    return library.call(context, node, name, _eager_arguments(context, node))


def _eager_arguments(context: Context, node: ast.Call) -> list[Argument]:
    """Return the arguments for a function that uses up a generator, so that an array will do."""

    def translate(value: ast.expr) -> Code:
        if not isinstance(value, ast.GeneratorExp):
            return context.expression(value)
        context.translated.add(value)
        return context.guarded(value, comprehensions.list_)

    return library.arguments_of(node, translate)


def _call_value(context: Context, node: ast.Call) -> Code:
    function = casts.non_null(context.expression(node.func))
    require_inferred(function.type)
    if function.type is ANY:
        return Code(call_text(function.primary, *arguments.for_untyped(context, node)), ANY)
    parameters = function.type.cells[:-1]
    if function.type.kind != "function" or node.keywords or len(node.args) > len(parameters):
        fix = "annotate it as a Callable, and pass its arguments by position"
        raise Refusal(node, "this call cannot be ported", fix)
    result = function.type.cells[-1]
    texts = [
        conversions.store(context, context.expression(argument), cell, argument).text
        for argument, cell in zip(node.args, parameters, strict=False)
    ]
    if len(node.args) < len(parameters):  # the type of a function does not tell of its defaults
        function = casts.cast(context, function, ANY)
    return _call_result(call_text(function.primary, *texts), result.type)


def _call_ported(
    context: Context, node: ast.Call, callee: str, functions: Sequence[Function]
) -> Code:
    """Call a ported function, or one of several methods if the receiver's class is open."""
    first, *others = functions
    texts = arguments.for_parameters(context, node, first.parameters, first.rest)
    for other in others:
        for cell, first_cell in zip(other.cells, first.cells, strict=False):
            cell.add(first_cell.type)
    result = join(*(function.result.type for function in functions))
    return _call_result(call_text(callee, *texts), result)


def _call_result(text: str, result: Type) -> Code:
    code = Code(text, result)
    return returning_null(code) if result.kind == "None" else code


def _call_class(context: Context, node: ast.Call, class_: Class) -> Code:
    if class_.is_refused:
        raise Pending(BROKEN)
    name = identifiers.class_reference(context, node.func, class_)
    if class_.is_enum:
        text = call_text("py.member", name, *arguments.for_untyped(context, node))
    else:
        text = call_text(f"new {name}", *arguments.for_constructor(context, node, class_))
    return Code(text, class_.instance)
