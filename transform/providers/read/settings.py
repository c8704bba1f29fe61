"""Read a provider's settings files, for every kind of setting."""

import posixpath
from collections.abc import Hashable, Iterable
from typing import Any

from transform.core.nodes import Value
from transform.core.paths import join
from transform.formats import structured
from transform.providers.documents.instruction_text import take_apart
from transform.providers.model import Entry
from transform.providers.read.context import Reading
from transform.providers.settings import KINDS
from transform.providers.settings.base import SettingFormat, SettingKind, SettingsFile
from transform.providers.values import as_mapping, as_names, quoted, value_or_none
from transform.sync.units import KEYED, UnitKind

_HEADER_KEYS = "$schema", "$comment", "version", "description"


def read_settings(reading: Reading, nested_projects: list[str]) -> dict[str, list[Entry]]:
    """Return the entries in the provider's own files at the root, by the name of their kind."""
    settings = {}
    for kind in KINDS:
        entries = []
        for fmt in kind.formats(reading.profile):
            entries += read_entries(reading, kind, fmt, fmt.own_paths)
            _note_nested_files(reading, fmt, nested_projects)
        if entries:
            settings[kind.name] = _without_overridden_keys(entries)
    if reading.profile.is_layout:
        _report_unknown_keys(reading, settings)
    return settings


def read_entries(
    reading: Reading, kind: SettingKind[Any, Any], fmt: SettingFormat, patterns: Iterable[str]
) -> list[Entry]:
    entries: list[Entry] = []
    for path in reading.matching(patterns):
        with reading.collecting(path):
            if fmt.is_plain_text:
                content = take_apart(path, reading.text(path)).text
            else:
                content = parse_settings(reading, path)
            report_loss = reading.losses.reporter(path, None)
            file = SettingsFile(path, content, reading.profile, reading.profiles, report_loss)
            entries += kind.read(file, fmt)
    return entries


def parse_settings(reading: Reading, path: str) -> Value:
    """Parse a settings file. One whose name does not tell its syntax is JSON."""
    named_for_syntax = path if structured.is_structured(path) else f"{path}.json"
    return structured.parse(named_for_syntax, reading.text(path))


def _note_nested_files(reading: Reading, fmt: SettingFormat, nested_projects: list[str]) -> None:
    """Have the settings of nested projects listed as unmapped, since they are not read."""
    for project in nested_projects:
        for name in fmt.own_paths:
            path = reading.tree.find(join(project, name))
            if path is not None:
                reading.encountered.add(path)


def _without_overridden_keys(entries: list[Entry]) -> list[Entry]:
    """Of a key that stands in two files, keep the first. List items all count."""
    seen: set[Hashable] = set()
    kept = []
    for entry in entries:
        if entry.place.kind is UnitKind.KEY:
            if entry.identity in seen:
                continue
            seen.add(entry.identity)
        kept.append(entry)
    return kept


def _report_unknown_keys(reading: Reading, settings: dict[str, list[Entry]]) -> None:
    """A layout's JSON files hold nothing but settings, so whatever is not read there is lost."""
    known: dict[str, set[str]] = {}
    for kind in KINDS:
        for fmt in kind.formats(reading.profile):
            for path in reading.matching(fmt.own_paths):
                if path.endswith((".json", ".jsonc")):
                    known.setdefault(path, set(_HEADER_KEYS)).update(fmt.key[:1])
    for entries in settings.values():
        for entry in entries:
            if entry.place.path in known and entry.place.kind in KEYED:
                known[entry.place.path].update(entry.place.keys[:1])

    for path, known_keys in known.items():
        with reading.collecting(path):
            content = as_mapping(parse_settings(reading, path), "its top level")
            unknown = [key for key in content if key not in known_keys]
            if unknown:
                cause = f"{quoted(unknown)} is not read"
                reading.losses.add(path, None, "unread", cause, "move or remove it")


def report_unread_keys(reading: Reading) -> None:
    """Report the keys that the profile lists as having no neutral form."""
    for name, keys in reading.profile.unread.items():
        for path in reading.matching([name]):
            with reading.collecting(path):
                content = parse_settings(reading, path)
                unread = [
                    key for key in keys if not _was_read(reading, value_or_none(content, [key]))
                ]
                if unread:
                    cause = f"what stands under {quoted(unread)} is not read"
                    reading.losses.add(path, None, "unread", cause, "it stays behind")


def _was_read(reading: Reading, value: Value) -> bool:
    """Whether a value only names files and folders that were read anyway."""
    for name in as_names(value):
        prefix = posixpath.normpath(name) + "/"
        if not any(f"{path}/".startswith(prefix) for path in reading.coverage.mapped):
            return False
    return True
