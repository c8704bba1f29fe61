"""What a call calls: ported code, the library, or a value."""

import ast
from collections.abc import Sequence
from functools import partial

from transform.port.code import Code, called
from transform.port.model.kinds import ERRORS
from transform.port.model.source import Refusal, literal_text, unsupported
from transform.port.model.symbols import Class, Function, LibraryName
from transform.port.model.types import ANY, BROKEN, Type, join, of
from transform.port.translate import (
    access,
    arguments,
    class_tests,
    comprehensions,
    conversions,
    displays,
    library,
    members,
    strings,
    table,
)
from transform.port.translate.context import Context, Pending, settled
from transform.port.translate.matching import Argument

_STOP_EARLY = ("any", "all", "next", "zip", "enumerate")
_MAY_BE_CALLBACKS = ast.Name | ast.Attribute | ast.Lambda | ast.Starred


def call(context: Context, node: ast.Call) -> Code:
    try:
        return _call(context, node)
    except (Pending, Refusal):
        # The arguments have faults of their own to report, and types to pass on.
        for value in (*node.args, *(keyword.value for keyword in node.keywords)):
            if value not in context.translated and not isinstance(value, _MAY_BE_CALLBACKS):
                context.expression(value)
        raise


def _call(context: Context, node: ast.Call) -> Code:
    if _is_dict_of_keywords(context, node):
        return displays.dict_of_keywords(context, node)
    symbol = members.named(context, node.func)
    if isinstance(symbol, Function):
        return _ported(context, node, context.reference(members.available(symbol, node)), [symbol])
    if isinstance(symbol, Class):
        return _construction(context, node, symbol)
    if isinstance(symbol, LibraryName):
        return _library(context, node, symbol.name)
    if symbol is None and isinstance(node.func, ast.Attribute):
        return _method(context, node, node.func)
    return _by_value(context, node)


def _is_dict_of_keywords(context: Context, node: ast.Call) -> bool:
    """`dict(a=1)`, or the same with the name of a TypedDict."""
    name = getattr(node.func, "id", "")
    alias = context.program.imports.alias(context.module, name)
    is_dict = context.symbol(node.func) == LibraryName("dict") or (
        alias and ast.unparse(alias[1]) == "dict"
    )
    return bool(is_dict and node.keywords and not node.args)


def _method(context: Context, node: ast.Call, method: ast.Attribute) -> Code:
    if method.attr == "format" and (template := literal_text(context.written(method.value))):
        return strings.format_call(context, template, node)
    found = members.member(context, method)
    if isinstance(found, members.Member):
        functions = [m for m in found.found if isinstance(m, Function) and m.role != "property"]
        return (
            _ported(context, node, found.text, functions) if functions else _by_value(context, node)
        )
    if method.attr == "get" and (code := access.get(context, found, node)):
        return code
    row, receiver = library.member_of(context, found, method)
    return library.call(context, node, row, [receiver, *_eager_arguments(context, node)])


def _library(context: Context, node: ast.Call, name: str) -> Code:
    if name == "isinstance" and len(node.args) == 2:
        return class_tests.isinstance_(context, node)
    if kind := ERRORS.get(name):
        return Code(called(f"new py.{kind}", *arguments.for_anything(context, node)), of(kind))
    if table.is_value(name):
        raise unsupported(node, f"a call of {name}")
    if code := comprehensions.shortcut(context, name, node):
        return code
    take = library.arguments if name in _STOP_EARLY else _eager_arguments
    return library.call(context, node, name, take(context, node))


def _eager_arguments(context: Context, node: ast.Call) -> list[Argument]:
    """A generator that is used up at once might as well be an array."""

    def translate(value: ast.expr) -> Code:
        if not isinstance(value, ast.GeneratorExp):
            return context.expression(value)
        context.translated.add(value)
        return context.guarded(value, partial(comprehensions.list_, context, value))

    return [
        Argument(each.node, translate, each.keyword) for each in library.arguments(context, node)
    ]


def _by_value(context: Context, node: ast.Call) -> Code:
    function = conversions.present(context.expression(node.func))
    settled(function.type)
    if function.type is ANY:
        return Code(called(function.tight, *arguments.for_anything(context, node)), ANY)
    *cells, result = function.type.atoms[0].cells or [None]
    if function.type.kind != "function" or not result or node.keywords or node.args[len(cells) :]:
        fix = "annotate it as a Callable, and pass its arguments by position"
        raise Refusal(node, "this call cannot be ported", fix)
    pairs = zip(node.args, function.type.atoms[0].cells, strict=False)
    texts = (conversions.stored(context, context.expression(n), cell, n).text for n, cell in pairs)
    if len(node.args) < len(cells):  # the type of a function does not tell of its defaults
        function = conversions.cast(context, function, ANY)
    return _result(called(function.tight, *texts), result.type)


def _ported(context: Context, node: ast.Call, name: str, functions: Sequence[Function]) -> Code:
    """There are several functions if the receiver may be of several classes."""
    first, *others = functions
    texts = arguments.for_parameters(context, node, first.parameters, first.rest)
    for other in others:
        for own, same in zip(other.parameters, first.parameters, strict=False):
            own.cell.add(same.cell.type)
    return _result(called(name, *texts), join(*(each.result.type for each in functions)))


def _result(text: str, result: Type) -> Code:
    code = Code(text, result)
    return library.discarded(code) if result.kind == "None" else code


def _construction(context: Context, node: ast.Call, target: Class) -> Code:
    if target.is_refused:
        raise Pending(BROKEN)
    name = "this" if members.is_receiver(context, node.func) else context.reference(target)
    if target.origin == "Enum":
        text = called("py.member", name, *arguments.for_anything(context, node))
    else:
        text = called(f"new {name}", *arguments.for_class(context, node, target))
    return Code(text, target.instance)
