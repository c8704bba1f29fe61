"""Literals, f-strings, and the older ways to format text."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from itertools import count
from string import Formatter

from transform.port.code import Code, Precedence, called, escaped, infix, quoted
from transform.port.layout import flat
from transform.port.model.source import Refusal, literal_text, unsupported
from transform.port.model.types import BOOL, FLOAT, INT, NONE, STR, of
from transform.port.translate import conversions
from transform.port.translate.context import Context

_LARGEST_INT = 2**53 - 1
_LONG = 60
_PERCENT = re.compile(r"%(?:%|([-+ 0]*)(\d*)(\.\d+)?([sridxXofeEgG]))?")
Piece = str | Code


def constant(context: Context, node: ast.Constant) -> Code:
    value = node.value
    if isinstance(value, str):
        return text([value])
    if value is None or isinstance(value, bool):
        return Code("null", NONE) if value is None else Code(str(value).lower(), BOOL)
    if isinstance(value, bytes):
        return Code(called("Buffer.from", quoted(value.decode("latin-1")), '"latin1"'), of("bytes"))
    if isinstance(value, float):
        return Code("Infinity" if math.isinf(value) else repr(value), FLOAT)
    if isinstance(value, int) and value <= _LARGEST_INT:
        line = context.module.lines[node.lineno - 1].encode()
        written = line[node.col_offset : node.end_col_offset].decode(errors="replace")
        is_kept = (
            re.fullmatch(r"0[xob][\da-fA-F]+|[1-9][\d_]*", written) and int(written, 0) == value
        )
        return Code(written if is_kept else str(value), INT)
    raise unsupported(
        node, "an int beyond 2**53" if isinstance(value, int) else f"the value {value}"
    )


def text(pieces: Sequence[Piece]) -> Code:
    """A literal or a template. A long one of several lines is written a line at a time."""
    lines: list[list[Piece]] = [[]]
    for piece in pieces:
        for part in re.findall(r"\n*[^\n]+\n*|\n+", piece) if isinstance(piece, str) else [piece]:
            lines[-1].append(part)
            if isinstance(part, str) and part.endswith("\n"):
                lines.append([])
    whole = _literal(pieces)
    if len(lines := list(filter(None, lines))) < 2 or len(whole.text) < _LONG:
        return whole
    return infix("+", map(_literal, lines), STR)


def _literal(pieces: Sequence[Piece]) -> Code:
    plain = "".join(piece for piece in pieces if isinstance(piece, str))
    is_raw = "\\" in plain and plain.isprintable() and "`" not in plain and "${" not in plain
    is_raw &= not any(isinstance(piece, str) and piece.endswith("\\") for piece in pieces)
    if not is_raw and all(isinstance(piece, str) for piece in pieces):
        return Code(quoted(plain), STR)
    inside = (
        f"${{{flat(p.text)}}}" if isinstance(p, Code) else p if is_raw else escaped(p, "`")
        for p in pieces
    )
    return Code(f"{'String.raw' * is_raw}`{''.join(inside)}`", STR)


def f_string(context: Context, node: ast.JoinedStr) -> Code:
    pieces: list[Piece] = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            spec = context.expression(part.format_spec) if part.format_spec else None
            conversion = chr(part.conversion) if part.conversion > 0 else ""
            value = context.expression(part.value)
            pieces.append(_field(context, value, conversion, spec, part.value))
        else:
            pieces.append(literal_text(part) or "")
    return text(pieces)


def _field(
    context: Context, value: Code, conversion: str, spec: Code | None, node: ast.AST
) -> Code:
    if conversion == "a" or (spec and spec.text.endswith(('n"', 'c"'))):
        raise unsupported(
            node, "the conversion !a" if conversion else f"the format {spec and spec.text}"
        )
    if conversion == "r":
        value = Code(
            called("py.repr", value.text, conversions.shape(context, value.type, node)), STR
        )
    if spec is None or conversion == "s":
        value = conversions.as_text(context, value, node, in_template=spec is None)
    if spec is None:
        return value
    is_explicit = re.search(r'[eEfFgG%]"$', spec.text)
    hint = "" if is_explicit else conversions.shape(context, value.type, node)
    return Code(called("py.format", value.text, spec.text, hint), STR)


def percent(context: Context, template: str, node: ast.BinOp) -> Code:
    given = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
    values = [context.expression(each) for each in given]
    fields = [found for found in _PERCENT.finditer(template) if found[0] != "%%"]
    is_packed = not isinstance(node.right, ast.Tuple) and values[0].type.kinds & {"tuple", "tuples"}
    if len(fields) != len(values) or is_packed or not all(found[4] for found in fields):
        raise Refusal(node, "this use of % on text cannot be ported", "write an f-string")
    pieces: list[Piece] = []
    done = 0
    for found, value in zip(fields, values, strict=True):
        pieces.append(template[done : found.start()].replace("%%", "%"))
        pieces.append(_percent_field(context, found, value, node))
        done = found.end()
    return text([*pieces, template[done:].replace("%%", "%")])


def _percent_field(context: Context, found: re.Match[str], value: Code, node: ast.AST) -> Code:
    flags, width, precision, kind = found.groups("")
    is_text = kind in "sr"
    if kind in "id":
        value, kind, precision = Code(called("py.int", value.text), INT), "d", ""
    align = "<" if "-" in flags else ">" * (is_text and bool(width))
    sign = "" if is_text else "+" if "+" in flags else " " * (" " in flags)
    zero = "0" * ("0" in flags and not align)
    spec = align + sign + zero + width + precision + kind * (not is_text)
    return _field(context, value, kind * is_text, Code(quoted(spec), STR) if spec else None, node)


def format_call(context: Context, template: str, node: ast.Call) -> Code:
    named = {str(index): value for index, value in enumerate(node.args)}
    named |= {keyword.arg or "": keyword.value for keyword in node.keywords}
    try:
        return text(list(_fields(context, template, named, node)))
    except (ValueError, KeyError):
        raise unsupported(node, "this use of format", "write an f-string") from None


def _fields(
    context: Context, template: str, named: dict[str, ast.expr], node: ast.Call
) -> Iterator[Piece]:
    used: list[str] = []
    positions = map(str, count())
    for literal, name, spec, conversion in Formatter().parse(template):
        yield literal
        if name is not None:
            name = name or next(positions)
            if "{" in (spec or "") or (name in used and isinstance(named[name], ast.Call)):
                raise ValueError(name)
            used.append(name)
            written = Code(quoted(spec), STR, Precedence.MEMBER) if spec else None
            yield _field(context, context.expression(named[name]), conversion or "", written, node)
