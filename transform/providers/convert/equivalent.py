"""What an agent already has, written by hand or by another tool.

Where that means the same as what we would write, we want it just as it is spelled. The planner
then finds nothing to change, and no conflict.
"""

import posixpath
import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from json import loads
from typing import Any

from transform.core.diagnostics import TransformError
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.core.paths import parent
from transform.core.tree import Tree
from transform.formats import markdown, structured
from transform.formats.text import decode, spliced
from transform.providers.documents import globs
from transform.providers.documents.instruction_text import FILE_IN_A_REFERENCE, link_target
from transform.providers.documents.naming import summary
from transform.providers.documents.parse import DocumentParser
from transform.providers.documents.skills import Recipient
from transform.providers.model import Document, Entry
from transform.providers.profile.schema import DocumentKind, Profile
from transform.providers.profile.slots import slot_pattern
from transform.providers.profiles import Profiles
from transform.providers.read.context import Reading
from transform.providers.read.settings import read_entries
from transform.providers.settings.base import SettingFormat, SettingKind
from transform.providers.values import value_or_none
from transform.sync.units import Origin, Place, Unit, UnitKind, item_identity, item_unit, key_unit


class ExistingFiles:
    def __init__(self, target: Tree, profiles: Profiles) -> None:
        self._target = target
        self._profiles = profiles
        self._settings: dict[str, Value] = {}
        self._items: dict[Hashable, dict[Hashable, Value]] = {}

    def document_text(self, path: str, ours: str, kind: DocumentKind, recipient: Recipient) -> str:
        """Return the text of the file at `path` if it means the same as `ours`, and else `ours`."""
        if self._target.find(path) != path:
            return ours
        parser = DocumentParser(recipient.profile, kind, recipient.format, self._profiles)
        try:
            theirs = decode(self._target.read(path).data)
            if theirs == ours:
                return ours
            existing = parser.parse("", path, theirs)
            wanted = parser.parse("", path, ours)
        except TransformError:
            return ours  # the conflict will show both
        has_no_key_for_it = "description" not in recipient.format.native_names
        is_a_label = has_no_key_for_it or existing.is_always_on
        if kind is DocumentKind.RULE and is_a_label and not existing.description:
            wanted.fields.pop("description", None)
        if existing.is_always_on and wanted.globs and globs.match_everything(wanted.globs):
            wanted = wanted._replace(activation=existing.activation, globs=existing.globs)
        root_link = recipient.format.root_link
        return theirs if _meaning(existing, root_link) == _meaning(wanted, root_link) else ours

    def setting_unit(
        self,
        ours: Unit,
        path: str,
        kind: SettingKind[Any, Any],
        fmt: SettingFormat,
        profile: Profile,
    ) -> Unit:
        """Return a key or an item with the value that it has now, if that means the same as ours.

        `path` is the name that the project has for the key's file.
        """
        if ours.kind is UnitKind.ITEM and not kind.adds_up:
            return self._item_like(ours, path, kind, fmt, profile)
        if ours.kind is not UnitKind.KEY:
            return ours
        place = Place(ours.path, ours.kind, ours.part)
        try:
            theirs = self.value(path, place.keys)
            value = loads(ours.content)
            if theirs in (None, value):
                return ours
            existing = kind.read_unit(place, theirs, fmt, profile, self._profiles)
            wanted = kind.read_unit(place, value, fmt, profile, self._profiles)
        except TransformError:
            return ours
        if wanted and existing == wanted:
            unit = key_unit(place.path, place.keys, theirs, ours.origin)
            return unit._replace(our_spelling=ours.content)
        return ours

    def _item_like(
        self,
        ours: Unit,
        path: str,
        kind: SettingKind[Any, Any],
        fmt: SettingFormat,
        profile: Profile,
    ) -> Unit:
        place = Place(ours.path, ours.kind, ours.part)
        items = self.value(path, place.keys)
        value = loads(ours.content)
        if not isinstance(items, list) or value in items:
            return ours

        def meaning(item: Value) -> Hashable:
            with suppress(TransformError):
                entries = kind.read_unit(place, item, fmt, profile, self._profiles)
                return tuple(entry.identity for entry in entries)
            return ()

        key = kind.name, path, *place.keys
        if key not in self._items:
            self._items[key] = {meaning(item): item for item in items}
        wanted = meaning(value)
        if not wanted or wanted not in self._items[key]:
            return ours
        return item_unit(place.path, place.keys, self._items[key][wanted], ours.origin)

    def value(self, path: str, keys: Sequence[str]) -> Value:
        """Return the value of a key, or None. Whoever edits a broken file says what is wrong."""
        with suppress(TransformError):
            return value_or_none(self._parsed(path), keys)
        return None

    def loaded_entries(
        self, kind: SettingKind[Any, Any], fmt: SettingFormat, profile: Profile
    ) -> list[Entry]:
        """Return each entry that the agent has already, from whichever file."""
        reading = Reading(profile, self._profiles, self._target)
        return read_entries(reading, kind, fmt, fmt.loaded_paths)

    def item_unit(self, place: Place, origin: Origin) -> Unit:
        """Return a list item of the target, just as it is spelled."""
        items = value_or_none(self._parsed(place.path), place.keys)
        value = next(item for item in items if item_identity(item) == place.item)
        return item_unit(place.path, place.keys, value, origin)

    def _parsed(self, path: str) -> Value:
        if path not in self._settings:
            self._settings[path] = {}  # if it cannot be read, whoever edits it says so
            found = self._target.find(path)
            if found is not None:
                text = decode(self._target.read(found).data)
                self._settings[path] = structured.parse(path, text)
        return self._settings[path]


def _with_links_from_the_root(text: str, path: str, spelling: str) -> str:
    def relative(link: re.Match[str]) -> str:
        return f"]({posixpath.relpath('/' + link['x'], '/' + parent(path))})"

    text = slot_pattern(spelling, FILE_IN_A_REFERENCE).sub(relative, text)
    # A link may lead to one file by several ways, such as a.md and ../rules/a.md.
    links = [link for link in markdown.links(text) if not link.is_import]
    return spliced(text, [(link.start, link.end, link_target(link, path)) for link in links])


def _meaning(document: Document, root_link: str) -> Document:
    body = document.body.strip()
    fields = document.fields
    if document.kind is DocumentKind.SKILL:
        # An agent makes up a description, and goes by the folder for the name.
        fields = {"description": summary(document)} | fields | {"name": ""}
    return document._replace(
        name=kebab(document.name),
        head="",
        body=_with_links_from_the_root(body, document.path, root_link) if root_link else body,
        fields={key: value for key, value in fields.items() if value not in (None, "")},
        globs=tuple(sorted(globs.expanded(document.globs))),
    )
