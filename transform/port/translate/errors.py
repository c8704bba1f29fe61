"""try, raise and with."""

import ast
from typing import NamedTuple

from transform.port.code import Code, call_text
from transform.port.layout import braced, join_lines
from transform.port.model.kinds import ERRORS
from transform.port.model.source import Refusal, is_none, unsupported
from transform.port.model.symbols import Class
from transform.port.model.types import Type, join, make_type
from transform.port.translate import assignments, class_tests, variables
from transform.port.translate.blocks import block, branch
from transform.port.translate.context import Context
from transform.port.translate.narrowing import Narrowing, merge_paths


class _ExceptClause(NamedTuple):
    test: str
    body: str
    after: Narrowing


def try_(context: Context, node: ast.Try) -> str:
    """Translate a `try`. With an `else` it stands in a labelled block, which the handlers leave."""
    before = context.narrowing
    context.forget_narrowing([node])
    at_any_point = context.narrowing
    body, after_body = branch(context, before, node.body)
    label = context.frame.new_label("attempt") if node.orelse else ""
    error = _error_variable(context, node.handlers)
    handlers = [_handler(context, clause, at_any_point, error, label) for clause in node.handlers]
    otherwise, after_otherwise = branch(context, after_body, node.orelse)

    text = braced("try", body)
    if handlers:
        text += " " + braced(f"catch ({error})", _dispatch(error, handlers))
    if node.orelse:
        text = braced(f"{label}:", join_lines(text, otherwise))
    if node.finalbody:
        final, _ = branch(context, at_any_point, node.finalbody)
        if node.orelse:
            text = braced("try", text)
        text += " " + braced("finally", final)
    context.narrowing = merge_paths(after_otherwise, *(handler.after for handler in handlers))
    context.forget_narrowing(node.finalbody)
    return text


def _error_variable(context: Context, handlers: list[ast.ExceptHandler]) -> str:
    if len(handlers) == 1 and handlers[0].name:
        return context.names.variable(handlers[0].name)
    name = "error"
    while name in context.module.names or name in context.frame.caught:
        name += "_"
    return name


def _handler(
    context: Context, node: ast.ExceptHandler, narrowing: Narrowing, error: str, label: str
) -> _ExceptClause:
    types = _caught_types(context, node)
    test = call_text("py.matches", error, *map(context.spell, types))
    alias = ""
    with context.nested_scope():
        for variable in variables.bring_into_scope(context, node):
            variable.cell.add(join(*types))
            name = context.reference(variable)
            if name != error:
                alias = f"let {name} = {error};"
        context.frame.caught.append(error)
        body, after = branch(context, narrowing, node.body)
        context.frame.caught.pop()
    skip_else = f"break {label};" if label and after is not None else ""
    return _ExceptClause(test, join_lines(alias, body, skip_else), after)


def _caught_types(context: Context, node: ast.ExceptHandler) -> list[Type]:
    if node.type is None:
        return [make_type("BaseException")]
    types = []
    for tested in class_tests.tested_classes(context, node.type):
        if not class_tests.is_exception(tested):
            raise Refusal(node, "only an exception can be caught", "correct it", is_final=True)
        types.append(tested.instance if isinstance(tested, Class) else make_type(tested))
    return types


def _dispatch(error: str, handlers: list[_ExceptClause]) -> str:
    """Return the body of a `catch`, which picks a handler or throws the error again."""
    rethrow = f"throw {error};"
    if len(handlers) == 1:
        (handler,) = handlers
        return join_lines(f"if (!{handler.test}) {rethrow}", handler.body)
    branches = [braced(f"if ({handler.test})", handler.body) for handler in handlers]
    return " else ".join([*branches, braced("", rethrow)])


def raise_(context: Context, node: ast.Raise) -> str:
    if node.exc:
        error = _raised_value(context, node.exc).text
    elif context.frame.caught:
        error = context.frame.caught[-1]
    else:
        raise unsupported(node, "a bare raise outside a handler")
    if node.cause and not is_none(node.cause):
        error = call_text("py.causedBy", error, context.expression(node.cause).text)
    context.narrowing = None
    return f"throw {error};"


def _raised_value(context: Context, node: ast.expr) -> Code:
    """Translate what is raised. A class stands for a new instance of it."""
    if isinstance(context.symbol(node), Class) or context.library_name(node) in ERRORS:
        node = ast.copy_location(ast.Call(node, args=[], keywords=[]), node)
    return context.expression(node)


def with_(context: Context, node: ast.With) -> str:
    """Translate `with open(...) as name` into a `try` whose `finally` closes the file."""
    files = []
    for item in node.items:
        file = context.expression(item.context_expr)
        target = item.optional_vars
        if isinstance(target, ast.Name):
            opening = assignments.assign_to(context, target, file, item.context_expr)
            closing = f"{context.expression(target).primary}.close();"
            files.append((opening, closing))
        is_named_file = file.type.kind == "TextFile" and target is not None
        if not is_named_file and not file.type.is_pending:
            context.refuse(Refusal(node, 'only "with open(...) as name" can be ported'))
    text = block(context, node.body)
    for opening, closing in reversed(files):
        text = f"{opening}\n{braced('try', text)} {braced('finally', closing)}"
    return text
