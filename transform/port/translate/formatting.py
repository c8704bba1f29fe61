"""f-strings, and the older ways to format text: `%` and `str.format`."""

import ast
import re
from itertools import count
from string import Formatter

from transform.port.code import Code, call_text
from transform.port.model.source import Refusal, literal_text, unsupported
from transform.port.model.types import INT, STR
from transform.port.quoting import quoted
from transform.port.translate import literals, printing
from transform.port.translate.context import Context
from transform.port.translate.literals import Piece

_PERCENT_FIELD = re.compile(
    r"%(?:%|(?P<flags>[-+ 0]*)(?P<width>\d*)(?P<precision>\.\d+)?(?P<type>[sridxXofeEgG]))?"
)
_FLOAT_SPEC = re.compile(r'[eEfFgG%]"$')
_INTEGER_PRESENTATIONS = ("i", "d", "x", "X", "o")
_NO_CONVERSION = -1


def f_string(context: Context, node: ast.JoinedStr) -> Code:
    pieces: list[Piece] = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            spec = context.expression(part.format_spec) if part.format_spec else None
            conversion = "" if part.conversion == _NO_CONVERSION else chr(part.conversion)
            value = context.expression(part.value)
            pieces.append(_field(context, part.value, value, conversion, spec))
        else:
            pieces.append(literal_text(part) or "")
    return literals.string(pieces)


def _field(
    context: Context, node: ast.AST, value: Code, conversion: str, spec: Code | None
) -> Code:
    """Translate `{value!conversion:spec}`."""
    if conversion == "a":
        raise unsupported(node, "the conversion !a")
    if spec and spec.text.endswith(('n"', 'c"')):
        raise unsupported(node, f"the format {spec.text}")
    if conversion == "r":
        shape = printing.shape(context, value.type, node)
        value = Code(call_text("py.repr", value.text, shape), STR)
    if spec is None:
        return printing.as_text(context, value, node, in_template=True)
    if conversion == "s":
        value = printing.as_text(context, value, node)
    shape = "" if _FLOAT_SPEC.search(spec.text) else printing.shape(context, value.type, node)
    return Code(call_text("py.format", value.text, spec.text, shape), STR)


def _literal_spec(spec: str | None) -> Code | None:
    return Code(quoted(spec), STR) if spec else None


def percent(context: Context, template: str, node: ast.BinOp) -> Code:
    if isinstance(node.right, ast.Tuple):
        values = [context.expression(item) for item in node.right.elts]
        may_hide_values = False
    else:
        values = [context.expression(node.right)]
        may_hide_values = bool(values[0].type.kinds & {"tuple", "tuples"})
    fields = [field for field in _PERCENT_FIELD.finditer(template) if field[0] != "%%"]
    if may_hide_values or len(fields) != len(values) or not all(field["type"] for field in fields):
        raise Refusal(node, "this use of % on text cannot be ported", "write an f-string")
    pieces: list[Piece] = []
    position = 0
    for field, value in zip(fields, values, strict=True):
        pieces.append(template[position : field.start()].replace("%%", "%"))
        pieces.append(_percent_field(context, node, field, value))
        position = field.end()
    pieces.append(template[position:].replace("%%", "%"))
    return literals.string(pieces)


def _percent_field(context: Context, node: ast.AST, field: re.Match[str], value: Code) -> Code:
    """Translate a field such as `%-5d` by way of the format spec that means the same."""
    flags, width, precision, presentation = field.groups(default="")
    if presentation in ("s", "r"):
        spec = _padding(flags, width, is_text=True) + precision
        return _field(context, node, value, presentation, _literal_spec(spec))
    if precision and presentation in _INTEGER_PRESENTATIONS:
        # It pads with zeros, but a format spec allows no precision for an int.
        raise unsupported(node, f"the format {field[0]}", "give a width instead, as in %03d")
    if presentation in ("i", "d"):
        value = Code(call_text("py.int", value.text), INT)
        presentation = "d"
    spec = _padding(flags, width, is_text=False) + precision + presentation
    return _field(context, node, value, "", _literal_spec(spec))


def _padding(flags: str, width: str, *, is_text: bool) -> str:
    """Return the alignment, sign and width of a format spec, for the flags of a `%` field."""
    align = ""
    if "-" in flags:
        align = "<"
    elif is_text and width:
        align = ">"
    sign = ""
    if "+" in flags and not is_text:
        sign = "+"
    elif " " in flags and not is_text:
        sign = " "
    zero = "0" if "0" in flags and not align else ""
    return align + sign + zero + width


def format_call(context: Context, template: str, node: ast.Call) -> Code:
    refusal = unsupported(node, "this use of format", "write an f-string")
    arguments = {str(index): value for index, value in enumerate(node.args)}
    arguments |= {keyword.arg or "": keyword.value for keyword in node.keywords}
    try:
        parsed = list(Formatter().parse(template))
    except ValueError:
        raise refusal from None

    pieces: list[Piece] = []
    used: list[str] = []
    positions = count()
    for literal, name, spec, conversion in parsed:
        pieces.append(literal)
        if name is None:
            continue
        name = name or str(next(positions))
        if name not in arguments or "{" in (spec or ""):
            raise refusal
        if name in used and isinstance(arguments[name], ast.Call):  # it would run twice
            raise refusal
        used.append(name)
        value = context.expression(arguments[name])
        pieces.append(_field(context, node, value, conversion or "", _literal_spec(spec)))
    # Python evaluates each argument once and in order. The port evaluates the fields.
    with_effects = [name for name, value in arguments.items() if context.may_have_effects(value)]
    if [name for name in used if name in with_effects] != with_effects:
        raise refusal
    return literals.string(pieces)
