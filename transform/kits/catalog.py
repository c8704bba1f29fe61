"""All that a source offers, and the items that a job's selection stands for."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cache, cached_property
from itertools import product

from transform.core.diagnostics import Diagnostic, Findings, TransformError, suggest
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.core.paths import SKILL_FILE
from transform.core.tree import Tree
from transform.formats.front_matter import Page
from transform.formats.text import decode
from transform.kits.items import ALL, DOCUMENTS, ItemId, ItemKind, KitSelection
from transform.kits.layout import KitLayout, Offer, skills_below
from transform.kits.plugins import PLUGIN_PROFILE, Plugin, find_plugins
from transform.providers.profiles import NEUTRAL, Profiles
from transform.providers.scope import is_sample


class _Shelf(Enum):
    """Where items stand, from the surest sign that they are meant for others to the least.

    A wildcard takes from one shelf only. A repository that publishes skills mostly has other
    files for the agents that work on it, and those are no part of the kit.
    """

    PUBLISHED = auto()
    NEUTRAL = auto()
    AGENTS = auto()
    ELSEWHERE = auto()


class KitCatalog:
    """It reads no further than it must, so that taking one skill of many is quick."""

    def __init__(self, source: Tree, profiles: Profiles) -> None:
        self._source = source
        self._profiles = profiles
        self._layouts_read: dict[KitLayout, None] = {}
        self._on = cache(self._offers_on)
        self._layouts = cache(self._layouts_on)

    @property
    def errors(self) -> list[Diagnostic]:
        """The errors in the files that have been read so far."""
        return [error for each in self._layouts_read for error in each.reading.findings.errors]

    def all(self, kinds: Iterable[ItemKind] = ItemKind) -> list[Offer]:
        found: dict[ItemId, Offer] = {}
        for kind, shelf in product(kinds, _Shelf):
            listed = {offer.path for offer in found.values() if offer.id.kind is kind}
            for offer in self._on(shelf, kind).values():
                if offer.path not in listed:
                    found.setdefault(offer.id, offer)
        return list(found.values())

    def find(self, item: ItemId) -> Offer | None:
        for shelf in _Shelf:
            if offer := self._on(shelf, item.kind).get(item.name):
                return offer
        if item.kind is ItemKind.SKILL:  # other tools know a skill by the name in its front matter
            for offer in self.all([item.kind]):
                if self.front_matter(offer.path).get("name") == item.name:
                    return offer._replace(id=item)
        return None

    def select(self, selection: KitSelection, findings: Findings) -> list[Offer]:
        chosen: dict[ItemId, Offer] = {}
        for text in selection.items:
            item = ItemId.parse(text)
            if item is None or item.name == ALL:
                chosen |= {
                    each.id: each for each in self._wildcard([item.kind] if item else DOCUMENTS)
                }
            elif offer := self.find(item):
                chosen[item] = offer
            else:
                self._report_missing(item, findings)
        return [offer for item, offer in chosen.items() if str(item) not in selection.without]

    def front_matter(self, path: str) -> dict[str, Value]:
        """Return the keys of a file, or none if it has an error. That does not make it a source."""
        with suppress(TransformError):
            data = self._peek(path)
            return dict(Page.split(decode(data)).meta())
        return {}

    def _peek(self, path: str) -> bytes:
        return self._side_tree.read(self._side_tree.spelling(path)).data

    @cached_property
    def _side_tree(self) -> Tree:
        source = self._source
        return Tree(source.root, source.overlay, source.label, source.checkout)

    def _wildcard(self, kinds: Iterable[ItemKind]) -> list[Offer]:
        for shelf in _Shelf:
            offers = [offer for kind in kinds for offer in self._on(shelf, kind).values()]
            if taken := [offer for offer in offers if not offer.needs_a_name]:
                return taken
        return []

    def _report_missing(self, item: ItemId, findings: Findings) -> None:
        names = [offer.id.name for offer in self.all([item.kind])]
        if errors := [error for error in self.errors if item.name in error.file]:
            findings.add(*errors)
            return
        fix = suggest(item.name, names) if names else 'see what it has with "add --list"'
        findings.error(f'has no {item.kind} "{item.name}"', fix, self._source.label or ".")

    def _offers_on(self, shelf: _Shelf, kind: ItemKind) -> dict[str, Offer]:
        if kind is ItemKind.SKILL:
            offers = list(self._skills_on(shelf))
        else:
            self._layouts_read |= dict.fromkeys(self._layouts(shelf))
            offers = [offer for layout in self._layouts(shelf) for offer in layout.offers(kind)]
        by_name: dict[str, Offer] = {}
        for offer in offers:
            first = by_name.setdefault(offer.id.name, offer)
            # Among agents, a second item of a name is a copy of the first in another format.
            if shelf is not _Shelf.AGENTS and offer.group and not self._are_alike(first, offer):
                name = f"{kebab(offer.group)}-{offer.id.name}"
                by_name.setdefault(name, offer._replace(id=ItemId(kind, name)))
        return by_name

    def _are_alike(self, one: Offer, other: Offer) -> bool:
        return one.path == other.path or self._peek(one.path) == self._peek(other.path)

    def _skills_on(self, shelf: _Shelf) -> Iterator[Offer]:
        source = self._source
        main = source.find(SKILL_FILE)
        is_one_skill = not any(plugin.skill_folders for plugin in self._plugins)
        if main and is_one_skill:
            if shelf is _Shelf.PUBLISHED:
                yield self._root_skill(main)
        elif shelf is _Shelf.PUBLISHED:
            for plugin in self._plugins:
                yield from skills_below(source, plugin.skill_folders, plugin.name)
            yield from skills_below(source, filter(None, [source.folder("skills")]))
        elif shelf is _Shelf.ELSEWHERE:
            if main:
                yield self._root_skill(main)
            for offer in skills_below(source, [""]):
                yield offer._replace(needs_a_name=is_sample(offer.path.rsplit("/", 2)[0]))
        else:
            for layout in self._layouts(shelf):
                yield from layout.skills()

    def _root_skill(self, path: str) -> Offer:
        name = self.front_matter(path).get("name") or self._source.label.rpartition("/")[2]
        return Offer(ItemId(ItemKind.SKILL, kebab(str(name)) or "skill"), path)

    @cached_property
    def _plugins(self) -> list[Plugin]:
        return find_plugins(self._side_tree)

    def _layouts_on(self, shelf: _Shelf) -> list[KitLayout]:
        source, profiles = self._source, self._profiles
        if shelf is _Shelf.PUBLISHED:
            return [KitLayout(source, profiles, PLUGIN_PROFILE, each) for each in self._plugins]
        if shelf is _Shelf.NEUTRAL:
            return [KitLayout(source, profiles, NEUTRAL)]
        if shelf is _Shelf.ELSEWHERE:
            return []
        from transform.providers.detect import detect  # it loads every profile

        found = [profiles[name] for name in detect(self._side_tree, profiles) if name != NEUTRAL]
        found = [profile for profile in found if profile.role != "package"]
        found.sort(key=lambda profile: not profile.is_layout)  # sources before their copies
        return [KitLayout(source, profiles, profile.name) for profile in found]
