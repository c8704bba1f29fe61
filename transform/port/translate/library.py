"""Calls of Python's library, operators included, by way of the table."""

import ast
import re
import sys
from collections.abc import Sequence

from transform.port.code import Code, Precedence
from transform.port.model.kinds import ERROR_KINDS
from transform.port.model.source import Refusal, unsupported
from transform.port.model.types import ANY, UNKNOWN, Type
from transform.port.spelling import described
from transform.port.translate import conversions, table
from transform.port.translate.context import Context, settled
from transform.port.translate.matching import Argument, accepts, parts
from transform.port.translate.signatures import Instance

_Matched = list[tuple[ast.arg, list[Argument]]]
_SHARED_METHODS = {"tuple": "list", "tuples": "list", "whole": "float"}
_OF_PARSED_DATA = {"str": "string", "list": "any[]", "dict": "Map<any, any>"}


def operands(context: Context, *nodes: ast.expr) -> list[Argument]:
    return [Argument(node, context.expression) for node in nodes]


def given(node: ast.expr, code: Code) -> Argument:
    return Argument(node, lambda _: code)


def arguments(context: Context, node: ast.Call) -> list[Argument]:
    if any(keyword.arg is None for keyword in node.keywords):
        raise unsupported(node, "unpacking with **", "name the arguments")
    named = [Argument(keyword.value, context.expression, keyword.arg) for keyword in node.keywords]
    return operands(context, *node.args) + named


def call(context: Context, node: ast.AST, name: str, passed: Sequence[Argument]) -> Code:
    if not table.has(name):
        raise unknown(node, name)
    for loosely in (False, True):
        for row in table.rows(name):
            matched = _matched(row.parameters, passed)
            if matched is not None and all(
                parameter.annotation is None or accepts(parameter.annotation, each, loosely=loosely)
                for parameter, group in matched
                for each in group
            ):
                return _filled(context, node, name, row, matched)
    shown = ", ".join(map(_shown, passed))
    raise Refusal(node, f"{name.removeprefix('operator.')}({shown}) cannot be ported")


def unknown(node: ast.AST, name: str) -> Refusal:
    top = name.partition(".")[0]
    if "." in name and top not in sys.stdlib_module_names:
        return Refusal(
            node, f"{name} is in none of the ported modules", "port its module too", lasting=True
        )
    return unsupported(node, name)


def member_of(context: Context, receiver: Code, node: ast.Attribute) -> tuple[str, Argument]:
    """The table's name for an attribute or method of a value, and the value as its `self`."""
    settled(receiver.type)
    if receiver.type is ANY:
        kind = _guessed(node)
        text = f"{receiver.at(Precedence.UNARY)} as {_OF_PARSED_DATA[kind]}"
        return f"{kind}.{node.attr}", given(node.value, Code(text, ANY, Precedence.RELATION))
    names = {
        atom: _name(atom.owner.origin if atom.owner else atom.kind, node)
        for atom in receiver.type.atoms
    }
    having = receiver.type.only(atom for atom, name in names.items() if table.has(name))
    if len({names[atom] for atom in having.atoms}) > 1:
        cause = f'"{node.attr}" differs between the types of {described(having)}'
        raise Refusal(node, cause, "tell them apart with isinstance")
    if not having.atoms:
        refusal = unsupported(
            node, f"{described(receiver.type.present, depth=2) or 'None'}.{node.attr}"
        )
        refusal.lasting = not any(name.endswith(f".{node.attr}") for name in table.names())
        raise refusal
    receiver = conversions.typed(context, receiver)
    code = receiver if having is receiver.type else conversions.cast(context, receiver, having)
    return names[having.atoms[0]], given(node.value, code)


def _name(kind: str, node: ast.Attribute) -> str:
    name = f"{_SHARED_METHODS.get(kind, kind)}.{node.attr}"
    return f"Exception.{node.attr}" if kind in ERROR_KINDS and not table.has(name) else name


def _guessed(node: ast.Attribute) -> str:
    """A value of unknown type is mostly parsed data, in which a method's name tells the type."""
    kinds = [kind for kind in _OF_PARSED_DATA if table.has(f"{kind}.{node.attr}")]
    if len(kinds) != 1:
        cause = f'"{node.attr}" is used on a value whose type cannot be told'
        raise Refusal(node, cause, f"annotate {ast.unparse(node.value)[:40]}")
    return kinds[0]


def _matched(parameters: ast.arguments, passed: Sequence[Argument]) -> _Matched | None:
    by_position = [each for each in passed if each.keyword is None]
    if any(isinstance(each.node, ast.Starred) for each in by_position[: len(parameters.args)]):
        return None
    by_name = {each.keyword: each for each in passed if each.keyword}
    required = len(parameters.args) - len(parameters.defaults)
    matched: _Matched = []
    for index, parameter in enumerate(parameters.args):
        if found := by_position.pop(0) if by_position else by_name.pop(parameter.arg, None):
            matched.append((parameter, [found]))
        elif index < required:
            return None
    if parameters.vararg and by_position:
        matched.append((parameters.vararg, by_position))
        by_position = []
    for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
        if parameter.arg in by_name:
            matched.append((parameter, [by_name.pop(parameter.arg)]))
        elif default is None:
            return None
    return None if by_position or by_name else matched


def _filled(
    context: Context, node: ast.AST, name: str, row: table.TableRow, matched: _Matched
) -> Code:
    instance, values = Instance(context, node, name), {}
    # A lambda's parameters take their types from the other arguments.
    for parameter, group in sorted(matched, key=lambda pair: _is_callback(pair[0])):
        values[f"${parameter.arg}"] = code = instance.passed_all(parameter.annotation, group)
        is_printed = f"#{parameter.arg}" in row.template
        if is_printed and (hint := conversions.shape(context, code.type, node)):
            values[f"#{parameter.arg}"] = Code(hint, UNKNOWN)
    result = instance.type_of(row.result)
    if re.search(r"\$[A-Z]", row.template):
        items = [context.spell(cell.type) for cell in result.atoms[0].cells]
        types = {"$Result": context.spell(result), "$Items": ", ".join(items), "$First": items[0]}
        values |= {name: Code(text, result) for name, text in types.items()}
    code = table.filled(row.template, values, result)
    return discarded(code) if result.kind == "None" else code


def discarded(code: Code) -> Code:
    """What returns None in Python returns something else here, or nothing."""
    return Code(f"({code.text}, null)", code.type, bare=code.text)


def _is_callback(parameter: ast.arg) -> bool:
    return parameter.annotation is not None and parts(parameter.annotation)[0] == "Callable"


def _shown(argument: Argument) -> str:
    if isinstance(argument.node, ast.Lambda | ast.Constant):
        shown = ast.unparse(argument.node)[:30]
    else:
        shown = described(argument.code.type if argument.is_translated else Type()) or "..."
    return f"{argument.keyword}={shown}" if argument.keyword else shown
