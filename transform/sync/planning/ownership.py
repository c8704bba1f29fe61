"""Give each unit its real place in the target, and refuse places that it may not have."""

from collections.abc import Callable, Collection, Container, Mapping
from posixpath import normpath
from typing import NamedTuple

from transform.core.diagnostics import Findings, TransformError, user_error
from transform.core.paths import join, parent, safe_path
from transform.formats.text import as_text, canonical
from transform.sync.units import KEYED, Place, Unit, UnitKind, key_part
from transform.sync.workspace import Workspace

_HOLDS_RECORDS = "it holds transform's own records"
_ALIAS_SIZE_LIMIT = 256  # bytes

Protection = Callable[[Collection[str], str], Mapping[str, str]]
"""Given the paths that jobs wrote and a folder, this returns its read-only paths, with reasons."""


class _Claim(NamedTuple):
    job: str
    unit: Unit


class _Alias(NamedTuple):
    """An alias is a file that holds nothing but the name of another file."""

    stands_for: str
    is_import: bool
    """The name follows an @. Otherwise the file is a link that git checked out as text."""


class Ownership:
    """This tracks who wants which place in one run. Only equal units can share a place."""

    def __init__(
        self,
        workspace: Workspace,
        protected: Callable[[str], Mapping[str, str]],
        findings: Findings,
    ) -> None:
        """`protected` returns the paths that a folder makes read-only, each with the reason."""
        self._workspace = workspace
        self._findings = findings
        self._protected_by_folder = protected
        self._protected_paths = {
            path.lower(): _HOLDS_RECORDS
            for path in (workspace.folders.config, workspace.folders.state)
        }
        self._folder_protection: dict[str, str] = {}
        self._claims: dict[Place, _Claim] = {}
        self._first_part_claims: dict[str, _Claim] = {}
        self._load_protection("")

    def assign_places(self, job: str, units: list[Unit], read: Container[str]) -> dict[Place, Unit]:
        """Return the units by their places, and report those that cannot have one.

        `read` holds the absolute paths of the job's sources.
        """
        placed: dict[Place, Unit] = {}
        for unit in units:
            try:
                place = self._place_of(job, unit, read)
                self._claim(place, _Claim(job, unit))
            except TransformError as error:
                self._findings.record(error, unit.origin.file, unit.origin.line)
            else:
                placed.setdefault(place, unit)
        self._refuse_nested_keys(placed)
        self._drop_blocks_in_aliases(placed)
        return placed

    def protection(self, path: str) -> str:
        """Return why a path is read-only, or "" if it may be written."""
        folder = parent(path)
        if folder not in self._folder_protection:
            self._load_protection(folder)
        return self._protected_paths.get(path.lower()) or self._folder_protection[folder]

    def _load_protection(self, folder: str) -> None:
        self._folder_protection[folder] = self.protection(folder) if folder else ""
        for path, why in self._protected_by_folder(folder).items():
            self._protected_paths[path.lower()] = why

    def _place_of(self, job: str, unit: Unit, read: Container[str]) -> Place:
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
        first = self._claims.get(place)
        if first is None:
            self._claims[place] = claim
        elif canonical(first.unit.content) != canonical(claim.unit.content):
            raise _collision(place, first, claim, "rename one, or make them equal")
        self._refuse_whole_and_part(place.path, claim)

    def _refuse_whole_and_part(self, path: str, claim: _Claim) -> None:
        """Refuse blocks or keys in a file that is also wanted whole, unless that is a seed."""
        whole: _Claim | None
        part: _Claim | None
        if claim.unit.kind is UnitKind.FILE:
            whole = claim
            part = self._first_part_claims.get(path)
        else:
            whole = self._claims.get(Place(path))
            part = claim
            self._first_part_claims.setdefault(path, claim)
        if whole and part and not whole.unit.once:
            raise _collision(Place(path), whole, part, "write both as blocks or keys")

    def _refuse_nested_keys(self, placed: Mapping[Place, Unit]) -> None:
        for place in placed:
            if place.kind not in KEYED:
                continue
            for outer in _enclosing_keys(place):
                if outer in self._claims and not self._claims[outer].unit.once:
                    fix = "own the key, or its parts"
                    error = _collision(outer, self._claims[outer], self._claims[place], fix)
                    self._findings.record(error)

    def _drop_blocks_in_aliases(self, placed: dict[Place, Unit]) -> None:
        """Leave out blocks that would break a link, or that an import would load a second time."""
        blocks = {place: unit for place, unit in placed.items() if place.kind is UnitKind.BLOCK}
        block_contents = {(place.path, unit.content) for place, unit in blocks.items()}
        paths = {place.path for place in blocks}
        aliases = {path: self._read_alias(path) for path in paths}
        for place, unit in blocks.items():
            alias = aliases[place.path]
            if alias is None:
                continue
            if not alias.is_import:
                name = alias.stands_for
                cause = f'holds only the name "{name}", like a link that git checked out as text'
                fix = "nothing is added to it; restore the link, or write @ before the name"
                self._findings.warn("alias", cause, fix, place.path)
                del placed[place]
            elif (alias.stands_for, unit.content) in block_contents:
                del placed[place]

    def _read_alias(self, path: str) -> _Alias | None:
        try:
            content = self._short_text(path)
            words = content.split()
            if len(words) != 1:
                return None
            name = words[0]
            other = safe_path(normpath(join(parent(path), name.removeprefix("@"))))
            if name.startswith("@"):
                return _Alias(other, is_import=True)
            # Git writes a link's text without a line end.
            if content == name and self._workspace.read(other) is not None:
                return _Alias(other, is_import=False)
            return None
        except TransformError:
            return None  # whoever opens the file reports it

    def _short_text(self, path: str) -> str:
        """Return the text of a file that is short enough to be an alias. Otherwise return ""."""
        file = self._workspace.read(path)
        if file is None or len(file.data) >= _ALIAS_SIZE_LIMIT:
            return ""
        text = as_text(file.data)
        return text.content if text else ""


def _enclosing_keys(place: Place) -> list[Place]:
    """Return the places of the keys that a key or a list item lies under, outermost first."""
    keys = place.container_keys
    depths = range(1, len(keys) + 1)
    return [Place(place.path, UnitKind.KEY, key_part(keys[:depth])) for depth in depths]


def _collision(place: Place, first: _Claim, second: _Claim, fix: str) -> TransformError:
    if first.job == second.job:
        rivals = f"{first.unit.origin} and {second.unit.origin}"
    else:
        rivals = (
            f"{first.unit.origin} in job {first.job} and {second.unit.origin} in job {second.job}"
        )
    return user_error(f"{rivals} want different content in {place}", fix)
