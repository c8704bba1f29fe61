"""The keys, list items and blocks that settings become, for every kind of setting."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from transform.providers.convert.context import Conversion
from transform.providers.losses import ReportLoss, Translation, short_list
from transform.providers.model import Entry
from transform.providers.profile.schema import Profile
from transform.providers.settings import KINDS
from transform.providers.settings.base import SettingFormat, SettingKind
from transform.providers.values import without_repeats
from transform.sync.units import Unit

_PATH_IN_A_COMMAND = re.compile(r"(?:\./|\}/|\"/|_DIR/|(?<![\w/.$-]))((?:[\w.-]+/)+[\w.-]+)")


class _Destination(NamedTuple):
    """One file of one target. The format has no path if the target has no such file."""

    target: Profile
    format: SettingFormat
    has_already: set[Hashable]
    """The identities of the entries that the agent would act on twice if we added them."""


def setting_units(conversion: Conversion) -> Iterator[Unit]:
    for kind in KINDS:
        entries = conversion.config.settings.get(kind.name)
        if not entries:
            continue
        destinations = _destinations(conversion, kind)
        for entry in kind.combine(entries):
            _check_scripts(conversion, entry)
            yield from _entry_units(conversion, kind, entry, destinations)


def _destinations(conversion: Conversion, kind: SettingKind[Any, Any]) -> list[_Destination]:
    destinations = []
    for target in conversion.targets:
        formats = kind.formats(target) or (kind.format(),)
        writable = [fmt for fmt in formats if fmt.path]
        for fmt in writable or formats[:1]:
            has_already = set()
            if kind.adds_up:
                has_already = conversion.existing.loaded_entries(kind, fmt, target)
            destinations.append(_Destination(target, fmt, has_already))
    # An agent that also loads another's file comes after it, and gets only what is missing there.
    return sorted(destinations, key=lambda destination: len(destination.format.loads))


def _entry_units(
    conversion: Conversion,
    kind: SettingKind[Any, Any],
    entry: Entry,
    destinations: list[_Destination],
) -> Iterator[Unit]:
    holding_files = set(entry.source_paths) if conversion.in_place else set()
    for destination in destinations:
        target, fmt = destination.target, destination.format
        report_loss = conversion.losses.reporter(entry.place.path, target, entry.subject)
        loads_it = not holding_files.isdisjoint(fmt.loaded_paths)
        if loads_it and kind.can_inherit(entry, fmt):
            kind.check_inherited(entry, target, report_loss)
        elif entry.audience.includes(target) and entry.identity not in destination.has_already:
            units = _written(conversion, kind, entry, destination, report_loss)
            holding_files.update(unit.path for unit in units)
            yield from units


def _written(
    conversion: Conversion,
    kind: SettingKind[Any, Any],
    entry: Entry,
    destination: _Destination,
    report_loss: ReportLoss,
) -> list[Unit]:
    source, target, fmt = conversion.source, destination.target, destination.format
    if not fmt.path:
        kind.report_no_file(report_loss)
        return []
    source_loads_the_file = any(fmt.path in own.loads for own in kind.formats(source))
    if kind.adds_up and conversion.in_place and source_loads_the_file:
        cause = f"{source.name} also loads {fmt.path}, and would run it twice"
        fix = 'it is left out; "transform init" makes one entry serve both'
        report_loss("left-out", cause, fix)
        return []

    origin = conversion.origin(target, *entry.source_paths)
    units = kind.write(entry, fmt, Translation(source, target, report_loss), origin)
    is_between_agents = conversion.is_from_an_agent and conversion.is_agent(target)
    if units and kind.note and is_between_agents:
        conversion.inputs.findings.add(replace(kind.note, file=entry.place.path))
    return [conversion.existing.setting_unit(unit, kind, fmt, target) for unit in units]


def _check_scripts(conversion: Conversion, entry: Entry) -> None:
    """Report the files that an entry runs, and that only the source tree has."""
    source, target = conversion.inputs.source, conversion.inputs.target
    mentioned = _PATH_IN_A_COMMAND.findall(str(entry.command_line))
    missing = []
    for path in without_repeats(path.removeprefix("./") for path in mentioned):
        if source.has(path, folders=False) and not target.has(path):
            missing.append(path)
    if missing:
        cause = f"it runs {short_list(missing)}, which the target lacks"
        conversion.losses.add(entry.place.path, None, "missing-file", cause, "copy it")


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
