"""The keys, list items and blocks that settings become, for every kind of setting."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from transform.core.codes import LossCode
from transform.core.git import git_root
from transform.providers.convert.context import Conversion
from transform.providers.convert.joining import one_for_each_place
from transform.providers.convert.routes import EntryRoute, Routes
from transform.providers.convert.scripts import read_scripts, report_missing_scripts
from transform.providers.losses import ReportLoss, Translation, ignore_loss
from transform.providers.model import Entry, Item
from transform.providers.profile.schema import Profile
from transform.providers.settings import KINDS
from transform.providers.settings.base import SettingFormat, SettingKind
from transform.sync.units import KEYED, Origin, Place, Unit, UnitKind, key_unit


class _Destination(NamedTuple):
    """One file of one target. The format has no path if the target has no such file."""

    target: Profile
    format: SettingFormat
    existing: list[Entry]
    """The entries that the agent would act on twice if we added them."""


def setting_units(conversion: Conversion, routes: Routes) -> list[Unit]:
    units: list[Unit] = []
    for kind in KINDS:
        entries = conversion.config.settings.get(kind.name)
        if not entries:
            continue
        entries = kind.combine(entries, conversion.config.settings)
        writer = _EntryWriter(conversion, routes, kind, entries)
        for entry in entries:
            report_missing_scripts(conversion, entry)
            units += writer.units(entry)
    return one_for_each_place(units)


def _destinations(conversion: Conversion, kind: SettingKind[Any, Any]) -> list[_Destination]:
    destinations = []
    for target in conversion.targets:
        formats = kind.formats(target) or (kind.format(),)
        writable = [fmt for fmt in formats if fmt.path]
        for fmt in writable or formats[:1]:
            existing = []
            if kind.adds_up and fmt.path:
                existing = conversion.existing.loaded_entries(kind, fmt, target)
            destinations.append(_Destination(target, fmt, existing))
    # An agent that also loads another's file comes after it, and gets only what is missing there.
    return sorted(destinations, key=lambda destination: len(destination.format.loads))


class _EntryWriter:
    """Gives each target the entries of one kind of setting."""

    def __init__(
        self,
        conversion: Conversion,
        routes: Routes,
        kind: SettingKind[Any, Any],
        entries: list[Entry],
    ) -> None:
        self._entries = entries
        self._conversion = conversion
        self._routes = routes
        self._kind = kind
        self._destinations = _destinations(conversion, kind)
        self._formats: dict[str, list[SettingFormat]] = defaultdict(list)
        for target, fmt, _ in self._destinations:
            self._formats[target.name].append(fmt)
        self._renamed = renamed_files(conversion)
        root = conversion.inputs.target.root
        self._is_at_git_root = git_root(root) in (None, root)

    def units(self, entry: Entry) -> Iterator[Unit]:
        conversion, kind = self._conversion, self._kind
        holding_files = set(entry.source_paths) if conversion.in_place else set()
        slots = set(product(holding_files, (each.slot for each in kind.formats(conversion.source))))
        for destination in self._destinations_of(entry):
            target, fmt, existing = destination
            report_loss = conversion.losses.reporter(entry.item, target)
            is_in_its_own_file = bool(fmt.path) and any(
                (path, fmt.slot) in slots for path in fmt.own_paths
            )
            loads_it = is_in_its_own_file or not holding_files.isdisjoint(fmt.loads)
            if not entry.audience.includes(target):
                if loads_it:
                    yield from kind.hide(entry, fmt, conversion.origin(target, *entry.source_paths))
                continue
            rest: Entry | None = entry
            if is_in_its_own_file or (loads_it and fmt.inherits):
                inherited, rest = kind.split_inherited(entry, fmt)
                if inherited is not None:
                    self._report_inherited(inherited, target, fmt, report_loss)
            if rest is None:
                continue
            if conversion.withholds_entry(entry, target, self._renamed.get(fmt.path, fmt.path)):
                continue
            twin = self._twin(rest, destination) if existing else None
            if twin is None:
                units = self._written(rest, target, fmt, report_loss)
            else:
                units = self._in_place_of(twin, rest, destination, report_loss)
            if units and conversion.scope.keeps(self._place_of(units[-1])):
                continue
            self._record(entry, target, fmt, units)
            holding_files.update(unit.path for unit in units)
            slots.update((unit.path, fmt.slot) for unit in units)
            yield from units

    def _destinations_of(self, entry: Entry) -> Iterator[_Destination]:
        chosen = {
            name: self._kind.places_for(entry, found) for name, found in self._formats.items()
        }
        for destination in self._destinations:
            if any(fmt is destination.format for fmt in chosen[destination.target.name]):
                yield destination

    def _twin(self, entry: Entry, destination: _Destination) -> Entry | None:
        """Return the entry that the agent has for this one already, if there is any."""
        identities = {each.identity for each in (entry, *self._read_back(entry, destination))}
        return next((each for each in destination.existing if each.identity in identities), None)

    def _in_place_of(
        self, twin: Entry, entry: Entry, destination: _Destination, report_loss: ReportLoss
    ) -> list[Unit]:
        """Leave a twin of the user's alone. An adopted one stays as it is while it is right."""
        conversion = self._conversion
        target, fmt, existing = destination
        if twin.place not in conversion.inputs.adopted or twin.place.path in fmt.loads:
            return []
        neighbours = [each for each in existing if each.place == twin.place]
        actions = {entry.action, *(each.action for each in neighbours)}
        wanted = [
            replace(each, place=twin.place)
            for source in self._entries
            if source.action in actions and source.audience.includes(target)
            for each in self._read_back(source, destination)
        ]
        if all(each in wanted for each in neighbours):
            origin = conversion.origin(target, *entry.source_paths)
            return [conversion.existing.item_unit(twin.place, origin)]
        return self._written(entry, target, fmt, report_loss)

    def _read_back(self, entry: Entry, destination: _Destination) -> list[Entry]:
        """Return an entry as the agent would understand what we write for it."""
        conversion, kind = self._conversion, self._kind
        target, fmt, _ = destination
        translation = Translation(conversion.source, target, ignore_loss, self._is_at_git_root)
        units = kind.write(entry, fmt, translation, Origin())
        if not units or units[-1].kind not in KEYED:
            return []
        place = Place(units[-1].path, units[-1].kind, units[-1].part)
        return kind.read_unit(
            place, json.loads(units[-1].content), fmt, target, conversion.profiles
        )

    def _report_inherited(
        self, entry: Entry, target: Profile, fmt: SettingFormat, report_loss: ReportLoss
    ) -> None:
        self._kind.check_inherited(entry, fmt, target, report_loss)
        if fmt.path and self._conversion.is_agent(target):
            self._add_cautions(entry, target, fmt)

    def _written(
        self, entry: Entry, target: Profile, fmt: SettingFormat, report_loss: ReportLoss
    ) -> list[Unit]:
        conversion, kind = self._conversion, self._kind
        source = conversion.source
        if not fmt.path:
            kind.report_no_file(entry, report_loss)
            return []
        for key in fmt.unless:
            needed = [each.value for each in fmt.needs if each.key == (key,)]
            if conversion.existing.value(fmt.path, [key]) not in (None, *needed):
                kind.report_no_file(entry, _since(f'{fmt.path} sets "{key}"', report_loss))
                return []
        source_loads_the_file = any(fmt.path in own.loads for own in kind.formats(source))
        if kind.adds_up and conversion.in_place and source_loads_the_file:
            cause = f"{source.name} also loads {fmt.path}, and would run it twice"
            fix = 'it is left out as a whole; "transform init --share" makes one entry serve both'
            report_loss("left-out", cause, fix)
            return []

        origin = conversion.origin(target, *entry.source_paths)
        if fmt.editor_only and not _is_only_for_its_editor(kind, target):
            report_loss = _in_its_editor(report_loss)
        scripts = partial(read_scripts, conversion, entry)
        translation = Translation(source, target, report_loss, self._is_at_git_root, scripts)
        units = kind.write(entry, fmt, translation, origin)
        if units and conversion.is_agent(target):
            self._add_cautions(entry, target, fmt)
        path = self._renamed.get(fmt.path, fmt.path)
        units = [conversion.existing.setting_unit(unit, path, kind, fmt, target) for unit in units]
        return [*_needed_keys(fmt, origin), *units] if units else []

    def _add_cautions(self, entry: Entry, target: Profile, fmt: SettingFormat) -> None:
        conversion, kind = self._conversion, self._kind
        findings = conversion.inputs.findings
        if kind.note and conversion.is_from_an_agent:
            findings.add(replace(kind.note, file=entry.place.path))
        if _is_only_for_its_editor(kind, target):
            report_loss = conversion.losses.reporter(entry.item, target)
            code: LossCode = "hidden" if entry.subject else "access-widens"
            report_loss(code, f"its CLI does not load {fmt.path}", "only its editor does")
        if not kind.is_a_safeguard:
            return
        report_loss = conversion.losses.reporter(Item(entry.place.path), target)
        if fmt.cli_only:
            cause = f"in its editor, the {kind.plural} in {fmt.path} are not enforced"
            report_loss("access-widens", cause, "only its CLI obeys them", ["editor"])
        if not target.is_confirmed(kind.name):
            cause = f"nobody has confirmed that the agent obeys {kind.plural} in {fmt.path}"
            report_loss("unconfirmed", cause, "try that before you rely on them")
        if not fmt.from_subfolder:
            cause = f"has {kind.plural} that apply only when the agent is started at the root"
            findings.note("subfolder", cause, file=fmt.path)

    def _place_of(self, unit: Unit) -> Place:
        return Place(self._renamed.get(unit.path, unit.path), unit.kind, unit.part)

    def _record(self, entry: Entry, target: Profile, fmt: SettingFormat, units: list[Unit]) -> None:
        """Note the keys and list items that stand for an entry, so that it can be read back."""
        for unit in units:
            place = self._place_of(unit)
            is_an_entry = unit.kind in KEYED and tuple(place.keys[: len(fmt.key)]) == fmt.key
            if not unit.origin.sources:
                continue
            if entry.subject and is_an_entry and (fmt.key or unit.kind is UnitKind.ITEM):
                self._routes.entries.append(EntryRoute(entry, place, target.name))


def _is_only_for_its_editor(kind: SettingKind[Any, Any], target: Profile) -> bool:
    return all(fmt.editor_only for fmt in kind.formats(target) if fmt.path)


def _in_its_editor(report_loss: ReportLoss) -> ReportLoss:
    def report_for_editor(code: LossCode, cause: str, fix: str, names: Iterable[str] = ()) -> None:
        report_loss(code, f"in its editor, {cause}", fix, names)

    return report_for_editor


def _since(reason: str, report_loss: ReportLoss) -> ReportLoss:
    def report_with_reason(code: LossCode, cause: str, fix: str, names: Iterable[str] = ()) -> None:
        report_loss(code, f"{cause} while {reason}", fix, names)

    return report_with_reason


def _needed_keys(fmt: SettingFormat, origin: Origin) -> Iterator[Unit]:
    for needed in fmt.needs:
        unit = key_unit(fmt.path, needed.key, needed.value, origin._replace(sources=()))
        yield unit._replace(once=needed.seed)


def renamed_files(conversion: Conversion) -> dict[str, str]:
    """Return each settings file that the project has under another name, with that name."""
    tree = conversion.inputs.target
    renamed = {}
    for kind in KINDS:
        for target in conversion.targets:
            for fmt in kind.formats(target):
                for other_name in fmt.other_file_names:
                    if tree.has(other_name) and not tree.has(fmt.path):
                        renamed[fmt.path] = other_name
    return renamed
