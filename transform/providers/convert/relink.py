"""Keep the links and imports of a text working where it lands."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from transform.core.paths import parent
from transform.core.secrets import PRIVATE_FILE
from transform.formats import markdown
from transform.formats.text import Splice, decode, spliced
from transform.providers.convert.context import Conversion
from transform.providers.convert.routing import Routes
from transform.providers.documents import instruction_text
from transform.providers.losses import short_list
from transform.providers.profile.schema import DocumentKind, Profile
from transform.providers.profile.slots import filled, matcher

_DEEPEST = 5
_MOST_INLINED = 200


class Linker:
    def __init__(self, conversion: Conversion, routes: Routes) -> None:
        self._conversion, self._routes = conversion, routes
        self._source, self._target = conversion.inputs.source, conversion.inputs.target
        self._inlined = 0
        self._links = lru_cache(maxsize=1)(markdown.links)  # a text's copies follow each other

    def moved(self, text: str, old: str, new: str, readers: Sequence[Profile]) -> str:
        """For a text that goes from the file `old` to `new`."""
        self._inlined = 0
        fmt = self._conversion.source.rules
        if fmt and (fmt.root_link or fmt.root_import) and self._conversion.source not in readers:
            text = self._plain(text, old, fmt.root_link, "](<x>)")
            text = self._plain(text, old, fmt.root_import, "@<x>")
        return self._moved(text, (old,), new, readers)

    def relinked(self, text: str, old: str, new: str, reader: Profile) -> str:
        """For a text in which `@path` is no import: it starts at the root, or means nothing."""
        found = [link for link in self._links(text) if not link.is_import]
        return spliced(text, self._splices(text, found, (old,), new, [reader])) if found else text

    def _plain(self, text: str, path: str, own: str, plain: str) -> str:
        """With an agent's own references to files spelled the way that all others read."""

        def respell(found: re.Match[str]) -> str:
            goal = found["x"].removeprefix("./")
            relative = posixpath.relpath(f"/{goal}", f"/{parent(path)}")
            return filled(plain, relative) if self._source.has(goal) else found[0]

        return matcher(own, r"[\w./-]+").sub(respell, text) if own else text

    def _moved(
        self, text: str, chain: tuple[str, ...], new: str, readers: Sequence[Profile]
    ) -> str:
        if not (found := self._links(text)):
            return text
        return spliced(text, self._splices(text, found, chain, new, readers))

    def _splices(
        self,
        text: str,
        found: list[markdown.Link],
        chain: tuple[str, ...],
        new: str,
        readers: Sequence[Profile],
    ) -> list[Splice]:
        splices: list[Splice] = []
        absent, imported = [], []
        for link in found:
            goal = instruction_text.link_target(link, chain[-1])
            if goal.startswith("..") or not self._source.has(goal):
                continue
            place = self._destinations.get((readers[0].name, goal))
            if place is None and not self._target.has(goal):
                if inline := self._inline(text, link, (*chain, goal), new, readers):
                    splices.append(inline)
                    continue
                absent.append(goal)
            elif link.is_import:
                imported.append(goal)
            splices.append((link.start, link.end, link.pointing_at(place or goal, parent(new))))
        self._report(chain[0], absent, imported, readers)
        return splices

    def _inline(
        self,
        text: str,
        link: markdown.Link,
        chain: tuple[str, ...],
        new: str,
        to: Sequence[Profile],
    ) -> Splice | None:
        """An import of a file that the target lacks is replaced by that file's text."""
        line = instruction_text.whole_line(text, link) if link.is_import else None
        if not line or not markdown.is_markdown(chain[-1]) or PRIVATE_FILE.search(chain[-1]):
            return None
        if chain[-1] in chain[:-1]:
            return *line, ""
        self._inlined += 1
        path = self._source.find(chain[-1])
        if path is None or len(chain) > _DEEPEST + 1 or self._inlined > _MOST_INLINED:
            return None
        self._conversion.config.coverage.mapped.add(path)
        inner = self._moved(decode(self._source.read(path).data), chain, new, to)
        return *line, markdown.close_fence(inner).removesuffix("\n") + "\n"

    def _report(
        self, path: str, absent: list[str], imported: list[str], readers: Sequence[Profile]
    ) -> None:
        losses = self._conversion.losses
        if absent:
            losses.add(
                path,
                None,
                "missing-file",
                f"it refers to {short_list(absent)}, which the target lacks",
                "copy it",
            )
        for reader in readers if imported else ():
            if not reader.is_layout and not (reader.instructions and reader.instructions.imports):
                cause = f"the import of {short_list(imported)} is not expanded"
                losses.add(path, reader, "placeholder", cause, "the agent sees only the path")

    @cached_property
    def _destinations(self) -> dict[tuple[str, str], str]:
        """Where each agent finds each source file."""
        places: dict[tuple[str, str], str] = {}
        for passage in self._routes.passages:
            for reader in passage.readers:
                places[reader.name, passage.text.path] = passage.path
        for pointer in self._routes.pointers:
            places.update(((name, pointer.rule.path), pointer.path) for name in pointer.readers)
        for document, path, readers, _ in self._routes.copies:
            for reader, _ in readers if path else ():
                places[reader.name, document.path] = path
                for name, _ in document.files:
                    places[reader.name, f"{parent(document.path)}/{name}"] = (
                        f"{parent(path)}/{name}"
                    )
                if document.kind is DocumentKind.SKILL:
                    places[reader.name, parent(document.path)] = parent(path)
        return places
