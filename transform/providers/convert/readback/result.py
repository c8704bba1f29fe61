"""The target as it will be once a conversion's units are in it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.paths import parent
from transform.core.tree import Tree
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.units import Place, Unit, UnitKind


def tree_with(target: Tree, units: list[Unit]) -> Tree:
    tree = Tree(target.root, _WithUnits(target, units), checkout=target.checkout)
    tree.share_scans(target)
    return tree


class _WithUnits:
    """An overlay that has the units on top of what the target's own overlay shows."""

    def __init__(self, target: Tree, units: list[Unit]) -> None:
        self._target = target
        self._files: dict[str, File] = {}
        parts: dict[Place, Unit] = {}
        for folder in {parent(unit.path) for unit in units}:
            target.folder(folder)  # so that the tree learns which links lead there
        for unit in units:
            if unit.kind is UnitKind.FILE:
                self._files[target.locate(unit.path)] = File(unit.content, unit.mode)
            else:
                parts[Place(unit.path, unit.kind, unit.part)] = unit
        for places in by_editor(parts):
            with suppress(TransformError):  # the planner says what is wrong with that file
                self._edit(places, parts)

    def _edit(self, places: list[Place], units: dict[Place, Unit]) -> None:
        existing = self._target.find(places[0].path)
        before = self._target.read(existing) if existing else None
        editor = open_editor(places[0], before, scaffolds={})
        if places[0].kind is not UnitKind.BLOCK:
            editor.line_up(places, units)
        for place in places:
            unit = units[place]
            is_replaced = place.kind is UnitKind.KEY and not unit.once
            if place.kind is UnitKind.BLOCK:
                editor.put(place._replace(part=f"job/{place.part}"), unit, None, frozenset())
            elif is_replaced or editor.actual(place, None) is None:
                editor.put(place, unit, None, frozenset())
        after = editor.result()
        if after is not None:
            self._files[self._target.locate(existing or places[0].path)] = after

    def get(self, location: str, default: Any = None, /) -> Any:
        return self._files.get(location) or self._target.overlay.get(location, default)

    def items(self) -> Iterator[tuple[str, File | None]]:
        yield from self._target.overlay.items()
        yield from self._files.items()
