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
_NAMED_PARTS = {
    cst.Attribute: "attr",
    cst.Arg: "keyword",
    cst.Param: "name",
    cst.FunctionDef: "name",
    cst.ClassDef: "name",
}
_NOT_ENTERED = cst.Import | cst.ImportFrom | cst.BaseParenthesizableWhitespace | cst.EmptyLine


class Edits(NamedTuple):
    expressions: Mapping[str, str]
    added_imports: Sequence[str]
    moved_module: Callable[[str], str]
    """Gives the new dotted name of a module. A relative one starts with its dots."""
    moved_path: Callable[[str], str]


def edited(text: str, shown: str, edits: Edits) -> tuple[str, set[str]]:
    """The new text, and which of the expressions it had."""
    parse(text, shown)
    try:
        module = cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        raise user_error(
            "cannot be edited as Python", "simplify it", shown, error.raw_line
        ) from None
    editor = _Editor(edits)
    module = module.visit(editor)
    used = set(re.findall(r"\w+", " ".join(edits.expressions[old] for old in editor.found)))
    needed = [line for line in edits.added_imports if used & imports.bound_by(line)]
    new = imports.added(module, needed).code
    try:
        ast.parse(new)
    except SyntaxError as error:
        raise user_error(f"the edits break {shown}: {error.msg}", "correct them") from None
    return new, editor.found


def _meaning(expression: str) -> str:
    """The same however it is spaced, quoted and bracketed."""
    return ast.dump(ast.parse(f"({expression}\n)", mode="eval"))


class _Editor(cst.CSTTransformer):
    def __init__(self, edits: Edits) -> None:
        self._edits, self._imports = edits, imports.ImportRewriter(edits.moved_module)
        self._by_meaning = {_meaning(old): old for old in edits.expressions}
        self._kinds = {type(cst.parse_expression(old.strip())) for old in edits.expressions}
        self._chosen: dict[cst.CSTNode, str] = {}
        self._mere_names: set[cst.CSTNode] = set()
        self._within_paths: set[cst.CSTNode] = set()
        self.found: set[str] = set()

    def on_visit(self, node: cst.CSTNode) -> bool:
        if type(node) in self._kinds and node not in self._mere_names:
            meaning = _meaning(cst.Module([]).code_for_node(node))
            if old := self._by_meaning.get(meaning):
                self._chosen[node] = old
                return False
        if part := _NAMED_PARTS.get(type(node)):
            self._mere_names.add(getattr(node, part))
        self._within_paths.update(paths.parts(node))
        return not isinstance(node, _NOT_ENTERED)

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        if old := self._chosen.get(original_node):
            self.found.add(old)
            new = cst.parse_expression(self._edits.expressions[old].strip())
            return _in_place_of(original_node, new)
        if original_node in self._within_paths or original_node in self._mere_names:
            return updated_node
        return self._imports.followed(paths.followed(updated_node, self._edits.moved_path))

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        """Not needed, and the default looks up a method for each attribute of each node."""

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        """Likewise."""


def _in_place_of(old: cst.BaseExpression, new: cst.BaseExpression) -> cst.BaseExpression:
    operators = {type(getattr(each, "operator", each)) for each in (old, new)}
    if old.lpar or isinstance(new, _ATOMS) or len(operators) == 1:
        return new.with_changes(lpar=old.lpar or new.lpar, rpar=old.rpar or new.rpar)
    return new.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
