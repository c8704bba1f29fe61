"""The state of translating one function, or what a module holds besides its functions."""

import ast
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from transform.core.diagnostics import Diagnostic, Findings
from transform.port.code import Code
from transform.port.layout import INTERFACE_MARK
from transform.port.model import syntax
from transform.port.model.program import Program
from transform.port.model.source import Comment, Refusal, attribute_name, line_of, unsupported
from transform.port.model.symbols import (
    Attribute,
    Class,
    Exported,
    Function,
    LibraryName,
    Module,
    Symbol,
    Variable,
)
from transform.port.model.types import ANY, UNKNOWN, Cell, Fields, Stage, Type, make_type
from transform.port.names import Names
from transform.port.quoting import line_comment
from transform.port.spelling import in_typescript
from transform.port.translate.narrowing import Narrowing
from transform.port.translate.scope import LocalNames

Node = TypeVar("Node", bound=ast.AST)

RECEIVER = ""
"""Under this name a scope holds the `self` or `cls` of its method."""

_LEVELS_PER_THREAD = 16
_FUNCTIONS_WITH_EFFECTS = ("next", "print")
_METHODS_WITH_EFFECTS = (
    "add",
    "append",
    "clear",
    "discard",
    "extend",
    "insert",
    "pop",
    "read",
    "remove",
    "setdefault",
    "update",
    "write",
)
"""These are prefixes, so "read" stands for `readline` too."""
_UNSUPPORTED_EXPRESSIONS = {
    ast.Await: "await",
    ast.Yield: "the value of a yield",
    ast.YieldFrom: "the value of a yield",
    ast.Starred: "unpacking with * here",
    ast.Slice: "a slice here",
}


class Pending(Exception):
    """A type that is needed has not been found yet. The code is translated again when it is."""

    def __init__(self, result: Type) -> None:
        self.result = result


def require_inferred(value: Type) -> None:
    """Give up on the code at hand for now, unless this type is known."""
    if value.is_pending:
        raise Pending(value)


class TranslatedPart(NamedTuple):
    text: str
    findings: Findings
    references: dict[Exported, str]
    """This maps what the text uses of other modules to its name in the text."""
    gaps: list[Diagnostic]
    """A gap is a spot at which a type was still unknown."""


class ProgramState(NamedTuple):
    """This state is shared by the translations of all parts of a program."""

    program: Program
    names: Names
    expressions: Mapping[type[ast.AST], Callable[["Context", Any], Code]]
    statements: Mapping[type[ast.AST], Callable[["Context", Any], str]]
    translations: dict[Function | Module, TranslatedPart]
    imported_as: dict[Module, dict[Symbol | None, str]]


@dataclass(slots=True)
class Loop:
    label: str = ""
    breaks: list[Narrowing] = field(default_factory=list)


@dataclass
class Frame:
    """A frame holds what belongs to the innermost function."""

    node: ast.AST
    function: Function | None = None
    loops: list[Loop] = field(default_factory=list)
    caught: list[str] = field(default_factory=list)
    """These variables hold the errors of the enclosing handlers."""
    labels: Counter[str] = field(default_factory=Counter)
    in_arrow: bool = False
    is_generator: bool = False

    def is_read_after(self, target: ast.Attribute) -> bool:
        return self._last_reads.get(target.attr, 0) > target.lineno

    @cached_property
    def _last_reads(self) -> dict[str, int]:
        lines: dict[str, int] = {}
        for node in syntax.walk(self.node):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                lines[node.attr] = max(node.lineno, lines.get(node.attr, 0))
        return lines

    def new_label(self, name: str) -> str:
        self.labels[name] += 1
        count = self.labels[name]
        return name if count == 1 else f"{name}{count}"


class Context:
    def __init__(self, state: ProgramState, module: Module) -> None:
        self.state = state
        self.module = module
        self.program = state.program
        self.names = state.names
        self.solver = state.program.solver
        self.declarer = state.program.declarer

        self.scope = LocalNames()
        self.narrowing: Narrowing = {}
        self.frame = Frame(module.tree)
        self.method: Function | None = None
        self.statement: ast.stmt | None = None
        self.undeclared: dict[str, Variable] = {}
        """The statement at hand may declare these variables as it sets them."""
        self.comments: deque[Comment] = deque()
        """These comments have not been written yet."""
        self.translated: set[ast.expr] = set()
        self._depth = 0

        self.findings = Findings()
        self.references: dict[Exported, str] = {}
        self.gaps: list[Diagnostic] = []

    def expression(self, node: ast.expr) -> Code:
        self.translated.add(node)
        handler = self.state.expressions.get(type(node), _refuse_expression)
        self._depth += 1
        try:
            if self._depth % _LEVELS_PER_THREAD != 0:
                return self.guarded(node, handler)
            # A new thread has a new stack. Raising the recursion limit would affect our caller.
            with ThreadPoolExecutor(max_workers=1) as thread:
                return thread.submit(self.guarded, node, handler).result()
        finally:
            self._depth -= 1

    def guarded(self, node: Node, translate: Callable[["Context", Node], Code]) -> Code:
        """Translate an expression, but record a fault and go on, so that one run finds them all."""
        try:
            code = translate(self, node)
        except Pending as pending:
            self.note_gap(node)
            return Code("", pending.result)
        except Refusal as refusal:
            self.refuse(refusal)
            return Code("", self.declarer.refused_type if refusal.is_final else UNKNOWN)
        if code.type.atoms:
            return code
        if self.solver.worklist.stage is Stage.VARIABLES:  # the last stage, so no type will come
            return code._replace(type=ANY)
        self.note_gap(node)
        return code

    def note_gap(self, node: ast.AST) -> None:
        cause = "the type of a value here cannot be told"
        self.gaps.append(Diagnostic(cause, "annotate it", self.module.source.shown, line_of(node)))

    def refuse(self, refusal: Refusal) -> None:
        # The context's own findings are dropped when this code is translated again.
        is_kept = refusal.is_final and not self.declarer.is_tolerant
        findings = self.program.findings if is_kept else self.findings
        findings.error(refusal.cause, refusal.fix, self.module.source.shown, refusal.line)

    def symbol(self, node: ast.expr) -> Symbol | Attribute | None:
        """Return what a name, or a dotted name through modules, stands for."""
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and (local := self.scope.get(root.id)):
            return local if root is node else None
        return self.program.imports.resolve(self.module, node)

    def library_name(self, node: ast.expr) -> str:
        """Return the full name of what a node means in the library, or "" if it is not there."""
        symbol = self.symbol(node)
        return symbol.name if isinstance(symbol, LibraryName) else ""

    def constant_value(self, node: ast.expr) -> ast.expr:
        """Return what a constant was set to. Any other node is returned as it is."""
        variable = self.symbol(node)
        if isinstance(variable, Variable) and variable.value:
            return variable.value
        return node

    def may_have_effects(self, node: ast.expr) -> bool:
        """Return whether it may matter when, and how often, an expression is evaluated."""
        calls = (inner for inner in syntax.walk(node) if isinstance(inner, ast.Call))
        return any(self._call_may_have_effects(call) for call in calls)

    def _call_may_have_effects(self, call: ast.Call) -> bool:
        if name := self.library_name(call.func):
            return name in _FUNCTIONS_WITH_EFFECTS
        if method := attribute_name(call.func):
            return method.startswith(_METHODS_WITH_EFFECTS) or method in self.program.member_names
        return True

    def reference(self, symbol: Exported) -> str:
        """Return the name of a symbol in this module, and import it if need be."""
        if symbol.module in (None, self.module):
            return self.names.variable(symbol.name)
        imported_as = self.state.imported_as[self.module]
        if symbol not in imported_as:
            name = symbol.name
            while self._is_taken(name):
                name += "_"
            imported_as[symbol] = name
        return self.references.setdefault(symbol, self.names.variable(imported_as[symbol]))

    def _is_taken(self, name: str) -> bool:
        return (
            name in self.module.names
            or name in self.module.symbols
            or name in self.state.imported_as[self.module].values()
        )

    def spell(self, union: Type) -> str:
        """Return a type as this module's TypeScript writes it."""
        return in_typescript(union, self)

    def interface(self, fields: Fields) -> str:
        """Return a placeholder for the name of an interface, which `interfaces` fills in."""
        return f"{INTERFACE_MARK}{fields.number}{INTERFACE_MARK}"

    def container(self, kind: str, site: object, *items: Type) -> Type:
        return make_type(kind, self.solver.holding(site, *items))

    def enum_values(self, enum: Class) -> Cell:
        """Return the cell for the `value` of all members of an Enum."""
        return self.solver.cell(enum)

    def add_constant(self, name: str, cell: Cell) -> Variable:
        """Bring a variable that is set only once into scope."""
        variable = Variable(name, cell, is_constant=True)
        self.scope[name] = variable
        return variable

    def nested_scope(self) -> AbstractContextManager[None]:
        return self.scope

    @contextmanager
    def inside_arrow(self) -> Iterator[None]:
        was_in_arrow = self.frame.in_arrow
        narrowing = self.narrowing
        self.frame.in_arrow = True
        try:
            with self.nested_scope():
                yield
        finally:
            self.frame.in_arrow = was_in_arrow
            self.narrowing = narrowing

    def tested_variable(self, node: ast.expr) -> Variable | None:
        """Return the variable that a test of this node can narrow, if there is one."""
        variable = self.symbol(node.target if isinstance(node, ast.NamedExpr) else node)
        if isinstance(variable, Variable) and self.narrowing is not None:
            return variable
        return None

    def current_type(self, variable: Variable) -> Type:
        return (self.narrowing or {}).get(variable, variable.cell.type)

    def narrowing_with(self, variable: Variable, narrowed: Type) -> Narrowing:
        if self.narrowing is None:
            return None
        return {**self.narrowing, variable: narrowed}

    def forget_narrowing(self, statements: Iterable[ast.stmt]) -> None:
        """Widen what these statements set, since they may run before the code at hand."""
        if not self.narrowing:
            return
        stores = self.module.scopes.usage(statements).stores
        self.narrowing = {
            variable: narrowed
            for variable, narrowed in self.narrowing.items()
            if variable.name not in stores
        }

    def take_comments(self, *, through: int) -> list[str]:
        """Return the comments up to and including a line that have not been written yet."""
        taken = []
        while self.comments and self.comments[0].line <= through:
            taken.append(line_comment(self.comments.popleft().text))
        return taken


def _refuse_expression(context: Context, node: ast.expr) -> Code:
    raise unsupported(node, _UNSUPPORTED_EXPRESSIONS.get(type(node), "this expression"))
