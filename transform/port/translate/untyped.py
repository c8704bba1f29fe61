"""Typed values on their way into a value of type Any.

JavaScript does not show whether 1 is a float, or an array a tuple. Where the type stops telling
that, the value itself has to: see templates/port/runtime/untyped.ts.
"""

import ast

from transform.port.code import Code, call_text
from transform.port.model.kinds import TUPLES
from transform.port.model.source import line_of
from transform.port.model.types import ANY, Cell, Type, expose, join
from transform.port.translate.context import Context
from transform.port.translate.iteration import LoopItems


def doubt(context: Context, ambiguity: str, node: ast.AST) -> None:
    """Have a value made one of type Any where it comes from. The warning stays if that fails."""
    context.solver.worklist.doubt()
    cause = f"this may be {ambiguity}, which the port cannot tell apart there"
    fix = "make it one or the other"
    context.findings.warn("printing", cause, fix, context.module.source.shown, line_of(node))


def union(context: Context, *types: Type) -> Type:
    """Return the type of a value that is one of several."""
    joined = join(*types)
    return ANY if context.solver.worklist.needs_any_for(joined) else joined


def convert(context: Context, code: Code, node: ast.AST) -> Code:
    """Return a value in the form that it has as one of type Any."""
    expose(code.type)
    if code.type.ambiguity:
        doubt(context, code.type.ambiguity, node)
    text = code.text
    if "float" in code.type.kinds and not _is_fraction(node):
        text = call_text("py.boxed", text)
    if code.type.kinds & TUPLES:
        text = call_text("py.tuple", text)
    return code if text == code.text else Code(text, ANY)


def convert_for(context: Context, code: Code, target: Type, node: ast.AST) -> Code:
    """Convert a value if the type that it joins is Any."""
    return convert(context, code, node) if target is ANY else code


def store_items(context: Context, items: LoopItems, cell: Cell, node: ast.AST) -> LoopItems:
    """Let each item flow into a cell, and return the items in the form that the cell takes."""
    cell.add(items.item)
    return convert_items(context, items, node) if cell.type is ANY else items


def convert_items(context: Context, items: LoopItems, node: ast.AST) -> LoopItems:
    each = Code("each", items.item)
    converted = convert(context, each, node)
    if converted is each:
        return items
    mapped = call_text(f"{items.array.primary}.map", f"(each) => {converted.text}")
    return LoopItems(Code(mapped, items.array.type), mapped, ANY)


def _is_fraction(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Constant) else None
    return isinstance(value, float) and not value.is_integer()
