"""Make paths follow a move, also where they are written a segment at a time."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeGuard

import libcst as cst
from libcst.helpers import get_full_name_for_node

Moved = Callable[[str], str]
_JOINING_FUNCTIONS = ("Path", "path.join", ".joinpath")


def parts(node: cst.CSTNode) -> list[cst.CSTNode]:
    """Return the children that are rewritten as parts of this path, and not by themselves."""
    if _is_division(node):
        children: list[cst.CSTNode] = [
            side for side in (node.left, node.right) if _is_path_literal(side)
        ]
        if _continues_division(node.left):
            children.append(node.left)
        return children
    if _is_joining_call(node):
        return [argument.value for argument in node.args if _is_path_literal(argument.value)]
    return []


def rewrite(node: cst.CSTNode, moved: Moved) -> cst.CSTNode:
    if _is_division(node):
        return _rewrite_division(node, moved)
    if _is_joining_call(node):
        return _rewrite_call(node, moved)
    if _is_path_literal(node):
        return _rewrite_literals([node], moved)[0]
    if isinstance(node, cst.FormattedString) and node.parts:
        first, *rest = node.parts
        if isinstance(first, cst.FormattedStringText):
            return node.with_changes(parts=[first.with_changes(value=moved(first.value)), *rest])
    return node


def _is_division(node: cst.CSTNode) -> TypeGuard[cst.BinaryOperation]:
    return isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Divide)


def _continues_division(left: cst.CSTNode) -> TypeGuard[cst.BinaryOperation]:
    return _is_division(left) and not left.lpar


def _is_joining_call(node: cst.CSTNode) -> TypeGuard[cst.Call]:
    if not isinstance(node, cst.Call):
        return False
    if any(argument.keyword or argument.star for argument in node.args):
        return False
    return (get_full_name_for_node(node.func) or "").endswith(_JOINING_FUNCTIONS)


def _is_path_literal(node: cst.CSTNode) -> TypeGuard[cst.SimpleString]:
    """Return whether a node is text of one line without escapes, which is how paths are written."""
    if not isinstance(node, cst.SimpleString) or "b" in node.prefix:
        return False
    return "\\" not in node.raw_value and "\n" not in node.raw_value


def _rewrite_segments(
    segments: Sequence[cst.BaseExpression], moved: Moved
) -> list[cst.BaseExpression]:
    """Rewrite each run of literals among the segments of a path."""
    rewritten: list[cst.BaseExpression] = []
    for is_literal, run in groupby(segments, _is_path_literal):
        if is_literal:
            literals = [cst.ensure_type(node, cst.SimpleString) for node in run]
            rewritten += _rewrite_literals(literals, moved)
        else:
            rewritten += run
    return rewritten


def _rewrite_literals(literals: list[cst.SimpleString], moved: Moved) -> list[cst.SimpleString]:
    old = "/".join(literal.raw_value for literal in literals)
    new = moved(old)
    if new == old:
        return literals
    is_split = len(literals) > 1 and not new.startswith("/")
    texts = new.split("/") if is_split else [new]
    first = literals[0]
    return [
        first.with_changes(value=f"{first.prefix}{first.quote}{text}{first.quote}")
        for text in texts
    ]


def _rewrite_division(node: cst.BinaryOperation, moved: Moved) -> cst.BaseExpression:
    """Rewrite a chain such as `root / "a" / "b"`."""
    divisions = [node]
    while _continues_division(left := divisions[0].left):
        divisions.insert(0, left)
    old = [divisions[0].left] + [division.right for division in divisions]
    new = _rewrite_operands(old, moved)
    if len(new) == len(old) and all(map(cst.CSTNode.deep_equals, new, old)):
        return node
    result, *operands = new
    for index, operand in enumerate(operands):
        # An added segment is spaced like the last one.
        model = divisions[min(index, len(divisions) - 1)]
        result = cst.BinaryOperation(result, model.operator, operand)
    return result.with_changes(lpar=node.lpar, rpar=node.rpar)


def _rewrite_operands(operands: list[cst.BaseExpression], moved: Moved) -> list[cst.BaseExpression]:
    first, *rest = operands
    if _is_joining_call(first) and len(first.args) == 1 and _is_path_literal(first.args[0].value):
        # In Path("a") / "b", the argument is the first segment.
        argument = first.args[0]
        new_value, *new_rest = _rewrite_segments([argument.value, *rest], moved)
        return [first.with_deep_changes(argument, value=new_value), *new_rest]
    return _rewrite_segments(operands, moved)


def _rewrite_call(node: cst.Call, moved: Moved) -> cst.Call:
    """Rewrite a call such as `Path(root, "a", "b")`, and keep its commas and spacing."""
    values = _rewrite_segments([argument.value for argument in node.args], moved)
    if not values:
        return node
    *leading, last = node.args
    arguments = []
    for index, value in enumerate(values[:-1]):
        model = leading[min(index, len(leading) - 1)]
        arguments.append(model.with_changes(value=value))
    arguments.append(last.with_changes(value=values[-1]))
    return node.with_changes(args=arguments)
