"""This module defines parsed values that remember where they stand in their text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from transform.core import limits
from transform.core.diagnostics import user_error

Value = Any
"""A value is anything that JSON can hold."""


@dataclass(slots=True)
class Node:
    """A node is a value with its offsets in the text, and with the nodes of its entries."""

    value: Value
    start: int
    end: int
    line: int = 0
    head: int = 0
    """The entry begins here: at its key in a mapping, and otherwise at its value."""
    bracketed: bool = False
    """This is true of a collection that is written in brackets or braces."""
    children: dict[str | int, "Node"] = field(default_factory=dict)

    @classmethod
    def empty(cls) -> "Node":
        """Return the root of a document that holds no value."""
        return cls(None, start=0, end=0, line=1)

    @property
    def last_child(self) -> "Node":
        return next(reversed(self.children.values()))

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

    def at(self, keys: Iterable[str | int]) -> "Node":
        """Return the deepest node that the keys lead to. Keys that the text lacks are skipped."""
        node = self
        for key in keys:
            node = node.children.get(key, node)
        return node


def check_depth(depth: int, line: int) -> None:
    """Refuse a value that is nested too deeply."""
    if depth > limits.NESTING:
        raise user_error(
            f"is nested more than {limits.NESTING} levels deep", "flatten it", line=line
        )
