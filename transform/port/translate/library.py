"""Calls of Python's library, operators included, by way of the table."""

import ast
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from transform.port.code import Code, asserted, call_text, returning_null
from transform.port.model.imports import is_standard_library
from transform.port.model.kinds import ERROR_KINDS
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import library_kind
from transform.port.model.types import ANY, UNKNOWN, Atom, Type
from transform.port.spelling import in_python
from transform.port.translate import casts, printing, table, templates, untyped
from transform.port.translate.binding import Binding, BoundParameter, bindings
from transform.port.translate.context import Context, require_inferred
from transform.port.translate.matching import Argument, takes_arguments, type_name
from transform.port.translate.signatures import ArgumentConverter
from transform.port.translate.type_variables import TypeVariables

_SAME_METHODS_AS = {"tuple": "list", "tuples": "list", "whole": "float"}
_PARSED_DATA = {"str": "string", "list": "any[]", "dict": "Map<any, any>"}
_TYPE_PLACEHOLDER = re.compile(r"\$[A-Z]")
_LONGEST_SHOWN_ARGUMENT = 30
_LONGEST_SHOWN_RECEIVER = 40


def arguments_of(node: ast.Call, translate: Callable[[ast.expr], Code]) -> list[Argument]:
    arguments = [Argument(value, translate) for value in node.args]
    for keyword in node.keywords:
        if keyword.arg is None:
            raise unsupported(node, "unpacking with **", "name the arguments")
        arguments.append(Argument(keyword.value, translate, keyword.arg))
    return arguments


def call(context: Context, node: ast.AST, name: str, arguments: Sequence[Argument]) -> Code:
    """Translate a call by the first row that surely fits, or else by the first that may."""
    if not table.has(name):
        raise unknown_name(node, name)
    candidates = bindings(name, tuple([argument.form for argument in arguments]))
    for loosely in (False, True):
        for binding in candidates:
            if takes_arguments(binding, arguments, loosely=loosely):
                return _apply_row(context, node, name, binding, arguments)
    shown = ", ".join(map(_describe, arguments))
    raise Refusal(node, f"{name.removeprefix('operator.')}({shown}) cannot be ported")


def unknown_name(node: ast.AST, name: str) -> Refusal:
    if "." in name and not is_standard_library(name):
        cause = f"{name} is in none of the ported modules"
        return Refusal(node, cause, "port its module too", is_final=True)
    return unsupported(node, name)


def _describe(argument: Argument) -> str:
    if isinstance(argument.node, ast.Lambda | ast.Constant):
        shown = ast.unparse(argument.node)[:_LONGEST_SHOWN_ARGUMENT]
    elif argument.is_translated and argument.code.type.atoms:
        shown = in_python(argument.code.type)
    else:
        shown = "..."
    return f"{argument.keyword}={shown}" if argument.keyword else shown


def _apply_row(
    context: Context, node: ast.AST, name: str, binding: Binding, arguments: Sequence[Argument]
) -> Code:
    row = binding.row
    type_variables = TypeVariables(context, node, name)
    converter = ArgumentConverter(context, type_variables)
    values = {}
    needs = _needs_of(binding)
    for (parameter, indexes), shape_placeholder in needs.conversions:
        code = converter.convert_all(parameter.annotation, [arguments[index] for index in indexes])
        values[f"${parameter.arg}"] = code
        if shape_placeholder and (shape := printing.shape(context, code.type, node)):
            values[shape_placeholder] = Code(shape, UNKNOWN)
    result = type_variables.type_of(row.result)
    if context.solver.worklist.needs_any_for(result):
        if "$default" not in values:  # as for max(0, 1.5), the arguments decide as it runs
            return call(context, node, name, _as_untyped(context, binding.parameters, arguments))
        type_variables.expose()
    if result is ANY and "$default" in values:
        values["$default"] = untyped.convert(context, values["$default"], node)
    if needs.spells_types:
        values |= _type_placeholders(context, result)
    code = templates.fill(row.template, values, result)
    if type_name(row.result) == "Checked" and result.kind != "float":
        return Code(call_text("py.exact", code.text), result)
    return returning_null(code) if result.kind == "None" else code


class _Needs(NamedTuple):
    conversions: list[tuple[BoundParameter, str]]
    """Each parameter comes with the placeholder for its shape, if the template has that."""
    spells_types: bool


@cache
def _needs_of(binding: Binding) -> _Needs:
    template = binding.row.template
    conversions = []
    # Callbacks go last, since their parameters take their types from the other arguments.
    for bound in sorted(binding.parameters, key=_is_callback):
        placeholder = f"#{bound.parameter.arg}"
        conversions.append((bound, placeholder if placeholder in template else ""))
    return _Needs(conversions, spells_types=_TYPE_PLACEHOLDER.search(template) is not None)


def _as_untyped(
    context: Context, bound: list[BoundParameter], arguments: Sequence[Argument]
) -> list[Argument]:
    converted = []
    for _, indexes in bound:
        for index in indexes:
            argument = arguments[index]
            code = untyped.convert(context, argument.code, argument.node)
            converted.append(argument.with_code(code._replace(type=ANY)))
    return converted


def _is_callback(bound: BoundParameter) -> bool:
    annotation = bound.parameter.annotation
    return annotation is not None and type_name(annotation) == "Callable"


def _type_placeholders(context: Context, result: Type) -> dict[str, Code]:
    items = [context.spell(cell.type) for cell in result.cells]
    return {
        "$Result": Code(context.spell(result), result),
        "$Items": Code(", ".join(items), result),
        "$First": Code(items[0], result),
    }


def member_of(context: Context, receiver: Code, node: ast.Attribute) -> tuple[str, Argument]:
    """Return the table's name for a member of a value, and the value as its `self`."""
    require_inferred(receiver.type)
    if receiver.type is ANY:
        kind = _guess_kind(node)
        receiver = asserted(receiver, _PARSED_DATA[kind], ANY)
        return f"{kind}.{node.attr}", Argument.translated(node.value, receiver)

    atoms = [atom for atom in receiver.type.atoms if table.has(_table_name(atom, node.attr))]
    if not atoms:
        raise _no_such_member(receiver.type, node)
    having_member = receiver.type.only(atoms)
    names = {_table_name(atom, node.attr) for atom in atoms}
    if len(names) > 1:
        cause = f'"{node.attr}" differs between the types of {in_python(having_member)}'
        raise Refusal(node, cause, "tell them apart with isinstance")
    receiver = casts.typed(context, receiver)
    if having_member is not receiver.type:
        receiver = casts.cast(context, receiver, having_member)
    return names.pop(), Argument.translated(node.value, receiver)


def _table_name(atom: Atom, member: str) -> str:
    kind = library_kind(atom)
    name = f"{_SAME_METHODS_AS.get(kind, kind)}.{member}"
    if kind in ERROR_KINDS and not table.has(name):
        return f"Exception.{member}"
    return name


def _no_such_member(receiver: Type, node: ast.Attribute) -> Refusal:
    shown = in_python(receiver.without_none, levels=0) or "None"
    refusal = unsupported(node, f"{shown}.{node.attr}")
    # The receiver may yet widen to a type that has the member.
    refusal.is_final = not any(name.endswith(f".{node.attr}") for name in table.names())
    return refusal


def _guess_kind(node: ast.Attribute) -> str:
    """Tell the kind of an untyped value by its method's name. Mostly it is parsed data."""
    kinds = [kind for kind in _PARSED_DATA if table.has(f"{kind}.{node.attr}")]
    if len(kinds) != 1:
        cause = f'"{node.attr}" is used on a value whose type cannot be told'
        raise Refusal(node, cause, f"annotate {ast.unparse(node.value)[:_LONGEST_SHOWN_RECEIVER]}")
    return kinds[0]
