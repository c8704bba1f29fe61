"""Parsed values that remember where they stand in their text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from transform.core import limits
from transform.core.diagnostics import user_error

Value = Any
"""What JSON can hold."""


@dataclass(slots=True)
class Node:
    value: Value
    start: int
    end: int
    line: int = 0
    head: int = 0
    """Where the entry begins: at its key in a mapping, otherwise at its value."""
    bracketed: bool = False
    children: dict[str | int, "Node"] = field(default_factory=dict)

    def add_child(self, key: str | None, child: "Node") -> None:
        """Add an entry to this mapping, or with no key an item to this list."""
        if key is None:
            self.children[len(self.value)] = child
            self.value.append(child.value)
        elif key in self.children:
            raise user_error(f'the key "{key}" appears twice', "keep one", line=child.line)
        else:
            self.children[key] = child
            self.value[key] = child.value

    def at(self, path: Iterable[str | int]) -> "Node":
        """The deepest node along a path. Steps that the text lacks are passed over."""
        node = self
        for step in path:
            node = node.children.get(step, node)
        return node


def check_depth(depth: int, line: int) -> None:
    if depth > limits.NESTING:
        raise user_error(
            f"is nested more than {limits.NESTING} levels deep", "flatten it", line=line
        )
