"""Imports between ported modules."""

import ast
import posixpath
import sys
from collections.abc import Iterator, Mapping

from transform.core.diagnostics import suggest
from transform.core.paths import basename, parent
from transform.port.code import Names, quoted
from transform.port.layout import listed
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import Import, LibraryName, Module, Symbol
from transform.port.translate.context import Context, Exported


def import_(context: Context, node: ast.Import | ast.ImportFrom) -> str:
    """Only checks. What is used is imported at the top, whichever way Python got at it."""
    for alias in node.names:
        if alias.name == "*":
            raise unsupported(node, "import *", "name what is imported")
        if isinstance(node, ast.ImportFrom):
            _check(context, node, alias, Import(node.module or "", node.level, alias.name))
        else:
            _check(context, node, alias, Import(alias.name))
    return ""


def _check(context: Context, node: ast.stmt, alias: ast.alias, wanted: Import) -> None:
    imports, module = context.program.imports, context.module
    symbol, home = imports.follow(module, wanted), imports.find(module, wanted.module, wanted.level)
    if symbol is None and home and not imports.alias(home, alias.name):
        cause = f'{home.source.shown} has no "{alias.name}"'
        raise Refusal(node, cause, suggest(alias.name, home.symbols), lasting=True)
    # A use of such a module is an error in its own place. Without one, it is there for its effect.
    is_used = (alias.asname or alias.name).partition(".")[0] in module.names
    is_standard = not wanted.level and wanted.module.partition(".")[0] in sys.stdlib_module_names
    if isinstance(symbol, LibraryName) and not is_standard and not is_used:
        cause = f"the module {'.' * wanted.level}{wanted.module} is not among those that are ported"
        raise Refusal(node, cause, "port it too, or drop the import", lasting=True)


def specifier(importer: str, imported: str) -> str:
    path = posixpath.relpath(posixpath.splitext(imported)[0] + ".js", parent(importer) or ".")
    return quoted(path if path.startswith("../") else f"./{path}")


def import_lines(
    module: Module, used: Mapping[Exported, str], bound: Mapping[Symbol | None, str], names: Names
) -> Iterator[str]:
    """A module that Python imports is loaded here too, used or not, for what it does on loading."""
    wanted: dict[Module, list[str]] = {}
    for symbol in (*bound, *used):
        home = symbol if isinstance(symbol, Module) else getattr(symbol, "module", None)
        if home and home is not module:
            wanted.setdefault(home, [])
    for symbol, local in used.items():
        if symbol.module:
            wanted[symbol.module].append(_renamed(names.variable(symbol.name), local))
    for home, members in wanted.items():
        origin = specifier(module.source.to, home.source.to)
        if members:
            yield f"import {listed('{', sorted(members), '}')} from {origin};"
        elif basename(module.source.path) != "__init__.py":
            yield f"import {origin};"
    if basename(module.source.path) == "__init__.py":
        yield from _exports(module, bound, names)


def _exports(module: Module, bound: Mapping[Symbol | None, str], names: Names) -> Iterator[str]:
    wanted: dict[Module, list[str]] = {}
    for symbol, local in bound.items():
        if isinstance(symbol, Exported) and symbol.module and symbol.module is not module:
            member = _renamed(names.variable(symbol.name), names.variable(local))
            wanted.setdefault(symbol.module, []).append(member)
    for home, members in wanted.items():
        origin = specifier(module.source.to, home.source.to)
        yield f"export {listed('{', members, '}')} from {origin};"


def _renamed(name: str, local: str) -> str:
    return name if name == local else f"{name} as {local}"
