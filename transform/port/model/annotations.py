"""The types that annotations name. What one leaves open, as a bare `list` does, is inferred."""

import ast
from collections.abc import Hashable

from transform.port.model.imports import ImportResolver
from transform.port.model.kinds import CLASSES, ERRORS
from transform.port.model.solver import Solver
from transform.port.model.source import is_none, literal_text, unsupported
from transform.port.model.symbols import Class, LibraryName, Module
from transform.port.model.types import (
    ANY,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    Cell,
    Type,
    join,
    of,
)

_PLAIN = {"str": STR, "int": INT, "float": FLOAT, "bool": BOOL, "bytes": of("bytes")}
_PLAIN |= {
    "Any": ANY,
    "Callable": ANY,
    "object": ANY,
    "NoneType": NONE,
    "NoReturn": NONE,
    "Never": NONE,
}
_CONTAINERS = {
    "list": ("list", "List", "Sequence", "MutableSequence"),
    "set": ("set", "Set", "frozenset", "FrozenSet", "AbstractSet"),
    "iterable": ("Iterable", "Iterator", "Generator"),
    "dict": ("dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict", "Counter"),
    "tuple": ("tuple", "Tuple"),
}
_KINDS = {name: kind for kind, names in _CONTAINERS.items() for name in names}
_TYPE_MODULES = ("typing.", "collections.abc.", "collections.")


class Annotations:
    def __init__(self, solver: Solver, imports: ImportResolver) -> None:
        self._solver, self._imports = solver, imports
        self._open: set[ast.expr] = set()

    def read(self, module: Module, node: ast.expr, site: Hashable = None) -> Type:
        """`site` tells apart the uses of one alias."""
        if is_none(node):
            return NONE
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return join(self.read(module, node.left, site), self.read(module, node.right, site))
        if (quoted := literal_text(node)) is not None:
            return self.read(module, _parsed(quoted, node), (site, node))
        if isinstance(node, ast.Name) and (alias := self._imports.alias(module, node.id)):
            return self._alias(*alias, (site, node))
        head, arguments = node, []
        if isinstance(node, ast.Subscript):
            head = node.value
            arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        symbol = self._imports.resolve(module, head)
        if isinstance(symbol, Class):
            return symbol.instance
        if isinstance(symbol, LibraryName):
            found = self._library(module, symbol.name, arguments, (site, node))
            if found is not None:
                return found
        raise unsupported(node, f"the type {ast.unparse(head)}", "annotate with another")

    def _alias(self, module: Module, alias: ast.expr, site: Hashable) -> Type:
        if alias in self._open or isinstance(alias, ast.Call):  # it holds itself, or is a TypeVar
            return ANY
        self._open.add(alias)
        try:
            return self.read(module, alias, site)
        finally:
            self._open.remove(alias)

    def _library(
        self, module: Module, name: str, arguments: list[ast.expr], site: Hashable
    ) -> Type | None:
        def cell(index: int, given: list[ast.expr] = arguments) -> Cell:
            declared = self.read(module, given[index], site) if index < len(given) else ANY
            solver = self._solver
            return solver.cell((site, index)) if declared is ANY else solver.fixed(declared)

        short = next((name.removeprefix(m) for m in _TYPE_MODULES if name.startswith(m)), name)
        kind, is_open = _KINDS.get(short), not arguments or ast.unparse(arguments[-1]) == "..."
        if name in ("re.Pattern", "re.Match"):
            group = self._solver.fixed(join(STR, NONE))
            return of(CLASSES[name], group, self._solver.cell((site, "found")))
        if name == "subprocess.CompletedProcess":
            return of(CLASSES[name], cell(0))
        if name in CLASSES or name in ERRORS:
            return of(CLASSES.get(name) or ERRORS[name])
        if short in ("Optional", "Union", "Final", "ClassVar") and arguments:
            members = (self.read(module, argument, site) for argument in arguments)
            return join(*members, *[NONE] * (short == "Optional"))
        if short == "Literal":
            values = (getattr(argument, "value", 0) for argument in arguments)
            return join(*(_PLAIN.get(type(value).__name__, ANY) for value in values))
        if short == "Callable" and len(arguments) == 2 and isinstance(arguments[0], ast.List):
            signature = [*arguments[0].elts, arguments[1]]
            return of("function", *(cell(index, signature) for index in range(len(signature))))
        if kind == "dict":
            value = self._solver.fixed(INT) if short == "Counter" else cell(1)
            return self._solver.mapping(site, cell(0), value, is_map=value.is_fixed)
        if kind == "tuple" and not is_open:
            return of(kind, *map(cell, range(len(arguments))))
        if kind:
            return of("tuples" if kind == "tuple" else kind, cell(0))
        return _PLAIN.get(short)


def _parsed(text: str, node: ast.expr) -> ast.expr:
    try:
        return ast.increment_lineno(ast.parse(text.strip(), mode="eval").body, node.lineno - 1)
    except SyntaxError:
        raise unsupported(node, f"the annotation {text!r}", "annotate with a type") from None
