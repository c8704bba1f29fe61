"""Displays, which is Python's word for lists, tuples, sets and dicts that are written out."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from transform.port.code import Code, array_text, call_text, object_text
from transform.port.layout import NEWLINE
from transform.port.model.source import Refusal, last_line, literal_text
from transform.port.model.types import ANY, Cell, Fields, make_type
from transform.port.quoting import object_entry
from transform.port.translate import casts, conversions, interfaces, iteration, untyped
from transform.port.translate.context import Context, require_inferred

_RESERVED_KEYS = ("constructor", "toString", "valueOf", "hasOwnProperty", "repr", "toJSON")

_DictEntry = tuple[ast.expr | None, ast.expr]
"""An entry is a key and a value. In `**value` there is no key."""


def with_comments(context: Context, node: ast.expr, translate: Callable[[], str]) -> str:
    """Translate one item of a list, below the comments that stand above it or beside it."""
    if not context.comments:
        return translate()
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


def _array(context: Context, nodes: Sequence[ast.expr], cells: Sequence[Cell]) -> Code:
    """Return an array literal that has no type yet. Each item flows into its cell."""
    items: list[Code] = []

    def translate(node: ast.expr, cell: Cell) -> str:
        if isinstance(node, ast.Starred):
            spread = iteration.iterate(context, context.expression(node.value), node)
            spread = untyped.store_items(context, spread, cell, node)
            item = Code(f"...{spread.stream}", spread.item)
        else:
            item = conversions.store(context, context.expression(node), cell, node)
        items.append(item)
        return item.text

    texts = [
        with_comments(context, node, partial(translate, node, cell))
        for node, cell in zip(nodes, cells, strict=True)
    ]
    needs_context = not items or any(item.needs_context for item in items)
    return Code(array_text(texts), ANY, needs_context=needs_context)


def _of_like_items(context: Context, kind: str, node: ast.List | ast.Tuple | ast.Set) -> Code:
    result = context.container(kind, node)
    array = _array(context, node.elts, result.cells * len(node.elts))
    return array._replace(type=result)


def list_(context: Context, node: ast.List) -> Code:
    return _of_like_items(context, "list", node)


def tuple_(context: Context, node: ast.Tuple) -> Code:
    if not node.elts or any(isinstance(item, ast.Starred) for item in node.elts):
        return _of_like_items(context, "tuples", node)
    cells = [context.solver.cell((node, index)) for index in range(len(node.elts))]
    array = _array(context, node.elts, cells)
    return Code(array.text, make_type("tuple", *cells), needs_context=True)


def set_(context: Context, node: ast.Set) -> Code:
    array = _of_like_items(context, "set", node)
    conversions.check_key(array.type.cells[0].type, node)
    return Code(call_text(f"new {context.spell(array.type)}", array.text), array.type)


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
        fields.add_key(name)  # this fixes the order of the fields in the object's type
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
    conversions.check_key(key.type, key_node)
    key = conversions.store(context, key, keys, key_node)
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
        for own, spread in zip((keys, values), code.type.cells, strict=True):
            own.copy_from(spread)
    else:
        raise Refusal(node, "only a dict can be unpacked with **")
    return f"...{code.text}"
