"""Choose the editor for each kind of unit."""

from collections.abc import Collection, Iterable

from transform.core.files import File
from transform.formats.markdown import is_markdown
from transform.sync.editors.base import FileEditor, Scaffolds
from transform.sync.editors.blocks import BlockEditor
from transform.sync.editors.front_matter import FrontMatterEditor
from transform.sync.editors.keys import KeyEditor
from transform.sync.editors.whole import WholeFileEditor
from transform.sync.units import KEYED, Place, UnitKind


def open_editor(
    place: Place, file: File | None, scaffolds: Scaffolds, *, uses_prettier: bool = False
) -> FileEditor:
    if place.kind is UnitKind.FILE:
        return WholeFileEditor(place.path, file)
    if place.kind is UnitKind.BLOCK:
        return BlockEditor(place.path, file, scaffolds, uses_prettier=uses_prettier)
    if is_markdown(place.path):
        return FrontMatterEditor(file, scaffolds)
    return KeyEditor(place.path, file, scaffolds)


def by_editor(places: Iterable[Place]) -> Collection[list[Place]]:
    """Group the places that one editor can serve, in order of first appearance."""
    groups: dict[tuple[str, UnitKind], list[Place]] = {}
    for place in places:
        if place.kind is UnitKind.SCAFFOLD:
            continue  # an editor adds and removes scaffolds along with the units in them
        kind = UnitKind.KEY if place.kind in KEYED else place.kind
        groups.setdefault((place.path, kind), []).append(place)
    return groups.values()
