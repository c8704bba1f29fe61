"""The items that stand in one folder of a source, in one provider's layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from transform.core.paths import SKILL_FILE, basename, join, parent
from transform.core.tree import Tree
from transform.kits.items import ItemId, ItemKind
from transform.kits.plugins import Plugin, PluginReading
from transform.providers.model import AgentConfig, Document, Entry
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentFormat, DocumentKind
from transform.providers.profiles import Profiles
from transform.providers.read.context import Reading
from transform.providers.read.run import read_config
from transform.providers.settings.hooks.model import Hook
from transform.providers.settings.mcp.model import Server
from transform.providers.settings.permissions.model import Permission


class Offer(NamedTuple):
    """An item that a source has. A skill is only found, since it is copied and not converted."""

    id: ItemId
    path: str
    """Its file, from the root of the source."""
    group: str = ""
    """The plugin or folder whose name tells it from another item of the same name."""
    layout: "KitLayout | None" = None
    document: Document | None = None
    entries: tuple[Entry, ...] = ()
    """One server or permission, or all the hooks of an event."""
    needs_a_name: bool = False
    """Whether no wildcard takes it."""


def skills_below(tree: Tree, folders: Iterable[str], group: str = "") -> Iterator[Offer]:
    """Yield each skill at or below these folders. What lies in a skill's folder is part of it."""
    for folder in folders:
        files, subfolders = tree.entries(folder)
        main = [name for name in files if name.lower() == SKILL_FILE.lower()]
        if main and folder:
            item = ItemId(ItemKind.SKILL, basename(folder))
            yield Offer(item, join(folder, main[0]), group or basename(parent(folder)))
        else:
            yield from skills_below(tree, (join(folder, name) for name in subfolders), group)


class KitLayout:
    """It reads through a tree of its own, since most of what it sees is not taken."""

    def __init__(
        self, source: Tree, profiles: Profiles, provider: str, plugin: Plugin | None = None
    ) -> None:
        folder = self.folder = plugin.folder if plugin else ""
        self.provider = provider
        self.tree = Tree(
            source.locate(folder), source.overlay, source.shown(folder), source.checkout
        )
        self._source = source
        self._profiles = profiles
        self._plugin = plugin

    @cached_property
    def reading(self) -> Reading:
        profile = self._profiles[self.provider]
        sections: dict[str, DocumentFormat | None] = {DocumentKind.SKILL: None}
        other_paths = self._plugin.other_paths if self._plugin else {}
        for kind, paths in other_paths.items():
            if paths and (fmt := profile.documents(kind)):
                sections[kind] = fmt.changed({"also": (*fmt.also, *paths)})
        reading = PluginReading if self._plugin else Reading
        return reading(profile.changed(sections), self._profiles, self.tree)

    @cached_property
    def config(self) -> AgentConfig:
        config = read_config(self.reading, [""])
        config.profile = self._profiles[self.provider]
        for path, obstacle in self.tree.obstacles.items():
            self._source.obstacles[join(self.folder, path)] = obstacle
        return config

    def skills(self) -> Iterator[Offer]:
        fmt = self._profiles[self.provider].skills
        templates = fmt.own_paths if fmt else ()
        folders = [self._source.folder(path_template(each).folder) for each in templates]
        return skills_below(self._source, filter(None, folders))

    def offers(self, kind: ItemKind) -> list[Offer]:
        """Return the items of any kind but skills."""
        return [offer for offer in self._offers if offer.id.kind is kind]

    @cached_property
    def _offers(self) -> list[Offer]:
        config = self.config
        offers = []
        for document in config.documents:
            if document.kind is not DocumentKind.RULE or document.is_whole_file:
                offers.append(self._offer_document(document))
        for text in config.instructions:
            # Mostly that is about working on the kit itself.
            offers.append(self._offer_document(text.as_rule())._replace(needs_a_name=True))

        by_id: dict[ItemId, list[Entry]] = defaultdict(list)
        for entries in config.settings.values():
            for entry in entries:
                if item := _id_of(entry):
                    by_id[item].append(entry)
        for item, entries in by_id.items():
            offer = self._offer(item, entries[0].place.path)
            offers.append(offer._replace(entries=tuple(entries)))
        return offers

    def _offer_document(self, document: Document) -> Offer:
        item = ItemId(ItemKind(document.kind.noun), document.name)
        return self._offer(item, document.path)._replace(document=document)

    def _offer(self, item: ItemId, path: str) -> Offer:
        path = join(self.folder, path)
        group = self._plugin.name if self._plugin else ""
        return Offer(item, path, group, self, needs_a_name=item.kind.needs_a_name)


def _id_of(entry: Entry) -> ItemId | None:
    match entry:
        case Server():
            return ItemId(ItemKind.SERVER, entry.name)
        case Hook():
            return ItemId(ItemKind.HOOK, entry.event)
        case Permission():
            return ItemId(ItemKind(entry.verdict), entry.text)
    return None
