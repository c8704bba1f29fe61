"""Runs of statements, with their comments, blank lines and declarations."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from transform.port.code import remark
from transform.port.layout import WIDTH, flat
from transform.port.model.source import FunctionNode, Refusal, first_line, last_line, unsupported
from transform.port.translate import variables
from transform.port.translate.context import Context, Narrowing, Pending

_NAMES = {
    ast.AsyncFor: "async for",
    ast.AsyncWith: "async with",
    ast.Match: "match",
    ast.TryStar: "except*",
}


def block(context: Context, body: Sequence[ast.stmt]) -> str:
    with context.nested():
        for node in body:
            variables.enter(context, node)
            if isinstance(node, FunctionNode):
                context.scope[node.name] = context.program.function(context.module, node)
        return spaced(context, body, partial(_statement, context))


def branch(context: Context, known: Narrowing, body: Sequence[ast.stmt]) -> tuple[str, Narrowing]:
    """A block that starts with this knowledge, and what is known at its end."""
    context.known = known
    return block(context, body), context.known


def spaced(context: Context, body: Sequence[ast.stmt], translate: Callable[[ast.stmt], str]) -> str:
    lines: list[str] = []
    for node in body:
        lines += _above(context, first_line(node))
        is_compound = hasattr(node, "body")
        if is_compound:
            lines += context.remarks(node.lineno + 1)
        text = _guarded(context, node, translate)
        inside = context.remarks(last_line(node) + 1)
        if (
            text
            and len(inside) == 1
            and not is_compound
            and len(flat(text) + inside[0]) < WIDTH - 8
        ):
            text += " " + inside.pop()
        lines += filter(None, [*inside, text])
    if body:
        lines += _below(context, body[-1])
    kept = (line for index, line in enumerate(lines) if line or (index and lines[index - 1]))
    return "\n".join(kept).strip("\n")


def _above(context: Context, line: int) -> Iterator[str]:
    """The comments before a line, with a blank line wherever the source has one."""
    while context.comments and context.comments[0].line < line:
        comment = context.comments.popleft()
        yield from _gap(context, comment.line)
        yield remark(comment.text)
    yield from _gap(context, line)


def _gap(context: Context, line: int) -> list[str]:
    return [""] if line > 1 and not context.module.lines[line - 2].strip() else []


def _below(context: Context, last: ast.stmt) -> Iterator[str]:
    """The comments that end a block."""
    comments, end = context.comments, last_line(last)
    while comments and comments[0].follows == end and comments[0].column >= last.col_offset:
        yield remark(comments.popleft().text)


def _guarded(context: Context, node: ast.stmt, translate: Callable[[ast.stmt], str]) -> str:
    context.statement = node
    try:
        return translate(node)
    except Pending:
        context.wait(node)
    except Refusal as refusal:
        context.refuse(refusal)
    return ""


def _statement(context: Context, node: ast.stmt) -> str:
    """What it does not declare itself is declared above it."""
    if (translate := context.shared.statements.get(type(node))) is None:
        raise unsupported(node, _NAMES.get(type(node), "this statement"))
    declared = variables.declared_at(context, node)
    undeclared = {each.name: variable for each, variable in declared.items() if each.is_inline}
    context.undeclared = undeclared
    text = translate(context, node)
    above = [
        variables.hoisted(context, variable, may_be_unset=each.may_be_unset)
        for each, variable in declared.items()
        if not each.is_inline or each.name in undeclared
    ]
    return "\n".join([*above, text]).strip("\n")
