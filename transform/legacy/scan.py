"""List the documents under a root, each with a stamp that changes when it does.

This runs before every search. `Tree` neither prunes nor stats, so only links are left to it.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.core.diagnostics import Findings
from transform.core.paths import basename, inside
from transform.core.tree import Tree
from transform.legacy.layouts import ANY_FOLDER, Layout, Site, children, recognised

SUFFIXES = (
    *(".md", ".mdc", ".mdx", ".markdown", ".rule", ".txt", ".text", ".rst", ".adoc", ".log"),
    *(".yaml", ".yml", ".json", ".jsonc", ".jsonl"),
)
_TOOL_FOLDERS = frozenset(
    {".git", ".transform", ".tox", ".venv", "venv", "node_modules", "site-packages", "__pycache__"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
# A file this young can be written again within one tick of its file system's clock.
_SETTLING_NS = 2_000_000_000


class Inventory(NamedTuple):
    sites: list[Site]
    stamps: dict[str, int]
    left_out: dict[str, str]
    """What only a search of everything covers: "runtime" or "current" for each path."""

    def site_of(self, path: str) -> Site:
        holders = (site for site in self.sites if not site.folder or inside(site.folder, path))
        return max(holders, key=lambda site: len(site.folder))


def find_sites(tree: Tree, layouts: tuple[Layout, ...]) -> list[Site]:
    """The root itself if a layout knows it, or else those of its folders that one does."""
    if site := recognised(tree, "", layouts):
        return [site]
    deeper = [root for layout in layouts for root in layout.root if "/" in root]
    found = (recognised(tree, folder, layouts) for folder in (*children(tree, ""), *deeper))
    return [site for site in found if site and tree.has(site.folder)]


class Scanner:
    def __init__(
        self, tree: Tree, layouts: tuple[Layout, ...], findings: Findings, *, everything: bool
    ) -> None:
        self._tree, self._layouts, self._findings = tree, layouts, findings
        self._everything, self._now = everything, time.time_ns()
        self._root_names = {basename(root).lower() for it in layouts for root in it.root}
        self._roles: dict[str, str] = {}
        self._links: list[str] = []
        self._listing = Inventory([], {}, {})

    def scan(self, sites: list[Site]) -> Inventory:
        for site in sites:
            self._enter(site)
        pending = [site.folder for site in sites]
        while pending:
            folder = pending.pop()
            try:
                pending += self._read_folder(folder)
            except OSError as error:
                self._leave_out(folder or ".", f"cannot be read: {error.strerror}")
        for link in sorted(self._links):
            self._follow(link)
        return self._listing

    def _enter(self, site: Site) -> None:
        self._listing.sites.append(site)
        roles = {"runtime": site.layout.runtime, "current": site.layout.current}
        for role, names in () if self._everything else roles.items():
            self._roles |= {site.path(name).lower(): role for name in names}

    def _read_folder(self, folder: str) -> list[str]:
        """Stamps its documents, and returns its folders."""
        prefix, folders = folder and folder + "/", []
        with os.scandir(f"{self._tree.root}/{folder}") as entries:
            for entry in entries:
                path = prefix + entry.name
                lower = path.lower()
                if lower in self._roles:
                    self._listing.left_out[path] = self._roles[lower]
                elif entry.is_file(follow_symlinks=False):
                    if lower.endswith(SUFFIXES):
                        self._stamp(path, entry.stat)
                elif entry.is_symlink():
                    self._links.append(path)
                elif entry.name not in _TOOL_FOLDERS and entry.is_dir():
                    folders.append(path)
                    if entry.name.lower() in self._root_names:
                        self._enter_nested(path)
        return folders

    def _enter_nested(self, folder: str) -> None:
        if self._listing.site_of(folder).layout is ANY_FOLDER and (
            site := recognised(self._tree, folder, self._layouts)
        ):
            self._enter(site)

    def _stamp(self, path: str, stat: Callable[[], os.stat_result]) -> None:
        try:
            status = stat()
        except FileNotFoundError:
            return  # deleted since it was listed
        changed = status.st_mtime_ns
        if abs(self._now - changed) < _SETTLING_NS:
            changed = self._now
        self._listing.stamps[path] = hash((changed, status.st_ctime_ns, status.st_size))

    def _follow(self, link: str) -> None:
        if basename(link) in _TOOL_FOLDERS:
            return
        if not self._tree.has(link):
            self._leave_out(link, "is a link to nothing, in a circle, or out of the root")
            return
        for path in sorted(self._tree.walk(link)) or [link]:
            real = self._tree.locate(path)
            is_new = inside(self._tree.root, real) not in self._listing.stamps
            if is_new and path.lower().endswith(SUFFIXES) and os.path.isfile(real):
                self._stamp(path, partial(os.stat, real))

    def _leave_out(self, path: str, cause: str) -> None:
        self._findings.warn("unsearched", cause, "it is not searched", path)
