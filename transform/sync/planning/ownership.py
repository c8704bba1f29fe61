"""Give each unit its real place in the target, and refuse places that it may not have."""

from collections.abc import Callable, Collection, Container, Mapping
from posixpath import normpath
from typing import NamedTuple

from transform.core.diagnostics import Findings, TransformError, user_error
from transform.core.paths import join, parent, safe_path
from transform.formats.text import as_text, canonical
from transform.sync.target import CONFIG, STATE
from transform.sync.units import KEYED, Place, Unit, UnitKind, key_part
from transform.sync.workspace import Workspace

_OURS = dict.fromkeys((CONFIG, STATE), "it holds transform's own records")

Protection = Callable[[Collection[str], str], Mapping[str, str]]
"""Takes the paths that jobs wrote, and a folder. Returns what it makes read-only, and why."""


class _Claim(NamedTuple):
    job: str
    unit: Unit


class Ownership:
    """What the jobs of one run want. Equal units share a place; different ones cannot."""

    def __init__(
        self,
        workspace: Workspace,
        protected: Callable[[str], Mapping[str, str]],
        findings: Findings,
    ):
        self._workspace, self._findings = workspace, findings
        self._protected_by, self._protected = protected, dict(_OURS)
        self._claims: dict[Place, _Claim] = {}
        self._parts: dict[str, _Claim] = {}
        self._folder_reasons: dict[str, str] = {}
        self._enter("")

    def place(self, job: str, units: list[Unit], read: Container[str]) -> dict[Place, Unit]:
        """`read` holds the absolute paths of the job's sources."""
        placed: dict[Place, Unit] = {}
        for unit in units:
            try:
                place = self._place(job, unit, read)
                self._claim(place, _Claim(job, unit))
            except TransformError as error:
                self._findings.record(error, unit.origin.file, unit.origin.line)
            else:
                placed.setdefault(place, unit)
        self._refuse_nested_keys(placed)
        return self._without_aliases(placed)

    def forget(self) -> None:
        self._claims.clear()
        self._parts.clear()

    def protection(self, path: str) -> str:
        """Why a path may not be written, or ""."""
        if (folder := parent(path)) not in self._folder_reasons:
            self._enter(folder)
        return self._protected.get(path.lower()) or self._folder_reasons[folder]

    def _enter(self, folder: str) -> None:
        self._folder_reasons[folder] = folder and self.protection(folder)
        self._protected |= {path.lower(): why for path, why in self._protected_by(folder).items()}

    def _place(self, job: str, unit: Unit, read: Container[str]) -> Place:
        path = self._workspace.resolve(safe_path(unit.path))
        if not path:
            raise user_error(f'"{unit.path}" is a link to the target itself', "remove the link")
        if why := self.protection(path):
            raise user_error(f'"{path}" is read-only: {why}', "write somewhere else")
        if unit.kind is UnitKind.BLOCK:
            return Place(path, unit.kind, f"{job}/{unit.part}")
        if unit.kind is UnitKind.FILE and self._workspace.folders.locate(path) in read:
            via = "" if path == unit.path else f', through the link "{unit.path}",'
            cause = f'the job reads "{path}", and{via} would also replace it'
            raise user_error(cause, "write somewhere else, or use write: block")
        return Place(path, unit.kind, unit.part)

    def _claim(self, place: Place, claim: _Claim) -> None:
        unit = claim.unit
        first = self._claims.setdefault(place, claim)
        if first is not claim and canonical(first.unit.content) != canonical(unit.content):
            raise _collision(place, first, claim, "rename one, or make them equal")
        if unit.kind is UnitKind.FILE:
            whole, part = claim, self._parts.get(place.path)
        else:
            whole, part = self._claims.get(Place(place.path), claim), claim
            self._parts.setdefault(place.path, claim)
        if part and whole is not part and not whole.unit.once:
            raise _collision(Place(place.path), whole, part, "write both as blocks or keys")

    def _refuse_nested_keys(self, placed: dict[Place, Unit]) -> None:
        for place in placed:
            keys = place.keys if place.kind in KEYED else []
            for depth in range(1, len(keys) + (place.kind is UnitKind.ITEM)):
                outer = Place(place.path, UnitKind.KEY, key_part(keys[:depth]))
                if outer in self._claims:
                    pair = self._claims[outer], self._claims[place]
                    self._findings.record(_collision(outer, *pair, "own the key, or its parts"))

    def _without_aliases(self, placed: dict[Place, Unit]) -> dict[Place, Unit]:
        """Leave out blocks for a file that only stands for another file."""
        blocks = {place: unit for place, unit in placed.items() if place.kind is UnitKind.BLOCK}
        contents = {(place.path, unit.content) for place, unit in blocks.items()}
        aliases = {path: self._alias(path) for path in {place.path for place in blocks}}
        for place, unit in blocks.items():
            other, imports = aliases[place.path]
            if other and not imports:
                cause = f'holds only the name "{other}", like a link that git checked out as text'
                fix = "nothing is added to it; restore the link, or write @ before the name"
                self._findings.warn("alias", cause, fix, place.path)
            if other and (not imports or (other, unit.content) in contents):
                del placed[place]
        return placed

    def _alias(self, path: str) -> tuple[str, bool]:
        """The file that `path` names as its whole content, and whether as an import."""
        try:
            file = self._workspace.read(path)
            text = as_text(file.data) if file and len(file.data) < 256 else None
            name = text.content.strip() if text else ""
            if len(name.split()) != 1:
                return "", False
            other = safe_path(normpath(join(parent(path), name.removeprefix("@"))))
            if name.startswith("@"):
                return other, True
            is_link = text and text.content == name and self._workspace.read(other) is not None
            return (other if is_link else ""), False
        except TransformError:
            return "", False  # whoever opens the file reports it


def _collision(place: Place, first: _Claim, second: _Claim, fix: str) -> TransformError:
    names = [
        f"{claim.unit.origin}" + (f" in job {claim.job}" if first.job != second.job else "")
        for claim in (first, second)
    ]
    return user_error(f"{names[0]} and {names[1]} want different content in {place}", fix)
