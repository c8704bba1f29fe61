"""What a job wrote at earlier times, according to the journal and to git's commits.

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
from transform.sync.records.base import Base, line_checksums, row_checksum
from transform.sync.records.record import EXCLUDED, Record, by_place, joined
from transform.sync.records.record_files import parse_records
from transform.sync.state.ledger_files import records_folder
from transform.sync.target import TargetFolders
from transform.sync.units import Place
from transform.sync.writing.journal import Journal, Run

_COMMITS_SEARCHED = 300
_GIT_FATAL = 128


class History:
    """A job's history reads nothing until it is asked a question, and most runs ask none."""

    def __init__(self, folders: TargetFolders, job: str) -> None:
        self._folders = folders
        self._records_folder = records_folder(folders, job)

    @cached_property
    def records(self) -> dict[Place, list[Record]]:
        """These are all the known records of each unit, with roughly the newest first."""
        records: dict[Place, list[Record]] = {}
        for text in self._record_texts():
            for place, record in _parse_if_intact(text).items():
                if EXCLUDED not in record.flags:
                    records.setdefault(place, []).append(record)
        return records

    def base(self, place: Place) -> Base:
        """Return a base with every version that the unit is known to have had."""
        if place not in self.records:
            return Base()
        return joined(self.records[place]).base

    def record_of(self, place: Place, content: bytes) -> Record | None:
        """Return the record that we made when we wrote exactly `content`, if we ever did."""
        records = self.records.get(place, [])

        # The entries of a listing are stored one by one, so any choice of them may be ours.
        present = line_checksums(content)
        found_entries = set()
        for record in records:
            for entry in record.entries:
                if row_checksum(entry.row) in present:
                    found_entries.add(entry)
        entries = frozenset(found_entries)

        for record in records:
            candidate = record._replace(entries=entries)
            if record.versions and candidate.base.equals(content):
                return candidate
        return None

    def stashed(self, path: str, record_file: str) -> File | None:
        """Return the newest stash's copy of a file, if the stash left its record behind.

        A stash does that when git does not track the file of records yet.
        """
        if not self._folders.git_root:
            return None
        root = self._folders.root
        blob_name = f"refs/stash:./{path}"
        data = read_blobs(root, [blob_name]).get(blob_name)
        if data is None:
            return None
        tracked = git_paths(root, "ls-files", "-z", "--", f"{self._records_folder}/{record_file}")
        return None if tracked else File(data)

    def _record_texts(self) -> list[str]:
        """Return each text that a file of records has had, once, from the journal and then git."""
        journal = Journal(self._folders)
        # Undoing `adopt` makes a hand edit of its text again, even if a commit has the record.
        undone_adoptions = [run for run in journal.undone() if _displaces_user_text(journal, run)]
        revoked = set(self._texts_written_by(journal, undone_adoptions))

        texts = list(self._texts_written_by(journal, journal.in_effect()))
        texts += [text for text in self._committed_texts() if text not in revoked]
        return list(dict.fromkeys(texts))

    def _texts_written_by(self, journal: Journal, runs: list[Run]) -> Iterator[str]:
        for run in runs:
            for path, text in journal.records(run).items():
                if path.startswith(f"{self._records_folder}/"):
                    yield text

    def _committed_texts(self) -> Iterator[str]:
        if not self._folders.git_root:
            return
        root = self._folders.root
        commits = git(root, "rev-list", "--all", f"-{_COMMITS_SEARCHED}")
        if not commits:
            return

        scope = ("--no-renames", "--no-abbrev", "--", self._records_folder)
        # This fails on a branch that has no commit yet.
        diff = git(root, "diff-index", "HEAD", *scope, ok_codes=(0, _GIT_FATAL))
        diff += git(root, "diff-tree", "--stdin", "-r", "-m", "--root", *scope, stdin=commits)
        for data in read_blobs(root, _blobs_in(diff)).values():
            with suppress(TransformError):
                yield decode(data)


def _parse_if_intact(text: str) -> dict[Place, Record]:
    try:
        return by_place((each.place, each.record) for each in parse_records(text, local=False))
    except TransformError:
        return {}  # a damaged file proves nothing


def _blobs_in(raw_diff: str) -> list[str]:
    """Return the ids of the blobs in git's raw diff format, each new one before the old one."""
    blobs = []
    for line in raw_diff.split("\n"):
        if line.startswith(":"):
            _old_mode, _new_mode, old_blob, new_blob, _rest = line.split(" ", 4)
            blobs += [new_blob, old_blob]
    return blobs


def _displaces_user_text(journal: Journal, run: Run) -> bool:
    return any(step.displaces for step in journal.steps(run.number))
