"""List the documents under a root, each with a stamp that changes when the document does.

This runs before every search, so it calls `os.scandir` itself: `Tree` can neither skip folders
nor give a file's times. Only symbolic links are left to `Tree`.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.core.diagnostics import Findings
from transform.core.paths import basename, inside, join
from transform.core.tree import Tree
from transform.legacy.layouts import ANY_FOLDER, Layout, lowered
from transform.legacy.sites import Site, detect_site

_MARKDOWN_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".rule")
_TEXT_SUFFIXES = (".txt", ".text", ".rst", ".adoc", ".log")
_DATA_SUFFIXES = (".yaml", ".yml", ".json", ".jsonc", ".jsonl")
_SUFFIXES = _MARKDOWN_SUFFIXES + _TEXT_SUFFIXES + _DATA_SUFFIXES
_SKIPPED_FOLDERS = frozenset(
    {
        ".git",
        ".mypy_cache",
        ".pytest_cache",
        ".ruff_cache",
        ".tox",
        ".transform",
        ".venv",
        "__pycache__",
        "node_modules",
        "site-packages",
        "venv",
    }
)
# Some file systems keep times only to two seconds.
_CLOCK_TICK_NS = 2_000_000_000


def is_document(path: str) -> bool:
    return path.lower().endswith(_SUFFIXES)


class Inventory(NamedTuple):
    """An inventory lists what a scan found."""

    sites: list[Site]
    stamps: dict[str, int]
    """This maps the path of each document to its stamp."""
    left_out: dict[str, str]
    """This maps each path that only `--all` covers to its role, "runtime" or "current"."""
    distilled: set[str]
    """These kinds of document, such as lessons, are there and rank ahead of what they cite."""

    def site_of(self, path: str) -> Site:
        """Return the innermost site that holds a path."""
        holders = (site for site in self.sites if not site.folder or inside(site.folder, path))
        return max(holders, key=lambda site: len(site.folder))


class Scanner:
    """A scanner walks a tree once. With `everything`, it includes runtime and current files."""

    def __init__(
        self, tree: Tree, layouts: tuple[Layout, ...], findings: Findings, *, everything: bool
    ) -> None:
        self._tree = tree
        self._layouts = layouts
        self._findings = findings
        self._everything = everything
        self._now = time.time_ns()
        self._root_names: set[str] = set()
        for layout in layouts:
            self._root_names.update(basename(root).lower() for root in layout.root)
        self._excluded_roles: dict[str, str] = {}  # by path in lower case
        self._links: list[str] = []
        self._ignored: set[str] = set()
        self._inventory = Inventory(sites=[], stamps={}, left_out={}, distilled=set())

    def scan(self, sites: list[Site]) -> Inventory:
        """List the documents. A tool's folder is searched whole, since many keep it out of git."""
        if sites[0].layout != ANY_FOLDER:
            return self._walk(sites)

        # What git lists need not be walked. It lists nothing outside a repository, inside a
        # nested one or behind a link, so it is also asked about each document that was found.
        self._ignored.update(self._tree.checkout.gitignore.listed())
        inventory = self._walk(sites)
        for path in self._tree.ignored(inventory.stamps):
            del inventory.stamps[path]
        return inventory

    def _walk(self, sites: list[Site]) -> Inventory:
        for site in sites:
            self._add_site(site)
        pending = [site.folder for site in sites]
        while pending:
            folder = pending.pop()
            try:
                pending += self._scan_folder(folder)
            except OSError as error:
                self._warn_unsearched(folder or ".", f"cannot be read: {error.strerror}")
        # Links come last, so that a file is listed under its own path if it can be.
        for link in sorted(self._links):
            self._follow_link(link)
        return self._inventory

    def _add_site(self, site: Site) -> None:
        self._inventory.sites.append(site)
        distilled = lowered(site.layout.distilled)
        self._inventory.distilled.update(
            name for name in distilled if self._tree.has(site.path(name))
        )
        if self._everything:
            return
        for name in site.layout.runtime:
            self._excluded_roles[site.path(name).lower()] = "runtime"
        for name in lowered(site.layout.current) - distilled:
            self._excluded_roles[site.path(name).lower()] = "current"

    def _scan_folder(self, folder: str) -> list[str]:
        """Stamp the documents in a folder, and return its subfolders."""
        prefix = f"{folder}/" if folder else ""
        subfolders = []
        with os.scandir(f"{self._tree.root}/{folder}") as entries:
            for entry in entries:
                path = prefix + entry.name
                if path in self._ignored:
                    continue
                lower_path = path.lower()
                if lower_path in self._excluded_roles:
                    self._inventory.left_out[path] = self._excluded_roles[lower_path]
                elif entry.is_file(follow_symlinks=False):
                    if lower_path.endswith(_SUFFIXES):
                        self._stamp(path, entry.stat)
                elif entry.is_symlink():
                    self._links.append(path)
                elif entry.name not in _SKIPPED_FOLDERS and entry.is_dir():
                    subfolders.append(path)
                    self._detect_nested_site(path)
        return subfolders

    def _detect_nested_site(self, folder: str) -> None:
        if basename(folder).lower() not in self._root_names:
            return
        if self._inventory.site_of(folder).layout != ANY_FOLDER:
            return  # what lies inside a tool's folder belongs to that tool
        if site := detect_site(self._tree, folder, self._layouts):
            self._add_site(site)

    def _stamp(self, path: str, stat: Callable[[], os.stat_result]) -> None:
        try:
            status = stat()
        except FileNotFoundError:
            return  # it was deleted after it was listed
        modified = status.st_mtime_ns
        if abs(self._now - modified) < _CLOCK_TICK_NS:
            # It could change again with no change of time, so the next search must read it too.
            modified = self._now
        self._inventory.stamps[path] = hash((modified, status.st_ctime_ns, status.st_size))

    def _follow_link(self, link: str) -> None:
        if basename(link) in _SKIPPED_FOLDERS:
            return
        if not self._tree.has(link):
            self._warn_unsearched(link, "is a link to nothing, in a circle, or out of the root")
            return
        files_below = sorted(self._tree.walk(link))
        for path in files_below or [link]:
            location = self._tree.locate(path)
            if inside(self._tree.root, location) in self._inventory.stamps:
                continue
            if is_document(path) and os.path.isfile(location):
                self._stamp(path, partial(os.stat, location))

    def _warn_unsearched(self, path: str, cause: str) -> None:
        self._findings.warn("unsearched", cause, "it is not searched", path)


class CommitScanner(Scanner):
    """This scanner walks the outline of a commit, in which nothing changes or is ignored."""

    def scan(self, sites: list[Site]) -> Inventory:
        return self._walk(sites)

    def _scan_folder(self, folder: str) -> list[str]:
        file_names, folder_names = self._tree.entries(folder)
        for path in self._searched(folder, file_names):
            if is_document(path):
                self._inventory.stamps[path] = 0
        subfolders = self._searched(folder, sorted(set(folder_names) - _SKIPPED_FOLDERS))
        for subfolder in subfolders:
            self._detect_nested_site(subfolder)
        return subfolders

    def _searched(self, folder: str, names: list[str]) -> list[str]:
        """Return the paths of those names that are searched, and record the others."""
        paths = []
        for name in names:
            path = join(folder, name)
            if role := self._excluded_roles.get(path.lower()):
                self._inventory.left_out[path] = role
            else:
                paths.append(path)
        return paths
