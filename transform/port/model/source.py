"""A Python file: its syntax tree, and the comments that the tree leaves out."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from transform.core import limits
from transform.core.diagnostics import user_error

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Definition = FunctionNode | ast.ClassDef
_NOT_CODE = {tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT}


class Comment(NamedTuple):
    line: int
    column: int
    text: str
    follows: int
    """The line on which the code before it ends."""


class Refusal(Exception):
    """Code outside the subset. It is `lasting` if no type that is found later can change that."""

    def __init__(self, node: ast.AST, cause: str, fix: str = "", *, lasting: bool = False) -> None:
        self.line: int = getattr(node, "lineno", 0)
        self.cause, self.lasting = cause, lasting
        self.fix = fix or "rewrite it, or exclude or override its function in a mapping"


def unsupported(node: ast.AST, what: str, fix: str = "") -> Refusal:
    return Refusal(node, f"{what} cannot be ported", fix, lasting=True)


def parse(text: str, shown: str) -> ast.Module:
    too_deep = f"is nested more than {limits.NESTING} deep"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            compile(tree, shown, "exec", dont_inherit=True)  # for faults such as a stray "break"
    except SyntaxError as error:
        raise user_error(
            f"is not Python: {error.msg}", "fix it", shown, error.lineno or 0
        ) from None
    except (RecursionError, MemoryError):
        raise user_error(too_deep, "split it", shown) from None
    level: list[ast.AST] = [tree]
    for _ in range(limits.NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise user_error(too_deep, "split it", shown, max(getattr(n, "lineno", 0) for n in level))
    return tree


def comments(text: str) -> Iterator[Comment]:
    follows = 0
    for token in tokenize.generate_tokens(io.StringIO(text).readline) if "#" in text else ():
        if token.type == tokenize.COMMENT:
            if not (token.start == (1, 0) and token.string.startswith("#!")):
                yield Comment(*token.start, token.string[1:].rstrip(), follows)
        elif token.type not in _NOT_CODE:
            follows = token.end[0]


def first_line(node: ast.stmt) -> int:
    decorators = node.decorator_list if isinstance(node, Definition) else []
    return decorators[0].lineno if decorators else node.lineno


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def literal_text(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    documented = body and isinstance(body[0], ast.Expr) and literal_text(body[0].value) is not None
    return body[1:] if documented else body


def is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
