"""Displays, which is Python's word for lists, tuples, sets and dicts that are written out."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from transform.port.code import Code, array_text, call_text, object_text
from transform.port.layout import NEWLINE
from transform.port.model.source import Refusal, last_line, literal_text
from transform.port.model.types import ANY, Cell, Fields, Type, make_type
from transform.port.quoting import object_entry
from transform.port.translate import casts, conversions, interfaces, iteration
from transform.port.translate.context import Context, require_inferred

_RESERVED_KEYS = ("constructor", "toString", "valueOf", "hasOwnProperty", "repr", "toJSON")

_DictEntry = tuple[ast.expr | None, ast.expr]
"""An entry is a key and a value. In `**value` there is no key."""


def with_comments(context: Context, node: ast.expr, translate: Callable[[], str]) -> str:
    """Translate one item of a list, below the comments that stand above it or beside it."""
    comments = context.take_comments(through=node.lineno - 1)
    text = translate()
    if _has_comment_beside(context, node):
        comments += context.take_comments(through=last_line(node))
    return NEWLINE.join([*comments, text])


def _has_comment_beside(context: Context, node: ast.expr) -> bool:
    if not context.comments or context.comments[0].line != last_line(node):
        return False
    line = context.module.lines[last_line(node) - 1].encode()  # columns count bytes
    return line[node.end_col_offset :].lstrip(b", ").startswith(b"#")


def _array(context: Context, nodes: Sequence[ast.expr]) -> tuple[Code, list[Type]]:
    """Return an array literal that has no type yet, and the types of its items."""
    items: list[Code] = []

    def translate(node: ast.expr) -> str:
        if isinstance(node, ast.Starred):
            spread = iteration.iterate(context, context.expression(node.value), node)
            item = Code(f"...{spread.stream}", spread.item)
        else:
            item = context.expression(node)
        items.append(item)
        return item.text

    texts = [with_comments(context, node, partial(translate, node)) for node in nodes]
    needs_context = not items or any(item.needs_context for item in items)
    array = Code(array_text(texts), ANY, needs_context=needs_context)
    return array, [item.type for item in items]


def list_(context: Context, node: ast.List) -> Code:
    array, items = _array(context, node.elts)
    return array._replace(type=context.container("list", node, *items))


def tuple_(context: Context, node: ast.Tuple) -> Code:
    array, items = _array(context, node.elts)
    if not items or any(isinstance(item, ast.Starred) for item in node.elts):
        return array._replace(type=context.container("tuples", node, *items))
    cells = [context.solver.holding((node, index), item) for index, item in enumerate(items)]
    return Code(array.text, make_type("tuple", *cells), needs_context=True)


def set_(context: Context, node: ast.Set) -> Code:
    array, items = _array(context, node.elts)
    result = context.container("set", node, *items)
    conversions.check_key(result.cells[0].type, node)
    return Code(call_text(f"new {context.spell(result)}", array.text), result)


def field_name(node: ast.expr | None) -> str | None:
    """Return the text of a key, or None unless it is a literal that an object can safely have."""
    name = literal_text(node)
    if name is None:
        return None
    # An object sorts keys that are numbers, and inherits the others.
    if name.isdigit() or name.startswith("__") or name in _RESERVED_KEYS:
        return None
    return name


def dict_(context: Context, node: ast.Dict) -> Code:
    return _dict(context, node, list(zip(node.keys, node.values, strict=True)))


def dict_of_keywords(context: Context, node: ast.Call) -> Code:
    entries: list[_DictEntry] = []
    for keyword in node.keywords:
        key = ast.copy_location(ast.Constant(keyword.arg), keyword) if keyword.arg else None
        entries.append((key, keyword.value))
    return _dict(context, node, entries)


def _dict(context: Context, node: ast.expr, entries: list[_DictEntry]) -> Code:
    keys = context.solver.cell((node, "key"))
    values = context.solver.cell((node, "value"))
    names = [field_name(key) for key, _ in entries]
    has_repeated_key = len(set(names)) < len(names)
    is_map = not names or None in names or has_repeated_key
    result = context.solver.dict_type(node, keys, values, is_map=is_map)
    fields = result.atoms[0].fields
    assert fields
    known_names = [name for name in names if name]
    for name in known_names:
        fields.cell(name)  # this fixes the order of the fields in the object's type
    fields.add_display(frozenset(known_names), interfaces.suggested_name(context, node))

    texts = []
    for key, value in entries:
        if key is None:
            translate = partial(_spread, context, value, keys, values)
        else:
            translate = partial(_entry, context, key, value, keys, fields)
        texts.append(with_comments(context, value, translate))
    if fields.record is not None:
        return Code(object_text(texts), result, needs_context=True)
    pairs = array_text(texts) if texts else ""
    return Code(call_text(f"new {context.spell(result)}", pairs), result)


def _entry(
    context: Context, key_node: ast.expr, value_node: ast.expr, keys: Cell, fields: Fields
) -> str:
    key = context.expression(key_node)
    keys.add(key.type)
    conversions.check_key(key.type, key_node)
    name = field_name(key_node) or ""
    value = context.expression(value_node)
    value = conversions.store(context, value, fields.cell(name), value_node)
    if fields.record is not None:
        return object_entry(name, value.text)
    return array_text([key.text, value.text])


def _spread(context: Context, node: ast.expr, keys: Cell, values: Cell) -> str:
    code = casts.non_null(context.expression(node))
    require_inferred(code.type)
    fields = code.type.atoms[0].fields
    if code.type is ANY:
        keys.add(ANY)
        values.add(ANY)
    elif fields and code.type.kind == "dict":
        fields.make_map()
        key_type, value_type = (cell.type for cell in code.type.cells)
        keys.add(key_type)
        values.add(value_type)
    else:
        raise Refusal(node, "only a dict can be unpacked with **")
    return f"...{code.text}"
