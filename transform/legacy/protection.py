"""Find the paths in a project that no job may write."""

import os
import re
from collections.abc import Collection, Iterator

from transform.core.diagnostics import user_error
from transform.core.paths import ancestors, basename, inside, join, parent
from transform.core.tree import Tree
from transform.formats.text import as_text
from transform.legacy.epic_files import active_epics
from transform.legacy.layouts import lowered
from transform.legacy.sites import Site, children, sites_named, top_level_sites

_COMMENT = r"(?s)<!--.*?(?:-->|$)"
_CLAUSE_END = r"[;；。]|\.(?:\s|$)|\n(?![ \t]+[^\s*+-])"  # an indented line continues its item
_CANONICAL = r"canonical|authoritative|source of truth|权威"
_NEGATION = r"\b(?:not|never|no longer|non|was|formerly)\b|n't|read-?only|不[是再作为]|非|只读"

Reasons = Iterator[tuple[str, str]]
"""Each item is a file or folder, and the reason why it is read-only."""


def protected_paths(
    project: Tree, written: Collection[str] = (), folder: str = ""
) -> dict[str, str]:
    """Map each read-only file or folder, with links resolved, to the reason for that.

    `written` holds the project's paths that jobs have written. Given a `folder`, only the layout
    with that root counts. This finds one deep in a monorepo without a search of the whole tree.
    """
    protected = {}
    for location, reason in _protected_locations(project, written, folder):
        real_location = os.path.realpath(location)
        if inside(real_location, project.root) is not None:
            raise user_error(f"the target is read-only: {reason}", "choose another", project.root)
        if path := inside(project.root, real_location):
            protected[path] = reason
    return protected


def _protected_locations(project: Tree, written: Collection[str], folder: str) -> Reasons:
    if folder:
        for site in sites_named(folder):
            yield from _protected_in_site(project, site, written)
        return

    for site in top_level_sites(project):
        yield from _protected_in_site(project, site, written)
    # A project that lies inside a layout's root is bound by that layout too.
    for ancestor in ancestors(project.root):
        if sites_named(ancestor):
            outer_tree = Tree(parent(ancestor) or "/")
            for site in top_level_sites(outer_tree):
                yield from _protected_in_site(outer_tree, site, written=())


def _protected_in_site(tree: Tree, site: Site, written: Collection[str]) -> Reasons:
    """Yield the locations of a site's history and of its active Epics."""
    if site.layout.read_only:
        for path, reason in _history(tree, site, written):
            yield join(tree.root, path), reason
    if site.layout.epics:
        reason = "it is an active Epic, and a change would void its approved revision"
        for path in active_epics(tree, site):
            yield join(tree.root, path), reason


def _history(tree: Tree, site: Site, written: Collection[str]) -> Reasons:
    """Yield the paths that are kept as history.

    The folders that the layout names count even if they do not exist, so that none is started.
    """
    layout = site.layout
    reason = f"it is kept as history of {layout.name}"
    remaining = {basename(path).lower(): path for path in children(tree, site.folder)}

    for name in (*layout.kinds, *layout.runtime):
        path = remaining.pop(name.lower(), site.path(name))
        yield path, reason

    for name in layout.maintainable:
        path = remaining.pop(name.lower(), site.path(name))
        if not _is_canonical(tree, site, name):
            yield path, f"{reason}, until {site.path(layout.notes)} records it as canonical"

    for name, path in remaining.items():
        if name in lowered(layout.current) or not os.path.isdir(join(tree.root, path)):
            continue
        # A folder that a job has filled is not history, or that job could not run twice.
        if not any(file.startswith(f"{path}/") for file in written):
            yield path, reason


def _is_canonical(tree: Tree, site: Site, name: str) -> bool:
    """Tell whether a clause in the site's notes calls the folder of that name canonical."""
    notes = re.sub(_COMMENT, "", _read_notes(tree, site))
    notes = notes.lower().replace("\\", "/")
    root = re.escape(basename(site.folder).lower())
    folder = re.escape(name.lower())
    # `root/folder` and `folder/` count, but not at the end of another path.
    mention = rf"(?a)(?<![\w/.-])(?:\./)?(?:{root}/{folder}(?![\w-])|{folder}/)"
    for clause in re.split(_CLAUSE_END, notes):
        if not re.search(mention, clause):
            continue
        if re.search(_CANONICAL, clause) and not re.search(_NEGATION, clause):
            return True
    return False


def _read_notes(tree: Tree, site: Site) -> str:
    """Return the text of the site's notes, which is empty if they are missing or unreadable."""
    if not site.layout.notes:
        return ""
    path = tree.find(site.path(site.layout.notes))
    if path is None:
        return ""
    text = as_text(tree.read(path).data)
    return text.content if text else ""
