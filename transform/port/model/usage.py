"""Data flow: which names each statement reads, sets and captures."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from transform.port.model import syntax
from transform.port.model.source import (
    ComprehensionNode,
    FunctionNode,
    last_name,
    parameter_names,
    target_names,
)

_Jump = ast.Return | ast.Raise | ast.Break | ast.Continue
_CALL_BACK_AT_ONCE = ("sorted", "sort", "min", "max", "map", "filter", "sub")


@dataclass(slots=True)
class NameUsage:
    """A usage tells what a statement, or a run of them, does with names."""

    needs: set[str] = field(default_factory=set)
    """These are read where they may not have been set yet."""
    sets: set[str] = field(default_factory=set)
    """These are set on every path. An attribute of a name counts, as "self.size"."""
    stores: Counter[str] = field(default_factory=Counter)
    """This counts the assignments to each name."""
    mentions: set[str] = field(default_factory=set)
    captured: set[str] = field(default_factory=set)
    """An inner function uses these, at a time that cannot be told."""
    outer: set[str] = field(default_factory=set)
    """These are named by `global` or `nonlocal`."""
    short_lived: set[ast.AST] = field(default_factory=set)
    """These arguments, if they are lambdas, do not outlive their call."""
    jumps: bool = False
    """No path reaches the end."""

    def include(self, later: "NameUsage") -> None:
        """Add what later code does, which may or may not run."""
        self.needs |= later.needs - self.sets
        if later.stores:
            self.stores.update(later.stores)
        self.mentions |= later.mentions
        self.captured |= later.captured
        self.outer |= later.outer


class InnerBlock(NamedTuple):
    """An inner block is one of the bodies of a compound statement."""

    owner: ast.AST
    body: list[ast.stmt]
    binds: frozenset[str] = frozenset()
    """A loop's target, or a handler's `as`, sets these names on entry."""


def inner_blocks(node: ast.stmt) -> Iterator[InnerBlock]:
    if not hasattr(node, "body"):
        return
    if isinstance(node, ast.For):
        yield InnerBlock(node.target, node.body, frozenset(target_names(node.target)))
    elif isinstance(node, ast.If | ast.While | ast.With | ast.Try):
        yield InnerBlock(node, node.body)
    if isinstance(node, ast.Try):
        for handler in node.handlers:
            names = [handler.name] if handler.name else []
            yield InnerBlock(handler, handler.body, frozenset(names))
        yield InnerBlock(node, node.finalbody)
    if isinstance(node, ast.If | ast.While | ast.For | ast.Try):
        yield InnerBlock(node, node.orelse)


class DataFlow:
    """The data flow of a module works out the usage of each statement and body once."""

    def __init__(self) -> None:
        self._usages: dict[ast.stmt, NameUsage] = {}
        self._of_bodies: dict[tuple[ast.stmt, ...], NameUsage] = {}
        self._header_mentions: dict[ast.stmt, set[str]] = {}

    def of_body(self, body: Iterable[ast.stmt]) -> NameUsage:
        """Return the usage of a run of statements. It is shared, and must not be changed."""
        statements = tuple(body)
        if statements in self._of_bodies:
            return self._of_bodies[statements]
        total = NameUsage()
        for statement in statements:
            usage = self.of_statement(statement)
            total.include(usage)
            total.sets |= usage.sets
            total.jumps |= usage.jumps
        self._of_bodies[statements] = total
        return total

    def of_statement(self, node: ast.stmt) -> NameUsage:
        if node in self._usages:
            return self._usages[node]
        usage = self._of_header(node)
        self._usages[node] = usage
        if not hasattr(node, "body"):
            usage.jumps = isinstance(node, _Jump)
            return usage
        self._header_mentions[node] = set(usage.mentions)
        for block in inner_blocks(node):
            inner = self.of_body(block.body)
            usage.include(replace(inner, needs=inner.needs - block.binds))
            usage.mentions |= block.binds
            usage.stores.update(block.binds)
        self._follow_paths(node, usage)
        return usage

    def header_mentions(self, node: ast.stmt) -> set[str]:
        """Return the names that a statement mentions outside its inner blocks."""
        usage = self.of_statement(node)
        return self._header_mentions.get(node, usage.mentions)

    def _follow_paths(self, node: ast.stmt, usage: NameUsage) -> None:
        """Record what all paths through a statement set, and whether any reaches its end."""
        paths = [self.of_body(path) for path in _paths_through(node)]
        set_at_ends = [path.sets for path in paths if not path.jumps]
        usage.jumps = not set_at_ends
        if set_at_ends:
            usage.sets |= set.intersection(*set_at_ends)

    def _of_header(self, node: ast.stmt) -> NameUsage:
        """Return the usage of a statement without its inner blocks."""
        usage = NameUsage()
        if isinstance(node, FunctionNode | ast.ClassDef):
            usage = self._of_definition(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            usage.outer = set(node.names)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            usage.needs.add(node.target.id)
        for part in _header_parts(node):
            _scan(part, usage, hidden=frozenset())
        if isinstance(node, ast.AnnAssign) and not node.value:
            usage.sets.clear()
        if isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List):
            usage.stores.clear()  # the list grows, and stays the same list
        return usage

    def _of_definition(self, node: FunctionNode | ast.ClassDef) -> NameUsage:
        inner = self.of_body(node.body)
        usage = NameUsage(captured=inner.mentions | inner.captured)
        for name in inner.outer & inner.stores.keys():
            usage.stores[name] = 2  # it may be set at each call, so it is never a constant
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, FunctionNode):
                    usage.stores.update(self.of_statement(member).stores)
        else:
            local_names = {*inner.stores, *parameter_names(node)} - inner.outer
            usage.captured -= local_names
        return usage


def _paths_through(node: ast.stmt) -> list[list[ast.stmt]]:
    """Return the runs of inner statements of which one is sure to be taken."""
    if isinstance(node, ast.If):
        return [node.body, node.orelse]
    if isinstance(node, ast.Try):
        handlers = [handler.body for handler in node.handlers]
        return [node.body + node.orelse, *handlers]
    if isinstance(node, ast.With):
        return [node.body]
    return [[]]


def _header_parts(node: ast.stmt) -> Iterator[ast.AST]:
    children = syntax.children(node)
    if isinstance(node, ast.Assign | ast.AnnAssign):
        children.reverse()  # a value is evaluated before its targets are set
    for child in children:
        is_loop_target = isinstance(node, ast.For) and child is node.target
        if not is_loop_target and not isinstance(child, ast.stmt | ast.ExceptHandler):
            yield child


def _scan(node: ast.AST, usage: NameUsage, hidden: frozenset[str]) -> None:
    """Add an expression to a usage. A lambda or a comprehension binds the `hidden` names."""
    if isinstance(node, ast.Name):
        if node.id not in hidden:
            _add_name(node, usage)
        return
    if isinstance(node, ast.Constant):
        return
    children = syntax.children(node)
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        usage.sets.add(ast.unparse(node))
    elif isinstance(node, ast.NamedExpr):
        children.reverse()
    elif isinstance(node, ast.Lambda):
        hidden |= set(parameter_names(node))
        if node not in usage.short_lived:
            names = {inner.id for inner in syntax.walk(node) if isinstance(inner, ast.Name)}
            usage.captured |= names - hidden
    elif isinstance(node, ast.Call) and last_name(node.func) in _CALL_BACK_AT_ONCE:
        usage.short_lived.update(node.args)
        usage.short_lived.update(keyword.value for keyword in node.keywords)
    elif isinstance(node, ComprehensionNode):
        _scan(node.generators[0].iter, usage, hidden)
        for clause in node.generators:
            hidden |= set(target_names(clause.target))
    for child in children:
        _scan(child, usage, hidden)


def _add_name(node: ast.Name, usage: NameUsage) -> None:
    usage.mentions.add(node.id)
    if isinstance(node.ctx, ast.Store):
        usage.sets.add(node.id)
        usage.stores[node.id] += 1
    elif node.id not in usage.sets:
        usage.needs.add(node.id)
