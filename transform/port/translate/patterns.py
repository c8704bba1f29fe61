"""The targets of loops and assignments that take a value apart."""

import ast
from collections.abc import Callable

from transform.port.code import Code, call_text
from transform.port.model.source import Refusal, unsupported
from transform.port.model.types import UNKNOWN, Type, make_type
from transform.port.spelling import in_python
from transform.port.translate import casts, iteration
from transform.port.translate.context import Context, require_inferred
from transform.port.translate.iteration import LoopItems


def pattern(
    context: Context, target: ast.expr, value: Type, bind: Callable[[ast.expr, Type], str]
) -> str:
    """Return a destructuring pattern. `bind` gets each name with its type, and returns its text."""
    if not isinstance(target, ast.Tuple | ast.List):
        return bind(target, value)
    if value.is_pending:
        item_types = [value] * len(target.elts)
    elif _is_tuple_of_length(value, len(target.elts)):
        item_types = [cell.type for cell in value.cells]
    else:
        cause = f"{in_python(value)} cannot be taken apart here"
        raise Refusal(target, cause, "do it in a line of its own")
    texts = []
    for item, item_type in zip(target.elts, item_types, strict=True):
        if isinstance(item, ast.Starred):
            texts.append("..." + pattern(context, item.value, item_type, bind))
        else:
            texts.append(pattern(context, item, item_type, bind))
    return f"[{', '.join(texts)}]"


def _is_tuple_of_length(value: Type, length: int) -> bool:
    return len(value.atoms) == 1 and value.kind == "tuple" and len(value.cells) == length


def unpack(context: Context, target: ast.expr, code: Code) -> Code:
    """Return a value as a tuple of the target's length, which JavaScript would not check."""
    if not isinstance(target, ast.Tuple | ast.List) or code.type.is_pending:
        return code
    if any(isinstance(item, ast.Starred) for item in target.elts[:-1]):
        raise unsupported(target, "a * before the last target", "slice instead")
    has_rest = any(isinstance(item, ast.Starred) for item in target.elts)
    if not has_rest and _is_tuple_of_length(code.type.without_none, len(target.elts)):
        return casts.non_null(code)

    items = iteration.iterate(context, code, target)
    item = context.solver.holding(target, items.item)
    count = len(target.elts) - 1 if has_rest else len(target.elts)
    cells = [item] * count
    arguments = [items.array.text, str(count)]
    if has_rest:
        cells.append(context.solver.holding((target, "*"), make_type("list", item)))
        arguments.append("true")
    text = call_text("py.unpack", *arguments)
    return Code(text, make_type("tuple", *cells), bare=text)


def loop_items(context: Context, target: ast.expr, source: ast.expr) -> LoopItems:
    """Return the items of a loop, each ready to be taken apart by the target."""
    code = context.expression(source)
    if code.type.is_pending:
        return LoopItems(code, stream="", item=code.type)
    items = iteration.iterate(context, code, source)
    unpacked = unpack(context, target, Code("item", items.item))
    if unpacked.text == "item":
        return items
    require_inferred(unpacked.type)
    text = call_text(f"{items.array.primary}.map", f"(item) => {unpacked.text}")
    return LoopItems(Code(text, UNKNOWN), stream=text, item=unpacked.type)
