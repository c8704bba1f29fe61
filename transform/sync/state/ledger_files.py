"""Load and store the files of one job's ledger.

A ledger has two folders of the same layout. The shared one is under `.transform/`, and the local
one holds the records of git-ignored outputs. In each, the file `ledger` names the format, and the
records are in `units/`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from transform.core.diagnostics import TransformError, located
from transform.core.lazy_regex import lazy_regex
from transform.core.names import is_job_name
from transform.core.paths import basename
from transform.formats.text import decode
from transform.sync.records.base import checksum
from transform.sync.records.format1 import parse_format1
from transform.sync.records.record import EXCLUDED, Record, by_place
from transform.sync.records.record_files import (
    StoredRecord,
    parse_records,
    render_records,
    unreadable,
)
from transform.sync.target import PERSONAL_JOB, TargetFolders
from transform.sync.units import Place, digest
from transform.sync.workspace import Workspace

_LOCAL_JOBS = "/jobs"
_HEADER = "transform ledger 2\n"
_FORMAT_LINE = lazy_regex(r"^transform ledger (\d+)$", re.MULTILINE)
_KNOWN_FORMATS = {"1", "2"}
_RECORD_FILE_NAME = lazy_regex(r"[a-z0-9-]*[0-9a-f]{10}")
_EXCLUDED_STUB = Record(flags=frozenset({EXCLUDED}))
_USUAL_MODE = 0o644


class LedgerFiles:
    """This is one job's ledger as it was found on disk, whatever the run makes of it."""

    def __init__(self, workspace: Workspace, job: str) -> None:
        self._workspace = workspace
        self._job = job
        self._digests: dict[str, str] = {}

        self.excluded: set[Place] = set()
        self.garbled: set[str] = set()
        """A git merge has tangled the files of records with these names beyond reading."""
        self.changed_paths: dict[Place, str] = {}
        """A search and replace changed these paths. Each has the checksum of its original."""
        self.has_git_conflict = False
        self.needs_rewriting = False
        """The files are not as we would write them, even if no record changes."""
        self.records = self._load(local=True) | self._load(local=False)
        self.exists = self._has_header(self._folder(local=job == PERSONAL_JOB))

    def store(
        self,
        records: Mapping[Place, Record],
        excluded: Iterable[Place],
        source_modes: Mapping[str, int],
        *,
        keep: bool,
        optional: bool,
    ) -> None:
        """Plan the writes after which the files hold these records and no others.

        With `keep`, the shared ledger stays even if it is empty. `optional` writes do not fail
        `check`.
        """
        local = [(place, record) for place, record in records.items() if record.local]
        shared = [(place, record) for place, record in records.items() if not record.local]
        shared += [(place, _EXCLUDED_STUB) for place in excluded]
        texts = _render(self._folder(local=True), local, keep=False)
        texts |= _render(self._folder(local=False), shared, keep=keep)

        for path in sorted(texts.keys() | self._digests.keys()):
            text = texts.get(path)
            if text is None:
                self._workspace.write_state(path, None, optional=optional)
            elif digest(text.encode()) != self._digests.get(path):
                mode = _file_mode(text, source_modes)
                self._workspace.write_state(path, text.encode(), mode=mode, optional=optional)

    def _load(self, *, local: bool) -> dict[Place, Record]:
        folder = self._folder(local=local)
        found = []
        if self._has_header(folder):
            found += self._load_header(folder, local=local)
            self._note_format1_bases(folder)

        for name in sorted(self._workspace.names(f"{folder}/units")):
            if not _RECORD_FILE_NAME.fullmatch(name):
                continue
            for place, record, path_checksum in self._parse(f"{folder}/units/{name}", local=local):
                if EXCLUDED in record.flags:
                    self.excluded.add(place)
                else:
                    found.append((place, record))
                if path_checksum != checksum(place.path.encode()):
                    self.changed_paths[place] = path_checksum
                    self.needs_rewriting = True
        return by_place(found)

    def _folder(self, *, local: bool) -> str:
        return f"{_LOCAL_JOBS if local else self._workspace.folders.state}/{self._job}"

    def _has_header(self, folder: str) -> bool:
        return "ledger" in self._workspace.names(folder)

    def _load_header(self, folder: str, *, local: bool) -> list[tuple[Place, Record]]:
        """Check the format that the file `ledger` names. Return the records it has in format 1."""
        path = f"{folder}/ledger"
        with located(path):
            text = self._read_text(path)
            formats = set(_FORMAT_LINE.findall(text))
            if not formats or not formats <= _KNOWN_FORMATS:
                raise unreadable(line=1)
            if text != _HEADER:
                self.needs_rewriting = True
            read_base = partial(self._read_format1_base, folder)
            return list(parse_format1(text, read_base, local=local))

    def _read_format1_base(self, folder: str, name: str) -> bytes | None:
        file = self._workspace.read_own(f"{folder}/base/{name}")
        return file.data if file else None

    def _note_format1_bases(self, folder: str) -> None:
        """Count the base files of format 1 among our files, so that `store` deletes them."""
        for name in self._workspace.names(f"{folder}/base"):
            if name.endswith(".base"):
                self._digests[f"{folder}/base/{name}"] = ""
                self.needs_rewriting = True

    def _parse(self, path: str, *, local: bool) -> list[StoredRecord]:
        text = self._read_text(path)
        try:
            return list(parse_records(text, local=local))
        except TransformError:
            if "<<<<<<<" not in text:
                with located(path):
                    raise
            self.garbled.add(basename(path))
            return []

    def _read_text(self, path: str) -> str:
        file = self._workspace.read_own(path)
        if file is None:
            return ""
        with located(path):
            text = decode(file.data)
        self._digests[path] = digest(text.encode())
        if "<<<<<<<" in text:
            self.has_git_conflict = True
            self.needs_rewriting = True
        return text


def records_folder(folders: TargetFolders, job: str) -> str:
    """Return the path of the folder that holds a job's shared records."""
    return f"{folders.state}/{job}/units"


def jobs_with_ledgers(workspace: Workspace) -> list[str]:
    names = workspace.names(workspace.folders.state) | workspace.names(_LOCAL_JOBS)
    return [name for name in sorted(names) if is_job_name(name)]


def _render(folder: str, records: list[tuple[Place, Record]], *, keep: bool) -> dict[str, str]:
    """Return the text of each file in one of a ledger's folders, by its path."""
    texts = {f"{folder}/units/{name}": text for name, text in render_records(records).items()}
    if texts or keep:
        texts[f"{folder}/ledger"] = _HEADER
    return texts


def _file_mode(text: str, source_modes: Mapping[str, int]) -> int:
    """Return a mode that is no more readable than the source, which the records may quote."""
    first_line = text.partition("\n")[0]
    source = first_line.removeprefix('from "').removesuffix('"')
    return source_modes.get(source, _USUAL_MODE) & _USUAL_MODE
