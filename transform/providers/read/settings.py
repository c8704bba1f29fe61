"""Read a provider's settings files, for every kind of setting."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial
from json import loads
from typing import Any

from transform.core.paths import join
from transform.formats.text import canonical
from transform.providers.documents.instruction_text import take_apart
from transform.providers.model import Entry
from transform.providers.read.context import Reading
from transform.providers.settings import KINDS
from transform.providers.settings.base import SettingFormat, SettingKind, SettingsFile
from transform.sync.units import UnitKind


def read_settings(reading: Reading, nested_projects: list[str]) -> dict[str, list[Entry]]:
    """Return the entries in the provider's own files at the root, by the name of their kind."""
    settings = {}
    for kind in KINDS:
        entries = []
        for fmt in kind.formats(reading.profile):
            entries += read_entries(reading, kind, fmt, fmt.own_paths)
            _note_nested_files(reading, fmt, nested_projects)
            _skip_helper_files(reading, fmt)
        if entries:
            settings[kind.name] = without_overridden_keys(entries)
            _consume(reading, entries, kept=settings[kind.name])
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
                content = reading.settings(path)
            file = SettingsFile(
                path,
                content,
                reading.profile,
                reading.profiles,
                report_loss=reading.loss_reporter(path),
                consume=reading.consumed.get(path, set()).add,
                names=reading.names,
                collecting=partial(reading.collecting, path),
            )
            known_errors = set(reading.findings.errors)
            entries += kind.read(file, fmt)
            if fmt.with_state:
                file.consume(())
            for needed in fmt.needs:
                if not needed.seed and file.content.get(needed.key[0]) is not None:
                    file.consume(needed.key)
            if not kind.is_a_safeguard:
                reading.minor_errors.update(set(reading.findings.errors) - known_errors)
    return entries


def _consume(reading: Reading, entries: list[Entry], kept: list[Entry]) -> None:
    """Count each entry as understood, unless another that differs from it has overridden it."""
    by_identity = {entry.identity: entry for entry in kept}
    for entry in entries:
        place = entry.place
        is_lost = (
            place.kind is UnitKind.KEY
            and replace(by_identity[entry.identity], place=place) != entry
        )
        if place.path in reading.consumed and not is_lost:
            keys = tuple(loads(place.part)) if place.part else ()
            reading.consumed[place.path].add(keys)


def _skip_helper_files(reading: Reading, fmt: SettingFormat) -> None:
    for path, data in fmt.helper_files.items():
        found = reading.tree.find(path)
        if found is not None and canonical(reading.tree.read(found).data) == data:
            reading.coverage.skipped[found] = "it only makes this agent run its settings"


def _note_nested_files(reading: Reading, fmt: SettingFormat, nested_projects: list[str]) -> None:
    """Have the settings of nested projects listed as unmapped, since they are not read."""
    for project in nested_projects:
        for name in fmt.own_paths:
            path = reading.tree.find(join(project, name))
            if path is not None:
                reading.encountered.add(path)


def without_overridden_keys(entries: list[Entry]) -> list[Entry]:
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
