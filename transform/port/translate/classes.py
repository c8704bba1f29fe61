"""Classes and enumerations."""

import ast
from functools import partial
from itertools import takewhile

from transform.port.code import Code, call_text
from transform.port.layout import braced, join_paragraphs
from transform.port.model.source import unsupported, without_docstring
from transform.port.model.symbols import Attribute, Class, Function
from transform.port.model.types import INT
from transform.port.quoting import quoted
from transform.port.translate import blocks, control, data_classes, functions, variables
from transform.port.translate.context import Context

_RESERVED_STATIC_NAMES = ("name", "length", "prototype", "fields")


def statement(context: Context, node: ast.ClassDef) -> str:
    if node.name in context.module.aliases:
        return ""
    class_ = context.module.symbols.get(node.name)
    if not isinstance(class_, Class) or class_.node is not node:
        raise unsupported(node, "a class that is nested or defined twice", "move or rename it")
    if class_.is_enum:
        _check_enum(context, class_)
    body = _body(context, class_)
    export = variables.export_keyword(context, class_)
    header = f"{export}class {context.reference(class_)}{_extends(context, class_)}"
    return functions.documented(node, braced(header, body))


def _body(context: Context, class_: Class) -> str:
    """Return the members of a class. Those that the port adds go before the first method."""
    statements = without_docstring(class_.node.body)
    before_methods = list(takewhile(lambda node: node not in class_.methods, statements))
    translate = partial(_member, context, class_)
    return join_paragraphs(
        blocks.commented(context, before_methods, translate),
        _instance_fields(context, class_),
        data_classes.added_members(context, class_) if class_.is_dataclass else "",
        blocks.commented(context, statements[len(before_methods) :], translate),
    )


def _extends(context: Context, class_: Class) -> str:
    if class_.base:
        return f" extends {context.reference(class_.base)}"
    if class_.is_enum:
        return f" extends py.Enum<{context.spell(context.enum_values(class_).type)}>"
    if class_.library_base:
        return f" extends py.{class_.library_base}"
    return ""


def _member(context: Context, class_: Class, node: ast.stmt) -> str:
    if node in class_.methods:
        return functions.latest_text(context, class_.methods[node])
    if isinstance(node, ast.Pass):
        return ""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return control.expression(context, node)
    attribute = class_.attributes.get(node)
    if attribute is None:
        raise unsupported(node, "this statement in a class")
    if attribute.name == "__slots__":
        return ""
    if class_.is_enum:
        return _enum_member(context, attribute, node)
    if attribute.is_static and attribute.name in _RESERVED_STATIC_NAMES:
        raise unsupported(node, f'a class attribute called "{attribute.name}"', "rename it")
    return _attribute(context, attribute)


def _attribute(context: Context, attribute: Attribute) -> str:
    initializer = ""
    if attribute.value and not data_classes.is_set_by_constructor(context, attribute):
        initializer = f" = {data_classes.default(context, attribute, attribute.value).text}"
    name = context.names.member(attribute.name)
    declared = context.spell(attribute.cell.type)
    if attribute.is_static:
        return f"static {name}: {declared}{initializer};"
    if initializer:
        return f"{name}: {declared}{initializer};"
    base = attribute.owner.base
    if base and base.member(attribute.name):
        return f"declare {name}: {declared};"
    return f"{name}!: {declared};"


def _instance_fields(context: Context, class_: Class) -> str:
    """Declare the attributes that only methods set, with "!" if the constructor may not."""
    init = class_.members.get("__init__")
    always_set: set[str] = set()
    if isinstance(init, Function):
        always_set = context.module.scopes.usage(init.node.body).sets
    fields = []
    for name, member in class_.members.items():
        if isinstance(member, Attribute) and member.node is None:
            mark = "" if f"self.{name}" in always_set else "!"
            fields.append(f"{context.names.member(name)}{mark}: {context.spell(member.cell.type)};")
    return "\n".join(fields)


def _check_enum(context: Context, class_: Class) -> None:
    """Refuse an Enum unless all its values are auto(), or all are written out and differ."""
    values = [member.value for member in class_.attributes.values()]
    if all(_is_auto(context, value) for value in values):
        return
    distinct = {ast.dump(value) for value in values if value and not _is_auto(context, value)}
    if len(distinct) < len(values):
        raise unsupported(class_.node, "an Enum with aliases, or with auto() beside values,")


def _is_auto(context: Context, value: ast.expr | None) -> bool:
    return isinstance(value, ast.Call) and context.library_name(value.func) == "enum.auto"


def _enum_member(context: Context, attribute: Attribute, node: ast.stmt) -> str:
    enum = attribute.owner
    if attribute.value and not _is_auto(context, attribute.value):
        value = context.expression(attribute.value)
    else:
        position = list(enum.attributes).index(node) + 1
        value = Code(str(position), INT)
    context.enum_values(enum).add(value.type)
    instance = call_text(f"new {context.reference(enum)}", quoted(attribute.name), value.text)
    return f"static readonly {context.names.member(attribute.name)} = {instance};"
