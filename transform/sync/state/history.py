"""What a job wrote at earlier times, by the journal and by git's commits.

The ledger and the files part ways when one of them is stashed, restored, deleted, or taken from the
other side of a merge. Earlier records then still show which text is ours.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.git import git, git_paths, read_blobs
from transform.formats.text import decode
from transform.sync.records.base import Base, checksum, is_row_of
from transform.sync.records.record import EXCLUDED, Record, by_place
from transform.sync.records.record_files import parse_records
from transform.sync.target import STATE, TargetFolders
from transform.sync.units import Place
from transform.sync.writing.journal import Journal, Run

_COMMITS = 300


class History:
    """Nothing is read until a question is asked, and most runs ask none."""

    def __init__(self, folders: TargetFolders, job: str) -> None:
        self._folders = folders
        self._job = job
        self._folder = f"{STATE}/{job}/units"

    @cached_property
    def records(self) -> dict[Place, list[Record]]:
        """All that are known of each unit, roughly the newest first."""
        records: dict[Place, list[Record]] = {}
        journal = Journal(self._folders)
        # Undoing `adopt` makes a hand edit of its text again, even if a commit has the record.
        adoptions = [run for run in journal.undone() if _displaces_text(journal, run)]
        undone = set(self._written_by(journal, adoptions))
        committed = (text for text in self._from_git() if text not in undone)
        for text in dict.fromkeys([*self._written_by(journal, journal.in_effect()), *committed]):
            with suppress(TransformError):  # a damaged file proves nothing
                stored = (each[:2] for each in parse_records(text, local=False))
                for place, record in by_place(stored).items():
                    if EXCLUDED not in record.flags:
                        records.setdefault(place, []).append(record)
        return records

    def base(self, place: Place) -> Base:
        """Every version that the unit is known to have had."""
        records = self.records.get(place, [])
        versions = tuple(version for record in records for version in record.versions)
        return Base(versions, frozenset(e.row for record in records for e in record.entries))

    def record_of(self, place: Place, content: bytes) -> Record | None:
        """The record that we made when we wrote exactly `content`."""
        records = self.records.get(place, [])
        present = set(map(checksum, content.split(b"\n")))
        entries = frozenset(
            entry for record in records for entry in record.entries if is_row_of(entry.row, present)
        )
        for record in records:
            candidate = record._replace(entries=entries)
            if record.versions and candidate.base.equals(content):
                return candidate
        return None

    def stashed(self, path: str, record_file: str) -> File | None:
        """The newest stash's copy of a file, if the stash left an untracked record behind."""
        root = self._folders.root
        if not self._folders.git_root:
            return None
        name = f"refs/stash:./{path}"
        data = read_blobs(root, [name]).get(name)
        if data is None or git_paths(root, "ls-files", "-z", "--", f"{self._folder}/{record_file}"):
            return None
        return File(data)

    def _written_by(self, journal: Journal, runs: list[Run]) -> Iterator[str]:
        for run in runs:
            for path, text in journal.records(run).items():
                if path.startswith(f"{self._folder}/"):
                    yield text

    def _from_git(self) -> Iterator[str]:
        root = self._folders.root
        commits = self._folders.git_root and git(root, "rev-list", "--all", f"-{_COMMITS}")
        if not commits:
            return
        limits = "--no-renames", "--no-abbrev", "--", self._folder
        changes = git(root, "diff-index", "HEAD", *limits, fine=(0, 128))  # HEAD may be unborn
        changes += git(root, "diff-tree", "--stdin", "-r", "-m", "--root", *limits, stdin=commits)
        blobs = []
        for change in changes.split("\n"):
            if change.startswith(":"):
                _, _, old, new, *_ = change.split(" ", 4)
                blobs += [new, old]
        for data in read_blobs(root, blobs).values():
            with suppress(TransformError):
                yield decode(data)


def _displaces_text(journal: Journal, run: Run) -> bool:
    return any(step.displaces for step in journal.steps(run.number))
