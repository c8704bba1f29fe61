"""What names stand for: variables, functions, classes, modules and things of the library."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from transform.port.model.scopes import Scopes
from transform.port.model.source import Comment, FunctionNode
from transform.port.model.types import Atom, Cell, Type

MAIN = "__main__"


class PythonSource(NamedTuple):
    """A module to port."""

    path: str
    """Where it is among the others, which is how imports find it."""
    shown: str
    text: str
    to: str
    excluded: Mapping[str, str] = {}
    """Reasons, by the name of a function, a `Class.method` or `__main__`."""
    overrides: Mapping[str, str] = {}
    """TypeScript, by such a name."""


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    cell: Cell
    is_constant: bool
    module: "Module | None" = None
    """Set if other modules can import it."""
    value: ast.expr | None = None
    """What a constant is set to."""


class Parameter(NamedTuple):
    name: str
    cell: Cell
    default: ast.expr | None = None
    is_option: bool = False
    """Passed in one trailing object."""
    is_keyword_only: bool = False


@dataclass(eq=False, slots=True)
class Function:
    name: str
    node: FunctionNode
    module: "Module"
    owner: "Class | None"
    role: str
    """"function", "method", "staticmethod", "classmethod", "property" or "setter"."""
    result: Cell
    parameters: list[Parameter] = field(default_factory=list)
    rest: Parameter | None = None

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name


@dataclass(eq=False, slots=True)
class Attribute:
    name: str
    owner: "Class"
    cell: Cell
    is_static: bool = False
    node: ast.Assign | ast.AnnAssign | None = None
    """Its line in the class's body, if it has one."""

    @property
    def value(self) -> ast.expr | None:
        return self.node.value if self.node else None


@dataclass(eq=False, slots=True)
class Class:
    name: str
    node: ast.ClassDef
    module: "Module"
    base: "Class | None" = None
    library_base: str = ""
    is_dataclass: bool = False
    is_ordered: bool = False
    is_described: bool = False
    is_refused: bool = False
    is_inspected: bool = False
    """Its instances are printed or compared, so the runtime needs to know its fields."""
    members: dict[str, Function | Attribute] = field(default_factory=dict)
    methods: dict[ast.stmt, Function] = field(default_factory=dict)
    attributes: dict[ast.stmt, Attribute] = field(default_factory=dict)
    subclasses: list["Class"] = field(default_factory=list)

    @property
    def instance(self) -> Type:
        return Type((Atom("object", owner=self),))

    @property
    def lineage(self) -> list["Class"]:
        return [self, *self.base.lineage] if self.base else [self]

    @property
    def origin(self) -> str:
        """The class of the library that it descends from, if any."""
        return self.lineage[-1].library_base

    def descendants(self) -> Iterator["Class"]:
        for subclass in self.subclasses:
            yield subclass
            yield from subclass.descendants()

    def member(self, name: str) -> Function | Attribute | None:
        return next((each.members[name] for each in self.lineage if name in each.members), None)

    def fields(self) -> list[Attribute]:
        """Those of a dataclass, inherited ones first."""
        found = {
            name: member
            for each in reversed(self.lineage)
            for name, member in each.members.items()
            if each.is_dataclass and isinstance(member, Attribute)
            if isinstance(member.node, ast.AnnAssign) and not member.is_static
        }
        return list(found.values())


class LibraryName(NamedTuple):
    """Anything that is not ported, by its dotted name."""

    name: str


class Import(NamedTuple):
    module: str
    level: int = 0
    name: str = ""


@dataclass(eq=False, slots=True)
class Module:
    source: PythonSource
    tree: ast.Module
    lines: list[str]
    comments: list[Comment]
    scopes: Scopes = field(default_factory=Scopes)
    names: set[str] = field(default_factory=set)
    """Every name that its code uses or binds."""
    compared: set[str] = field(default_factory=set)
    """The names that stand in a comparison."""
    volatile: set[str] = field(default_factory=set)
    """The names that `global` or `nonlocal` lets a call change."""
    imports: dict[str, Import] = field(default_factory=dict)
    symbols: dict[str, Variable | Function | Class] = field(default_factory=dict)
    aliases: dict[str, ast.expr] = field(default_factory=dict)
    """Names for types."""


Symbol = Variable | Function | Class | Module | LibraryName

# The name under which mapping/porting.py imports it.
Source = PythonSource
