"""The definitions of a Python module, as they are written."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import libcst as cst

from transform.core.diagnostics import user_error
from transform.formats.text import line_at

_Statement = cst.FunctionDef | cst.ClassDef | cst.SimpleStatementLine


@lru_cache(maxsize=8)
def definitions(text: str) -> dict[str, Callable[[], tuple[str, int]]]:
    """By dotted name, a function that gives the code and its first line."""
    try:
        module = cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        line = min(error.raw_line, text.rstrip().count("\n") + 1)
        raise user_error("is not valid Python", "fix the syntax", line=line) from None
    found: dict[str, list[_Statement]] = {}
    for name, statement in _named(module.body, ""):
        found.setdefault(name, []).append(statement)
    return {name: partial(_code, text, module, statements) for name, statements in found.items()}


def _named(body: Sequence[cst.CSTNode], prefix: str) -> Iterator[tuple[str, _Statement]]:
    for node in body:
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            yield prefix + node.name.value, node
            if isinstance(node, cst.ClassDef):
                yield from _named(node.body.body, f"{prefix}{node.name.value}.")
        elif isinstance(node, cst.SimpleStatementLine):
            yield from ((prefix + name, node) for name in _assigned(node))
        elif not isinstance(node, cst.BaseExpression | cst.BaseSmallStatement):
            yield from _named(node.children, prefix)  # if, try and the like


def _assigned(line: cst.SimpleStatementLine) -> Iterator[str]:
    for statement in line.body:
        targets: list[cst.CSTNode] = []
        if isinstance(statement, cst.Assign):
            targets += (each.target for each in statement.targets)
        elif isinstance(statement, cst.AnnAssign):
            targets.append(statement.target)
        elif isinstance(statement, cst.TypeAlias):
            targets.append(statement.name)
        yield from (target.value for target in targets if isinstance(target, cst.Name))


def _code(text: str, module: cst.Module, statements: list[_Statement]) -> tuple[str, int]:
    """Overloads and a property's setter share its name, and come with it."""
    bare = (statement.with_changes(leading_lines=()) for statement in statements)
    code = "\n\n".join(module.code_for_node(statement).rstrip() for statement in bare)
    return code, line_at(text, max(0, text.find(code.partition("\n")[0])))
