"""Constants, and text that has values in it."""

import ast
import math
import re
from collections.abc import Sequence
from functools import lru_cache

from transform.port.code import FALSE, NULL, TRUE, Code, call_text, infix
from transform.port.layout import flat
from transform.port.model.source import unsupported
from transform.port.model.types import FLOAT, INT, STR, make_type
from transform.port.quoting import escaped, quoted
from transform.port.translate.context import Context

Piece = str | Code
"""A piece of text is literal, or a value to insert."""

_MAX_INT = 9 * 10**15
"""This is the runtime's MAX_INT."""
_INT_IN_BOTH_LANGUAGES = re.compile(r"0[xob][\da-fA-F]+|[1-9][\d_]*")
_LINE = re.compile(r"\n*[^\n]+\n*|\n+")
_MIN_LENGTH_TO_SPLIT = 60


def constant(context: Context, node: ast.Constant) -> Code:
    value = node.value
    if value is None:
        return NULL
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if isinstance(value, str):
        return _string_constant(value)
    if isinstance(value, bytes):
        text = call_text("Buffer.from", quoted(value.decode("latin-1")), '"latin1"')
        return Code(text, make_type("bytes"))
    if isinstance(value, float):
        return Code("Infinity" if math.isinf(value) else repr(value), FLOAT)
    if isinstance(value, int):
        return _integer(context, node, value)
    raise unsupported(node, f"the value {value}")


@lru_cache(maxsize=1024)  # a function is translated several times, and keys recur
def _string_constant(value: str) -> Code:
    return string([value])


def _integer(context: Context, node: ast.Constant, value: int) -> Code:
    """Translate an int, in its own notation if JavaScript has that too."""
    if value > _MAX_INT:
        raise unsupported(node, "an int beyond 9 * 10**15")
    line = context.module.lines[node.lineno - 1].encode()  # columns count bytes
    written = line[node.col_offset : node.end_col_offset].decode(errors="replace")
    if _INT_IN_BOTH_LANGUAGES.fullmatch(written) and int(written, 0) == value:
        return Code(written, INT)
    return Code(str(value), INT)


def string(pieces: Sequence[Piece]) -> Code:
    """Return a string or a template. A long one of several lines is written a line at a time."""
    whole = _one_literal(pieces)
    if len(whole.text) < _MIN_LENGTH_TO_SPLIT:
        return whole
    lines = _split_into_lines(pieces)
    if len(lines) < 2:
        return whole
    return infix("+", map(_one_literal, lines), STR)


def _split_into_lines(pieces: Sequence[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = [[]]
    for piece in pieces:
        if isinstance(piece, Code):
            lines[-1].append(piece)
            continue
        for part in _LINE.findall(piece):
            lines[-1].append(part)
            if part.endswith("\n"):
                lines.append([])
    return [line for line in lines if line]


def _one_literal(pieces: Sequence[Piece]) -> Code:
    texts = [piece for piece in pieces if isinstance(piece, str)]
    is_raw = _reads_better_raw(texts)
    has_values = len(texts) < len(pieces)
    if not is_raw and not has_values:
        return Code(quoted("".join(texts)), STR)
    template = ""
    for piece in pieces:
        if isinstance(piece, Code):
            template += "${" + flat(piece.text) + "}"
        else:
            template += piece if is_raw else escaped(piece, "`")
    tag = "String.raw" if is_raw else ""
    return Code(f"{tag}`{template}`", STR)


def _reads_better_raw(texts: list[str]) -> bool:
    """Return whether text has backslashes, and nothing that `String.raw` cannot hold."""
    joined = "".join(texts)
    if "\\" not in joined or not joined.isprintable() or "`" in joined or "${" in joined:
        return False
    return not any(text.endswith("\\") for text in texts)
