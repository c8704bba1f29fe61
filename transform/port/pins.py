"""Hashes that tie hand-written TypeScript to the Python that it stands for."""

import ast
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from transform.port.model.source import FunctionNode, first_line, is_main_block, last_line, parse
from transform.port.model.symbols import MAIN

_HASH_LENGTH = 12


class Pin(NamedTuple):
    line: int
    hash: str


def pins(text: str, shown: str) -> dict[str, Pin]:
    """Return the pin of each `function`, `Class.method` and `__main__` in a module."""
    # A property and its setter share a name, and so a pin.
    definitions: dict[str, list[ast.stmt]] = {}
    for name, node in _definitions(parse(text, shown).tree):
        definitions.setdefault(name, []).append(node)
    lines = text.split("\n")
    return {name: Pin(nodes[0].lineno, _hash(nodes, lines)) for name, nodes in definitions.items()}


def _definitions(module: ast.Module) -> Iterator[tuple[str, ast.stmt]]:
    for node in module.body:
        if isinstance(node, FunctionNode):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, FunctionNode):
                    yield f"{node.name}.{member.name}", member
        elif is_main_block(node):
            yield MAIN, node


def _hash(nodes: list[ast.stmt], lines: list[str]) -> str:
    """Hash the lines of some statements, without blank lines and lines of comment.

    Their syntax tree would not do, since it differs between versions of Python.
    """
    code = []
    for node in nodes:
        for line in lines[first_line(node) - 1 : last_line(node)]:
            if line.strip() and not line.lstrip().startswith("#"):
                code.append(line.rstrip())
    return sha256("\n".join(code).encode()).hexdigest()[:_HASH_LENGTH]
