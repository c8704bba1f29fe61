"""Name files from the current folder, so that a terminal can open them.

The library names a file from the target, as a report for programs must. This is the one place
where that is changed for people.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from transform.cli import command_line
from transform.core.data import MAPPINGS
from transform.core.diagnostics import Diagnostic
from transform.core.paths import inside, relative, slashed

if TYPE_CHECKING:
    from transform.sync.target import TargetFolders


def from_here(diagnostics: Iterable[Diagnostic], start: str = "") -> tuple[Diagnostic, ...]:
    """Return diagnostics with their files named from the current folder.

    They are taken to start at `start`, or else at the target of the running command.
    """
    diagnostics = tuple(diagnostics)
    files = {diagnostic.file for diagnostic in diagnostics if diagnostic.file}
    if not files:
        return diagnostics
    arguments = command_line.arguments()
    folders = _folders(start, arguments)
    if folders is None:
        return diagnostics
    typed = _typed(arguments)
    names = {file: _name(file, folders, typed) for file in files}
    return tuple(replace(each, file=names.get(each.file, "")) for each in diagnostics)


def _folders(start: str, arguments: Mapping[str, Any]) -> "TargetFolders | None":
    """Return None if there is no such target. The error about that names it as it was typed."""
    from transform.core.home import home_folder
    from transform.sync.target import TargetFolders, project_root

    is_home = bool(arguments.get("user"))
    root = start or arguments.get("target") or arguments.get("root")
    if root is None:
        root = home_folder() if is_home else project_root(os.getcwd())
    return TargetFolders(root, is_home=is_home) if os.path.isdir(root) else None


def _typed(arguments: Mapping[str, Any]) -> set[str]:
    values = []
    for value in arguments.values():
        values += value if isinstance(value, list) else [value]
    return {value for value in values if isinstance(value, str)}


def _name(file: str, folders: "TargetFolders", typed: set[str]) -> str:
    from transform.sync.target import CONFIG

    if os.path.isabs(file):
        return inside(os.getcwd(), file) or file
    location = folders.checkout.locate(folders.config if file == CONFIG else file)
    location = slashed(os.path.normpath(location))
    if not os.path.lexists(location) and (file in typed or _is_not_a_path(file)):
        return file
    if folders.checkout.is_home and inside(os.getcwd(), location) is None:
        in_home = inside(folders.root, location)
        return location if in_home is None else f"~/{in_home}"
    return _relative(location)


def _relative(location: str) -> str:
    """A location that has no folder in common with the current one is clearer as it is."""
    here = slashed(os.getcwd())
    if location.split("/")[:2] != here.split("/")[:2]:
        return location
    return relative(location, here)


def _is_not_a_path(file: str) -> bool:
    """Tell whether this is in a git source, or is the name of a built-in file or of a template."""
    top = file.partition("/")[0]
    is_built_in = top == MAPPINGS.name and os.path.isfile(MAPPINGS.parent / file)
    return ":" in top or is_built_in or file.endswith(".j2")
