"""Where a text in the target came from."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import reduce
from operator import getitem
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, TransformError, located, user_error
from transform.core.files import File, read_file
from transform.core.paths import inside
from transform.formats import structured
from transform.formats.edits import fingerprint
from transform.formats.lines import matching_runs, split_lines
from transform.jobs.config import read_jobs
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.report.hunks import content
from transform.report.line_numbers import LineNumbers
from transform.sync.editors.base import FileEditor
from transform.sync.editors.opening import by_editor, open_editor
from transform.sync.plan import Action, Change, Plan
from transform.sync.records.record import FOUND
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.units import Origin, Place, UnitKind
from transform.sync.workspace import Workspace


class State(StrEnum):
    PRISTINE = "pristine"
    EDITED = "edited"
    DELETED = "deleted"
    SEEDED = "seeded"
    UNWRITTEN = "unwritten"
    UNRECORDED = "unrecorded"
    """A block with markers and no record, as --once leaves it."""


class Provenance(NamedTuple):
    """One file, block or key that a job has a hand in."""

    job: str
    place: Place
    state: State
    lines: Sequence[int] = ()
    origin: Origin = Origin()
    next_action: Action | None = None
    line_edited: bool | None = None
    """Whether the line that was asked about differs from what the job wrote, if that is known."""
    source_line: str = ""
    """The one line of the sources that reads the same, as `path:number`."""


class Explanation(NamedTuple):
    path: str
    """Relative to the target."""
    line: int
    units: list[Provenance]
    """Empty if the text is the user's own."""
    feeds: list[Change]
    """What jobs make from this file."""
    sources: dict[str, str]
    """Each job's source."""
    obstacles: tuple[Diagnostic, ...] = ()
    """Errors that keep the jobs from running, so that rules and sources are unknown."""


def explain_file(workspace: Workspace, path: str, line: int) -> Explanation:
    name, location = _find(path, workspace)
    if os.path.isdir(location):
        raise user_error("is a folder", "name a file in it", name)
    file = read_file(location, name)
    plan, obstacles = _plan(workspace)
    with located(name):
        units = list(_Subject(name, file, line, plan).units(load_ledgers(workspace)))
    if file is None and not units:
        raise user_error("does not exist, and no job writes it", "check the path", name)
    if line > (length := len(split_lines(content(file) or ""))):
        raise user_error(f"has no line {line}", f"it ends at line {length}", name)
    wanted = [unit for unit in units if not line or line in unit.lines]
    sources = {job.name: job.source for job in plan.jobs}
    return Explanation(name, line, wanted, _made_from(location, plan), sources, obstacles)


def _find(path: str, workspace: Workspace) -> tuple[str, str]:
    root = workspace.folders.root
    location, in_target = (os.path.realpath(os.path.join(start, path)) for start in (".", root))
    candidates = [location, in_target] if inside(root, location) else [in_target, location]
    location = next(filter(os.path.exists, candidates), candidates[0])
    return inside(root, location) or path, location


def _plan(workspace: Workspace) -> tuple[Plan, tuple[Diagnostic, ...]]:
    nothing = Plan(workspace.folders.root)
    try:
        return plan_jobs(workspace.folders, Request()) if read_jobs(workspace) else nothing, ()
    except TransformError as error:
        return nothing, error.diagnostics


def _source_folders(plan: Plan) -> dict[str, str]:
    return {job.name: os.path.realpath(os.path.join(plan.target, job.source)) for job in plan.jobs}


def _made_from(location: str, plan: Plan) -> list[Change]:
    names = {job: inside(folder, location) for job, folder in _source_folders(plan).items()}
    return [change for change in plan.changes if names.get(change.job) in change.origin.sources]


class _Subject:
    """The file that was asked about."""

    def __init__(self, path: str, file: File | None, line: int, plan: Plan) -> None:
        self._path, self._file, self._line, self._plan = path, file, line, plan
        self._text = content(file) or ""
        self._layout = LineNumbers(path, self._text)
        self._items: dict[tuple[str, ...], dict[str, int]] = {}
        self._changes = {(c.job, c.place): c for c in plan.changes if c.place.path == path}

    def units(self, ledgers: dict[str, Ledger]) -> Iterator[Provenance]:
        recorded = set()
        for ledger in ledgers.values():
            for places in by_editor(place for place in ledger.records if place.path == self._path):
                editor = open_editor(places[0], self._file, {})
                recorded.update(places)
                owned = (place for place in places if FOUND not in ledger.records[place].flags)
                yield from (self._recorded(ledger, editor, place) for place in owned)
        for job, place in self._changes:
            if place not in recorded:
                yield self._with_origin(Provenance(job, place, State.UNWRITTEN))
        for name in self._layout.blocks:
            if (place := Place(self._path, UnitKind.BLOCK, name)) not in recorded:
                job = name.partition("/")[0]
                yield Provenance(job, place, State.UNRECORDED, self._layout.lines(place))

    def _recorded(self, ledger: Ledger, editor: FileEditor, place: Place) -> Provenance:
        record = ledger.records[place]
        actual = editor.actual(place, record)
        if actual is None:
            return self._with_origin(Provenance(ledger.job, place, State.DELETED))
        state = State.PRISTINE if record.base.equals(actual) else State.EDITED
        found = Provenance(
            ledger.job, place, State.SEEDED if record.is_seed else state, self._lines(place, actual)
        )
        if self._line in found.lines and found.state is State.EDITED:
            base = record.base.text(actual)
            found = found._replace(line_edited=self._is_edited(place, base, actual))
        return self._with_origin(found)

    def _lines(self, place: Place, actual: bytes) -> Sequence[int]:
        if place.kind is not UnitKind.ITEM:
            return self._layout.lines(place)
        keys = tuple(place.keys)
        if keys not in self._items:
            items = reduce(getitem, keys, structured.parse(self._path, self._text))
            self._items[keys] = {fingerprint(item): index for index, item in enumerate(items)}
        index = self._items[keys].get(fingerprint(json.loads(actual)), -1)
        return self._layout.key_lines((*keys, index))

    def _is_edited(self, place: Place, base: bytes | None, actual: bytes) -> bool | None:
        if base is None:
            return None
        old, new = (split_lines(side.decode(errors="replace")) for side in (base, actual))
        index = self._line - self._layout.first_line(place)
        if place.kind not in (UnitKind.FILE, UnitKind.BLOCK) or index not in range(len(new)):
            return None
        return not any(start <= index < start + n for _, start, n in matching_runs(old, new))

    def _with_origin(self, found: Provenance) -> Provenance:
        change = self._changes.get((found.job, found.place))
        if change is None:
            return found
        traceable = self._line in found.lines and not found.line_edited
        twins = list(self._twins(change)) if traceable else []
        source_line = twins[0] if len(twins) == 1 else ""
        return found._replace(
            origin=change.origin, next_action=change.action, source_line=source_line
        )

    def _twins(self, change: Change) -> Iterator[str]:
        wanted = split_lines(self._text)[self._line - 1].strip()
        folder = _source_folders(self._plan)[change.job]
        for path in change.origin.sources if wanted else ():
            with suppress(TransformError):
                lines = split_lines(content(read_file(f"{folder}/{path}", path)) or "")
                yield from (f"{path}:{n}" for n, s in enumerate(lines, 1) if s.strip() == wanted)
