"""The table of library calls: for each Python signature, its TypeScript.

library/README.md describes the notation.
"""

import ast
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_ROW = re.compile(r"^\w.*(?:\n .*)*", re.MULTILINE)
"""A row starts at the margin, and may go on in indented lines."""


class TableRow(NamedTuple):
    parameters: ast.arguments
    result: ast.expr
    template: str


class _UnparsedRow(NamedTuple):
    signature: str
    """This is "(parameters) -> result", or " -> result" for an attribute or a constant."""
    template: str

    @property
    def is_value(self) -> bool:
        return not self.signature.startswith("(")


@cache
def _table() -> dict[str, list[_UnparsedRow]]:
    """Read the table. Signatures are parsed only when a port uses them, which saves time."""
    table: dict[str, list[_UnparsedRow]] = {}
    for file in files("transform.port").joinpath("library").iterdir():
        if not file.name.endswith(".calls"):
            continue
        for row in _ROW.findall(file.read_text(encoding="utf-8")):
            python, template = " ".join(row.split()).split(" ==> ")
            name = re.split(r"[( ]", python, maxsplit=1)[0]
            table.setdefault(name, []).append(_UnparsedRow(python.removeprefix(name), template))
    return table


def names() -> list[str]:
    return list(_table())


def has(name: str) -> bool:
    return name in _table()


def is_value(name: str) -> bool:
    """Return whether a name is read, as an attribute or a constant is, and not called."""
    return has(name) and _table()[name][0].is_value


@cache
def rows(name: str) -> list[TableRow]:
    return [_parse(row) for row in _table()[name]]


def _parse(row: _UnparsedRow) -> TableRow:
    signature = row.signature
    if row.is_value:
        signature = "(self: Self[T] = ...)" + signature  # an attribute has a self, a constant none
    definition = ast.parse(f"def row{signature}: ...").body[0]
    assert isinstance(definition, ast.FunctionDef) and definition.returns
    return TableRow(definition.args, definition.returns, row.template)
