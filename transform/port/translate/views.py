"""Views and iterators such as `keys()` and `zip()`. The port makes a list of each at once."""

import ast

from transform.port.model import syntax
from transform.port.model.source import Refusal, attribute_name, last_name
from transform.port.model.types import Type
from transform.port.translate.context import Context

_OF_A_DICT = ("keys", "values", "items")
_ITERATORS = ("zip", "map", "filter", "enumerate", "reversed")


def check_printed(value: Type, node: ast.AST) -> None:
    if isinstance(node, ast.Call) and value.kind == "list":
        function = last_name(node.func)
        if function in (*_OF_A_DICT, *_ITERATORS, "range"):
            cause = f"printing what {function}() gives cannot be ported"
            raise Refusal(node, cause, "print a list of it")


def check_stored(context: Context, target: ast.Name, node: ast.expr) -> None:
    """Refuse a view, which follows its dict, and an iterator whose second use finds it empty."""
    if not isinstance(node, ast.Call):
        return
    method = attribute_name(node.func)
    is_view = method in _OF_A_DICT and method not in context.program.member_names
    is_iterator = context.library_name(node.func) in _ITERATORS
    if is_view or (is_iterator and _is_read_twice(target.id, context.frame.node)):
        cause = f"keeping what {last_name(node.func)}() gives cannot be ported"
        context.refuse(Refusal(node, cause, "keep a list of it", is_final=True))


def _is_read_twice(name: str, scope: ast.AST) -> bool:
    mentions = [
        node for node in syntax.walk(scope) if isinstance(node, ast.Name) and node.id == name
    ]
    return sum(isinstance(node.ctx, ast.Load) for node in mentions) > 1
