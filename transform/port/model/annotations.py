"""The types that annotations name. What one leaves open, as a bare `list` does, is inferred."""

import ast
from collections.abc import Hashable
from typing import NamedTuple

from transform.port.model.imports import ImportResolver, TypeAlias
from transform.port.model.kinds import CLASSES, ERRORS
from transform.port.model.solver import Solver
from transform.port.model.source import is_none, literal_text, subscript_items, unsupported
from transform.port.model.symbols import Class, LibraryName, Module
from transform.port.model.types import ANY, BOOL, FLOAT, INT, NONE, STR, Cell, Type, join, make_type

_PLAIN_TYPES = {
    "str": STR,
    "int": INT,
    "float": FLOAT,
    "bool": BOOL,
    "bytes": make_type("bytes"),
    "Any": ANY,
    "Callable": ANY,
    "object": ANY,
    "NoneType": NONE,
    "NoReturn": NONE,
    "Never": NONE,
}
_LISTS = ("list", "List", "Sequence", "MutableSequence")
_SETS = ("set", "Set", "frozenset", "FrozenSet", "AbstractSet")
_ITERABLES = ("Iterable", "Iterator", "Generator")
_DICTS = ("dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict", "Counter")
_TUPLES = ("tuple", "Tuple")
_TYPE_MODULES = ("typing.", "collections.abc.", "collections.")


class _TypeArguments(NamedTuple):
    """The type arguments are what stands between the brackets of one annotation."""

    module: Module
    nodes: list[ast.expr]
    site: Hashable


class AnnotationReader:
    def __init__(self, solver: Solver, imports: ImportResolver) -> None:
        self._solver = solver
        self._imports = imports
        self._aliases_being_read: set[ast.expr] = set()

    def read(self, module: Module, node: ast.expr, site: Hashable = None) -> Type:
        """Return the type that an annotation names. `site` tells apart the uses of one alias."""
        if is_none(node):
            return NONE
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return join(self.read(module, node.left, site), self.read(module, node.right, site))
        site = (site, node)
        quoted = literal_text(node)
        if quoted is not None:
            return self.read(module, _parse_quoted(quoted, node), site)
        if isinstance(node, ast.Name):
            alias = self._imports.alias(module, node.id)
            if alias:
                return self._read_alias(alias, site)
        if isinstance(node, ast.Subscript):
            head = node.value
            arguments = subscript_items(node)
        else:
            head = node
            arguments = []
        symbol = self._imports.resolve(module, head)
        if isinstance(symbol, Class):
            return symbol.instance
        if isinstance(symbol, LibraryName):
            found = self._library_type(symbol.name, _TypeArguments(module, arguments, site))
            if found is not None:
                return found
        raise unsupported(node, f"the type {ast.unparse(head)}", "annotate with another")

    def _read_alias(self, alias: TypeAlias, site: Hashable) -> Type:
        is_recursive = alias.value in self._aliases_being_read
        is_type_variable = isinstance(alias.value, ast.Call)
        if is_recursive or is_type_variable:
            return ANY
        self._aliases_being_read.add(alias.value)
        try:
            return self.read(alias.module, alias.value, site)
        finally:
            self._aliases_being_read.remove(alias.value)

    def _library_type(self, name: str, arguments: _TypeArguments) -> Type | None:
        if name in CLASSES:
            return self._library_class(CLASSES[name], arguments)
        if name in ERRORS:
            return make_type(ERRORS[name])
        name = _without_type_module(name)
        return (
            self._special_form(name, arguments)
            or self._container(name, arguments)
            or _PLAIN_TYPES.get(name)
        )

    def _library_class(self, kind: str, arguments: _TypeArguments) -> Type:
        if kind in ("Pattern", "Match"):
            group = self._solver.fixed(join(STR, NONE))
            return make_type(kind, group, self._solver.cell((arguments.site, "found")))
        if kind == "CompletedProcess":
            return make_type(kind, self._cell(arguments, 0))
        return make_type(kind)

    def _special_form(self, name: str, arguments: _TypeArguments) -> Type | None:
        module, nodes, site = arguments
        if name in ("Optional", "Union", "Final", "ClassVar") and nodes:
            members = [self.read(module, node, site) for node in nodes]
            if name == "Optional":
                members.append(NONE)
            return join(*members)
        if name == "Literal":
            return join(*map(_literal_type, nodes))
        if name == "Callable" and len(nodes) == 2:
            parameters, result = nodes
            if isinstance(parameters, ast.List):
                signature = arguments._replace(nodes=[*parameters.elts, result])
                return make_type("function", *self._cells(signature))
        return None

    def _container(self, name: str, arguments: _TypeArguments) -> Type | None:
        if name in _LISTS:
            return make_type("list", self._cell(arguments, 0))
        if name in _SETS:
            return make_type("set", self._cell(arguments, 0))
        if name in _ITERABLES:
            return make_type("iterable", self._cell(arguments, 0))
        if name in _DICTS:
            value = self._solver.fixed(INT) if name == "Counter" else self._cell(arguments, 1)
            key = self._cell(arguments, 0)
            return self._solver.dict_type(arguments.site, key, value, is_map=value.is_fixed)
        if name in _TUPLES:
            has_any_length = not arguments.nodes or ast.unparse(arguments.nodes[-1]) == "..."
            if has_any_length:
                return make_type("tuples", self._cell(arguments, 0))
            return make_type("tuple", *self._cells(arguments))
        return None

    def _cells(self, arguments: _TypeArguments) -> list[Cell]:
        return [self._cell(arguments, index) for index in range(len(arguments.nodes))]

    def _cell(self, arguments: _TypeArguments, index: int) -> Cell:
        """Return the cell for a type argument. One that is missing or Any is inferred."""
        if index < len(arguments.nodes):
            declared = self.read(arguments.module, arguments.nodes[index], arguments.site)
            if declared is not ANY:
                return self._solver.fixed(declared)
        return self._solver.cell((arguments.site, index))


def _without_type_module(name: str) -> str:
    for prefix in _TYPE_MODULES:
        if name.startswith(prefix):
            return name.removeprefix(prefix)
    return name


def _literal_type(node: ast.expr) -> Type:
    value = getattr(node, "value", 0)  # a negative number is an operation, and has no value
    return _PLAIN_TYPES.get(type(value).__name__, ANY)


def _parse_quoted(text: str, node: ast.expr) -> ast.expr:
    try:
        annotation = ast.parse(text.strip(), mode="eval").body
    except SyntaxError:
        raise unsupported(node, f"the annotation {text!r}", "annotate with a type") from None
    return ast.increment_lineno(annotation, node.lineno - 1)
