"""Which indexes are sure to be in their list, so that JavaScript's `items[0]` will do."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from transform.port.model import syntax
from transform.port.model.source import FunctionNode, attribute_name, plain_name
from transform.port.translate.context import Context

_SPLITTERS = ("split", "rsplit")
_MAKE_A_NEW_LIST = (*_SPLITTERS, "splitlines", "findall")
_EXITS = ast.Continue | ast.Break | ast.Return | ast.Raise


def least_length(context: Context, items: ast.expr) -> int:
    """Return how many items a list is sure to have, where this expression names it."""
    function = context.frame.node
    if not context.program.member_names.isdisjoint(_MAKE_A_NEW_LIST):
        return 0  # a ported method of such a name promises nothing
    if not isinstance(items, ast.Name):
        return _least_when_made(items)
    if not isinstance(function, FunctionNode):
        return 0
    parents = _parents_in(function)
    made = _only_value(items.id, function)
    if made is None:
        return 0
    lengths = [_least_when_made(made)]
    for test, outcome in _tests_passed(items, parents):
        if test.lineno > made.lineno:  # an earlier one saw the list of the loop's last round
            lengths.append(_least_if(test, items.id, outcome=outcome))
    return max(lengths)


@lru_cache(maxsize=1)
def _parents_in(function: FunctionNode) -> dict[ast.AST, ast.AST]:
    return {child: node for node in syntax.walk(function) for child in syntax.children(node)}


def _least_when_made(node: ast.expr) -> int:
    """Splitting at a separator gives one part at least, while `"".split()` gives none."""
    if isinstance(node, ast.Call) and attribute_name(node.func) in _SPLITTERS and node.args:
        separator = node.args[0]
        return int(isinstance(separator, ast.Constant) and isinstance(separator.value, str))
    return 0


@lru_cache(maxsize=16)
def _only_value(name: str, function: FunctionNode) -> ast.expr | None:
    """Return the new list that a variable is set to, if nothing else can change its length."""
    values = []
    for node, parent in _parents_in(function).items():
        if isinstance(node, ast.arg) and node.arg == name:
            return None
        if isinstance(node, ast.Global | ast.Nonlocal) and name in node.names:
            return None
        if plain_name(node) != name:
            continue
        if isinstance(parent, ast.Assign) and parent.targets == [node]:
            values.append(parent.value)
        elif not _keeps_length(node, parent):
            return None
    return values[0] if len(values) == 1 and _is_new_list(values[0]) else None


def _is_new_list(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return attribute_name(node.func) in _MAKE_A_NEW_LIST
    return isinstance(node, ast.List | ast.ListComp)


def _keeps_length(use: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Subscript):
        sets_one_item = isinstance(parent.ctx, ast.Store) and isinstance(parent.slice, ast.Constant)
        return isinstance(parent.ctx, ast.Load) or sets_one_item
    if isinstance(parent, ast.Call):
        return plain_name(parent.func) == "len"
    if isinstance(parent, ast.If | ast.IfExp):
        return use is parent.test
    return isinstance(parent, ast.UnaryOp)


def _tests_passed(
    node: ast.AST, parents: dict[ast.AST, ast.AST]
) -> Iterator[tuple[ast.expr, bool]]:
    """Yield each test on the way to a node, with its outcome."""
    while parent := parents.get(node):
        if isinstance(parent, ast.Lambda | ast.GeneratorExp):  # it may run later
            return
        if isinstance(parent, ast.IfExp) and node is not parent.test:
            yield parent.test, node is parent.body
        elif isinstance(parent, ast.If) and node is not parent.test:
            yield parent.test, node in parent.body
        elif isinstance(parent, ast.BoolOp) and isinstance(node, ast.expr):
            for earlier in parent.values[: parent.values.index(node)]:
                yield earlier, isinstance(parent.op, ast.And)
        for statement in _statements_before(node, parent):
            if isinstance(statement, ast.If) and isinstance(statement.body[-1], _EXITS):
                yield statement.test, False
        if isinstance(parent, FunctionNode):
            return
        node = parent


def _statements_before(node: ast.AST, parent: ast.AST) -> list[ast.stmt]:
    body = getattr(parent, "body", None)
    return body[: body.index(node)] if isinstance(body, list) and node in body else []


def _least_if(test: ast.expr, name: str, *, outcome: bool) -> int:
    """Return the length that a list has at least, if a test has this outcome."""
    match test:
        case ast.Name(id=tested) if tested == name:
            return int(outcome)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _least_if(operand, name, outcome=not outcome)
        case ast.BoolOp(op=operator, values=values) if isinstance(operator, ast.And) == outcome:
            return max(_least_if(value, name, outcome=outcome) for value in values)
        case ast.Compare(ops=[operator], comparators=[ast.Constant(value=int(limit))]):
            if ast.unparse(test.left) != f"len({name})":
                return 0
            if isinstance(operator, ast.Gt if outcome else ast.LtE):
                return limit + 1
            if isinstance(operator, (ast.GtE, ast.Eq) if outcome else (ast.Lt, ast.NotEq)):
                return limit
    return 0
