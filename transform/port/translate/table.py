"""The table of library calls: for each Python signature, its TypeScript.

library/README.md describes the notation.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from transform.port.code import OPERATORS, Code, Precedence
from transform.port.layout import listed
from transform.port.model.types import Type

PLACEHOLDER = re.compile(r'(\$\w+|(?<!")#\w+)')
_OPERATOR = "|".join(map(re.escape, sorted(OPERATORS, key=len, reverse=True)))


class TableRow(NamedTuple):
    parameters: ast.arguments
    result: ast.expr
    template: str


@cache
def _written() -> dict[str, list[tuple[str, str]]]:
    rows: dict[str, list[tuple[str, str]]] = {}
    for file in files("transform.port").joinpath("library").iterdir():
        text = file.read_text(encoding="utf-8") if file.name.endswith(".calls") else ""
        for row in re.findall(r"^\w.*(?:\n .*)*", text, re.MULTILINE):
            head, template = " ".join(row.split()).split(" ==> ")
            name = re.split(r"[( ]", head, maxsplit=1)[0]
            rows.setdefault(name, []).append((head[len(name) :], template))
    return rows


def names() -> list[str]:
    return list(_written())


def has(name: str) -> bool:
    return name in _written()


def is_value(name: str) -> bool:
    """Whether it is read, as an attribute or a constant is, and not called."""
    return has(name) and not _written()[name][0][0].startswith("(")


@cache
def rows(name: str) -> list[TableRow]:
    found = []
    for signature, template in _written()[name]:
        written = signature if signature[0] == "(" else f"(self: Self[T] = ...){signature}"
        definition = ast.parse(f"def row{written}: ...").body[0]
        assert isinstance(definition, ast.FunctionDef) and definition.returns
        found.append(TableRow(definition.args, definition.returns, template))
    return found


class _Form(NamedTuple):
    template: str
    binding: Precedence
    is_spread: bool


def filled(template: str, values: Mapping[str, Code], result: Type) -> Code:
    if template in values:
        return values[template]._replace(type=result)
    short = frozenset(name[1:] for name, value in values.items() if value.text == name[1:])
    template, binding, is_spread = _form(template, frozenset(values), short)
    bare = _substituted(template[4:-1], values) if is_spread else ""
    return Code(_substituted(template, values), result, binding, bare, template == "[]")


@cache
def _form(template: str, given: frozenset[str], short: frozenset[str]) -> _Form:
    """Without the arguments that were left out, and with `{ key }` for `{ key: key }`."""
    template = PLACEHOLDER.sub(
        lambda found: found[0] if found[0] in given else "undefined", template
    )
    template = re.sub(r"\w+: undefined(?:, )?", "", template).replace(",  }", " }")
    template = re.sub(r"(?:(?:, |(?<=\())(?:undefined|\{  \}))+(?=[)\]])", "", template)
    for name in short:
        template = re.sub(rf"\b{name}: \${name}\b", name, template)
    outline = _outline(template)
    bindings = [OPERATORS[found] for found in re.findall(f" ({_OPERATOR}) ", outline)]
    binding = min(bindings, default=Precedence.UNARY if template[0] in "!-" else Precedence.MEMBER)
    is_array = template.startswith("[...") and not outline.strip("[_]")
    return _Form(template, binding, is_array and "," not in _outline(template[1:-1]))


def _substituted(template: str, values: Mapping[str, Code]) -> str:
    if template.endswith(")") and (start := _outline(template).rindex("(")) > 0:
        arguments = (_substituted(each, values) for each in _split(template[start + 1 : -1]))
        head = "".join(_pieces(template[: start + 1], values))[:-1]
        return head + listed("(", arguments, ")")
    return "".join(_pieces(template, values))


def _pieces(template: str, values: Mapping[str, Code]) -> Iterator[str]:
    pieces = PLACEHOLDER.split(template)
    for index, piece in enumerate(pieces):
        yield (
            values[piece].at(_needed(pieces[index - 1], pieces[index + 1])) if index % 2 else piece
        )


@cache
def _needed(before: str, after: str) -> int:
    """How tightly what stands between these two has to bind."""
    if after[:1] in (".", "[", "(", "!"):
        return Precedence.MEMBER
    needs: list[int] = [Precedence.UNARY] if before[-1:] in ("!", "-") else []
    if operator := re.search(f" ({_OPERATOR}) $", before):
        needs.append(Precedence.UNARY if operator[1] == "??" else OPERATORS[operator[1]] + 1)
    if operator := re.match(f" ({_OPERATOR}) ", after):
        needs.append(OPERATORS[operator[1]])
    return max(needs, default=Precedence.ARROW)


@cache
def _outline(template: str) -> str:
    """The template with all that is inside brackets blanked out."""
    depth, outline = 0, ""
    for character in template:
        depth -= character in ")]}"
        outline += "_" if depth else character
        depth += character in "([{"
    return outline


def _split(arguments: str) -> Iterator[str]:
    start = 0
    for piece in _outline(arguments).split(", ") if arguments else ():
        yield arguments[start : start + len(piece)]
        start += len(piece) + 2
