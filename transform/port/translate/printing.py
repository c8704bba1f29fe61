"""Values as the text that Python's `str` makes of them."""

import ast

from transform.port.code import Code, call_text
from transform.port.model.source import Refusal
from transform.port.model.types import STR, Type
from transform.port.shapes import ValueShape
from transform.port.translate import untyped, views
from transform.port.translate.context import Context

_PRINTED_ALIKE = {"str", "int", "Path", "CalendarDate", "DateTime", "TimeDelta"}


def shape(context: Context, value: Type, node: ast.AST) -> str:
    """Return the hint that the runtime needs to print a value."""
    found = ValueShape(value)
    if found.has_set_of_numbers:
        raise Refusal(node, "printing a set of numbers cannot be ported", "print it sorted")
    if found.ambiguity:
        untyped.doubt(context, found.ambiguity, node)
    return found.text


def as_text(context: Context, code: Code, node: ast.AST, *, in_template: bool = False) -> Code:
    views.check_printed(code.type, node)
    if code.type.kind == "str":
        return code
    if code.type.kinds <= _PRINTED_ALIKE:
        return code if in_template else Code(call_text("String", code.text), STR)
    return Code(call_text("py.str", code.text, shape(context, code.type, node)), STR)
