"""One walk over a module, which makes all edits."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import libcst as cst

from transform.core.diagnostics import user_error
from transform.port.edits import imports, paths
from transform.port.model.source import parse

_ATOMS = cst.Name | cst.Attribute | cst.Call | cst.Subscript | cst.BaseString | cst.BaseNumber
_LABELS = {
    cst.Attribute: "attr",
    cst.Arg: "keyword",
    cst.Param: "name",
    cst.FunctionDef: "name",
    cst.ClassDef: "name",
}
"""These children are names but not expressions, so they are never replaced."""
_NOT_ENTERED = cst.Import | cst.ImportFrom | cst.BaseParenthesizableWhitespace | cst.EmptyLine


class Edits(NamedTuple):
    expressions: Mapping[str, str]
    added_imports: Sequence[str]
    moved_module: Callable[[str], str]
    """This gives the new dotted name of a module. A relative one starts with its dots."""
    moved_path: Callable[[str], str]


def edited(text: str, shown: str, edits: Edits) -> tuple[str, set[str]]:
    """Return the edited text, and those of the old expressions that were found in it."""
    editor = _Editor(edits)
    module = _parse_losslessly(text, shown).visit(editor)
    new_text = imports.add_imports(module, _needed_imports(edits, editor.found)).code
    try:
        ast.parse(new_text)
    except SyntaxError as error:
        raise user_error(f"the edits break {shown}: {error.msg}", "correct them") from None
    return new_text, editor.found


def with_moved_imports(text: str, moved_module: Callable[[str], str]) -> str:
    """Edit only imports. Unlike `edited`, this takes syntax that is newer than our Python."""
    try:
        return cst.parse_module(text).visit(_ImportEditor(Edits({}, (), moved_module, str))).code
    except (cst.ParserSyntaxError, RecursionError):
        raise user_error("cannot be edited as Python", "simplify it") from None


def _parse_losslessly(text: str, shown: str) -> cst.Module:
    parse(text, shown)  # for Python's own error messages, and the limit on nesting
    try:
        return cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        line = error.raw_line
        raise user_error("cannot be edited as Python", "simplify it", shown, line) from None


def _needed_imports(edits: Edits, replaced: set[str]) -> list[str]:
    used: set[str] = set()
    for old in replaced:
        used.update(re.findall(r"\w+", edits.expressions[old]))
    return [line for line in edits.added_imports if used & imports.names_bound_by(line)]


def _normalized(expression: str) -> str:
    """Return a text that is the same however an expression is spaced, quoted and bracketed."""
    return ast.dump(ast.parse(f"({expression}\n)", mode="eval"))


class _Editor(cst.CSTTransformer):
    def __init__(self, edits: Edits) -> None:
        self.found: set[str] = set()
        self._edits = edits
        self._imports = imports.ImportRewriter(edits.moved_module)
        self._old_expressions = {_normalized(old): old for old in edits.expressions}
        # Normalizing is slow, so it is done only for the types of node that can match.
        self._old_types = {type(cst.parse_expression(old.strip())) for old in edits.expressions}
        self._to_replace: dict[cst.CSTNode, str] = {}
        self._labels: set[cst.CSTNode] = set()
        self._path_parts: set[cst.CSTNode] = set()

    def on_visit(self, node: cst.CSTNode) -> bool:
        if type(node) in self._old_types and node not in self._labels:
            normalized = _normalized(cst.Module([]).code_for_node(node))
            if old := self._old_expressions.get(normalized):
                self._to_replace[node] = old
                return False
        if label := _LABELS.get(type(node)):
            self._labels.add(getattr(node, label))
        self._path_parts.update(paths.parts(node))
        return not isinstance(node, _NOT_ENTERED)

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        if old := self._to_replace.get(original_node):
            self.found.add(old)
            new = cst.parse_expression(self._edits.expressions[old].strip())
            return _parenthesized_to_replace(original_node, new)
        if original_node in self._path_parts or original_node in self._labels:
            return updated_node
        return self._imports.rewrite(paths.rewrite(updated_node, self._edits.moved_path))

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        """Skip the default, which looks up a method for each attribute of each node."""

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        """Skip the default, which is as slow as that of `on_visit_attribute`."""


class _ImportEditor(_Editor):
    def on_visit(self, node: cst.CSTNode) -> bool:
        # Expressions are most of a module, and change only after a statement such as `import a.b`.
        if isinstance(node, cst.BaseExpression) and not self._imports.renames_in_code:
            return False
        return super().on_visit(node)


def _parenthesized_to_replace(
    old: cst.BaseExpression, new: cst.BaseExpression
) -> cst.BaseExpression:
    """Return `new` with the parentheses that it needs where `old` stood."""
    if old.lpar or isinstance(new, _ATOMS) or _operation(old) is _operation(new):
        return new.with_changes(lpar=old.lpar or new.lpar, rpar=old.rpar or new.rpar)
    return new.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


def _operation(node: cst.BaseExpression) -> type:
    """Return the type of a node's operator, or its own type if it has none."""
    return type(getattr(node, "operator", node))
