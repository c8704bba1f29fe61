"""Wiki links, such as [[page]] and ![[folder/image.png|caption]], which find a file by name."""

import re
from collections.abc import Iterator
from functools import cached_property

from transform.core.paths import parent, path_from, suffix
from transform.formats import markdown
from transform.references.index import FileIndex, endings
from transform.references.mentions import Mention
from transform.references.moves import MovedFiles
from transform.references.routes import located_at

_WIKI_LINK = re.compile(r"\[\[(?P<name>[^\s\[\]|#^\\][^\n\[\]|#^\\]*+)[^\n\[\]]*+\]\]")
_UNUSABLE = re.compile(r"[\[\]|#^]")
_PAGE = ".md"


class _Pages:
    """Finds files as a wiki does: in any letter case, and pages without their extension."""

    def __init__(self, index: FileIndex) -> None:
        self._by_path = {_key(path): path for path in sorted(index.files)}
        self._by_ending = FileIndex(self._by_path)

    def find(self, name: str, folder: str) -> list[str]:
        """Return the file that a name stands for in a folder, or all that it may stand for."""
        for path in (located_at(folder, name), located_at("", name)):
            if _key(path) in self._by_path:
                return [self._by_path[_key(path)]]
        return [self._by_path[key] for key in self._by_ending.ending_in(_key(name))]


def _key(path: str) -> str:
    return path.lower().replace(" ", "-").removesuffix(_PAGE)


class WikiLinks:
    def __init__(self, moves: MovedFiles) -> None:
        self._moves = moves

    def mentions(self, text: str, path: str, to: str) -> Iterator[Mention]:
        if "[[" not in text or not markdown.is_markdown(path):
            return
        code = markdown.code(text)
        for link in _WIKI_LINK.finditer(text):
            name = link["name"].rstrip()
            if link.start() not in code and (goals := self._before.find(name, parent(path))):
                start = link.start("name")
                yield Mention(start, start + len(name), self._followed(name, goals, parent(to)))

    def _followed(self, name: str, goals: list[str], folder: str) -> str | None:
        destinations = [self._moves.destination(goal) or "" for goal in goals]
        if sorted(self._after.find(name, folder)) == sorted(destinations):
            return name
        if len(destinations) > 1:
            return None

        (goal,) = destinations
        keeps_extension = suffix(name) == _PAGE
        page = goal if keeps_extension else goal.removesuffix(_PAGE)
        spellings = endings(page) if "/" in name else endings(page)[::-1]
        relative = path_from(folder, page)
        if name.startswith("."):
            spellings = []
        for new in (*spellings, relative):
            if self._after.find(new, folder) == [goal] and not _UNUSABLE.search(new):
                return new
        return None

    @cached_property
    def _before(self) -> _Pages:
        return _Pages(self._moves.before)

    @cached_property
    def _after(self) -> _Pages:
        return _Pages(self._moves.after)
