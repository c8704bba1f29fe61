"""A Python file: its syntax tree, and the comments that the tree leaves out."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from transform.core import limits
from transform.core.diagnostics import user_error
from transform.port.model.syntax import levels

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Definition = FunctionNode | ast.ClassDef
ComprehensionNode = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_NOT_CODE = {tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT}
_TOO_DEEP = f"is nested more than {limits.NESTING} deep"


class Comment(NamedTuple):
    line: int
    column: int
    text: str
    follows: int
    """The code before the comment ends on this line."""


class Refusal(Exception):
    """A refusal reports code outside the subset.

    It is final if no type that is inferred later can make the code acceptable.
    """

    def __init__(self, node: ast.AST, cause: str, fix: str = "", *, is_final: bool = False) -> None:
        self.line = line_of(node)
        self.cause = cause
        self.fix = fix or "rewrite it, or exclude or override its function in a mapping"
        self.is_final = is_final


def unsupported(node: ast.AST, what: str, fix: str = "") -> Refusal:
    return Refusal(node, f"{what} cannot be ported", fix, is_final=True)


class Syntax(NamedTuple):
    tree: ast.Module
    nodes: list[ast.AST]
    """These are all the nodes of the tree, level by level."""


def parse(text: str, shown: str) -> Syntax:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            compile(tree, shown, "exec", dont_inherit=True)  # for faults such as a stray "break"
    except SyntaxError as error:
        cause = f"is not Python: {error.msg}"
        raise user_error(cause, "fix it", shown, error.lineno or 0) from None
    except (RecursionError, MemoryError):
        raise user_error(_TOO_DEEP, "split it", shown) from None
    nodes: list[ast.AST] = []
    for depth, level in enumerate(levels(tree)):
        if depth == limits.NESTING:
            raise user_error(_TOO_DEEP, "split it", shown, max(map(line_of, level)))
        nodes += level
    return Syntax(tree, nodes)


def comments(lines: list[str], tree: ast.Module) -> Iterator[Comment]:
    follows = 0
    text = "\n".join(_without_uncommented_parts(lines, tree)) + "\n"
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            line, column = token.start
            is_shebang = token.start == (1, 0) and token.string.startswith("#!")
            if not is_shebang:
                yield Comment(line, column, token.string.removeprefix("#").rstrip(), follows)
        elif token.type not in _NOT_CODE:
            follows, _ = token.end


def _without_uncommented_parts(lines: list[str], tree: ast.Module) -> Iterator[str]:
    """Cut a file before its definitions, and blank each part without a "#". Tokenizing is slow."""
    cuts = [
        node.lineno - 1
        for node in tree.body
        if isinstance(node, Definition) and not node.decorator_list
    ]
    for start, end in pairwise([0, *cuts, len(lines)]):
        part = lines[start:end]
        yield from part if any("#" in line for line in part) else [""] * len(part)


def line_of(node: ast.AST) -> int:
    """Return the line of a node, or 0 for a kind of node that has none."""
    return getattr(node, "lineno", 0)


def first_line(node: ast.stmt) -> int:
    if isinstance(node, Definition) and node.decorator_list:
        return node.decorator_list[0].lineno
    return node.lineno


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def plain_name(node: ast.AST | None) -> str:
    """Return "a" for `a`, and "" for any other kind of node."""
    return node.id if isinstance(node, ast.Name) else ""


def attribute_name(node: ast.AST | None) -> str:
    """Return "b" for `a.b`, and "" for any other kind of node."""
    return node.attr if isinstance(node, ast.Attribute) else ""


def last_name(node: ast.AST | None) -> str:
    """Return "b" for `b` and for `a.b`, and "" for any other kind of node."""
    return plain_name(node) or attribute_name(node)


def subscript_items(node: ast.Subscript) -> list[ast.expr]:
    """Return `A` and `B` for `dict[A, B]`."""
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def literal_text(node: ast.AST | None) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return None


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    if body and isinstance(body[0], ast.Expr) and literal_text(body[0].value) is not None:
        return body[1:]
    return body


def is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def target_names(target: ast.AST | None) -> list[str]:
    """Return the names that the target of an assignment or a loop binds."""
    if isinstance(target, ast.Tuple | ast.List):
        return [name for item in target.elts for name in target_names(item)]
    if isinstance(target, ast.Starred):
        return target_names(target.value)
    if isinstance(target, ast.Name):
        return [target.id]
    return []


def parameter_names(node: FunctionNode | ast.Lambda) -> list[str]:
    args = node.args
    parameters = (*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg)
    return [parameter.arg for parameter in parameters if parameter]
