"""Where to declare each variable: Python's belong to a function, TypeScript's to a block.

A name moves into the innermost blocks between which its value never passes. Each of those gets a
variable of its own, with its own type.
"""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from transform.port.model.source import target_names
from transform.port.model.usage import DataFlow, InnerBlock, NameUsage, inner_blocks


class Declaration(NamedTuple):
    name: str
    at: ast.AST
    """The variable is declared by this node if `is_inline`, and otherwise before it."""
    is_inline: bool
    is_constant: bool
    may_be_unset: bool = False


class Scopes:
    def __init__(self) -> None:
        self._flow = DataFlow()
        self._declarations: dict[ast.AST, list[Declaration]] = {}

    def usage(self, body: Iterable[ast.stmt]) -> NameUsage:
        return self._flow.of_body(body)

    def declarations_at(self, node: ast.AST) -> list[Declaration]:
        """Return what is declared at a statement, at a loop's target or at an except handler."""
        return self._declarations.get(node, [])

    def declare(
        self, body: list[ast.stmt], given: Iterable[str], pinned: Iterable[str] = ()
    ) -> None:
        """Declare the variables of a function or module, other than those `given`.

        The `pinned` names do not move into an inner block.
        """
        usage = self.usage(body)
        names = usage.stores.keys() - usage.outer - set(given)
        self._declare_in(body, names, pinned=usage.captured | set(pinned))

    def _declare_in(self, body: list[ast.stmt], names: set[str], pinned: set[str]) -> None:
        moving = names
        if names:
            staying = names & (pinned | self._names_at_this_level(body))
            self._declare_at_first_mention(body, staying, pinned)
            moving = names - staying
        for statement in body:
            for block in inner_blocks(statement):
                self._declare_in_block(block, moving)

    def _names_at_this_level(self, body: list[ast.stmt]) -> set[str]:
        """Return the names that a body uses itself, or whose value enters an inner block."""
        names: set[str] = set()
        for statement in body:
            names |= self._flow.header_mentions(statement)
            for block in inner_blocks(statement):
                names |= self.usage(block.body).needs - block.binds
        return names

    def _declare_at_first_mention(
        self, body: list[ast.stmt], names: set[str], pinned: set[str]
    ) -> None:
        first_mentions: dict[str, ast.stmt] = {}
        for statement in body:
            for name in self._flow.of_statement(statement).mentions & names:
                first_mentions.setdefault(name, statement)
        usage = self.usage(body)
        for name in sorted(names):
            statement = first_mentions.get(name, body[0])
            is_read_first = name in self._flow.of_statement(statement).needs
            is_inline = name in _declarable_names(statement) and not is_read_first
            self._add(
                Declaration(
                    name,
                    statement,
                    is_inline=is_inline,
                    is_constant=is_inline and usage.stores[name] == 1,
                    may_be_unset=name in usage.needs or name in pinned,
                )
            )

    def _declare_in_block(self, block: InnerBlock, names: set[str]) -> None:
        usage = self.usage(block.body)
        # Python deletes a handler's name at its end, so that always belongs to the block.
        is_handler = isinstance(block.owner, ast.ExceptHandler)
        bound = block.binds if is_handler else block.binds & names
        for name in sorted(bound):
            is_constant = usage.stores[name] == 0
            self._add(Declaration(name, block.owner, is_inline=True, is_constant=is_constant))
        self._declare_in(block.body, (names & usage.mentions) - bound, pinned=set())

    def _add(self, declaration: Declaration) -> None:
        self._declarations.setdefault(declaration.at, []).append(declaration)


def _declarable_names(node: ast.stmt) -> list[str]:
    """Return the names that a statement could declare as it sets them."""
    if isinstance(node, ast.AnnAssign) and node.value:
        return target_names(node.target)
    if isinstance(node, ast.With):
        return [name for item in node.items for name in target_names(item.optional_vars)]
    if isinstance(node, ast.Assign):
        return [name for target in node.targets for name in target_names(target)]
    return []
