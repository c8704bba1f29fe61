"""Branches, and the statements that end a function or stand alone."""

import ast

from transform.port.code import Code, called, negated, remark
from transform.port.layout import braced, enclosed
from transform.port.model.source import Refusal, is_main_block, is_none, literal_text, unsupported
from transform.port.model.symbols import LibraryName
from transform.port.model.types import BOOL, NONE
from transform.port.translate import conditions, conversions
from transform.port.translate.blocks import block, branch
from transform.port.translate.context import Context, merged, settled


def nothing(context: Context, node: ast.stmt) -> str:
    return ""


def expression(context: Context, node: ast.Expr) -> str:
    if isinstance(node.value, ast.Constant):
        lines = (literal_text(node.value) or "").strip().splitlines()
        return "\n".join(remark(f" {line.strip()}") for line in lines)
    if isinstance(node.value, ast.Yield | ast.YieldFrom):
        return _yield(context, node.value)
    code = context.expression(node.value)
    if code.type.kind == "Never":
        context.known = None
    return _discarded(code)


def _discarded(code: Code) -> str:
    text = code.bare if code.type.kind == "None" and code.bare else code.text
    return f"({text});" if text.startswith("{") else f"{text};"


def _yield(context: Context, node: ast.Yield | ast.YieldFrom) -> str:
    function = context.frame.function
    value = context.expression(node.value) if node.value else Code("null", NONE)
    settled(*[function.result.type] if function else ())
    if function is None or function.result.type.kind != "iterable":
        raise Refusal(node, "a function that yields returns an Iterator", "annotate it so")
    cell = function.result.type.atoms[0].cells[0]
    if isinstance(node, ast.Yield):
        return f"yield {conversions.stored(context, value, cell, node).text};"
    items = conversions.iterated(context, value, node)
    cell.add(items.item)
    return f"yield* {items.stream};"


def if_(context: Context, node: ast.If) -> str:
    if context.symbol(node.test) == LibraryName("typing.TYPE_CHECKING"):
        return block(context, node.orelse)
    if is_main_block(node):
        test, yes, no = Code("py.isMain(import.meta.url)", BOOL), context.known, context.known
    else:
        test, yes, no = conditions.test(context, node.test)
    body, after_body = branch(context, yes, node.body)
    otherwise, after_otherwise = branch(context, no, node.orelse)
    context.known = merged(after_body, after_otherwise)
    text = braced(f"if {enclosed(test.text)}", body)
    if not otherwise:
        return text
    is_chain = len(node.orelse) == 1 and otherwise.startswith("if (") and otherwise.endswith("}")
    return f"{text} else {otherwise if is_chain else braced('', otherwise)}"


def return_(context: Context, node: ast.Return) -> str:
    function, is_bare = context.frame.function, node.value is None or is_none(node.value)
    if function is None or (context.frame.is_generator and not is_bare):
        raise unsupported(node, "a generator that returns a value")
    code = context.expression(node.value) if node.value else Code("null", NONE)
    context.known = None
    if context.frame.is_generator:
        return "return;"
    code = conversions.stored(context, code, function.result, node)
    if function.result.type.kind != "None":
        return f"return {code.text};"
    return "return;" if is_bare else f"{_discarded(code)}\nreturn;"


def assert_(context: Context, node: ast.Assert) -> str:
    test, holds, context.known = conditions.test(context, node.test)
    message = context.expression(node.msg).text if node.msg else ""
    context.known = holds
    failure = called("new py.AssertionError", message)
    return braced(f"if {enclosed(negated(test).text)}", f"throw {failure};")
