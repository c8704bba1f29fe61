"""Subscripts, slices and `in`. A dict with literal keys is read as an object."""

import ast

from transform.port.code import Code, Precedence, called, key, quoted
from transform.port.model.source import Refusal, is_none
from transform.port.model.types import BOOL, NONE, STR, Fields, join
from transform.port.translate import conversions, displays, library
from transform.port.translate.context import Context
from transform.port.translate.matching import Argument


def _record(value: Code, index: ast.expr) -> tuple[Fields, str] | None:
    atoms, name = value.type.present.atoms, displays.field_name(index)
    fields = atoms[0].fields if len(atoms) == 1 else None
    if name is None or fields is None or fields.record is None:
        return None
    atoms[0].cells[0].add(STR)
    return fields, name


def _dotted(context: Context, value: Code, name: str) -> str:
    written = f".{name}" if key(name) == name else f"[{quoted(name)}]"
    return conversions.present(conversions.typed(context, value)).tight + written


def _is_required(fields: Fields, name: str) -> bool:
    return name in (fields.root.required or ())


def subscript(context: Context, node: ast.Subscript) -> Code:
    value = context.expression(node.value)
    if record := _record(value, node.slice):
        fields, name = record
        if _is_required(fields, name):
            return Code(_dotted(context, value, name), fields.cell(name).type)
        text = called("py.field", conversions.present(value).text, quoted(name))
        return Code(text, fields.cell(name).type)
    atoms, index = value.type.present.atoms, _position(node.slice)
    if len(atoms) == 1 and atoms[0].kind == "tuple" and index is not None:
        if not -len(atoms[0].cells) <= index < len(atoms[0].cells):
            raise Refusal(node, f"the tuple has no item {index}", "correct the index")
        whole = conversions.present(conversions.typed(context, value))
        return Code(f"{whole.tight}[{index % len(atoms[0].cells)}]", atoms[0].cells[index].type)
    return _by_table(context, node, "get", value)


def _position(node: ast.expr) -> int | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return (inner := _position(node.operand)) and -inner
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None


def _by_table(
    context: Context, node: ast.Subscript, verb: str, value: Code, *more: Argument
) -> Code:
    receiver, index = library.given(node.value, value), node.slice
    if not isinstance(index, ast.Slice):
        passed = [receiver, library.given(index, context.expression(index)), *more]
        return library.call(context, node, f"operator.{verb}item", passed)
    bounds = {"start": index.lower, "stop": index.upper, "step": index.step}
    named = [
        Argument(n, context.expression, name) for name, n in bounds.items() if n and not is_none(n)
    ]
    return library.call(context, node, f"operator.{verb}slice", [receiver, *more, *named])


def assign(context: Context, node: ast.Subscript, new: Code) -> str:
    value = context.expression(node.value)
    if record := _record(value, node.slice):
        fields, name = record
        new = conversions.stored(context, new, fields.cell(name), node)
        return f"{_dotted(context, value, name)} = {new.text}"
    return _by_table(context, node, "set", value, library.given(node, new)).bare


def delete(context: Context, node: ast.Subscript) -> str:
    return _by_table(context, node, "del", context.expression(node.value)).bare


def contains(context: Context, container: Argument, item: Argument) -> Code:
    if record := _record(container.code, item.node):
        whole = conversions.present(container.code)
        record[0].cell(record[1])
        return Code(called("Object.hasOwn", whole.text, quoted(record[1])), BOOL)
    return library.call(context, container.node, "operator.contains", [container, item])


def get(context: Context, value: Code, node: ast.Call) -> Code | None:
    """`value.get(...)`, if the value is read as an object."""
    if not node.args or node.keywords or not (record := _record(value, node.args[0])):
        return None
    fields, name = record
    found = Code(_dotted(context, value, name), fields.cell(name).type)
    default = context.expression(node.args[1]) if node.args[1:] else Code("null", NONE)
    result = join(found.type, default.type)
    if _is_required(fields, name):
        return found._replace(type=found.type if found.type.atoms else result)
    if "None" in found.type.kinds or "Any" in found.type.kinds:
        return Code(called("py.either", found.text, default.text), result)
    return Code(f"{found.text} ?? {default.at(Precedence.UNARY)}", result, Precedence.CONDITIONAL)
