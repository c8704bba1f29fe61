"""Any value that Python can loop over, as the items that it gives."""

import ast
from typing import NamedTuple

from transform.port.code import Code, Precedence, call_text
from transform.port.model.kinds import ARRAYS
from transform.port.model.source import Refusal
from transform.port.model.types import ANY, STR, Type, join
from transform.port.shapes import is_set_of_numbers
from transform.port.spelling import in_python
from transform.port.translate import casts
from transform.port.translate.context import Context, require_inferred


class LoopItems(NamedTuple):
    array: Code
    stream: str
    """This gives the same items as the array, but only as a loop asks for them."""
    item: Type

    @property
    def stream_precedence(self) -> Precedence:
        return self.array.precedence if self.stream == self.array.text else Precedence.MEMBER


def item_type(value: Type) -> Type | None:
    """Return the type of what a loop over a value gives, or None if there can be no such loop."""
    items = []
    for atom in value.atoms:
        if atom.kind == "Any":
            items.append(ANY)
        elif atom.kind in ("str", "TextFile"):
            items.append(STR)
        elif atom.fields:
            keys, _ = atom.cells
            items.append(keys.type)
            atom.fields.make_map()
        elif atom.kind in (*ARRAYS, "set", "iterable"):
            items += [cell.type for cell in atom.cells]
    if items or value.kinds & ARRAYS:
        return join(*items)
    return None


def iterate(context: Context, code: Code, node: ast.AST, *, in_order: bool = True) -> LoopItems:
    require_inferred(code.type)
    if in_order and any(map(is_set_of_numbers, code.type.atoms)):
        raise Refusal(node, "the order of a set of numbers cannot be ported", "sort it first")
    code = casts.non_null(casts.typed_as_array(context, code))
    item = item_type(code.type)
    if item is None:
        raise Refusal(node, f"a loop over {in_python(code.type)} cannot be ported")
    if code.type.kinds <= ARRAYS:
        return LoopItems(code, code.bare or code.text, item)
    is_decided_at_run_time = code.type.kind in ("", "Any")
    if is_decided_at_run_time:
        stream = call_text(f"py.list<{context.spell(item)}>", code.text)
        return LoopItems(Code(stream, code.type), stream, item)
    stream = f"{code.primary}.keys()" if code.type.kind == "dict" else code.text
    return LoopItems(Code(f"[...{stream}]", code.type, bare=stream), stream, item)
