"""Find the folders of a tree that have a known layout."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from transform.core.paths import basename, join, parent
from transform.core.tree import Tree
from transform.legacy.layouts import Layout, built_in_layouts, lowered


class Site(NamedTuple):
    """A site is a folder together with the layout that it has."""

    layout: Layout
    folder: str

    def path(self, name: str) -> str:
        return join(self.folder, name)

    def kind_of(self, path: str) -> str:
        """Return the kind of a document: the nearest folder that names one, or else the top one.

        For a file directly in a tool's own folder, the kind is its name.
        """
        within_site = path[len(self.folder) :].lstrip("/").lower()
        folder = parent(within_site)
        while "/" in folder and folder not in lowered(self.layout.kinds):
            folder = parent(folder)
        if folder:
            return basename(folder)
        if self.layout.root:
            stem, _, _ = within_site.rpartition(".")
            return stem
        return ""

    def subject_of(self, path: str) -> str:
        """Return the folder of the feature or issue that a document is about, or its own path.

        The result starts at the site, as in `issues/2026-03-02-login-timeout`.
        """
        within_site = path[len(self.folder) :].lstrip("/")
        return "/".join(within_site.split("/")[:2])


def children(tree: Tree, folder: str) -> list[str]:
    """Return the sorted paths of the files and folders in a folder."""
    try:
        names = os.listdir(join(tree.root, folder))
    except OSError:
        return []  # the code that reads from the folder reports this
    return [join(folder, name) for name in sorted(names)]


def sites_named(folder: str) -> list[Site]:
    """Return a site for each built-in layout whose root has this name, whatever it holds."""
    return [Site(layout, folder) for layout in built_in_layouts() if layout.is_root(folder)]


def top_level_sites(tree: Tree) -> Iterator[Site]:
    """Yield the sites directly below the root of a tree, judged by their names alone."""
    for folder in children(tree, ""):
        yield from sites_named(folder)


def detect_site(tree: Tree, folder: str, layouts: tuple[Layout, ...]) -> Site | None:
    """Return the site for the first layout that fits both a folder's name and its content."""
    for layout in layouts:
        if not layout.is_root(folder or tree.root):
            continue
        if not layout.signs or any(tree.has(join(folder, sign)) for sign in layout.signs):
            return Site(layout, folder)
    return None


def searchable_sites(tree: Tree, layouts: tuple[Layout, ...]) -> list[Site]:
    """Return the root itself if it has one of the layouts, or else the folders in it that do."""
    if site := detect_site(tree, "", layouts):
        return [site]

    _, folders = tree.entries("")
    for layout in layouts:
        folders += [root for root in layout.root if "/" in root]
    sites = []
    for folder in folders:
        site = detect_site(tree, folder, layouts)
        if site and tree.has(site.folder):
            sites.append(site)
    return sites
