"""Runs of statements, with their comments, blank lines and declarations."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from transform.port.layout import WIDTH, flat
from transform.port.model.source import FunctionNode, Refusal, first_line, last_line, unsupported
from transform.port.quoting import line_comment
from transform.port.translate import variables
from transform.port.translate.context import Context, Pending
from transform.port.translate.narrowing import Narrowing

_UNSUPPORTED_STATEMENTS = {
    ast.AsyncFor: "async for",
    ast.AsyncWith: "async with",
    ast.Match: "match",
    ast.TryStar: "except*",
}
_ROOM_FOR_INDENT = 8


def block(context: Context, body: Sequence[ast.stmt]) -> str:
    with context.nested_scope():
        for node in body:
            variables.bring_into_scope(context, node)
            if isinstance(node, FunctionNode):
                context.scope[node.name] = context.declarer.function(context.module, node)
        return commented(context, body, partial(_statement, context))


def branch(
    context: Context, narrowing: Narrowing, body: Sequence[ast.stmt]
) -> tuple[str, Narrowing]:
    """Translate a block that starts with this narrowing. Return it and the narrowing at its end."""
    context.narrowing = narrowing
    text = block(context, body)
    return text, context.narrowing


def commented(
    context: Context, body: Sequence[ast.stmt], translate: Callable[[ast.stmt], str]
) -> str:
    """Translate statements, and keep the comments and blank lines around them."""
    lines: list[str] = []
    for node in body:
        lines += _lines_above(context, first_line(node))
        is_compound = hasattr(node, "body")
        if is_compound:
            lines += context.take_comments(through=node.lineno)
        text = _guarded(context, node, translate)
        comments = context.take_comments(through=last_line(node))
        if not text:
            lines += comments
        elif not is_compound and _fit_on_one_line(text, comments):
            lines.append(f"{text} {comments[0]}")
        else:
            lines += [*comments, text]
    if body:
        lines += _comments_ending_block(context, body[-1])
    return "\n".join(_without_repeated_blanks(lines)).strip("\n")


def _fit_on_one_line(text: str, comments: list[str]) -> bool:
    return len(comments) == 1 and len(flat(text) + comments[0]) < WIDTH - _ROOM_FOR_INDENT


def _without_repeated_blanks(lines: list[str]) -> Iterator[str]:
    previous = ""
    for line in lines:
        if line or previous:
            yield line
        previous = line


def _lines_above(context: Context, line: int) -> Iterator[str]:
    """Yield the comments before a line, with a blank line wherever the source has one."""
    while context.comments and context.comments[0].line < line:
        comment = context.comments.popleft()
        if _follows_blank_line(context, comment.line):
            yield ""
        yield line_comment(comment.text)
    if _follows_blank_line(context, line):
        yield ""


def _follows_blank_line(context: Context, line: int) -> bool:
    index = line - 1
    return index > 0 and not context.module.lines[index - 1].strip()


def _comments_ending_block(context: Context, last: ast.stmt) -> Iterator[str]:
    """Yield the comments after the last statement of a block that are indented as far as it is."""
    while context.comments:
        comment = context.comments[0]
        if comment.follows != last_line(last) or comment.column < last.col_offset:
            return
        yield line_comment(context.comments.popleft().text)


def _guarded(context: Context, node: ast.stmt, translate: Callable[[ast.stmt], str]) -> str:
    """Translate a statement, but record a fault and go on, so that one run finds them all."""
    context.statement = node
    try:
        return translate(node)
    except Pending:
        context.note_gap(node)
    except Refusal as refusal:
        context.refuse(refusal)
    return ""


def _statement(context: Context, node: ast.stmt) -> str:
    """Translate a statement, and declare above it the variables that it does not declare itself."""
    translate = context.state.statements.get(type(node))
    if translate is None:
        raise unsupported(node, _UNSUPPORTED_STATEMENTS.get(type(node), "this statement"))
    if not context.module.scopes.declarations_at(node):
        context.undeclared = {}
        return translate(context, node).strip("\n")
    declared = variables.declared_at(context, node)
    # The statement takes out of this dict what it declares.
    undeclared = {
        variable.name: variable
        for declaration, variable in declared.items()
        if declaration.is_inline
    }
    context.undeclared = undeclared
    text = translate(context, node)
    hoisted = [
        variables.hoisted(context, variable, may_be_unset=declaration.may_be_unset)
        for declaration, variable in declared.items()
        if not declaration.is_inline or variable.name in undeclared
    ]
    return "\n".join([*hoisted, text]).strip("\n")
