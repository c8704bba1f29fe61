"""Subscripts, slices and `in`. A dict with literal keys is read as an object."""

import ast
from typing import NamedTuple

from transform.port.code import NULL, Code, Precedence, call_text
from transform.port.model.source import Refusal, is_none
from transform.port.model.types import ANY, BOOL, STR, Cell, Fields
from transform.port.quoting import is_identifier, quoted
from transform.port.translate import bounds, casts, conversions, displays, library, untyped
from transform.port.translate.context import Context
from transform.port.translate.matching import Argument


class _RecordField(NamedTuple):
    fields: Fields
    name: str

    @property
    def cell(self) -> Cell:
        return self.fields.cell(self.name)

    @property
    def is_required(self) -> bool:
        return self.fields.is_required(self.name)


def _record_field(value: Code, key: ast.expr) -> _RecordField | None:
    """Return the field that a key names, if the value is a dict that becomes an object."""
    atoms = value.type.without_none.atoms
    name = displays.field_name(key)
    if name is None or len(atoms) != 1:
        return None
    (atom,) = atoms
    if atom.fields is None or atom.fields.record is None:
        return None
    keys, _ = atom.cells
    keys.add(STR)
    return _RecordField(atom.fields, name)


def _field_text(context: Context, value: Code, name: str) -> str:
    record = casts.non_null(casts.typed(context, value)).primary
    return f"{record}.{name}" if is_identifier(name) else f"{record}[{quoted(name)}]"


def subscript(context: Context, node: ast.Subscript) -> Code:
    value = context.expression(node.value)
    if field := _record_field(value, node.slice):
        if field.is_required:
            text = _field_text(context, value, field.name)
        else:
            text = call_text("py.field", casts.non_null(value).text, quoted(field.name))
        return Code(text, field.cell.type)
    container = value.type.without_none
    index = _literal_index(node.slice)
    if index is not None and len(container.atoms) == 1 and container.kind == "tuple":
        return _tuple_item(context, node, value, index)
    if _is_within_list(context, node, value):
        item = f"{casts.typed(context, value).primary}[{index}]"
        return Code(item, container.cells[0].type)
    return _call_operator(context, node, "get", value)


def _is_within_list(context: Context, node: ast.Subscript, value: Code) -> bool:
    index = _literal_index(node.slice)
    if index is None or value.type.kind != "list":
        return False
    return 0 <= index < bounds.least_length(context, node.value)


def _literal_index(node: ast.expr) -> int | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        index = _literal_index(node.operand)
        return None if index is None else -index
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    return None


def _tuple_item(context: Context, node: ast.Subscript, value: Code, index: int) -> Code:
    cells = value.type.without_none.cells
    if not -len(cells) <= index < len(cells):
        raise Refusal(node, f"the tuple has no item {index}", "correct the index")
    items = casts.non_null(casts.typed(context, value))
    return Code(f"{items.primary}[{index % len(cells)}]", cells[index].type)


def _call_operator(
    context: Context, node: ast.Subscript, verb: str, value: Code, *more: Argument
) -> Code:
    """Translate a subscript by the table's `operator.getitem`, `operator.setslice` and so on."""
    container = Argument.translated(node.value, value)
    if not isinstance(node.slice, ast.Slice):
        index = Argument.translated(node.slice, context.expression(node.slice))
        return library.call(context, node, f"operator.{verb}item", [container, index, *more])
    arguments = [container, *more]
    limits = {"start": node.slice.lower, "stop": node.slice.upper, "step": node.slice.step}
    for keyword, bound in limits.items():
        if bound and not is_none(bound):
            arguments.append(Argument(bound, context.expression, keyword))
    return library.call(context, node, f"operator.{verb}slice", arguments)


def assign(context: Context, node: ast.Subscript, new: Code) -> str:
    value = context.expression(node.value)
    if field := _record_field(value, node.slice):
        new = conversions.store(context, new, field.cell, node)
        return f"{_field_text(context, value, field.name)} = {new.text}"
    if _is_within_list(context, node, value):
        new = conversions.store(context, new, value.type.cells[0], node)
        return f"{value.primary}[{_literal_index(node.slice)}] = {new.text}"
    return _call_operator(context, node, "set", value, Argument.translated(node, new)).bare


def delete(context: Context, node: ast.Subscript) -> str:
    return _call_operator(context, node, "del", context.expression(node.value)).bare


def contains(context: Context, container: Argument, item: Argument) -> Code:
    if field := _record_field(container.code, item.node):
        field.fields.cell(field.name)  # the object's type needs the key, even if nothing sets it
        record = casts.non_null(container.code)
        return Code(call_text("Object.hasOwn", record.text, quoted(field.name)), BOOL)
    return library.call(context, container.node, "operator.contains", [container, item])


def record_get(context: Context, value: Code, node: ast.Call) -> Code | None:
    """Translate `value.get(...)`, or return None unless the value is read as an object."""
    if not node.args or node.keywords:
        return None
    field = _record_field(value, node.args[0])
    if field is None:
        return None
    found = Code(_field_text(context, value, field.name), field.cell.type)
    default = context.expression(node.args[1]) if len(node.args) > 1 else NULL
    result = untyped.union(context, found.type, default.type)
    if result is ANY:
        field.cell.expose()
    default = untyped.convert_for(context, default, result, node)
    if field.is_required:
        return found if found.type.atoms else found._replace(type=result)
    if found.type.kinds & {"None", "Any"}:  # ?? would replace a null that is there
        return Code(call_text("py.either", found.text, default.text), result)
    text = f"{found.text} ?? {default.operand(Precedence.UNARY)}"
    return Code(text, result, Precedence.CONDITIONAL)
