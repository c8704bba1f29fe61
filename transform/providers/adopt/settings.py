"""Carry an edit of a converted key or list item back, for every kind of setting."""

import json
from typing import Any

from transform.core.nodes import Value
from transform.formats import structured
from transform.providers.adopt.edit import HandEdit, cannot_carry, refuse_loss
from transform.providers.fields import with_changes
from transform.providers.losses import Translation, ignore_loss
from transform.providers.model import Entry
from transform.providers.profile.schema import Profile
from transform.providers.profiles import Profiles
from transform.providers.settings import KINDS
from transform.providers.settings.base import SettingFormat, SettingKind, SettingsFile
from transform.providers.values import value_or_none
from transform.sync.units import Origin, Place, UnitKind, item_identity


def carry_setting(edit: HandEdit, source: Profile, target: Profile, profiles: Profiles) -> str:
    """Return the source's settings file with the edit."""
    kind, copy_format = _kind_at(edit, target, profiles)
    source_format = _source_format(kind, source, edit.source_path)
    before = kind.read_unit(edit.place, json.loads(edit.generated), copy_format, target, profiles)
    after = kind.read_unit(edit.place, json.loads(edit.edited), copy_format, target, profiles)
    if len(before) != 1 or len(after) != 1:
        raise cannot_carry(f"it shares its entry with other {kind.plural}")

    settings = structured.parse(edit.source_path, edit.source_text)
    file = SettingsFile(edit.source_path, settings, source, profiles)
    old = _original(kind, before[0], list(kind.read(file, source_format)))
    new = kind.with_edit(old, before[0], after[0])
    new_keys, new_value = _written(
        kind, new, source_format, Translation(target, source, refuse_loss)
    )

    keys = old.place.keys
    if old.place.kind is UnitKind.ITEM:
        items = value_or_none(settings, keys)
        index = [item_identity(item) for item in items].index(old.place.item)
        if new_keys == keys:
            items[index] = new_value
        else:  # the list that it stands in is part of what it says
            del items[index]
            value_or_none(settings, new_keys[:-1]).setdefault(new_keys[-1], []).append(new_value)
    else:
        # Only the keys that change are touched, so that the source's own spellings stay.
        _, old_value = _written(kind, old, source_format, Translation(source, source, ignore_loss))
        holder = value_or_none(settings, keys[:-1])
        if isinstance(new_value, dict):
            new_value = with_changes(holder[keys[-1]], old_value or {}, new_value)
        holder[keys[-1]] = new_value
    return structured.rewrite(edit.source_path, edit.source_text, settings)


def _kind_at(
    edit: HandEdit, profile: Profile, profiles: Profiles
) -> tuple[SettingKind[Any, Any], SettingFormat]:
    place, value = edit.place, json.loads(edit.generated)
    for kind in KINDS:
        for fmt in kind.formats(profile):
            is_under_its_key = tuple(place.keys[: len(fmt.key)]) == fmt.key
            is_there = place.path in fmt.own_paths and is_under_its_key and not fmt.is_plain_text
            if is_there and kind.read_unit(place, value, fmt, profile, profiles):
                return kind, fmt
    raise cannot_carry("no setting of the source stands for it")


def _source_format(kind: SettingKind[Any, Any], source: Profile, path: str) -> SettingFormat:
    formats: list[SettingFormat] = [fmt for fmt in kind.formats(source) if not fmt.is_plain_text]
    for fmt in formats:
        if path in fmt.own_paths:
            return fmt
    if not formats:
        raise cannot_carry("no setting of the source stands for it")
    return formats[0]  # a pattern led to the file


def _original(kind: SettingKind[Any, Any], generated: Entry, entries: list[Entry]) -> Entry:
    """Return the source's entry that this one was made from, if it stands alone in its place."""
    matches = [entry for entry in entries if entry.action == generated.action]
    if len(matches) == 1:
        neighbours = [entry for entry in entries if entry.place == matches[0].place]
        if len(neighbours) == 1:
            return matches[0]
    raise cannot_carry(f"it shares its entry with other {kind.plural}")


def _written(
    kind: SettingKind[Any, Any], entry: Entry, fmt: SettingFormat, translation: Translation
) -> tuple[list[str], Value]:
    """Return the keys that lead to an entry, and its value."""
    units = kind.write(entry, fmt, translation, Origin())
    if not units:
        raise cannot_carry("the source has no form for it")
    unit = units[-1]
    return Place(unit.path, unit.kind, unit.part).keys, json.loads(unit.content)
