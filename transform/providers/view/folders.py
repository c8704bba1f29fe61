"""The documents in a tree's folders. Many agents load the same ones, so each is read only once."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.formats.front_matter import Meta, Page
from transform.formats.text import decode
from transform.providers.discover import DocumentFile, documents_among
from transform.providers.documents.parse import split_page
from transform.providers.model import Document
from transform.providers.profile.path_template import PathTemplate
from transform.providers.profiles import Profiles

Parsed = dict[str, tuple[int, Document | str]]
"""For each path: the hash of the file, and its document or why the agent skips it."""


@lru_cache(maxsize=2)  # the team's profiles, and the personal ones
def parsed_with(profiles: Profiles) -> dict[Hashable, Parsed]:
    """Return what was parsed so far, since a run and its report look at much the same files."""
    return {}


class DocumentFolders:
    def __init__(self, tree: Tree, bodies: Iterable[str], *, with_personal_files: bool) -> None:
        self._tree = tree
        self._with_personal_files = with_personal_files
        self._files: dict[tuple[str, PathTemplate], list[DocumentFile]] = {}
        self._hashes: dict[str, int] = {}
        self._pages: dict[str, tuple[Page, Meta]] = {}
        self._last_read = "", b""
        self._bodies = {body: body for body in bodies}

    def files(self, folder: str, template: PathTemplate) -> list[DocumentFile]:
        if (folder, template) not in self._files:
            paths = sorted(self._tree.walk(folder))
            found = documents_among(paths, folder, template)
            if not self._with_personal_files:
                found = [file for file in found if not PRIVATE_FILE.search(file.path)]
            self._files[folder, template] = found
        return self._files[folder, template]

    def hash_of(self, path: str) -> int:
        if path not in self._hashes:
            self._hashes[path] = hash(self._data(path))
        return self._hashes[path]

    def page(self, path: str) -> tuple[Page, Meta]:
        """Return a Markdown file, with values that the caller must not change."""
        if path not in self._pages:
            head, body = split_page(decode(self._data(path)))
            # Each agent's copy has the same body, and one of them is enough to keep.
            page = Page(head, self._bodies.setdefault(body, body))
            self._pages[path] = page, page.meta()
        return self._pages[path]

    def _data(self, path: str) -> bytes:
        if self._last_read[0] != path:
            self._last_read = path, self._tree.read(path).data
        return self._last_read[1]
