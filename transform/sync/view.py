"""The target as one job reads it: with earlier jobs' output, and without its own."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from transform.core.diagnostics import Findings
from transform.core.files import File
from transform.sync.editors.base import Scaffolds
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.records.record import ADOPTED, CLAIMED, FOUND, Record
from transform.sync.units import Place, UnitKind
from transform.sync.workspace import Workspace


class View:
    """An overlay. Blocks and keys are taken out of a file only when somebody looks at it."""

    def __init__(
        self,
        workspace: Workspace,
        records: Mapping[Place, Record],
        findings: Findings,
        released: Container[Place] = (),
        hidden: Iterable[str] = (),
    ) -> None:
        """`released` units are shown as the user's. `hidden` holds absolute paths to leave out."""
        self._workspace, self._findings = workspace, findings
        self._files = workspace.overlay()
        self._parts: dict[str, dict[Place, Record]] = {}
        for place, record in records.items():
            location = workspace.folders.locate(place.path)
            if place in released:
                record = record._replace(flags=record.flags | {ADOPTED, CLAIMED})
            if place.kind is not UnitKind.FILE:
                if not record.is_seed:
                    self._parts.setdefault(location, {})[place] = record
            elif ADOPTED not in record.flags and FOUND not in record.flags:
                self._files[location] = None
        for location in hidden:
            self._files[location] = None
            self._parts.pop(location, None)

    def get(self, location: str, default: Any = None, /) -> Any:
        if records := self._parts.pop(location, None):
            path = next(iter(records)).path
            with self._findings.collecting(path):
                file = self._workspace.read(self._workspace.resolve(path))
                self._files[location] = without_units(records, self._files.get(location, file))
        return self._files.get(location, default)

    def items(self) -> Iterator[tuple[str, File | None]]:
        planned = [location for location, file in self._files.items() if file]
        return ((location, self.get(location)) for location in planned)


def without_units(records: dict[Place, Record], file: File | None) -> File | None:
    """A file as it would be had we never written these units into it."""
    made: Scaffolds = {
        p.part: record for p, record in records.items() if p.kind is UnitKind.SCAFFOLD
    }
    for places in by_editor(records):
        editor = open_editor(places[0], file, dict(made))
        for place in places:
            if editor.actual(place, records[place]) is None:
                continue
            if (CLAIMED if place.kind is UnitKind.BLOCK else ADOPTED) in records[place].flags:
                editor.release(place)
            else:
                editor.remove(place, records[place])
        file = editor.result()
    return file
