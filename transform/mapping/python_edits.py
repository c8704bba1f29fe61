"""The `python` step: paths, imports and chosen expressions of a module follow the move."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from transform.core.diagnostics import Findings
from transform.core.paths import parent
from transform.formats.text import line_at
from transform.mapping.schema import Python

_DEPENDS_ON_PLACE = re.compile(r"^[^#\n]*?(__file__|sys\.path\b)", re.MULTILINE)


class ModuleMove(NamedTuple):
    """One source file's, among all that the mapping makes."""

    path: str
    to: str
    moved: Mapping[str, str]
    rewritten: Callable[[str], str]
    """Rewrites the references in a text."""
    roots: Sequence[str]
    """How paths spell the source folder."""


def edited(
    text: str, shown: str, step: Python, move: ModuleMove, sought: Callable[[str, bool], None]
) -> str:
    from transform.port.edits import editor

    used: set[str] = set()

    def moved_path(path: str) -> str:
        # Segments that do not start at the source folder hang on a base that we cannot see.
        is_rooted = path.startswith(tuple(f"{root}/" for root in move.roots) or "")
        is_path = is_rooted and "/" in path.lstrip("/") and " " not in path
        return _renamed(path, step.paths, "/", used) or (move.rewritten(path) if is_path else path)

    def moved_module(name: str) -> str:
        return _renamed(name, step.imports, ".", used) or _sibling(name, move) or name

    edits = editor.Edits(step.expressions, step.add_imports, moved_module, moved_path)
    text, found = editor.edited(text, shown, edits)
    for old in () if step.optional else (*step.expressions, *step.paths, *step.imports):
        sought(f'"{old}"', old in found or old in used)
    return text


def report_fixed_places(text: str, shown: str, move: ModuleMove, findings: Findings) -> None:
    """What such code finds depends on where the file is, which no edit can foresee."""
    for found in _DEPENDS_ON_PLACE.finditer(text) if parent(move.path) != parent(move.to) else ():
        cause, line = (
            f"uses {found[1]}, and the file moves to {move.to}",
            line_at(text, found.end()),
        )
        findings.warn("python", cause, "check what it leads to", shown, line)


def _renamed(name: str, table: Mapping[str, str], separator: str, used: set[str]) -> str:
    for old in sorted(table, key=len, reverse=True):
        stem = old.rstrip(separator)
        if name == stem or name.startswith(stem + separator):
            used.add(old)
            return table[old].rstrip(separator) + name[len(stem) :]
    return ""


def _sibling(name: str, move: ModuleMove) -> str:
    """A relative import, as it reads once both modules have moved."""
    steps = name.lstrip(".").split(".")
    level = len(name) - len(name.lstrip("."))
    folder = posixpath.join(parent(move.path), *[".."] * (level - 1))
    for end in range(len(steps), -1, -1) if level and move.to.endswith(".py") else ():
        stem = posixpath.normpath(posixpath.join(folder, *steps[:end]))
        package = posixpath.normpath(f"{stem}/__init__.py")
        if new := move.moved.get(f"{stem}.py") or move.moved.get(package):
            new = new.removesuffix(".py").removesuffix("__init__") or "."
            parts = posixpath.relpath(new, parent(move.to) or ".").split("/")
            names = [part for part in (*parts, *steps[end:]) if part.strip(".")]
            return "." * (1 + parts.count("..")) + ".".join(names)
    return ""
