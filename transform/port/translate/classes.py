"""Classes and enumerations."""

import ast

from transform.port.code import Code, called, quoted
from transform.port.layout import braced, paragraphs
from transform.port.model.source import unsupported, without_docstring
from transform.port.model.symbols import Attribute, Class, Function, LibraryName
from transform.port.model.types import INT
from transform.port.translate import blocks, control, data_classes, functions, variables
from transform.port.translate.context import Context

_TAKEN_ON_A_CLASS = ("name", "length", "prototype", "fields")


def statement(context: Context, node: ast.ClassDef) -> str:
    each = context.module.symbols.get(node.name)
    if node.name in context.module.aliases:
        return ""
    if not isinstance(each, Class) or each.node is not node:
        raise unsupported(node, "a class that is nested or defined twice", "move or rename it")
    if each.origin == "Enum":
        _check_enum(context, each)
    body = without_docstring(node.body)
    start = next((index for index, member in enumerate(body) if member in each.methods), len(body))

    def members(nodes: list[ast.stmt]) -> str:
        return blocks.spaced(context, nodes, lambda member: _member(context, each, member))

    text = paragraphs(
        members(body[:start]),
        _instance_fields(context, each),
        data_classes.additions(context, each) if each.is_dataclass else "",
        members(body[start:]),
    )
    header = f"{variables.exported(context, each)}class {context.reference(each)}"
    return functions.documented(node, braced(header + _base(context, each), text))


def _base(context: Context, each: Class) -> str:
    if each.base:
        return f" extends {context.reference(each.base)}"
    if each.library_base == "Enum":
        return f" extends py.Enum<{context.spell(context.solver.cell(each).type)}>"
    return f" extends py.{each.library_base}" if each.library_base else ""


def _member(context: Context, each: Class, node: ast.stmt) -> str:
    if node in each.methods:
        return functions.finished(context, each.methods[node])
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return control.expression(context, node)
    attribute = each.attributes.get(node)
    if isinstance(node, ast.Pass) or (attribute and attribute.name == "__slots__"):
        return ""
    if attribute is None:
        raise unsupported(node, "this statement in a class")
    if each.origin == "Enum":
        return _enum_member(context, attribute, node)
    if attribute.is_static and attribute.name in _TAKEN_ON_A_CLASS:
        raise unsupported(node, f'a class attribute called "{attribute.name}"', "rename it")
    return _attribute(context, attribute)


def _attribute(context: Context, attribute: Attribute) -> str:
    name, base = context.names.member(attribute.name), attribute.owner.base
    value = None if data_classes.is_made_late(context, attribute) else attribute.value
    code = data_classes.default(context, attribute, value) if value else None
    declared = context.spell(attribute.cell.type)
    if attribute.is_static:
        return f"static {name}: {declared}{f' = {code.text}' if code else ''};"
    if code:
        return f"{name}: {declared} = {code.text};"
    is_inherited = base and base.member(attribute.name)
    return f"declare {name}: {declared};" if is_inherited else f"{name}!: {declared};"


def _check_enum(context: Context, each: Class) -> None:
    values = [member.value for member in each.attributes.values()]
    written = [value and ast.dump(value) for value in values if not _is_auto(context, value)]
    if written and (None in written or len(set(written)) < len(values)):
        raise unsupported(each.node, "an Enum with aliases, or with auto() beside values,")


def _is_auto(context: Context, value: ast.expr | None) -> bool:
    return isinstance(value, ast.Call) and context.symbol(value.func) == LibraryName("enum.auto")


def _enum_member(context: Context, attribute: Attribute, node: ast.stmt) -> str:
    each = attribute.owner
    if attribute.value and not _is_auto(context, attribute.value):
        value = context.expression(attribute.value)
    else:
        value = Code(str(list(each.attributes).index(node) + 1), INT)
    context.solver.cell(each).add(value.type)
    made = called(f"new {context.reference(each)}", quoted(attribute.name), value.text)
    return f"static readonly {context.names.member(attribute.name)} = {made};"


def _instance_fields(context: Context, each: Class) -> str:
    """Those that only methods set. "!" marks what the constructor may leave unset."""
    init = each.members.get("__init__")
    sure = context.module.scopes.usage(init.node.body).sets if isinstance(init, Function) else ()
    fields = []
    for name, member in each.members.items():
        if isinstance(member, Attribute) and member.node is None:
            written = context.names.member(name) + ("" if f"self.{name}" in sure else "!")
            fields.append(f"{written}: {context.spell(member.cell.type)};")
    return "\n".join(fields)
