"""Branches, and the statements that end a function or stand alone."""

import ast

from transform.port.code import NULL, Code, call_text, negated
from transform.port.layout import braced, parenthesized
from transform.port.model.source import Refusal, is_main_block, is_none, literal_text, unsupported
from transform.port.model.types import BOOL
from transform.port.quoting import line_comment
from transform.port.translate import conditions, conversions, iteration, untyped
from transform.port.translate.blocks import block, branch
from transform.port.translate.context import Context, require_inferred
from transform.port.translate.narrowing import merge_paths

_IS_MAIN = Code("py.isMain(import.meta.url)", BOOL)


def nothing(context: Context, node: ast.stmt) -> str:
    return ""


def expression(context: Context, node: ast.Expr) -> str:
    if isinstance(node.value, ast.Constant):  # a string on its own serves as a comment
        text = literal_text(node.value) or ""
        return "\n".join(line_comment(f" {line.strip()}") for line in text.strip().splitlines())
    if isinstance(node.value, ast.Yield | ast.YieldFrom):
        return _yield(context, node.value)
    code = context.expression(node.value)
    if code.type.kind == "Never":
        context.narrowing = None
    return _as_statement(code)


def _as_statement(code: Code) -> str:
    text = code.bare if code.type.kind == "None" and code.bare else code.text
    return f"({text});" if text.startswith("{") else f"{text};"


def _yield(context: Context, node: ast.Yield | ast.YieldFrom) -> str:
    function = context.frame.function
    value = context.expression(node.value) if node.value else NULL
    if function:
        require_inferred(function.result.type)
    if function is None or function.result.type.kind != "iterable":
        raise Refusal(node, "a function that yields returns an Iterator", "annotate it so")
    yielded = function.result.type.cells[0]
    if isinstance(node, ast.Yield):
        return f"yield {conversions.store(context, value, yielded, node).text};"
    items = iteration.iterate(context, value, node)
    items = untyped.store_items(context, items, yielded, node)
    return f"yield* {items.stream};"


def if_(context: Context, node: ast.If) -> str:
    if context.library_name(node.test) == "typing.TYPE_CHECKING":
        return block(context, node.orelse)
    if is_main_block(node):
        condition = conditions.TranslatedTest(_IS_MAIN, context.narrowing, context.narrowing)
    else:
        condition = conditions.test(context, node.test)
    body, after_body = branch(context, condition.if_true, node.body)
    otherwise, after_otherwise = branch(context, condition.if_false, node.orelse)
    context.narrowing = merge_paths(after_body, after_otherwise)
    text = braced(f"if {parenthesized(condition.code.text)}", body)
    if not otherwise:
        return text
    is_else_if = len(node.orelse) == 1 and otherwise.startswith("if (") and otherwise.endswith("}")
    if is_else_if:
        return f"{text} else {otherwise}"
    return f"{text} {braced('else', otherwise)}"


def return_(context: Context, node: ast.Return) -> str:
    function = context.frame.function
    has_value = node.value is not None and not is_none(node.value)
    if function is None or (context.frame.is_generator and has_value):
        raise unsupported(node, "a generator that returns a value")
    code = context.expression(node.value) if node.value else NULL
    context.narrowing = None
    if context.frame.is_generator:
        return "return;"
    code = conversions.store(context, code, function.result, node)
    if function.result.type.kind != "None":
        return f"return {code.text};"
    if has_value:
        return f"{_as_statement(code)}\nreturn;"
    return "return;"


def assert_(context: Context, node: ast.Assert) -> str:
    condition = conditions.test(context, node.test)
    context.narrowing = condition.if_false
    message = context.expression(node.msg).text if node.msg else ""
    context.narrowing = condition.if_true
    error = call_text("new py.AssertionError", message)
    return braced(f"if {parenthesized(negated(condition.code).text)}", f"throw {error};")
