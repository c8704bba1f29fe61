"""Layouts say where a tool keeps its documents, and what each folder is for."""

import os
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from transform.core.data import MAPPINGS
from transform.core.diagnostics import Findings, located, suggest, user_error
from transform.core.files import read_file
from transform.core.nodes import Value
from transform.core.paths import safe_path
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode

Paths = tuple[str, ...]

# Only a search takes a user's layout file, so the other keys would have no effect in one.
_SEARCH_KEYS = ("description", "root", "signs", "kinds", "runtime", "current", "distilled")
_FORM_NAMES = {tuple: "a path or a list of paths", bool: "true or false", str: "text"}


class Layout(NamedTuple):
    """A layout describes one tool's folder. Paths start there, unless a field says otherwise."""

    name: str
    description: str = ""
    root: Paths = ()
    """The folder has one of these names. With none, it is the folder that the user gave."""
    signs: Paths = ()
    """A folder has this layout only if it holds at least one of these."""
    kinds: Paths = ()
    """The name of each of these folders is the kind of the documents in it."""
    runtime: Paths = ()
    """These are the tool's own files. They are not searched by default."""
    current: Paths = ()
    """The tool's successor owns these. They are writable, and not searched by default."""
    distilled: Paths = ()
    """These top folders keep what still holds. They are searched, ahead of what they cite."""
    read_only: bool = False
    notes: str = ""
    """This file may record that a maintainable folder is canonical."""
    maintainable: Paths = ()
    """These folders are writable once the notes record them as canonical."""
    epics: str = ""
    work: str = ""
    lessons: str = ""
    """New lessons go to this folder, which is given from the project's root."""
    decisions: Paths = ()
    """ADRs may be kept in these folders, which are given from the project's root."""

    def is_root(self, folder: str) -> bool:
        """Tell whether a folder has one of the names of this layout's root."""
        return f"/{folder.lower()}".endswith(_path_endings(self.root))


ANY_FOLDER = Layout("folder", "Every document in a folder.")


@cache  # this is called for each file that is indexed
def lowered(paths: Paths) -> frozenset[str]:
    return frozenset(path.lower() for path in paths)


@cache  # this is called for many folders in each run
def _path_endings(paths: Paths) -> Paths:
    return tuple(f"/{path.lower()}" for path in paths)


@cache
def built_in_layouts() -> tuple[Layout, ...]:
    files = sorted((MAPPINGS / "layouts").glob("*.yaml"))
    return tuple(_load(str(file), allowed_keys=Layout._field_defaults) for file in files)


def named_layout(name: str) -> Layout:
    """Return the built-in layout of that name, or else the layout in the file of that name."""
    known = {layout.name: layout for layout in (*built_in_layouts(), ANY_FOLDER)}
    if name in known:
        return known[name]
    if not os.path.isfile(name):
        raise user_error(f'there is no layout "{name}"', suggest(name, known))
    return _load(name, allowed_keys=_SEARCH_KEYS)


def _load(filename: str, allowed_keys: Collection[str]) -> Layout:
    file = read_file(filename, filename)
    with located(filename):
        document = parse_yaml(decode(file.data) if file else "")
    if not isinstance(document.value, dict):
        raise user_error("is not a layout", "write keys such as root and kinds", filename, line=1)

    findings = Findings()
    fields = {}
    for key, value in document.value.items():
        with findings.collecting(filename, document.children[key].line):
            if key not in allowed_keys:
                raise user_error(f'unknown key "{key}"', suggest(key, allowed_keys))
            fields[key] = _parse_field(key, value)
    findings.raise_errors()

    name, _ = os.path.splitext(os.path.basename(filename))
    return Layout(name, **fields)


def _parse_field(key: str, value: Value) -> Value:
    """Return the value for a field of `Layout`, if it has the type of the field's default."""
    expected = type(Layout._field_defaults[key])
    if expected is tuple:
        paths = value if isinstance(value, list) else [value]
        # YAML reads a folder such as 2026 as an int. `isinstance` would also let `true` pass.
        if all(isinstance(path, str) or type(path) is int for path in paths):
            return tuple(safe_path(str(path)) for path in paths)
    elif type(value) is expected:
        return value
    raise user_error(f'"{key}" has the wrong form', f"write {_FORM_NAMES[expected]}")
