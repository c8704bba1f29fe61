"""Find the definitions of a Python module, as they are written."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import libcst as cst

from transform.core.diagnostics import user_error
from transform.formats.text import line_at

_Statement = cst.FunctionDef | cst.ClassDef | cst.SimpleStatementLine


class PythonDefinitions(NamedTuple):
    module: cst.Module
    statements: dict[str, list[_Statement]]
    """The statements that define each dotted name. Overloads and setters make it several."""

    def code(self, name: str) -> str:
        """Return the statements that define a name, without the comments above them."""
        pieces = []
        for statement in self.statements[name]:
            bare = statement.with_changes(leading_lines=())
            pieces.append(self.module.code_for_node(bare).rstrip())
        return "\n\n".join(pieces)


@lru_cache(maxsize=8)  # parsing is slow, and a template often includes several names of one file
def parse_definitions(text: str) -> PythonDefinitions:
    try:
        module = cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        last_line = line_at(text, len(text.rstrip()))
        line = min(error.raw_line, last_line)
        raise user_error("is not valid Python", "fix the syntax", line=line) from None

    statements: dict[str, list[_Statement]] = {}
    for name, statement in _named_statements(module.body, prefix=""):
        statements.setdefault(name, []).append(statement)
    return PythonDefinitions(module, statements)


def _named_statements(body: Sequence[cst.CSTNode], prefix: str) -> Iterator[tuple[str, _Statement]]:
    for node in body:
        if isinstance(node, cst.FunctionDef):
            yield prefix + node.name.value, node
        elif isinstance(node, cst.ClassDef):
            yield prefix + node.name.value, node
            yield from _named_statements(node.body.body, f"{prefix}{node.name.value}.")
        elif isinstance(node, cst.SimpleStatementLine):
            for name in _assigned_names(node):
                yield prefix + name, node
        elif not isinstance(node, cst.BaseExpression | cst.BaseSmallStatement):
            yield from _named_statements(node.children, prefix)  # if, try and the like


def _assigned_names(line: cst.SimpleStatementLine) -> Iterator[str]:
    for statement in line.body:
        for target in _assignment_targets(statement):
            if isinstance(target, cst.Name):
                yield target.value


def _assignment_targets(statement: cst.BaseSmallStatement) -> Sequence[cst.CSTNode]:
    if isinstance(statement, cst.Assign):
        return [assignment.target for assignment in statement.targets]
    if isinstance(statement, cst.AnnAssign):
        return [statement.target]
    if isinstance(statement, cst.TypeAlias):
        return [statement.name]
    return []
