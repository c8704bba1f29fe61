"""What each run did, with the bytes that it replaced. The log, undo and recovery all read this.

Each run has a file with three lines of JSON: the run, its steps, and the records that it wrote.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from transform.core.diagnostics import user_error
from transform.core.files import File, read_file
from transform.formats.text import canonical
from transform.sync.target import TargetFolders
from transform.sync.units import digest

KEPT_RUNS = 50

# Beside the numbered files of finished runs, the journal's folder may hold these.
PENDING = "pending"  # the run that has begun and not finished
_DRAFT = "draft"  # that run's file, while it is being written
_STAGING = "staging"  # an empty file, there while that run has touched only temporary files

_FORMAT = 2
_KNOWN_FORMATS = (1, 2)
_RUN_LINE = 0
_STEPS_LINE = 1
_RECORDS_LINE = 2
_BASE64_CHUNK = 3 << 16  # a multiple of three needs no padding


class JournalStep(NamedTuple):
    """A step is what a run did to one file."""

    path: str
    before: File | None
    after: str | None
    """This is the digest of what was written, or None if the file was deleted."""
    new_root: str
    """This is the topmost folder that the run created for the file, or else the file's own path."""
    displaces: bool = False
    """The step takes text of the user's out of the file."""
    written: bytes | None = None
    """A step that displaces text or edits a live file keeps what it wrote, to tell later edits."""
    copied_from: str = ""
    """This is the source of a new file that no job keeps in sync, and that may outlive it."""
    private: bool = False

    def current(self, folders: TargetFolders) -> File | None:
        """Return the file as it is now, or None if it is gone."""
        location = folders.locate(self.path)
        if os.path.isdir(location):
            return None  # a folder has taken a deleted file's name
        return read_file(location, self.path)

    def wrote(self, file: File | None) -> bool:
        """Return whether this is the file as the step left it, apart from line ends."""
        return self.after == file_digest(file)

    def outlived_its_source(self, folders: TargetFolders) -> bool:
        """Return whether the step copied a file that is gone now."""
        if not self.copied_from:
            return False
        return not os.path.lexists(os.path.join(folders.root, self.copied_from))


class Run(NamedTuple):
    number: int
    command: str
    time: str
    created: int
    changed: int
    deleted: int
    undoes: int = 0


class Position(NamedTuple):
    """A position tells how far the journal has got. It changes when a run begins or ends."""

    last: int
    """This is the number of the last finished run."""
    pending: bool
    """Another run has begun since."""


def file_digest(file: File | None) -> str | None:
    if file is None:
        return None
    return digest(canonical(file.data))


class Journal:
    """A run is written as `pending` before any file changes, and gets its number when done."""

    def __init__(self, folders: TargetFolders) -> None:
        self._folder = f"{folders.local}/journal"

    # Reading

    def position(self) -> Position:
        # This is asked first. A run that finishes in between is then still seen, by its number.
        pending = os.path.exists(self._location(PENDING))
        return Position(last=max(self._numbers(), default=0), pending=pending)

    @property
    def is_staging(self) -> bool:
        """A run that is still staging has changed nothing but its temporary files."""
        return os.path.exists(self._location(_STAGING))

    def runs(self) -> list[Run]:
        """Return the finished runs, newest first."""
        runs = []
        for number in sorted(self._numbers(), reverse=True):
            _format, *fields = self._read_line(number, _RUN_LINE)
            runs.append(Run(*fields))
        return runs

    def in_effect(self) -> list[Run]:
        """Return the runs that can still be undone, newest first."""
        runs = self.runs()
        undone_numbers = {run.undoes for run in runs}
        return [run for run in runs if not run.undoes and run.number not in undone_numbers]

    def has_run(self, command: str) -> bool:
        return any(run.command == command for run in self.in_effect())

    def undone(self) -> list[Run]:
        """Return the runs that were undone, newest first."""
        runs = self.runs()
        undone_numbers = {run.undoes for run in runs}
        return [run for run in runs if run.number in undone_numbers]

    def steps(self, run: int | str) -> list[JournalStep]:
        """Return the steps of a run, given its number or `PENDING`."""
        return [_step_from_json(*fields) for fields in self._read_line(run, _STEPS_LINE)]

    def records(self, run: Run) -> dict[str, str]:
        """Return the text of each file of records that a run wrote, by its path."""
        return dict(self._read_line(run.number, _RECORDS_LINE))

    # Writing

    def begin(self, run: Run, steps: list[JournalStep], records: Mapping[str, str]) -> None:
        """Put a run safely on disk as the pending one, in its staging phase."""
        os.makedirs(self._folder, mode=0o700, exist_ok=True)  # replaced files may hold secrets
        self.start_staging()
        with open(self._location(_DRAFT), "w", encoding="ascii") as file:
            print(json.dumps([_FORMAT, *run]), file=file)
            file.writelines(_json_line([_step_as_json(step) for step in steps]))
            print(json.dumps(list(records.items())), file=file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(self._location(_DRAFT), self._location(PENDING))

    def start_staging(self) -> None:
        descriptor = os.open(self._location(_STAGING), os.O_WRONLY | os.O_CREAT, 0o600)
        os.close(descriptor)

    def end_staging(self) -> None:
        os.unlink(self._location(_STAGING))

    def finish(self, run: Run) -> None:
        """Give the pending run its number, and forget the oldest runs."""
        os.replace(self._location(PENDING), self._location(run.number))
        for number in self._numbers():
            if number <= run.number - KEPT_RUNS:
                os.unlink(self._location(number))

    def abandon(self) -> None:
        """Forget the pending run, if there is one."""
        for name in (_DRAFT, PENDING, _STAGING):
            with suppress(FileNotFoundError):
                os.unlink(self._location(name))

    def _location(self, name: int | str) -> str:
        return f"{self._folder}/{name}"

    def _numbers(self) -> list[int]:
        if not os.path.isdir(self._folder):
            return []
        return [int(name) for name in os.listdir(self._folder) if name.isdecimal()]

    def _read_line(self, name: int | str, index: int) -> list[Any]:
        """Parse one line of a run's file. Later lines can be large, and are not read."""
        location = self._location(name)
        with suppress(ValueError, LookupError, TypeError):
            with open(location, encoding="ascii") as file:
                lines = [file.readline() for _ in range(index + 1)]
            file_format = json.loads(lines[_RUN_LINE])[0]
            if file_format in _KNOWN_FORMATS:
                return list(json.loads(lines[index] or "[]"))  # format 1 has no records
        cause = "is damaged, or was written by a newer transform"
        raise user_error(cause, "upgrade transform, or delete this file", location)


def _json_line(value: list[Any]) -> Iterator[str]:
    """Yield a line of JSON that has bytes as Base64. Those may be large, and are never copied."""
    contents: list[bytes] = []

    def set_aside(content: bytes) -> str:
        contents.append(content)
        return "\0"  # no path holds this

    first, *others = json.dumps(value, default=set_aside).split(json.dumps("\0"))
    yield first
    for content, following in zip(contents, others, strict=True):
        yield '"'
        for start in range(0, len(content), _BASE64_CHUNK):
            yield b64encode(content[start : start + _BASE64_CHUNK]).decode()
        yield '"' + following
    yield "\n"


def _step_as_json(step: JournalStep) -> list[Any]:
    return [
        step.path,
        None if step.before is None else [step.before.data, step.before.mode],
        step.after,
        step.new_root,
        step.displaces,
        step.written,
        step.copied_from,
        step.private,
    ]


def _step_from_json(
    path: str,
    before: tuple[str, int] | None,
    after: str | None,
    new_root: str,
    displaces: bool = True,  # format 1 does not say, so any step may have displaced text
    written: str | None = None,
    copied_from: str = "",
    private: bool = False,
) -> JournalStep:
    file_before = None
    if before:
        data, mode = before
        file_before = File(b64decode(data), mode)
    return JournalStep(
        path=path,
        before=file_before,
        after=after,
        new_root=new_root,
        displaces=displaces,
        written=None if written is None else b64decode(written),
        copied_from=copied_from,
        private=private,
    )
