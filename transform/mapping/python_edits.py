"""The `python` step: make a module's paths, imports and chosen expressions follow the move."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from transform.core.diagnostics import Findings
from transform.core.paths import parent
from transform.formats.text import line_at
from transform.mapping.step_schema import Python

_LOCATION_USE = re.compile(r"^[^#\n]*?(?P<name>__file__|sys\.path\b)", re.MULTILINE)


class ModuleMove(NamedTuple):
    """A module moves from `path` to `to`, while other files of the source move too."""

    path: str
    to: str
    moved: Mapping[str, str]
    """The target path of every source file that the mapping moves."""
    rewrite_references: Callable[[str], str]
    roots: Sequence[str]
    """The names by which paths refer to the source folder."""


def edit_module(text: str, shown: str, step: Python, move: ModuleMove) -> tuple[str, set[str]]:
    """Return the edited module, and the step's old paths, imports and expressions that it had."""
    from transform.port.edits import editor  # libcst is slow to import

    replaced: set[str] = set()

    def replace_prefix(name: str, table: Mapping[str, str], separator: str) -> str:
        """Replace the longest prefix that the table has. Return "" if it has none."""
        for old in sorted(table, key=len, reverse=True):
            prefix = old.rstrip(separator)
            if name == prefix or name.startswith(prefix + separator):
                replaced.add(old)
                return table[old].rstrip(separator) + name.removeprefix(prefix)
        return ""

    def moved_path(path: str) -> str:
        if new := replace_prefix(path, step.paths, "/"):
            return new
        if _is_source_path(path, move.roots):
            return move.rewrite_references(path)
        return path

    def moved_module(name: str) -> str:
        return replace_prefix(name, step.imports, ".") or _moved_relative_import(name, move)

    edits = editor.Edits(step.expressions, step.add_imports, moved_module, moved_path)
    text, replaced_expressions = editor.edited(text, shown, edits)
    return text, replaced | replaced_expressions


def warn_of_location_use(text: str, shown: str, move: ModuleMove, findings: Findings) -> None:
    """Warn of each `__file__` and `sys.path` if the folder changes, as no edit can follow them."""
    if parent(move.path) == parent(move.to):
        return
    for use in _LOCATION_USE.finditer(text):
        cause = f"uses {use['name']}, and the file moves to {move.to}"
        findings.warn("python", cause, "check what it leads to", shown, line_at(text, use.end()))


def _is_source_path(string: str, roots: Sequence[str]) -> bool:
    """Tell whether a string in the code is a path that starts at the source folder.

    Any other path is relative to a base that only the running program knows.
    """
    looks_like_path = "/" in string.lstrip("/") and " " not in string
    starts_at_root = not roots or any(string.startswith(f"{root}/") for root in roots)
    return looks_like_path and starts_at_root


def _moved_relative_import(name: str, move: ModuleMove) -> str:
    """Return a relative import as it reads once both modules have moved, or else `name`."""
    dotted = name.lstrip(".")
    level = len(name) - len(dotted)
    if level == 0 or not move.to.endswith(".py"):
        return name

    folder = posixpath.join(parent(move.path), "../" * (level - 1))
    parts = dotted.split(".")
    # The last parts may name something inside a module, so the longest prefix that moved counts.
    for length in reversed(range(len(parts) + 1)):
        module = posixpath.normpath(posixpath.join(folder, *parts[:length]))
        package_file = posixpath.normpath(f"{module}/__init__.py")
        if new_path := move.moved.get(f"{module}.py") or move.moved.get(package_file):
            return _relative_import(new_path, parts[length:], importer=move.to)
    return name


def _relative_import(path: str, attributes: list[str], importer: str) -> str:
    """Return the dotted name by which `importer` reaches attributes of the module at `path`."""
    module = path.removesuffix(".py").removesuffix("__init__") or "."
    segments = posixpath.relpath(module, parent(importer) or ".").split("/")
    level = 1 + segments.count("..")
    names = [name for name in segments + attributes if name.strip(".")]
    return "." * level + ".".join(names)
