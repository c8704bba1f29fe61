"""The right host for each kind of unit."""

from collections.abc import Collection, Iterable

from transform.core.files import File
from transform.sync.editors.base import Host, Scaffolds
from transform.sync.editors.blocks import BlockFile
from transform.sync.editors.keys import KeyFile
from transform.sync.editors.whole import WholeFile
from transform.sync.units import KEYED, Kind, Place


def open_host(
    place: Place, file: File | None, scaffolds: Scaffolds, *, shielded: bool = False
) -> Host:
    if place.kind is Kind.FILE:
        return WholeFile(place.path, file)
    if place.kind is Kind.BLOCK:
        return BlockFile(place.path, file, scaffolds, shielded=shielded)
    return KeyFile(place.path, file, scaffolds)


def by_host(places: Iterable[Place]) -> Collection[list[Place]]:
    """The places in groups that one host can serve, in order of first appearance."""
    groups: dict[tuple[str, Kind], list[Place]] = {}
    for place in places:
        if place.kind is not Kind.SCAFFOLD:
            kind = Kind.KEY if place.kind in KEYED else place.kind
            groups.setdefault((place.path, kind), []).append(place)
    return groups.values()
