"""What a job owns, and what it last wrote there."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from transform.core.diagnostics import TransformError, located
from transform.core.names import is_job_name
from transform.core.paths import basename, parent, suffix
from transform.formats import markdown
from transform.formats.text import decode
from transform.sync.records.base import Detail, checksum, rows_of
from transform.sync.records.format1 import parse_format1
from transform.sync.records.record import ADOPTED, EXCLUDED, FOUND, Entry, Flags, Record, by_place
from transform.sync.records.record_files import (
    Stored,
    parse_records,
    render_records,
    unreadable,
)
from transform.sync.target import CONFIG, STATE, TargetFolders
from transform.sync.units import KEYED, EditPolicy, Place, Unit, UnitKind, digest
from transform.sync.workspace import Workspace

_HEADER = "transform ledger 2\n"
_FORMAT = re.compile(r"^transform ledger (\d+)$", re.MULTILINE)
_RECORD_FILE = re.compile(r"[a-z0-9-]*[0-9a-f]{10}")
_LOCAL = "/jobs"
_STUB = Record(flags=frozenset({EXCLUDED}))


class Ledger:
    """The records of git-ignored outputs are kept apart, in the local folder."""

    def __init__(self, workspace: Workspace, job: str) -> None:
        self.job = job
        self.records: dict[Place, Record] = {}
        self.excluded: set[Place] = set()
        """Units that somebody has git ignore by a personal rule. All clones learn their places."""
        self.garbled: set[str] = set()
        """The files of records that a git merge has tangled beyond reading."""
        self.exists = False
        self._workspace = workspace
        self._files: dict[str, str] = {}
        """The digest of each file that was read."""
        self._original_paths: dict[Place, str] = {}
        self._rebased = False
        self._has_git_conflict = False
        self._is_untidy = False
        for local in (True, False):
            self.records |= self._load(local)
        self.stored = dict(self.records)
        """The records as they were read, whatever this run makes of them."""
        self._stored_excluded = set(self.excluded)

    def folder(self, *, local: bool = False) -> str:
        return f"{_LOCAL if local else STATE}/{self.job}"

    def remember(
        self,
        place: Place,
        unit: Unit,
        content: bytes,
        flags: Flags,
        edits: EditPolicy,
        *,
        local: bool,
    ) -> None:
        """Make `content` the base of a unit."""
        detail = _detail(place, edits)
        if edits is EditPolicy.GUARD and unit.entries:
            record = _listing(content, unit.entries, detail)._replace(flags=flags, local=local)
        else:
            record = Record((rows_of(content, detail),), flags, local, _sources(unit))
        old = self.records.get(place)
        if old is not None and old != record and not old.base.equals(content):
            self._rebased = True
        self.records[place] = record

    def remember_seed(self, place: Place, unit: Unit, flags: Flags, *, local: bool) -> None:
        self.records[place] = Record((), flags, local, _sources(unit))

    def rename(self, old: Place, new: Place) -> None:
        self.records[new] = self.records.pop(old)

    def restore_paths(self, wanted: Collection[Place]) -> None:
        """Give a record its path back, where a search and replace has changed it."""
        if not self._original_paths:
            return
        paths = {checksum(place.path.encode()): place.path for place in wanted}
        for place, path_checksum in self._original_paths.items():
            if path_checksum in paths and place in self.records:
                self.rename(place, place._replace(path=paths[path_checksum]))

    def save(self, modes: Mapping[str, int], *, keep: bool) -> None:
        """Plan the writes that store the records. Without `keep`, an empty ledger is deleted.

        `modes` has a mode for each source that not everyone may read.
        """
        is_unchanged = (self.records, self.excluded) == (self.stored, self._stored_excluded)
        if is_unchanged and keep and self.exists and not self._is_untidy:
            return
        wanted = self._texts(local=True, keep=False) | self._texts(local=False, keep=keep)
        is_tidying = self._says_the_same()
        for path in sorted(wanted.keys() | self._files.keys()):
            text = wanted.get(path)
            if text is None:
                self._workspace.keep(path, None, optional=is_tidying)
            elif digest(text.encode()) != self._files.get(path):
                mode = _mode(text, modes)
                self._workspace.keep(path, text.encode(), mode=mode, optional=is_tidying)

    def _says_the_same(self) -> bool:
        """Whether the shared records differ in form at most, so that `check` need not fail."""
        if self._rebased or self._has_git_conflict or not self.exists:
            return False
        before = _shared_flags(self.stored)
        after = _shared_flags(self.records)
        # A unit that one person excludes gets its full record from whoever else writes it.
        for place in self._stored_excluded:
            after.pop(place, None)
        stubs_stay = self._stored_excluded <= self.excluded | self.records.keys()
        return before == after and stubs_stay and self.excluded <= self._stored_excluded

    def _texts(self, *, local: bool, keep: bool) -> dict[str, str]:
        folder = self.folder(local=local)
        records = [item for item in self.records.items() if item[1].local == local]
        if not local:
            records += [(place, _STUB) for place in self.excluded]
        texts = {f"{folder}/units/{name}": text for name, text in render_records(records).items()}
        if texts or keep:
            texts[f"{folder}/ledger"] = _HEADER
        return texts

    def _load(self, local: bool) -> dict[Place, Record]:
        folder = self.folder(local=local)
        found = self._load_format1(folder, local)
        for name in sorted(self._workspace.names(f"{folder}/units")):
            if _RECORD_FILE.fullmatch(name):
                for place, record, path_checksum in self._parse(f"{folder}/units/{name}", local):
                    if EXCLUDED in record.flags:
                        self.excluded.add(place)
                    else:
                        found.append((place, record))
                    if path_checksum != checksum(place.path.encode()):
                        self._original_paths[place] = path_checksum
                        self._is_untidy = True
        return by_place(found)

    def _parse(self, path: str, local: bool) -> list[Stored]:
        text = self._read(path)
        try:
            return list(parse_records(text, local=local))
        except TransformError:
            if "<<<<<<<" not in text:
                with located(path):
                    raise
            self.garbled.add(basename(path))
            return []

    def _load_format1(self, folder: str, local: bool) -> list[tuple[Place, Record]]:
        """The file `ledger` names the format. In format 1 it also holds all the records."""
        path = f"{folder}/ledger"
        if "ledger" not in self._workspace.names(folder):
            return []
        self.exists |= not local
        with located(path):
            text = self._read(path)
            formats = set(_FORMAT.findall(text))
            if not formats or not formats <= {"1", "2"}:
                raise unreadable(1)
            self._is_untidy |= text != _HEADER
            read_base = partial(self._read_base, f"{folder}/base")
            records = list(parse_format1(text, read_base, local=local))
        for name in self._workspace.names(f"{folder}/base"):
            if name.endswith(".base"):
                self._is_untidy = True
                self._files[f"{folder}/base/{name}"] = ""
        return records

    def _read_base(self, folder: str, name: str) -> bytes | None:
        file = self._workspace.read_own(f"{folder}/{name}")
        return file.data if file else None

    def _read(self, path: str) -> str:
        file = self._workspace.read_own(path)
        if file is None:
            return ""
        with located(path):
            text = decode(file.data)
        self._files[path] = digest(text.encode())
        if "<<<<<<<" in text:
            self._has_git_conflict = self._is_untidy = True
        return text


def load_ledgers(workspace: Workspace) -> dict[str, Ledger]:
    jobs = sorted(workspace.names(STATE) | workspace.names(_LOCAL))
    return {job: Ledger(workspace, job) for job in jobs if is_job_name(job)}


def generated_files(ledgers: Iterable[Ledger], folders: TargetFolders) -> set[str]:
    """The absolute paths of the files that were there only because of a job, before this run."""
    found = {folders.locate(CONFIG)}
    for ledger in ledgers:
        for place, record in ledger.stored.items():
            is_whole = place.kind in (UnitKind.FILE, UnitKind.SCAFFOLD) and not place.part
            if is_whole and not record.flags & {ADOPTED, FOUND}:
                found.add(folders.locate(place.path))
    return found


def _detail(place: Place, edits: EditPolicy) -> Detail:
    if place.kind in KEYED or suffix(place.path).startswith(".json"):
        return Detail.TEXT if edits is EditPolicy.MERGE else Detail.NONE
    return Detail.WITHOUT_MARKUP if markdown.is_markdown(place.path) else Detail.NONE


def _sources(unit: Unit) -> tuple[str, ...]:
    """For several files only their folders, which a branch that adds one does not change."""
    sources = unit.origin.sources
    if len(sources) <= 1:
        return sources
    return tuple(sorted({f"{parent(source)}/" for source in sources}))


def _listing(content: bytes, sources: Mapping[str, str], detail: Detail) -> Record:
    """Each entry is recorded with its own source, and only the lines around them with the unit."""
    entries, frame = set(), []
    for line in content.split(b"\n"):
        source = sources.get(line.decode())
        if source is None:
            frame.append(line)
        else:
            entries.add(Entry(source, rows_of(line, detail)))
    return Record((rows_of(b"\n".join(frame), detail),), entries=frozenset(entries))


def _shared_flags(records: Mapping[Place, Record]) -> dict[Place, Flags]:
    return {place: record.flags for place, record in records.items() if not record.local}


def _mode(text: str, modes: Mapping[str, int]) -> int:
    """A file of records may quote its source, so it is no more readable than that."""
    source = text.partition("\n")[0].removeprefix('from "').removesuffix('"')
    return modes.get(source, 0o644) & 0o644
