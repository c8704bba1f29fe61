"""What @dataclass adds to a class. The constructor takes one object of fields."""

import ast
from collections.abc import Sequence

from transform.port.code import Code, called, entry, quoted
from transform.port.layout import braced, lines, listed, paragraphs
from transform.port.model.source import unsupported
from transform.port.model.symbols import Attribute, Class, LibraryName
from transform.port.spelling import Shape
from transform.port.translate import conversions, lambdas
from transform.port.translate.context import Context

_EMPTY = ("list", "dict", "set")


def additions(context: Context, each: Class) -> str:
    base = each.base
    if base and (not base.is_dataclass or base.member("__post_init__") or each.origin):
        raise unsupported(each.node, "a dataclass whose base is not a plain dataclass")
    return paragraphs(
        _field_table(context, each) if each.is_inspected else "",
        "static readonly isOrdered = true;" if each.is_ordered else "",
        "" if "__init__" in each.members else _constructor(context, each),
    )


def _option(context: Context, node: ast.expr | None) -> ast.keyword | None:
    """The one argument of `field(...)`."""
    if not isinstance(node, ast.Call) or context.symbol(node.func) != LibraryName(
        "dataclasses.field"
    ):
        return None
    if [keyword.arg for keyword in node.keywords] not in (["default"], ["default_factory"]):
        raise unsupported(node, "a field with other options than one default")
    return node.keywords[0]


def is_made_late(context: Context, attribute: Attribute) -> bool:
    """A factory may have an effect, so it runs only if the field is not given."""
    option = _option(context, attribute.value)
    is_factory = option is not None and option.arg == "default_factory"
    return is_factory and option is not None and ast.unparse(option.value) not in _EMPTY


def default(context: Context, attribute: Attribute, node: ast.expr) -> Code:
    """The value that a class's body gives an attribute. It may name those above it."""
    if option := _option(context, node):
        is_factory = option.arg == "default_factory"
        node = lambdas.called_without_arguments(option.value) if is_factory else option.value
    with context.nested():
        statics = (each for each in attribute.owner.attributes.values() if each.is_static)
        context.scope.update({each.name: each for each in statics if each is not attribute})
        return conversions.stored(context, context.expression(node), attribute.cell, node)


def _field_table(context: Context, each: Class) -> str:
    rows = []
    for field in each.fields():
        shape = conversions.shape(context, field.cell.type, field.node or each.node)
        about = filter(None, [quoted(field.name), shape])
        rows.append(entry(context.names.member(field.name), listed("[", about, "]")))
    return f"static readonly fields: py.Fields = {listed('{', rows, '}')};"


def _constructor(context: Context, each: Class) -> str:
    required, late = [], []
    for field in each.fields():
        name = context.names.member(field.name)
        if field.value is None:
            required.append(quoted(name))
        elif field.owner is each and is_made_late(context, field):
            value = default(context, field, field.value)
            late.append(f"if (init.{name} === undefined) this.{name} = {value.text};")
    body = lines(
        "super(init);" if each.base else "super();" if each.library_base else "",
        "Object.assign(this, init);",
        *late,
        "this._postInit();" if "__post_init__" in each.members else "",
    )
    own = context.reference(each)
    given = f"py.Init<{own}, {' | '.join(required)}>" if required else f"Partial<{own}> = {{}}"
    return braced(called("constructor", f"init: {given}"), body)


def spread_inspection(classes: Sequence[Class]) -> None:
    """To print or compare an instance is to do so with its fields, and maybe with a subclass's."""
    done: set[Class] = set()
    while pending := [each for each in classes if each.is_inspected and each not in done]:
        done.update(pending)
        for each in pending:
            Shape(each.instance)
            for field in each.fields():
                Shape(field.cell.type)
