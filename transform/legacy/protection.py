"""The paths in a project that no job may write."""

import os
import re
from collections.abc import Collection, Iterator

from transform.core.diagnostics import user_error
from transform.core.paths import ancestors, basename, inside, join, parent
from transform.core.tree import Tree
from transform.formats.text import as_text
from transform.legacy.layouts import Site, built_in_layouts, children, lowered, roots

_CLAUSE_END = r"[;；。]|\.(?:\s|$)|\n(?![ \t]+[^\s*+-])"  # an indented line continues its item
_CANONICAL = r"canonical|authoritative|source of truth|权威"
_DENIED = r"\b(?:not|never|no longer|non|was|formerly)\b|n't|read-?only|不[是再作为]|非|只读"


def protected_paths(
    project: Tree, written: Collection[str] = (), folder: str = ""
) -> dict[str, str]:
    """The reason for each file or folder, by its real place.

    A layout deep in a monorepo is found when `folder` names its root, so that no run has to search.
    `written` holds the project's paths that jobs have written.
    """
    if folder:
        found = [(project, Site(it, folder)) for it in built_in_layouts() if it.is_root(folder)]
    else:
        found = [(tree, site) for tree in (project, *_enclosing(project)) for site in roots(tree)]
    protected: dict[str, str] = {}
    for tree, site in found:
        for path, why in _protected(tree, site, written if tree is project else ()):
            real = os.path.realpath(join(tree.root, path))
            if inside(real, project.root) is not None:
                raise user_error(f"the target is read-only: {why}", "choose another", project.root)
            if place := inside(project.root, real):
                protected[place] = why
    return protected


def _enclosing(project: Tree) -> Iterator[Tree]:
    """A target that lies inside a layout's root is bound by it too."""
    for folder in ancestors(project.root):
        if any(layout.is_root(folder) for layout in built_in_layouts()):
            yield Tree(parent(folder) or "/")


def _protected(tree: Tree, site: Site, written: Collection[str]) -> Iterator[tuple[str, str]]:
    if site.layout.read_only:
        yield from _history(tree, site, written)
    if site.layout.epics:
        from transform.legacy.epics import active_epics

        why = "it is an active Epic, and a change would void its approved revision"
        yield from ((path, why) for path in active_epics(tree, site))


def _history(tree: Tree, site: Site, written: Collection[str]) -> Iterator[tuple[str, str]]:
    """Named folders count before they exist, since no more of that history is to be made."""
    layout = site.layout
    why = f"it is kept as history of {layout.name}"
    present = {basename(path).lower(): path for path in children(tree, site.folder)}
    for name in (*layout.kinds, *layout.runtime):
        yield present.pop(name.lower(), site.path(name)), why
    for name in layout.maintainable:
        path = present.pop(name.lower(), site.path(name))
        if not _is_canonical(tree, site, name):
            yield path, f"{why}, until {site.path(layout.notes)} records it as canonical"
    for name, path in present.items():
        is_other = name not in lowered(layout.current) and os.path.isdir(join(tree.root, path))
        # A folder that a job has filled is no history, or that job could not run twice.
        if is_other and not any(file.startswith(f"{path}/") for file in written):
            yield path, why


def _is_canonical(tree: Tree, site: Site, name: str) -> bool:
    """Whether a statement in the notes calls this very folder canonical."""
    path = site.layout.notes and tree.find(site.path(site.layout.notes))
    if not (text := as_text(tree.read(path).data) if path else None):
        return False
    stated = re.sub(r"(?s)<!--.*?(?:-->|$)", "", text.content).lower().replace("\\", "/")
    root, name = re.escape(basename(site.folder).lower()), re.escape(name.lower())
    mention = rf"(?a)(?<![\w/.-])(?:\./)?(?:{root}/{name}(?![\w-])|{name}/)"
    return any(
        re.search(mention, clause)
        and re.search(_CANONICAL, clause)
        and not re.search(_DENIED, clause)
        for clause in re.split(_CLAUSE_END, stated)
    )
