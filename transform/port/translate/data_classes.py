"""What @dataclass adds to a class. The constructor takes one object of fields."""

import ast
from collections.abc import Sequence

from transform.port.code import Code, array_text, call_text, object_text
from transform.port.layout import braced, join_paragraphs
from transform.port.model.source import plain_name, unsupported
from transform.port.model.symbols import Attribute, Class
from transform.port.quoting import object_entry, quoted
from transform.port.shapes import mark_inspected
from transform.port.translate import conversions, lambdas, printing
from transform.port.translate.context import Context

_FACTORIES_WITHOUT_EFFECT = ("list", "dict", "set")


def added_members(context: Context, class_: Class) -> str:
    base = class_.base
    if base and (not base.is_dataclass or base.member("__post_init__") or class_.origin):
        raise unsupported(class_.node, "a dataclass whose base is not a plain dataclass")
    members = []
    if class_.is_inspected:
        members.append(_field_table(context, class_))
    if class_.is_ordered:
        members.append("static readonly isOrdered = true;")
    if "__init__" not in class_.members:
        members.append(_constructor(context, class_))
    return join_paragraphs(*members)


def _field_option(context: Context, node: ast.expr | None) -> ast.keyword | None:
    """Return the one argument of `field(...)`, or None for any other node."""
    if not isinstance(node, ast.Call) or context.library_name(node.func) != "dataclasses.field":
        return None
    if len(node.keywords) != 1 or node.keywords[0].arg not in ("default", "default_factory"):
        raise unsupported(node, "a field with other options than one default")
    return node.keywords[0]


def is_set_by_constructor(context: Context, attribute: Attribute) -> bool:
    """Return whether a field has a factory with effects, which may run only if it is not given."""
    option = _field_option(context, attribute.value)
    if option is None or option.arg != "default_factory":
        return False
    return plain_name(option.value) not in _FACTORIES_WITHOUT_EFFECT


def default(context: Context, attribute: Attribute, node: ast.expr) -> Code:
    """Translate the value that a class's body gives an attribute. It may name other attributes."""
    if option := _field_option(context, node):
        node = option.value
        if option.arg == "default_factory":
            node = lambdas.call_without_arguments(node)
    with context.nested_scope():
        for other in attribute.owner.attributes.values():
            if other.is_static and other is not attribute:
                context.scope[other.name] = other
        return conversions.store(context, context.expression(node), attribute.cell, node)


def _field_table(context: Context, class_: Class) -> str:
    """Return the member that tells the runtime each field's name in Python, and its shape."""
    entries = []
    for field in class_.fields():
        description = [quoted(field.name)]
        if shape := printing.shape(context, field.cell.type, field.node or class_.node):
            description.append(shape)
        entries.append(object_entry(context.names.member(field.name), array_text(description)))
    return f"static readonly fields: py.Fields = {object_text(entries)};"


def _constructor(context: Context, class_: Class) -> str:
    body = []
    if class_.base:
        body.append("super(init);")
    elif class_.library_base:
        body.append("super();")
    body.append("Object.assign(this, init);")
    required = []
    for field in class_.fields():
        name = context.names.member(field.name)
        if field.value is None:
            required.append(quoted(name))
        elif field.owner is class_ and is_set_by_constructor(context, field):
            value = default(context, field, field.value)
            body.append(f"if (init.{name} === undefined) this.{name} = {value.text};")
    if "__post_init__" in class_.members:
        body.append("this._postInit();")

    class_name = context.reference(class_)
    if required:
        parameter = f"init: py.Init<{class_name}, {' | '.join(required)}>"
    else:
        parameter = f"init: Partial<{class_name}> = {{}}"
    return braced(call_text("constructor", parameter), "\n".join(body))


def spread_inspection(classes: Sequence[Class]) -> None:
    """Mark as inspected the subclasses of each inspected class, and the classes of its fields."""
    done: set[Class] = set()
    while pending := [class_ for class_ in classes if class_.is_inspected and class_ not in done]:
        done.update(pending)
        for class_ in pending:
            mark_inspected(class_.instance)
            for field in class_.fields():
                mark_inspected(field.cell.type)
