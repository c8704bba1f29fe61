"""Imports between ported modules."""

import ast
import posixpath
from collections.abc import Iterator, Mapping

from transform.core.diagnostics import suggest
from transform.core.paths import parent
from transform.port.code import object_text
from transform.port.model.imports import is_package, is_standard_library, top_package
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import Exported, Import, LibraryName, Module, Symbol
from transform.port.names import Names
from transform.port.quoting import quoted
from transform.port.translate.context import Context


def import_(context: Context, node: ast.Import | ast.ImportFrom) -> str:
    """Check an import, and write nothing. `import_lines` imports what is used, at the top."""
    for alias in node.names:
        if alias.name == "*":
            raise unsupported(node, "import *", "name what is imported")
        if isinstance(node, ast.ImportFrom):
            wanted = Import(node.module or "", node.level, alias.name)
        else:
            wanted = Import(alias.name)
        _check_import(context, node, alias, wanted)
    return ""


def _check_import(context: Context, node: ast.stmt, alias: ast.alias, wanted: Import) -> None:
    imports = context.program.imports
    symbol = imports.follow(context.module, wanted)
    exporter = imports.find(context.module, wanted.module, wanted.level)
    if symbol is None and exporter and not imports.alias(exporter, alias.name):
        cause = f'{exporter.source.shown} has no "{alias.name}"'
        raise Refusal(node, cause, suggest(alias.name, exporter.symbols), is_final=True)

    # Each use of a foreign module is an error by itself. An unused one is there for its effect.
    is_standard = wanted.level == 0 and is_standard_library(wanted.module)
    is_used = top_package(alias.asname or alias.name) in context.module.names
    if isinstance(symbol, LibraryName) and not is_standard and not is_used:
        name = "." * wanted.level + wanted.module
        cause = f"the module {name} is not among those that are ported"
        raise Refusal(node, cause, "port it too, or drop the import", is_final=True)


def specifier(importer: Module, imported_path: str) -> str:
    """Return the quoted path by which a module imports a TypeScript file."""
    compiled = posixpath.splitext(imported_path)[0] + ".js"
    path = posixpath.relpath(compiled, parent(importer.source.to) or ".")
    return quoted(path if path.startswith("../") else f"./{path}")


def import_lines(
    module: Module,
    used: Mapping[Exported, str],
    imported_as: Mapping[Symbol | None, str],
    names: Names,
) -> Iterator[str]:
    """Yield a module's imports. What Python imports is loaded even if unused, for its effects."""
    by_exporter: dict[Module, list[str]] = {}
    for symbol in (*imported_as, *used):
        exporter = _module_of(symbol)
        if exporter and exporter is not module:
            by_exporter.setdefault(exporter, [])
    for symbol, local_name in used.items():
        if symbol.module:
            by_exporter[symbol.module].append(_renamed(names.variable(symbol.name), local_name))
    for exporter, members in by_exporter.items():
        path = specifier(module, exporter.source.to)
        if members:
            yield f"import {object_text(sorted(members))} from {path};"
        elif not is_package(module):
            yield f"import {path};"
    if is_package(module):
        yield from _reexports(module, imported_as, names)


def _module_of(symbol: Symbol | None) -> Module | None:
    if isinstance(symbol, Module):
        return symbol
    if isinstance(symbol, Exported):
        return symbol.module
    return None


def _reexports(
    package: Module, imported_as: Mapping[Symbol | None, str], names: Names
) -> Iterator[str]:
    by_exporter: dict[Module, list[str]] = {}
    for symbol, local_name in imported_as.items():
        if isinstance(symbol, Exported) and symbol.module and symbol.module is not package:
            member = _renamed(names.variable(symbol.name), names.variable(local_name))
            by_exporter.setdefault(symbol.module, []).append(member)
    for exporter, members in by_exporter.items():
        yield f"export {object_text(members)} from {specifier(package, exporter.source.to)};"


def _renamed(name: str, local_name: str) -> str:
    return name if name == local_name else f"{name} as {local_name}"
