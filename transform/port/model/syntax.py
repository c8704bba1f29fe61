"""Walking a syntax tree, without the nodes for operators and for `Load` and `Store`.

Those are a third of all nodes, and the walkers of `ast` also try each field that holds a name.
"""

import ast
from collections.abc import Iterator
from functools import cache

_Leaf = ast.Name | ast.Constant
_FIELDS_OF_NO_INTEREST = ("ctx", "op", "ops", "attr", "arg", "type_comment")


@cache
def _fields_with_children(fields: tuple[str, ...]) -> list[str]:
    return [name for name in fields if name not in _FIELDS_OF_NO_INTEREST]


def children(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, _Leaf):
        return []
    found = []
    for name in _fields_with_children(node._fields):
        value = getattr(node, name, None)
        if isinstance(value, ast.AST):
            found.append(value)
        elif isinstance(value, list):
            found += [item for item in value if isinstance(item, ast.AST)]
    return found


def levels(root: ast.AST) -> Iterator[list[ast.AST]]:
    """Yield the root, then its children, then theirs, and so on."""
    level = [root]
    while level:
        yield level
        level = [child for node in level for child in children(node)]


def walk(root: ast.AST) -> Iterator[ast.AST]:
    """Yield all nodes in the order of `ast.walk`."""
    for level in levels(root):
        yield from level
