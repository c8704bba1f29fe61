"""The state of translating one function, or what a module holds besides its functions."""

import ast
import re
from collections import ChainMap, Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from transform.core.diagnostics import Diagnostic, Findings
from transform.port.code import Code, Names, remark
from transform.port.model.program import Program
from transform.port.model.source import Comment, Refusal, unsupported
from transform.port.model.symbols import (
    Attribute,
    Class,
    Function,
    LibraryName,
    Module,
    Symbol,
    Variable,
)
from transform.port.model.types import ANY, BROKEN, UNKNOWN, Cell, Fields, Stage, Type, join, of
from transform.port.spelling import spelled

_LEVELS_ON_A_STACK = 16

Narrowing = Mapping[Variable, Type] | None
"""The variables whose type is narrower here than declared. None where no path leads."""
Exported = Variable | Function | Class
_ACTING = re.compile(
    "add|append|clear|discard|extend|insert|pop|read|remove|setdefault|update|write"
)
STAND_IN = re.compile(r"\x10(\d+)\x10")
"""For the name of an interface."""
RECEIVER = ""
"""Under this name a scope holds the `self` or `cls` of its method."""


class Pending(Exception):
    """A type that is needed has not been found yet. The code is translated again when it is."""

    def __init__(self, result: Type) -> None:
        self.result = result


def settled(*types: Type) -> None:
    if any(each.is_pending for each in types):
        raise Pending(BROKEN if BROKEN in types else UNKNOWN)


class Translation(NamedTuple):
    text: str
    findings: Findings
    references: dict[Exported, str]
    """What it uses of other modules, and under which name."""
    gaps: list[Diagnostic]
    """Where it lacked a type."""


class Shared(NamedTuple):
    program: Program
    names: Names
    expressions: Mapping[type[ast.AST], Callable[["Context", Any], Code]]
    statements: Mapping[type[ast.AST], Callable[["Context", Any], str]]
    translations: dict[Function | Module, Translation]
    imported_as: dict[Module, dict[Symbol | None, str]]


@dataclass(slots=True)
class Loop:
    label: str = ""
    exits: list[Narrowing] = field(default_factory=list)


@dataclass
class Frame:
    """What belongs to the innermost function."""

    node: ast.AST
    function: Function | None = None
    loops: list[Loop] = field(default_factory=list)
    caught: list[str] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    in_arrow: bool = False
    is_generator: bool = False

    def is_read_after(self, target: ast.Attribute) -> bool:
        return self._last_reads.get(target.attr, 0) > target.lineno

    @cached_property
    def _last_reads(self) -> dict[str, int]:
        attributes = (node for node in ast.walk(self.node) if isinstance(node, ast.Attribute))
        reads = (node for node in attributes if isinstance(node.ctx, ast.Load))
        return dict(sorted((node.attr, node.lineno) for node in reads))

    def label(self, name: str) -> str:
        self.labels[name] += 1
        return f"{name}{self.labels[name]}" if self.labels[name] > 1 else name


class Context:
    def __init__(self, shared: Shared, module: Module) -> None:
        self.shared, self.module = shared, module
        self.program, self.names, self.solver = shared.program, shared.names, shared.program.solver
        self.comments: deque[Comment] = deque()
        self.findings = Findings()
        self.references: dict[Exported, str] = {}
        self.scope: ChainMap[str, Exported | Attribute] = ChainMap()
        self.known: Narrowing = {}
        self.frame = Frame(module.tree)
        self.method: Function | None = None
        self.statement: ast.stmt | None = None
        self.undeclared: dict[str, Variable] = {}
        """The variables that the statement at hand may declare as it sets them."""
        self.translated: set[ast.expr] = set()
        self.gaps: list[Diagnostic] = []
        self._depth = 0

    def expression(self, node: ast.expr) -> Code:
        self.translated.add(node)
        handler = self.shared.expressions.get(type(node), _refuse)
        self._depth += 1
        try:
            if self._depth % _LEVELS_ON_A_STACK:
                return self.guarded(node, lambda: handler(self, node))
            # A new thread has a new stack. Raising the recursion limit would affect our caller.
            with ThreadPoolExecutor(max_workers=1) as thread:
                return thread.submit(self.guarded, node, lambda: handler(self, node)).result()
        finally:
            self._depth -= 1

    def guarded(self, node: ast.AST, translate: Callable[[], Code]) -> Code:
        """A fault is recorded and translation goes on, so that one run finds them all."""
        try:
            code = translate()
        except Pending as pending:
            self.wait(node)
            return Code("", pending.result)
        except Refusal as refusal:
            self.refuse(refusal)
            failed = ANY if self.program.is_tolerant else BROKEN
            return Code("", failed if refusal.lasting else UNKNOWN)
        if code.type.atoms:
            return code
        if self.solver.stage is Stage.VARIABLES:
            return code._replace(type=ANY)
        self.wait(node)
        return code

    def wait(self, node: ast.AST) -> None:
        cause, line = "the type of a value here cannot be told", getattr(node, "lineno", 0)
        self.gaps.append(Diagnostic(cause, "annotate it", self.module.source.shown, line))

    def refuse(self, refusal: Refusal) -> None:
        is_kept = refusal.lasting and not self.program.is_tolerant
        findings = self.program.findings if is_kept else self.findings
        findings.error(refusal.cause, refusal.fix, self.module.source.shown, refusal.line)

    def symbol(self, node: ast.expr) -> Symbol | Attribute | None:
        """What a name, or a dotted name through modules, stands for."""
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and root.id in self.scope:
            return self.scope[root.id] if root is node else None
        return self.program.imports.resolve(self.module, node)

    def written(self, node: ast.expr) -> ast.expr:
        """What a constant was set to, or else the node itself."""
        variable = self.symbol(node)
        return (variable.value if isinstance(variable, Variable) else None) or node

    def may_act(self, node: ast.expr) -> bool:
        """Whether working it out may change something, so that when and how often matters."""
        for call in (inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call)):
            symbol, name = self.symbol(call), getattr(call, "attr", "")
            if isinstance(symbol, LibraryName):
                if symbol.name in ("next", "print"):
                    return True
            elif not name or _ACTING.match(name) or name in self.program.member_names:
                return True
        return False

    def reference(self, symbol: Exported) -> str:
        """Its name here. It is imported if need be."""
        if symbol.module in (None, self.module):
            return self.names.variable(symbol.name)
        name = self.shared.imported_as[self.module].get(symbol)
        if name is None:
            name = symbol.name
            taken = (
                self.module.names,
                self.module.symbols,
                self.shared.imported_as[self.module].values(),
            )
            while any(name in names for names in taken):
                name += "_"
            self.shared.imported_as[self.module][symbol] = name
        return self.references.setdefault(symbol, self.names.variable(name))

    def spell(self, written: Type) -> str:
        return spelled(written, self)

    def interface(self, fields: Fields) -> str:
        return f"\x10{fields.number}\x10"

    def container(self, kind: str, site: object, *items: Type) -> Type:
        return of(kind, self.solver.holding(site, *items))

    def local(self, site: object, name: str, cell: Cell | None = None) -> Variable:
        """Bring a variable that is set only once into scope."""
        variable = Variable(name, cell or self.solver.cell(site, Stage.VARIABLES), True)
        self.scope[name] = variable
        return variable

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.scope = self.scope.new_child()
        try:
            yield
        finally:
            self.scope = self.scope.parents

    @contextmanager
    def arrow(self) -> Iterator[None]:
        outer, known = self.frame.in_arrow, self.known
        self.frame.in_arrow = True
        try:
            with self.nested():
                yield
        finally:
            self.frame.in_arrow, self.known = outer, known

    def subject(self, node: ast.expr) -> tuple[Variable | None, Type]:
        """The variable that a test of this node tells about, and its type so far."""
        variable = self.symbol(node.target if isinstance(node, ast.NamedExpr) else node)
        if not isinstance(variable, Variable) or self.known is None:
            return None, UNKNOWN
        return variable, self.known.get(variable, variable.cell.type)

    def knowing(self, variable: Variable, narrowed: Type) -> Narrowing:
        return None if self.known is None else {**self.known, variable: narrowed}

    def forget(self, statements: Iterable[ast.stmt]) -> None:
        """What these set may be set on a path that has not been translated yet."""
        if self.known:
            names = self.module.scopes.usage(statements).stores
            self.known = {v: known for v, known in self.known.items() if v.name not in names}

    def remarks(self, before: int) -> list[str]:
        """The comments above a line that have no place yet."""
        found = []
        while self.comments and self.comments[0].line < before:
            found.append(remark(self.comments.popleft().text))
        return found


def merged(*paths: Narrowing) -> Narrowing:
    if not (live := [path for path in paths if path is not None]):
        return None
    first, *others = live
    common = (variable for variable in first if all(variable in path for path in others))
    joined = {each: join(first[each], *(path[each] for path in others)) for each in common}
    return {each: t for each, t in joined.items() if set(t.atoms) != set(each.cell.type.atoms)}


_NAMES = {
    ast.Await: "await",
    ast.Yield: "the value of a yield",
    ast.YieldFrom: "the value of a yield",
    ast.Starred: "unpacking with * here",
    ast.Slice: "a slice here",
}


def _refuse(context: Context, node: ast.expr) -> Code:
    raise unsupported(node, _NAMES.get(type(node), "this expression"))
