"""Which module an import means, and what a name in a module stands for."""

import ast
import builtins
import posixpath
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from transform.core.paths import basename, join, parent
from transform.port.model.source import last_name
from transform.port.model.symbols import Import, LibraryName, Module, Symbol

_Yield = ast.Yield | ast.YieldFrom
_OuterNames = ast.Global | ast.Nonlocal


class TypeAlias(NamedTuple):
    module: Module
    value: ast.expr


class ImportResolver:
    def __init__(self, modules: Sequence[Module]) -> None:
        self._by_path = {_import_path(module): module for module in modules}
        self._by_ending: dict[str, list[Module]] = {}
        for path, module in self._by_path.items():
            segments = path.split("/")
            for start in range(len(segments)):
                ending = "/".join(segments[start:])
                self._by_ending.setdefault(ending, []).append(module)
        self.find = cache(self._find)

    def lookup(self, module: Module, name: str) -> Symbol | None:
        if name in module.symbols:
            return module.symbols[name]
        if name in module.imports:
            return self.follow(module, module.imports[name])
        if hasattr(builtins, name) or name == "__file__":
            return LibraryName(name)
        return None

    def resolve(self, module: Module, node: ast.expr) -> Symbol | None:
        """Return what a dotted name stands for, or None if it leads through a value."""
        if isinstance(node, ast.Name):
            return self.lookup(module, node.id)
        if not isinstance(node, ast.Attribute):
            return None
        outer = self.resolve(module, node.value)
        if isinstance(outer, LibraryName):
            return self.follow(module, Import(outer.name, name=node.attr))
        if isinstance(outer, Module):
            submodule = self._by_path.get(join(_import_path(outer), node.attr))
            return submodule or self._member(outer, node.attr, depth=0)
        return None

    def library_name(self, module: Module, node: ast.expr) -> str:
        """Return the full name of what a node means in the library, or "" if it is not there."""
        symbol = self.resolve(module, node)
        return symbol.name if isinstance(symbol, LibraryName) else ""

    def alias(self, module: Module, name: str) -> TypeAlias | None:
        """Return the type alias of this name that a module defines or imports."""
        if name not in module.aliases and name in module.imports:
            wanted = module.imports[name]
            module = self.find(module, wanted.module, wanted.level) or module
            name = wanted.name
        if name in module.aliases:
            return TypeAlias(module, module.aliases[name])
        return None

    def follow(self, module: Module, wanted: Import, depth: int = 0) -> Symbol | None:
        """Return what an import binds, or None if a ported module lacks the name."""
        package = self.find(module, wanted.module, wanted.level) if wanted.name else None
        if package and package is not module:
            member = self._member(package, wanted.name, depth)
            if member:
                return member
        dotted = ".".join(filter(None, (wanted.module, wanted.name)))
        if found := self.find(module, dotted, wanted.level):
            return found
        if package:
            return None
        return LibraryName("." * wanted.level + dotted)

    def _find(self, importer: Module, dotted: str, level: int) -> Module | None:
        """Return the ported module of a name. Of several, the nearest to the importer wins."""
        path = dotted.replace(".", "/")
        folder = parent(importer.source.path)
        if level:
            upwards = "../" * (level - 1)
            relative = posixpath.normpath(posixpath.join(folder, upwards, path))
            return self._by_path.get("" if relative == "." else relative)
        if is_standard_library(dotted):
            return None
        if sibling := self._by_path.get(join(folder, path)):
            return sibling

        def nearness(module: Module) -> int:
            return len(posixpath.commonprefix([module.source.path, folder + "/"]))

        return max(self._by_ending.get(path, ()), key=nearness, default=None)

    def _member(self, module: Module, name: str, depth: int) -> Symbol | None:
        if name in module.symbols:
            return module.symbols[name]
        is_circular = depth >= len(self._by_path)
        if name in module.imports and not is_circular:
            return self.follow(module, module.imports[name], depth + 1)
        return None


def is_standard_library(dotted: str) -> bool:
    return top_package(dotted) in sys.stdlib_module_names


def top_package(dotted: str) -> str:
    return dotted.partition(".")[0]


def is_package(module: Module) -> bool:
    return basename(module.source.path) == "__init__.py"


def collect_names(module: Module, nodes: Iterable[ast.AST]) -> None:
    """Record a module's names and imports. An import inside a function counts for all of it."""
    for node in nodes:
        if isinstance(node, ast.Name):
            module.names.add(node.id)
        elif isinstance(node, ast.arg):
            module.names.add(node.arg)
        elif isinstance(node, ast.Compare) and not isinstance(node.ops[0], ast.In | ast.NotIn):
            module.compared.update(map(last_name, [node.left, *node.comparators]))
        elif isinstance(node, _OuterNames):
            module.volatile.update(node.names)
        elif isinstance(node, _Yield):
            module.has_yield = True
        elif isinstance(node, ast.Import):
            for alias in node.names:
                imported = alias.name if alias.asname else top_package(alias.name)
                module.imports[alias.asname or imported] = Import(imported)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                wanted = Import(node.module or "", node.level, alias.name)
                module.imports[alias.asname or alias.name] = wanted


def _import_path(module: Module) -> str:
    if is_package(module):
        return parent(module.source.path)
    return posixpath.splitext(module.source.path)[0]
