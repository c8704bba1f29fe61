"""Which item of the source each file and entry of the target stands for."""

from collections import defaultdict
from typing import NamedTuple

from transform.core.tree import Tree
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import FileRoute, Routes
from transform.providers.model import Document, Entry, Item
from transform.providers.profile.schema import DocumentKind
from transform.providers.settings import KINDS
from transform.providers.view.model import AgentView, LoadedText, is_within
from transform.sync.units import Place


class Arrival(NamedTuple):
    """An item of the source, and one form in which an agent loads it."""

    item: Item
    source: Document
    loaded: Document | LoadedText
    is_whole_file: bool
    """False for one of the texts that stand in a file together."""


class Origins:
    """Files are told apart by their location, since links give one file several paths."""

    def __init__(self, conversion: Conversion, routes: Routes, result: Tree) -> None:
        self._result = result
        self._documents: dict[str, tuple[Item, Document]] = {}
        self._texts: dict[str, list[Document]] = defaultdict(list)
        self._entries: dict[Place, list[Entry]] = defaultdict(list)
        self._files: dict[str, FileRoute] = {}
        self._routed: dict[str, list[tuple[Item, str]]] = defaultdict(list)
        self._by_action = {
            entry.action: entry
            for kind in KINDS
            if kind.adds_up
            for entry in conversion.config.settings.get(kind.name, ())
        }
        if conversion.in_place:
            self._add_sources(conversion)
        self._add_copies(conversion.inputs.target, routes)

    def _add_sources(self, conversion: Conversion) -> None:
        config, source = conversion.config, conversion.inputs.source
        for text in config.instructions:
            self._texts[source.locate(text.path)].append(text.as_rule())
        for document in config.documents:
            if document.has_own_file:
                self._documents[source.locate(document.path)] = document.item, document
            elif document.kind is DocumentKind.RULE:
                self._texts[source.locate(document.path)].append(document)
        for entries in config.settings.values():
            for entry in entries:
                self._entries[entry.place].append(entry)

    def _add_copies(self, target: Tree, routes: Routes) -> None:
        for file in routes.files:
            item = file.document.item
            for recipient in file.recipients:
                self._routed[recipient.profile.name].append((item, file.path or item.path))
            if file.path:
                location = target.locate(file.path)
                self._documents[location] = item, file.document
                self._files[location] = file

        def location_of(path: str) -> str:
            return target.locate(target.find(path) or path)

        for block in routes.blocks:
            for agent in block.recipients:
                self._routed[agent.name].append((block.text.item, block.path))
            if block.block_name and block.recipients:
                self._texts[location_of(block.path)].append(block.text)
        copies = {location_of(copy): original for copy, original in routes.copied_files.items()}
        for location, original in copies.items():
            self._texts[location] += self._texts[location_of(original)]
        for route in routes.entries:
            self._entries[route.place] = [route.entry]

    def arrivals(self, view: AgentView) -> list[Arrival]:
        """Return each text and document of the source, as often as an agent loads it."""
        found = []
        all_loaded: list[Document | LoadedText] = [*view.texts, *view.documents]
        for loaded in all_loaded:
            location = self._result.locate(loaded.path)
            for text in self._texts.get(location, ()):
                # A subfolder's file may be a link to the root's.
                if not text.project or is_within(loaded.path, text.project) or _is_imported(loaded):
                    found.append(Arrival(text.item, text, loaded, is_whole_file=False))
            if location in self._documents and isinstance(loaded, Document):
                found.append(Arrival(*self._documents[location], loaded, is_whole_file=True))
        return found

    def routed_to(self, agent: str) -> list[tuple[Item, str]]:
        """Return the texts and documents that an agent is meant to load, each with its file."""
        return self._routed[agent]

    def knows(self, path: str) -> bool:
        """Whether a file holds any text or document of the source."""
        location = self._result.locate(path)
        return location in self._documents or bool(self._texts.get(location))

    def entry(self, loaded: Entry) -> Entry | None:
        candidates = self._entries.get(loaded.place, [])
        if len(candidates) > 1:  # several hooks share one item of a list
            candidates = [entry for entry in candidates if entry.action == loaded.action]
        return candidates[0] if candidates else None

    def entry_like(self, loaded: Entry) -> Entry | None:
        """Return the source's entry that this stands for, or that does the same by chance."""
        return self.entry(loaded) or self._by_action.get(loaded.action)

    def is_written_for(self, path: str, agent: str) -> bool:
        file = self._files.get(self._result.locate(path))
        return file is not None and any(each.profile.name == agent for each in file.recipients)


def _is_imported(loaded: Document | LoadedText) -> bool:
    return isinstance(loaded, LoadedText) and bool(loaded.imported_by)
