"""Layouts say where a tool keeps its documents, and what each folder is."""

import os
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from transform.core.data import MAPPINGS
from transform.core.diagnostics import Findings, located, suggest, user_error
from transform.core.files import read_file
from transform.core.nodes import Value
from transform.core.paths import basename, join, parent, safe_path
from transform.core.tree import Tree
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode

Paths = tuple[str, ...]

# A layout in a file is given to a search alone, where the other keys would promise in vain.
_SEARCH_KEYS = ("description", "root", "signs", "kinds", "runtime", "current")


class Layout(NamedTuple):
    """Paths are below the root."""

    name: str
    description: str = ""
    root: Paths = ()
    """The names that its folder goes by. With none, it is the folder that was given."""
    signs: Paths = ()
    """A true tree has at least one of these."""
    kinds: Paths = ()
    """Folders whose name is the kind of their documents."""
    runtime: Paths = ()
    """The tool's own machinery. Not searched by default."""
    current: Paths = ()
    """What a successor owns in the same root. Writable, and not searched by default."""
    read_only: bool = False
    notes: str = ""
    maintainable: Paths = ()
    """Folders that are writable once the notes record them as canonical."""
    epics: str = ""
    work: str = ""
    lessons: str = ""
    """Where new lessons go, from the project's root."""
    decisions: Paths = ()
    """Where ADRs may be kept, from the project's root."""

    def is_root(self, folder: str) -> bool:
        return f"/{folder.lower()}".endswith(_endings(self.root))


class Site(NamedTuple):
    """A layout, and the folder in which it was found."""

    layout: Layout
    folder: str

    def path(self, name: str) -> str:
        return join(self.folder, name)

    def kind_of(self, path: str) -> str:
        """The closest folder that names a kind, else the top one, else a root file's name."""
        below = path[len(self.path("")) :].lstrip("/").lower()
        folder = parent(below)
        while "/" in folder and folder not in lowered(self.layout.kinds):
            folder = parent(folder)
        return basename(folder) or (below.rpartition(".")[0] if self.layout.root else "")


ANY_FOLDER = Layout("folder", "Every document in a folder.")


@cache
def lowered(paths: Paths) -> frozenset[str]:
    return frozenset(map(str.lower, paths))


@cache
def _endings(paths: Paths) -> Paths:
    return tuple(f"/{path.lower()}" for path in paths)


@cache
def built_in_layouts() -> tuple[Layout, ...]:
    files = sorted((MAPPINGS / "layouts").glob("*.yaml"))
    return tuple(_load(str(file), Layout._field_defaults) for file in files)


def named_layout(name: str) -> Layout:
    """A built-in layout, or the one in a file."""
    known = {layout.name: layout for layout in (*built_in_layouts(), ANY_FOLDER)}
    if name not in known and not os.path.isfile(name):
        raise user_error(f'there is no layout "{name}"', suggest(name, known))
    return known.get(name) or _load(name, _SEARCH_KEYS)


def _load(location: str, keys: Collection[str]) -> Layout:
    file = read_file(location, location)
    with located(location):
        document = parse_yaml(decode(file.data) if file else "")
    if not isinstance(document.value, dict):
        raise user_error("is not a layout", "write keys such as root and kinds", location, 1)
    findings, values = Findings(), {}
    for key, value in document.value.items():
        with findings.collecting(location, document.children[key].line):
            if key not in keys:
                raise user_error(f'unknown key "{key}"', suggest(key, keys))
            values[key] = _field(key, value)
    findings.raise_errors()
    return Layout(os.path.splitext(os.path.basename(location))[0], **values)


def _field(key: str, value: Value) -> Value:
    default = Layout._field_defaults[key]
    if default == ():
        paths = value if isinstance(value, list) else [value]
        if all(type(path) in (str, int) for path in paths):
            return tuple(safe_path(str(path)) for path in paths)
    elif type(value) is type(default):
        return value
    form = {tuple: "a path or a list of paths", bool: "true or false", str: "text"}[type(default)]
    raise user_error(f'"{key}" has the wrong form', f"write {form}")


def children(tree: Tree, folder: str) -> list[str]:
    """The paths of all that a folder holds, as they are spelled there."""
    try:
        return [join(folder, name) for name in sorted(os.listdir(join(tree.root, folder)))]
    except OSError:
        return []  # whoever reads there reports it


def roots(tree: Tree) -> Iterator[Site]:
    """The built-in layouts whose root is in the tree, whatever it holds."""
    for folder in children(tree, ""):
        yield from (Site(it, folder) for it in built_in_layouts() if it.is_root(folder))


def recognised(tree: Tree, folder: str, layouts: tuple[Layout, ...]) -> Site | None:
    """The first layout that has this folder for its root."""
    for layout in layouts:
        signs = (tree.has(join(folder, sign)) for sign in layout.signs)
        if layout.is_root(folder or tree.root) and (not layout.signs or any(signs)):
            return Site(layout, folder)
    return None
