"""What an agent already has, written by hand or by another tool.

Where that means the same as what we would write, we want it just as it is spelled. The planner
then finds nothing to change, and no conflict.
"""

from collections.abc import Hashable
from json import loads
from typing import Any

from transform.core.diagnostics import TransformError
from transform.core.nodes import Value
from transform.core.tree import Tree
from transform.formats import structured
from transform.formats.text import decode
from transform.providers.documents import globs
from transform.providers.documents.parse import DocumentParser
from transform.providers.documents.skills import Recipient
from transform.providers.model import Document
from transform.providers.profile.schema import DocumentKind, Profile
from transform.providers.profiles import Profiles
from transform.providers.read.context import Reading
from transform.providers.read.settings import read_entries
from transform.providers.settings.base import SettingFormat, SettingKind
from transform.providers.values import value_or_none
from transform.sync.units import Place, Unit, UnitKind, key_unit


class ExistingFiles:
    def __init__(self, target: Tree, profiles: Profiles) -> None:
        self._target = target
        self._profiles = profiles
        self._settings: dict[str, Value] = {}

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
        if kind is DocumentKind.RULE and has_no_key_for_it and not existing.description:
            wanted.fields.pop("description", None)  # ours is only a comment
        return theirs if _meaning(existing) == _meaning(wanted) else ours

    def setting_unit(
        self, ours: Unit, kind: SettingKind[Any, Any], fmt: SettingFormat, profile: Profile
    ) -> Unit:
        """Return a key with the value that it has now, if that means the same as ours."""
        if ours.kind is not UnitKind.KEY:
            return ours
        place = Place(ours.path, ours.kind, ours.part)
        try:
            theirs = value_or_none(self._parsed(place.path), place.keys)
            if theirs is None:
                return ours
            existing = kind.read_unit(place, theirs, fmt, profile, self._profiles)
            wanted = kind.read_unit(place, loads(ours.content), fmt, profile, self._profiles)
        except TransformError:
            return ours
        if wanted and existing == wanted:
            return key_unit(place.path, place.keys, theirs, ours.origin)
        return ours

    def loaded_entries(
        self, kind: SettingKind[Any, Any], fmt: SettingFormat, profile: Profile
    ) -> set[Hashable]:
        """Return the identity of each entry that the agent has already, from whichever file."""
        reading = Reading(profile, self._profiles, self._target)
        return {entry.identity for entry in read_entries(reading, kind, fmt, fmt.loaded_paths)}

    def _parsed(self, path: str) -> Value:
        if path not in self._settings:
            self._settings[path] = {}  # if it cannot be read, whoever edits it says so
            found = self._target.find(path)
            if found is not None:
                text = decode(self._target.read(found).data)
                self._settings[path] = structured.parse(path, text)
        return self._settings[path]


def _meaning(document: Document) -> Document:
    return document._replace(
        head="",
        body=document.body.strip(),
        fields={key: value for key, value in document.fields.items() if value not in (None, "")},
        globs=tuple(sorted(globs.expanded(document.globs))),
    )
