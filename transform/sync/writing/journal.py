"""What each run did, with the bytes that it replaced: the log, the undo and the recovery.

An entry is three lines of JSON: the run, its steps, and the records that it wrote.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from transform.core.diagnostics import user_error
from transform.core.files import File, read_file
from transform.formats.text import canonical
from transform.sync.target import TargetFolders
from transform.sync.units import digest

KEPT_RUNS = 50
PENDING = "pending"
_DRAFT = "draft"
_STAGING = "staging"
_VERSION = 2
_RUN, _STEPS, _RECORDS = range(3)


class JournalStep(NamedTuple):
    path: str
    before: File | None
    after: str | None
    """The digest of what was written. None if the file was deleted."""
    entry: str
    """The path, or the topmost folder above it that the run created."""
    displaces: bool = False
    """Whether the step takes text of the user's out of the file."""
    written: bytes | None = None
    """What such a step put there, so that a later edit can be told from it."""
    copied_from: str = ""
    """The source of a new file that no job keeps in sync, and that may outlive that source."""
    private: bool = False

    def current(self, folders: TargetFolders) -> File | None:
        """The file as it is now. A folder may have taken a deleted file's place."""
        location = folders.locate(self.path)
        return None if os.path.isdir(location) else read_file(location, self.path)

    def wrote(self, file: File | None) -> bool:
        return self.after == fingerprint(file)

    def outlived_its_source(self, folders: TargetFolders) -> bool:
        source = os.path.join(folders.root, self.copied_from)
        return bool(self.copied_from) and not os.path.lexists(source)


class Run(NamedTuple):
    number: int
    command: str
    time: str
    created: int
    changed: int
    deleted: int
    undoes: int = 0


class Position(NamedTuple):
    last: int
    """The number of the last finished run."""
    pending: bool
    """Whether another has begun since."""


def fingerprint(file: File | None) -> str | None:
    return file and digest(canonical(file.data))


class Journal:
    """A run is written as `pending` before any file changes, and gets its number when done."""

    def __init__(self, folders: TargetFolders) -> None:
        self._folder = f"{folders.local}/journal"

    def position(self) -> Position:
        pending = os.path.exists(self._path(PENDING))  # first, as finishing renames it
        return Position(max(self._numbers(), default=0), pending)

    def runs(self) -> list[Run]:
        """Newest first."""
        numbers = sorted(self._numbers(), reverse=True)
        return [Run(*self._line(number, _RUN)[1:]) for number in numbers]

    def in_effect(self) -> list[Run]:
        """The runs that were not undone, newest first."""
        runs = self.runs()
        undone = {run.undoes for run in runs}
        return [run for run in runs if not run.undoes and run.number not in undone]

    def steps(self, run: int | str) -> list[JournalStep]:
        return [_step(*row) for row in self._line(run, _STEPS)]

    def records(self, run: Run) -> dict[str, str]:
        """The text of each file of records that a run wrote, by its path."""
        return dict(self._line(run.number, _RECORDS))

    def undone(self) -> list[Run]:
        runs = self.runs()
        numbers = {run.undoes for run in runs}
        return [run for run in runs if run.number in numbers]

    def begin(self, run: Run, steps: list[JournalStep], records: Mapping[str, str]) -> None:
        os.makedirs(self._folder, mode=0o700, exist_ok=True)  # replaced files may hold secrets
        self.set_staging(True)
        with open(self._path(_DRAFT), "w", encoding="ascii") as file:
            for line in ([_VERSION, *run], [_row(step) for step in steps], list(records.items())):
                file.write(json.dumps(line) + "\n")
            file.flush()
            os.fsync(file.fileno())
        os.replace(self._path(_DRAFT), self._path(PENDING))

    @property
    def is_staging(self) -> bool:
        """Whether the pending run has changed nothing but its temporary files."""
        return os.path.exists(self._path(_STAGING))

    def set_staging(self, is_staging: bool) -> None:
        if is_staging:
            os.close(os.open(self._path(_STAGING), os.O_WRONLY | os.O_CREAT, 0o600))
        else:
            os.unlink(self._path(_STAGING))

    def finish(self, run: Run) -> None:
        os.replace(self._path(PENDING), self._path(run.number))
        for number in self._numbers():
            if number <= run.number - KEPT_RUNS:
                os.unlink(self._path(number))

    def abandon(self) -> None:
        for name in (_DRAFT, PENDING, _STAGING):
            with suppress(FileNotFoundError):
                os.unlink(self._path(name))

    def _path(self, name: int | str) -> str:
        return f"{self._folder}/{name}"

    def _numbers(self) -> list[int]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return [int(name) for name in names if name.isdecimal()]

    def _line(self, name: int | str, index: int) -> list[Any]:
        with suppress(ValueError, LookupError, TypeError):
            with open(self._path(name), encoding="ascii") as file:
                lines = [file.readline() for _ in range(index + 1)]
            if json.loads(lines[_RUN])[0] in (1, _VERSION):
                return list(json.loads(lines[index] or "[]"))  # format 1 has no records
        cause = "is damaged, or was written by a newer transform"
        raise user_error(cause, "upgrade transform, or delete this file", self._path(name))


def _row(step: JournalStep) -> list[Any]:
    before = step.before and (b64encode(step.before.data).decode(), step.before.mode)
    written = None if step.written is None else b64encode(step.written).decode()
    details = step.displaces, written, step.copied_from, step.private
    return [step.path, before, step.after, step.entry, *details]


def _step(
    path: str,
    before: tuple[str, int] | None,
    after: str | None,
    entry: str,
    displaces: bool = True,  # format 1 does not say, so any step may have
    written: str | None = None,
    copied_from: str = "",
    private: bool = False,
) -> JournalStep:
    file = File(b64decode(before[0]), before[1]) if before else None
    data = None if written is None else b64decode(written)
    return JournalStep(path, file, after, entry, displaces, data, copied_from, private)
