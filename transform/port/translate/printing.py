"""Values as the text that Python's `str` makes of them."""

import ast

from transform.port.code import Code, call_text
from transform.port.model.source import Refusal, last_name, line_of
from transform.port.model.types import STR, Type
from transform.port.shapes import ValueShape
from transform.port.translate.context import Context

_VIEWS = ("keys", "values", "items", "range", "zip", "map", "filter", "enumerate", "reversed")
_PRINTED_ALIKE = {"str", "int", "Path", "CalendarDate", "DateTime", "TimeDelta"}


def shape(context: Context, value: Type, node: ast.AST) -> str:
    """Return the hint that the runtime needs to print a value, and warn if none can be right."""
    found = ValueShape(value)
    if found.ambiguity:
        cause = f"prints what may be {found.ambiguity}, which the port cannot tell apart there"
        fix = "make it one or the other"
        context.findings.warn("printing", cause, fix, context.module.source.shown, line_of(node))
    return found.text


def as_text(context: Context, code: Code, node: ast.AST, *, in_template: bool = False) -> Code:
    if isinstance(node, ast.Call) and code.type.kind == "list":
        function = last_name(node.func)
        if function in _VIEWS:
            cause = f"printing what {function}() gives cannot be ported"
            raise Refusal(node, cause, "print a list of it")
    if code.type.kind == "str":
        return code
    if code.type.kinds <= _PRINTED_ALIKE:
        return code if in_template else Code(call_text("String", code.text), STR)
    return Code(call_text("py.str", code.text, shape(context, code.type, node)), STR)
