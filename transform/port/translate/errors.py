"""try, raise and with."""

import ast
from typing import NamedTuple

from transform.port.code import Code, called
from transform.port.layout import braced, lines
from transform.port.model.kinds import ERROR_KINDS, ERRORS
from transform.port.model.source import Refusal, is_none, unsupported
from transform.port.model.symbols import Class, LibraryName
from transform.port.model.types import join, of
from transform.port.translate import assignments, class_tests, variables
from transform.port.translate.blocks import block, branch
from transform.port.translate.context import Context, Narrowing, merged


class _Handler(NamedTuple):
    test: str
    body: str
    after: Narrowing


def try_(context: Context, node: ast.Try) -> str:
    """With an `else`, it stands in a labelled block, which the handlers leave."""
    before = context.known
    context.forget([node])
    interrupted = context.known
    body, after = branch(context, before, node.body)
    label = context.frame.label("attempt") if node.orelse else ""
    caught = _name_for_error(context, node.handlers)
    handlers = [_handler(context, each, interrupted, caught, label) for each in node.handlers]
    text = braced("try", body) + _catch(caught, handlers)
    otherwise, after = branch(context, after, node.orelse)
    if node.orelse:
        text = braced(f"{label}:", lines(text, otherwise))
    if node.finalbody:
        final, _ = branch(context, interrupted, node.finalbody)
        text = f"{braced('try', text) if node.orelse else text} {braced('finally', final)}"
    context.known = merged(after, *(handler.after for handler in handlers))
    context.forget(node.finalbody)
    return text


def _name_for_error(context: Context, handlers: list[ast.ExceptHandler]) -> str:
    if len(handlers) == 1 and handlers[0].name:
        return context.names.variable(handlers[0].name)
    name = "error"
    while name in context.module.names or name in context.frame.caught:
        name += "_"
    return name


def _handler(
    context: Context, node: ast.ExceptHandler, known: Narrowing, caught: str, label: str
) -> _Handler:
    wanted = class_tests.classes(context, node.type) if node.type else []
    types = [each.instance if isinstance(each, Class) else of(each) for each in wanted]
    if any(getattr(each, "origin", each) not in ERROR_KINDS for each in wanted):
        raise Refusal(node, "only an exception can be caught", "correct it", lasting=True)
    test = called("py.matches", caught, *map(context.spell, types)) if wanted else ""
    alias = ""
    with context.nested():
        for variable in variables.enter(context, node):
            variable.cell.add(join(*types))
            if (name := context.reference(variable)) != caught:
                alias = f"let {name} = {caught};"
        context.frame.caught.append(caught)
        body, after = branch(context, known, node.body)
        context.frame.caught.pop()
    leave = f"break {label};" if label and after is not None else ""
    return _Handler(test, lines(alias, body, leave), after)


def _catch(caught: str, handlers: list[_Handler]) -> str:
    rethrow = f"throw {caught};"
    if len(handlers) == 1:
        test, body, _ = handlers[0]
        inside = lines(test and f"if (!{test}) {rethrow}", body)
    else:
        chain = [braced(each.test and f"if ({each.test})", each.body) for each in handlers]
        is_open = all(each.test for each in handlers)
        inside = " else ".join([*chain, braced("", rethrow)] if is_open else chain)
    return " " + braced(f"catch ({caught})", inside) if handlers else ""


def raise_(context: Context, node: ast.Raise) -> str:
    if node.exc is None and not context.frame.caught:
        raise unsupported(node, "a bare raise outside a handler")
    text = _error(context, node.exc).text if node.exc else context.frame.caught[-1]
    if node.cause and not is_none(node.cause):
        text = called("py.causedBy", text, context.expression(node.cause).text)
    context.known = None
    return f"throw {text};"


def _error(context: Context, node: ast.expr) -> Code:
    symbol = context.symbol(node)
    if isinstance(symbol, Class) or (isinstance(symbol, LibraryName) and symbol.name in ERRORS):
        return context.expression(ast.copy_location(ast.Call(node, [], []), node))
    return context.expression(node)


def with_(context: Context, node: ast.With) -> str:
    files = []
    for item in node.items:
        file, target = context.expression(item.context_expr), item.optional_vars
        if isinstance(target, ast.Name):
            opening = assignments.assigned(context, target, file, item.context_expr)
            files.append((opening, f"{context.expression(target).tight}.close();"))
        if not file.type.is_pending and not (file.type.kind == "TextFile" and target):
            context.refuse(Refusal(node, 'only "with open(...) as name" can be ported'))
    text = block(context, node.body)
    for opening, closing in reversed(files):
        text = f"{opening}\n{braced('try', text)} {braced('finally', closing)}"
    return text
