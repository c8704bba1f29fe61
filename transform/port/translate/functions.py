"""Functions and methods."""

import ast

from transform.port.code import call_text
from transform.port.layout import braced, join_lines
from transform.port.model import syntax
from transform.port.model.source import (
    Definition,
    FunctionNode,
    Refusal,
    last_line,
    unsupported,
    without_docstring,
)
from transform.port.model.symbols import Class, Function, FunctionRole, Variable
from transform.port.model.types import NONE, make_type
from transform.port.quoting import doc_comment
from transform.port.translate import arguments, parameters, variables
from transform.port.translate.blocks import block
from transform.port.translate.context import RECEIVER, Context, Frame

_SUPPORTED_SPECIAL_METHODS = ("__init__", "__post_init__", "__str__", "__repr__")
_MODIFIERS: dict[FunctionRole | None, str] = {
    FunctionRole.STATIC_METHOD: "static ",
    FunctionRole.CLASS_METHOD: "static ",
    FunctionRole.PROPERTY: "get ",
    FunctionRole.SETTER: "set ",
}


def documented(node: Definition | ast.Module, text: str) -> str:
    docstring = ast.get_docstring(node)
    return join_lines(doc_comment(docstring), text) if docstring else text


def statement(context: Context, node: FunctionNode) -> str:
    """Translate a `def` inside a block. One at the top level has been translated by itself."""
    function = context.declarer.function(context.module, node)
    if _is_top_level(context, function):
        return latest_text(context, function)
    is_redefined = context.scope.get(node.name) is not function
    clashes_with_global = context.frame.function is None and node.name in context.module.symbols
    if is_redefined or clashes_with_global:
        raise unsupported(node, f'a second definition of "{node.name}"', "rename one")
    outer_narrowing = context.narrowing
    outer_frame = context.frame
    try:
        return definition(context, function)
    finally:
        context.narrowing = outer_narrowing
        context.frame = outer_frame


def latest_text(context: Context, function: Function) -> str:
    """Return the last translation of a function that is translated by itself."""
    context.take_comments(through=last_line(function.node))  # that translation has them
    translation = context.state.translations.get(function)
    return translation.text if translation else ""


def definition(context: Context, function: Function) -> str:
    node = function.node
    is_arrow = function.owner is None and not _is_top_level(context, function)
    is_generator = context.module.has_yield and _yields(node)
    if feature := _unsupported_feature(function):
        context.refuse(unsupported(node, feature))
    elif is_generator and is_arrow:
        context.refuse(unsupported(node, "a generator inside a block"))
    if is_generator and not function.result.is_fixed:
        function.result.add(make_type("iterable", context.solver.cell((node, "yield"))))

    context.frame = Frame(node, function, is_generator=is_generator)
    context.narrowing = {}
    with context.nested_scope():
        parameter_list, prologue = parameters.receive(context, function)
        if function.owner and function.role is not FunctionRole.STATIC_METHOD and node.args.args:
            _receive_self(context, function, function.owner)
        super_call, statements = _split_off_super_call(context, function)
        body = join_lines(
            super_call, prologue, block(context, statements), _implicit_return(context, function)
        )

    if is_arrow:
        signature = parameter_list + _return_annotation(context, function)
        text = braced(f"const {context.reference(function)} = {signature} =>", body) + ";"
    else:
        text = braced(_header(context, function, parameter_list), body)
    return documented(node, text)


def _is_top_level(context: Context, function: Function) -> bool:
    return context.module.symbols.get(function.name) is function


def _yields(node: ast.AST) -> bool:
    """Return whether a statement yields in a function itself, and not just in an inner one."""
    for child in syntax.children(node):
        if isinstance(child, ast.Yield | ast.YieldFrom):
            return True
        is_statement = isinstance(child, ast.stmt | ast.ExceptHandler)
        if is_statement and not isinstance(child, FunctionNode) and _yields(child):
            return True
    return False


def _unsupported_feature(function: Function) -> str:
    """Name what puts a function outside the subset, or return "" if nothing does."""
    args = function.node.args
    if isinstance(function.node, ast.AsyncFunctionDef):
        return "async def"
    if args.kwarg:
        return f"**{args.kwarg.arg}"
    if args.vararg and args.kwonlyargs:
        return "a parameter after *args"
    is_special = function.name.startswith("__") and function.name.endswith("__")
    if function.owner and is_special and function.name not in _SUPPORTED_SPECIAL_METHODS:
        return function.name
    return ""


def _receive_self(context: Context, function: Function, owner: Class) -> None:
    name = function.node.args.args[0].arg
    receiver: Class | Variable = owner
    if function.role is not FunctionRole.CLASS_METHOD:
        receiver = Variable(name, context.solver.fixed(owner.instance), is_constant=True)
    context.scope[name] = receiver
    context.scope[RECEIVER] = receiver
    context.method = function


def _split_off_super_call(context: Context, function: Function) -> tuple[str, list[ast.stmt]]:
    """Return the `super(...)` that starts a subclass's constructor, and the other statements."""
    body = without_docstring(function.node.body)
    owner = function.owner
    if function.name != "__init__" or not owner or not (owner.base or owner.library_base):
        return "", body
    base = owner.base

    if call := _leading_super_call(body):
        if base:
            texts = arguments.for_constructor(context, call, base)
        else:
            texts = arguments.for_untyped(context, call)
        return call_text("super", *texts) + ";", body[1:]

    is_called_later = "super" in context.module.scopes.usage(body).mentions
    if is_called_later or (base and (base.member("__init__") or base.fields())):
        cause = "__init__ does not start with super().__init__(...), as a constructor has to"
        raise Refusal(function.node, cause, "move that call to the top", is_final=True)
    if not owner.origin:
        return "super();", body
    # An exception keeps its arguments, whatever its __init__ does.
    names = [context.names.variable(parameter.name) for parameter in function.parameters]
    return call_text("super", *names) + ";", body


def _leading_super_call(body: list[ast.stmt]) -> ast.Call | None:
    if body and isinstance(body[0], ast.Expr):
        call = body[0].value
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "super().__init__":
            return call
    return None


def _implicit_return(context: Context, function: Function) -> str:
    """Return the statement for the None that Python returns at the end of a body."""
    is_reachable = context.narrowing is not None
    if not is_reachable or context.frame.is_generator:
        return ""
    function.result.add(NONE)
    result = function.result.type
    if result.kind == "None":
        return ""
    return "return null;" if result.kinds & {"None", "Any"} else "return null!;"


def _return_annotation(context: Context, function: Function) -> str:
    result = function.result.type
    return ": void" if result.kind == "None" else f": {context.spell(result)}"


def _header(context: Context, function: Function, parameter_list: str) -> str:
    star = "*" if context.frame.is_generator else ""
    returns = _return_annotation(context, function)
    if function.owner is None:
        export = variables.export_keyword(context, function)
        return f"{export}function{star} {context.reference(function)}{parameter_list}{returns}"
    if function.name == "__init__":
        return f"constructor{parameter_list}"
    if function.role is FunctionRole.SETTER:
        returns = ""
    modifier = _MODIFIERS.get(function.role, "")
    return f"{modifier}{star}{context.names.member(function.name)}{parameter_list}{returns}"
