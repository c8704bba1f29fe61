"""The target as one job reads it: with earlier jobs' output, and without its own."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from transform.core.diagnostics import Findings
from transform.core.files import File
from transform.sync.editors.base import Scaffolds
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.records.record import ADOPTED, CLAIMED, Record
from transform.sync.units import Place, UnitKind
from transform.sync.workspace import Workspace


class View:
    """A view is an overlay for a `Tree`. It maps locations to files, and to None for no file."""

    def __init__(
        self,
        workspace: Workspace,
        records: Mapping[Place, Record],
        findings: Findings,
        released: Container[Place] = (),
        hidden: Iterable[str] = (),
    ) -> None:
        """`released` units are shown as the user's, and the `hidden` locations are left out."""
        self._workspace = workspace
        self._findings = findings
        self._files = workspace.overlay()
        # Taking blocks and keys out means parsing, so it waits until somebody reads the file.
        self._units_to_remove: dict[str, dict[Place, Record]] = {}

        for place, record in records.items():
            location = workspace.folders.locate(place.path)
            if place in released:
                record = record._replace(flags=record.flags | {ADOPTED, CLAIMED})
            if place.kind is UnitKind.FILE:
                if not record.was_there_first:
                    self._files[location] = None
            elif not record.is_seed:
                self._units_to_remove.setdefault(location, {})[place] = record

        for location in hidden:
            self._files[location] = None
            self._units_to_remove.pop(location, None)

    def get(self, location: str, default: Any = None, /) -> Any:
        """Return the file at a location, or `default` if the view has it as the disk does."""
        if location in self._units_to_remove:
            self._remove_units(location)
        return self._files.get(location, default)

    def items(self) -> Iterator[tuple[str, File | None]]:
        """Return the files that the view adds or changes, each with its location."""
        planned = [location for location, file in self._files.items() if file]
        return ((location, self.get(location)) for location in planned)

    def _remove_units(self, location: str) -> None:
        records = self._units_to_remove.pop(location)
        path = next(iter(records)).path
        with self._findings.collecting(path):
            file = self._workspace.read(self._workspace.resolve(path))
            self._files[location] = without_units(records, self._files.get(location, file))


def without_units(records: dict[Place, Record], file: File | None) -> File | None:
    """Return a file as it would be if we had never written these units into it."""
    scaffolds: Scaffolds = {
        place.part: record for place, record in records.items() if place.kind is UnitKind.SCAFFOLD
    }
    for places in by_editor(records):
        editor = open_editor(places[0], file, dict(scaffolds))
        for place in places:
            record = records[place]
            if editor.actual(place, record) is None:
                continue
            if _is_users_text(place, record):
                editor.release(place)
            else:
                editor.remove(place, record)
        file = editor.result()
    return file


def _is_users_text(place: Place, record: Record) -> bool:
    if place.kind is UnitKind.BLOCK:
        return CLAIMED in record.flags
    return ADOPTED in record.flags
