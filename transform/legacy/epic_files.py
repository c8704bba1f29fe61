"""Find and read the Epics of a site, and the work files that belong to them.

An Epic is a plan that its owner approves. Its cursor is the work file that tracks the progress.
"""

import posixpath
from typing import NamedTuple

from transform.core.diagnostics import Findings
from transform.core.paths import basename, join, parent
from transform.core.patterns import pattern
from transform.core.tree import Tree
from transform.formats.front_matter import Meta, Page
from transform.formats.text import decode
from transform.legacy.sites import Site

_OVERVIEWS = ("readme.md", "index.md")


class EpicDocument(NamedTuple):
    """This is an Epic, a cursor or another work file."""

    path: str
    data: bytes
    page: Page
    meta: Meta

    def text(self, key: str) -> str:
        """Return a value of the front matter as text. A missing value is empty."""
        value = self.meta.get(key)
        return "" if value is None else str(value).strip()

    def keyword(self, key: str) -> str:
        """Return a value of the front matter in lower case, for comparison."""
        return self.text(key).lower()

    @property
    def is_cursor(self) -> bool:
        if basename(self.path).lower().startswith("epic-"):
            return True
        return bool(self.text("approved_revision")) and bool(self.text("epic"))


class EpicFiles:
    """These are the Epics, cursors and other work files of one site."""

    def __init__(self, tree: Tree, site: Site, findings: Findings) -> None:
        self._tree = tree
        self._site = site
        self._findings = findings
        self._documents: dict[str, EpicDocument | None] = {}

        work = self._read_all(self._markdown_files(site.layout.work))
        self.cursors = [document for document in work if document.is_cursor]
        self.other_work = [document for document in work if not document.is_cursor]

        epic_paths = set(self._markdown_files(site.layout.epics))
        # A project may keep its Epics elsewhere, and then only the cursors lead there.
        for cursor in self.cursors:
            if path := self.resolve(cursor, "epic"):
                epic_paths.add(path)
        self.epics = self._read_all(sorted(epic_paths))

    def resolve(self, document: EpicDocument, key: str) -> str | None:
        """Return the path of the file that a key points to, if there is one.

        A pointer may start at the document's folder, at the project's root or at the site.
        """
        pointer = document.text(key).replace("\\", "/")
        for start in (parent(document.path), "", self._site.folder):
            path = posixpath.normpath(join(start, pointer))
            if self._tree.has(path, folders=False):
                return self._tree.find(path)
        return None

    def read(self, path: str) -> EpicDocument | None:
        """Return the document at a path. If it is unreadable, report that once and return None."""
        if path not in self._documents:
            self._documents[path] = None
            with self._findings.collecting(self._tree.shown(path)):
                data = self._tree.read(path).data
                page = Page.split(decode(data))
                self._documents[path] = EpicDocument(path, data, page, page.meta())
        return self._documents[path]

    def report(self, document: EpicDocument, key: str, cause: str, fix: str) -> None:
        """Report an error at the line of a key."""
        line = document.page.line_of(key)
        self._findings.error(cause, fix, self._tree.shown(document.path), line)

    def _markdown_files(self, folder: str) -> list[str]:
        found = self._tree.glob(pattern(f"{self._site.path(folder)}/*.md"))
        return [path for path, _ in found if basename(path).lower() not in _OVERVIEWS]

    def _read_all(self, paths: list[str]) -> list[EpicDocument]:
        documents = [self.read(path) for path in paths]
        return [document for document in documents if document is not None]


def active_epics(tree: Tree, site: Site) -> list[str]:
    """Return the paths of the active Epics. Unreadable files are left for `doctor` to report."""
    files = EpicFiles(tree, site, Findings())
    return [epic.path for epic in files.epics if epic.keyword("status") == "active"]
