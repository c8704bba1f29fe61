"""for and while."""

import ast
from functools import partial

from transform.port.code import called
from transform.port.layout import braced, enclosed
from transform.port.model.scopes import target_names
from transform.port.translate import conditions, patterns, variables
from transform.port.translate.blocks import block, branch
from transform.port.translate.context import Context, Loop, Narrowing, merged


def while_(context: Context, node: ast.While) -> str:
    context.forget([node])
    test, context.known, finished = conditions.test(context, node.test)
    is_endless = test.text == "true"
    return _loop(context, node, f"while {enclosed(test.text)}", None if is_endless else finished)


def for_(context: Context, node: ast.For) -> str:
    items = patterns.looped(context, node.target, node.iter)
    context.forget([node])
    before, source = context.known, items.stream
    is_left = any(isinstance(inner, ast.Break | ast.Return) for inner in ast.walk(node))
    if items.array.type.kind == "iterable" and is_left and not isinstance(node.iter, ast.Call):
        source = called("py.iter", source)
    with context.nested():
        context.undeclared = {each.name: each for each in variables.enter(context, node.target)}
        bind = partial(variables.bind, context)
        target = patterns.pattern(context, node.target, items.item, bind)
        keyword = variables.pattern_keyword(context, target_names(node.target))
        undeclared = list(context.undeclared.values())
        loop = _loop(context, node, f"for ({keyword}{target} of {source})", before)
    above = [variables.hoisted(context, variable) for variable in undeclared]
    return braced("", "\n".join([*above, loop])) if above else loop


def _loop(context: Context, node: ast.For | ast.While, header: str, finished: Narrowing) -> str:
    """With an `else`, it stands in a labelled block, which `break` leaves."""
    loop = Loop(context.frame.label("search") if node.orelse else "")
    context.frame.loops.append(loop)
    text = braced(header, block(context, node.body))
    context.frame.loops.pop()
    otherwise, after = branch(context, finished, node.orelse)
    context.known = merged(after, *loop.exits)
    return braced(f"{loop.label}:", f"{text}\n{otherwise}") if node.orelse else text


def break_(context: Context, node: ast.Break) -> str:
    loop = context.frame.loops[-1]
    loop.exits.append(context.known)
    context.known = None
    return f"break {loop.label};" if loop.label else "break;"


def continue_(context: Context, node: ast.Continue) -> str:
    context.known = None
    return "continue;"
