"""What names stand for: variables, functions, classes, modules and things of the library."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from transform.port.model.scopes import Scopes
from transform.port.model.source import Comment, FunctionNode
from transform.port.model.types import Atom, Cell, Type

MAIN = "__main__"


class PythonSource(NamedTuple):
    """A Python source is a module to port."""

    path: str
    """Imports find the module by this path among the others."""
    shown: str
    text: str
    to: str
    excluded: Mapping[str, str] = {}
    """This maps a `function`, a `Class.method` or `__main__` to the reason to leave it out."""
    overrides: Mapping[str, str] = {}
    """This maps such a name to the TypeScript that replaces it."""


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    cell: Cell
    is_constant: bool
    module: "Module | None" = None
    """Only a variable that other modules can import has a module."""
    value: ast.expr | None = None
    """Only a constant has a value."""


class Parameter(NamedTuple):
    name: str
    cell: Cell
    default: ast.expr | None = None
    is_option: bool = False
    """All options are passed in one trailing object."""
    is_keyword_only: bool = False


class FunctionRole(Enum):
    FUNCTION = auto()
    METHOD = auto()
    STATIC_METHOD = auto()
    CLASS_METHOD = auto()
    PROPERTY = auto()
    SETTER = auto()


@dataclass(eq=False, slots=True)
class Function:
    name: str
    node: FunctionNode
    module: "Module"
    owner: "Class | None"
    result: Cell
    role: FunctionRole | None = None
    """An excluded function has no role, since not even its decorators are read."""
    parameters: list[Parameter] = field(default_factory=list)
    rest: Parameter | None = None

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def is_static(self) -> bool:
        return self.role in (FunctionRole.STATIC_METHOD, FunctionRole.CLASS_METHOD)

    @property
    def is_excluded(self) -> bool:
        return self.qualified_name in self.module.source.excluded

    @property
    def is_overridden(self) -> bool:
        """Return whether the mapping replaces it with TypeScript of its own."""
        return self.qualified_name in self.module.source.overrides

    @property
    def cells(self) -> list[Cell]:
        """Return the cells of the parameters."""
        return [parameter.cell for parameter in self.parameters]


@dataclass(eq=False, slots=True)
class Attribute:
    name: str
    owner: "Class"
    cell: Cell
    is_static: bool = False
    node: ast.Assign | ast.AnnAssign | None = None
    """An attribute that only methods set has no statement in the body of its class."""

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
    is_frozen: bool = False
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
        """Return the class and its ported ancestors, the nearest first."""
        return [self, *self.base.lineage] if self.base else [self]

    @property
    def origin(self) -> str:
        """Return the class of the library that it descends from, or ""."""
        return self.lineage[-1].library_base

    @property
    def is_enum(self) -> bool:
        return self.origin == "Enum"

    def descendants(self) -> Iterator["Class"]:
        for subclass in self.subclasses:
            yield subclass
            yield from subclass.descendants()

    def member(self, name: str) -> Function | Attribute | None:
        for ancestor in self.lineage:
            if name in ancestor.members:
                return ancestor.members[name]
        return None

    def fields(self) -> list[Attribute]:
        """Return the fields of a dataclass, inherited ones first."""
        fields = {}
        for ancestor in reversed(self.lineage):
            if not ancestor.is_dataclass:
                continue
            for name, member in ancestor.members.items():
                if not isinstance(member, Attribute) or member.is_static:
                    continue
                if isinstance(member.node, ast.AnnAssign):
                    fields[name] = member
        return list(fields.values())


def class_of(atom: Atom) -> Class | None:
    """Return the ported class of which an atom is an instance."""
    return atom.owner if isinstance(atom.owner, Class) else None


def classes_of(union: Type) -> list[Class]:
    return [atom.owner for atom in union.atoms if isinstance(atom.owner, Class)]


def library_kind(atom: Atom) -> str:
    """Return the kind of an atom. An instance counts as the library class it descends from."""
    owner = class_of(atom)
    return owner.origin if owner else atom.kind


class LibraryName(NamedTuple):
    """A library name is the dotted name of anything that is not ported."""

    name: str


class Import(NamedTuple):
    module: str
    level: int = 0
    """The level is the number of leading dots."""
    name: str = ""
    """Only `from module import name` has a name."""


@dataclass(eq=False, slots=True)
class Module:
    source: PythonSource
    tree: ast.Module
    lines: list[str]
    comments: list[Comment]
    scopes: Scopes = field(default_factory=Scopes)
    names: set[str] = field(default_factory=set)
    """These are all the names that its code uses or binds."""
    compared: set[str] = field(default_factory=set)
    """These names stand in a comparison."""
    volatile: set[str] = field(default_factory=set)
    """A call may change these names, through `global` or `nonlocal`."""
    has_yield: bool = False
    imports: dict[str, Import] = field(default_factory=dict)
    symbols: dict[str, Variable | Function | Class] = field(default_factory=dict)
    aliases: dict[str, ast.expr] = field(default_factory=dict)
    """These names stand for types."""


Exported = Variable | Function | Class
Symbol = Exported | Module | LibraryName
