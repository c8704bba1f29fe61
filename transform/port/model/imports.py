"""Which module an import means, and what a name in a module stands for."""

import ast
import builtins
import posixpath
import sys
from collections.abc import Sequence

from transform.core.paths import basename, join, parent
from transform.port.model.symbols import Import, LibraryName, Module, Symbol


class ImportResolver:
    def __init__(self, modules: Sequence[Module]) -> None:
        self._by_path = {_stem(module.source.path): module for module in modules}
        self._by_ending: dict[str, list[Module]] = {}
        for path, module in self._by_path.items():
            steps = path.split("/")
            for start in range(len(steps)):
                self._by_ending.setdefault("/".join(steps[start:]), []).append(module)

    def lookup(self, module: Module, name: str) -> Symbol | None:
        if name in module.symbols:
            return module.symbols[name]
        if name in module.imports:
            return self.follow(module, module.imports[name])
        return LibraryName(name) if hasattr(builtins, name) or name == "__file__" else None

    def resolve(self, module: Module, node: ast.expr) -> Symbol | None:
        """What a dotted name stands for, unless it leads through a value."""
        if isinstance(node, ast.Name):
            return self.lookup(module, node.id)
        if not isinstance(node, ast.Attribute):
            return None
        outer = self.resolve(module, node.value)
        if isinstance(outer, LibraryName):
            return self.follow(module, Import(outer.name, 0, node.attr))
        if isinstance(outer, Module):
            inner = self._by_path.get(join(_stem(outer.source.path), node.attr))
            return inner or self._member(outer, node.attr, 0)
        return None

    def alias(self, module: Module, name: str) -> tuple[Module, ast.expr] | None:
        """The type that a name stands for, and the module that says so."""
        if name not in module.aliases and (wanted := module.imports.get(name)):
            module, name = self.find(module, wanted.module, wanted.level) or module, wanted.name
        return (module, module.aliases[name]) if name in module.aliases else None

    def follow(self, module: Module, wanted: Import, depth: int = 0) -> Symbol | None:
        dotted = ".".join(filter(None, (wanted.module, wanted.name)))
        outer = self.find(module, wanted.module, wanted.level) if wanted.name else None
        if outer and outer is not module and (member := self._member(outer, wanted.name, depth)):
            return member
        found = self.find(module, dotted, wanted.level)
        return found or (None if outer else LibraryName("." * wanted.level + dotted))

    def find(self, importer: Module, dotted: str, level: int) -> Module | None:
        path, folder = dotted.replace(".", "/"), parent(importer.source.path)
        if level:
            relative = posixpath.normpath(posixpath.join(folder, *[".."] * (level - 1), path))
            return self._by_path.get("" if relative == "." else relative)
        if dotted.partition(".")[0] in sys.stdlib_module_names:
            return None
        return self._by_path.get(join(folder, path)) or max(
            self._by_ending.get(path, ()),
            key=lambda module: len(posixpath.commonprefix([module.source.path, folder + "/"])),
            default=None,
        )

    def _member(self, module: Module, name: str, depth: int) -> Symbol | None:
        if name in module.imports and name not in module.symbols and depth < len(self._by_path):
            return self.follow(module, module.imports[name], depth + 1)
        return module.symbols.get(name)


def collect(module: Module) -> None:
    """Record the module's names and imports. An import inside a function counts for all of it."""
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Name):
            module.names.add(node.id)
        elif isinstance(node, ast.arg):
            module.names.add(node.arg)
        elif isinstance(node, ast.Compare) and not isinstance(node.ops[0], ast.In | ast.NotIn):
            operands = (node.left, *node.comparators)
            module.compared.update(
                getattr(n, "id", None) or getattr(n, "attr", "") for n in operands
            )
        elif isinstance(node, ast.Global | ast.Nonlocal):
            module.volatile.update(node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                imported = alias.name if alias.asname else alias.name.partition(".")[0]
                module.imports[alias.asname or imported] = Import(imported)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                wanted = Import(node.module or "", node.level, alias.name)
                module.imports[alias.asname or alias.name] = wanted


def _stem(path: str) -> str:
    return parent(path) if basename(path) == "__init__.py" else posixpath.splitext(path)[0]
