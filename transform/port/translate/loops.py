"""for and while."""

import ast
from functools import partial

from transform.port.code import call_text
from transform.port.layout import braced, parenthesized
from transform.port.model import syntax
from transform.port.model.source import target_names
from transform.port.translate import conditions, patterns, variables
from transform.port.translate.blocks import block, branch
from transform.port.translate.context import Context, Loop
from transform.port.translate.iteration import LoopItems
from transform.port.translate.narrowing import Narrowing, merge_paths


def while_(context: Context, node: ast.While) -> str:
    context.forget_narrowing([node])
    condition = conditions.test(context, node.test)
    context.narrowing = condition.if_true
    is_endless = condition.code.text == "true"
    when_exhausted = None if is_endless else condition.if_false
    return _loop(context, node, f"while {parenthesized(condition.code.text)}", when_exhausted)


def for_(context: Context, node: ast.For) -> str:
    items = patterns.loop_items(context, node.target, node.iter)
    source = _source(node, items)
    context.forget_narrowing([node])
    when_exhausted = context.narrowing
    with context.nested_scope():
        own_variables = variables.bring_into_scope(context, node.target)
        context.undeclared = {variable.name: variable for variable in own_variables}
        bind = partial(variables.bind, context)
        pattern = patterns.pattern(context, node.target, items.item, bind)
        keyword = variables.pattern_keyword(context, target_names(node.target))
        undeclared = list(context.undeclared.values())
        loop = _loop(context, node, f"for ({keyword}{pattern} of {source})", when_exhausted)
    if not undeclared:
        return loop
    declarations = [variables.hoisted(context, variable) for variable in undeclared]
    return braced("", "\n".join([*declarations, loop]))


def _source(node: ast.For, items: LoopItems) -> str:
    # JavaScript closes a generator when a loop leaves it early, and Python lets it go on later.
    may_be_resumed = items.array.type.kind == "iterable" and not isinstance(node.iter, ast.Call)
    if may_be_resumed and any(
        isinstance(inner, ast.Break | ast.Return) for inner in syntax.walk(node)
    ):
        return call_text("py.iter", items.stream)
    return items.stream


def _loop(
    context: Context, node: ast.For | ast.While, header: str, when_exhausted: Narrowing
) -> str:
    """Translate a loop. With an `else` it stands in a labelled block, which `break` leaves."""
    loop = Loop(label=context.frame.new_label("search") if node.orelse else "")
    context.frame.loops.append(loop)
    text = braced(header, block(context, node.body))
    context.frame.loops.pop()
    otherwise, after_otherwise = branch(context, when_exhausted, node.orelse)
    context.narrowing = merge_paths(after_otherwise, *loop.breaks)
    if node.orelse:
        return braced(f"{loop.label}:", f"{text}\n{otherwise}")
    return text


def break_(context: Context, node: ast.Break) -> str:
    loop = context.frame.loops[-1]
    loop.breaks.append(context.narrowing)
    context.narrowing = None
    return f"break {loop.label};" if loop.label else "break;"


def continue_(context: Context, node: ast.Continue) -> str:
    context.narrowing = None
    return "continue;"
