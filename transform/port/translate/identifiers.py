"""Names, plain or dotted through modules, as the values that they stand for."""

import ast
from functools import cache

from transform.core.diagnostics import suggest
from transform.port.code import Code, call_text
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import (
    Attribute,
    Class,
    Function,
    LibraryName,
    Module,
    Symbol,
    Variable,
)
from transform.port.model.types import ANY, Type, make_type
from transform.port.translate import casts, library, table
from transform.port.translate.context import RECEIVER, Context


def name(context: Context, node: ast.Name) -> Code:
    symbol = context.symbol(node)
    if symbol is None:
        fix = "define it, or port its module too"
        raise Refusal(node, f'"{node.id}" is not defined', fix, is_final=True)
    code = value_of(context, node, symbol)
    if _is_receiver(context, node) and code.type.kind == "object":
        return code._replace(text="this")
    return code


def class_reference(context: Context, node: ast.expr, class_: Class) -> str:
    """Return the text for a node that names a class, which is `this` for a method's `cls`."""
    return "this" if _is_receiver(context, node) else context.reference(class_)


def _is_receiver(context: Context, node: ast.expr) -> bool:
    """Return whether a node is the `self` or `cls` of the method at hand."""
    receiver = context.scope.get(RECEIVER)
    if not receiver or not isinstance(node, ast.Name):
        return False
    return context.scope.get(node.id) is receiver


def value_of(context: Context, node: ast.expr, symbol: Symbol | Attribute) -> Code:
    if isinstance(symbol, Variable):
        return _variable(context, symbol)
    if isinstance(symbol, Attribute):
        text = f"{context.reference(symbol.owner)}.{context.names.member(symbol.name)}"
        return Code(text, symbol.cell.type)
    if isinstance(symbol, Function):
        check_not_excluded(symbol, node)
        return Code(context.reference(symbol), function_type(symbol, node))
    if isinstance(symbol, Class) and symbol.is_enum:
        members = context.container("list", node, symbol.instance)
        return Code(call_text("py.members", context.reference(symbol)), members)
    if isinstance(symbol, LibraryName):
        if not table.has(symbol.name):
            raise library.unknown_name(node, symbol.name)
        if table.is_value(symbol.name):
            return library.call(context, node, symbol.name, [])
    raise unsupported_as_value(node, ast.unparse(node))


def unsupported_as_value(node: ast.expr, function: str) -> Refusal:
    return unsupported(node, f"{function} as a value", "call it in a lambda")


def _variable(context: Context, variable: Variable) -> Code:
    code = Code(context.reference(variable), variable.cell.type)
    narrowed = context.current_type(variable)
    if narrowed is code.type:
        return code
    if code.type.atoms and not narrowed.atoms:
        return Code(f"({code.text} as any)", narrowed)  # no value gets here
    # TypeScript forgets what it knew of a variable that may change before an arrow runs.
    is_forgotten = context.frame.in_arrow and not variable.is_constant and code.type is not ANY
    if is_forgotten and context.spell(narrowed) != context.spell(code.type):
        return casts.cast(context, code, narrowed)
    return Code(code.text, narrowed)


def check_not_excluded(function: Function, node: ast.AST) -> None:
    if function.is_excluded:
        cause = f"this uses {function.qualified_name}, which is excluded"
        raise Refusal(node, cause, "exclude or override this function too", is_final=True)


def function_type(function: Function, node: ast.expr) -> Type:
    if function.rest or any(parameter.is_option for parameter in function.parameters):
        raise unsupported_as_value(node, function.qualified_name)
    return make_type("function", *function.cells, function.result)


def named_symbol(context: Context, node: ast.expr) -> Symbol | Attribute | None:
    """Return what a name stands for, or None if it is an attribute of a value."""
    symbol = context.symbol(node)
    if isinstance(symbol, LibraryName) and _is_member_of_library_value(symbol.name):
        return None
    if symbol is None and isinstance(node, ast.Attribute):
        module = context.symbol(node.value)
        if isinstance(module, Module):
            cause = f'{module.source.shown} has no "{node.attr}"'
            raise Refusal(node, cause, suggest(node.attr, module.symbols), is_final=True)
    return symbol


@cache
def _is_member_of_library_value(dotted: str) -> bool:
    """Return whether a name such as `sys.argv.index` leads through a value, here `sys.argv`."""
    if table.has(dotted):
        return False
    segments = dotted.split(".")
    prefixes = (".".join(segments[:end]) for end in range(1, len(segments)))
    return any(table.is_value(prefix) for prefix in prefixes)
