"""Read the search index, which is a SQLite database."""

import os
import sqlite3
from array import array
from hashlib import sha256
from typing import Any, NamedTuple

from transform.core.diagnostics import Findings
from transform.legacy.reading import Reader
from transform.legacy.scan import Inventory

_SAMPLED_FILES = 30
_SAMPLED_CHARACTERS = 2000


class IndexedDocument(NamedTuple):
    path: str
    kind: str
    type: str
    status: str
    date: str
    title: str
    name: str
    """The name is the path below the layout's root, followed by the title."""
    text: str


class Condition(NamedTuple):
    """A condition is a part of a WHERE clause, with the values for its placeholders."""

    sql: str
    values: tuple[str, ...]

    def both(self, other: "Condition") -> "Condition":
        return Condition(f"{self.sql} AND {other.sql}", self.values + other.values)


class _Fingerprint(NamedTuple):
    """An index is up to date if it records the fingerprint of the tree."""

    sites: str
    files: bytes

    @classmethod
    def of(cls, inventory: Inventory) -> "_Fingerprint":
        # Every search does this for every file, so all the loops are left to C.
        paths = os.fsencode("\0".join(inventory.stamps))
        stamps = array("q", inventory.stamps.values()).tobytes()
        return cls(sites=repr(inventory.sites), files=sha256(paths + stamps).digest())


class Store:
    """A store is an open index. It raises `sqlite3.DatabaseError` if the index is damaged."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.files_read = 0

    def refresh(self, read: Reader, inventory: Inventory) -> None:
        """Catch up with the tree. The transaction stays open, so that all reads see one state."""
        fingerprint = _Fingerprint.of(inventory)
        self._database.execute("PRAGMA synchronous = OFF")  # after a crash it is built again
        self._database.execute("PRAGMA temp_store = MEMORY")
        self._database.execute("BEGIN")
        if self._recorded_fingerprint() == fingerprint:
            return
        self._database.execute("COMMIT")
        self._database.execute("BEGIN IMMEDIATE")
        self._update(read, inventory, fingerprint)
        self._database.execute("COMMIT")
        self._database.execute("BEGIN")

    def file_count(self) -> int:
        (files,) = self._one_row("SELECT files FROM state")
        return int(files)

    def mean_length(self) -> float:
        """Return the mean length of the documents in characters, which is never zero."""
        files, characters = self._one_row("SELECT files, size FROM state")
        return characters / files if characters else 1

    def count_matching(self, expression: str) -> int:
        (files,) = self._one_row("SELECT count(*) FROM words WHERE words MATCH ?", expression)
        return int(files)

    def count_undated(self) -> int:
        (files,) = self._one_row("SELECT count(*) FROM files WHERE date = ''")
        return int(files)

    def count_by(self, column: str) -> dict[str, int]:
        """Return how many files have each value of a column."""
        sql = f"SELECT {column}, count(*) FROM files WHERE {column} != '' GROUP BY 1 ORDER BY 1"
        return dict(self._database.execute(sql))

    def matching(self, expression: str, condition: Condition, limit: int) -> set[int]:
        """Return the ids of the files that match an FTS5 expression best."""
        # The join takes time, and only a filter needs it.
        join = "JOIN files ON id = words.rowid" if condition.values else ""
        sql = (
            f"SELECT words.rowid FROM words {join} WHERE words MATCH ? AND {condition.sql}"
            " ORDER BY bm25(words, 3, 1) LIMIT ?"  # a word in the name counts three times
        )
        return self._ids(sql, expression, *condition.values, limit)

    def containing(self, literal: str, condition: Condition, limit: int) -> set[int]:
        """Return the ids of files that hold a literal. This reads the texts, so it is slow."""
        sql = (
            f"SELECT id FROM files JOIN texts USING (id) WHERE {condition.sql}"
            " AND instr(lower(text), ?) LIMIT ?"
        )
        return self._ids(sql, *condition.values, literal, limit)

    def document(self, file_id: int) -> IndexedDocument:
        columns = ", ".join(IndexedDocument._fields)
        sql = f"SELECT {columns} FROM files JOIN texts USING (id) WHERE id = ?"
        return IndexedDocument(*self._one_row(sql, file_id))

    def sample(self) -> str:
        """Return the openings of some documents from all over the index, prose if there is any."""
        step = max(1, self.file_count() // _SAMPLED_FILES)
        sql = (
            "SELECT substr(text, 1, ?) FROM texts WHERE id IN"
            " (SELECT id FROM files ORDER BY title = '', id % ?, id LIMIT ?)"
        )
        rows = self._database.execute(sql, (_SAMPLED_CHARACTERS, step, _SAMPLED_FILES))
        return "\n".join(text for (text,) in rows)

    def report_problems(self, findings: Findings, limit: int | None = None) -> None:
        """Warn of the files that could not be indexed, naming at most `limit` of them."""
        sql = "SELECT path, cause, fix, line FROM problems ORDER BY path"
        problems = self._database.execute(sql).fetchall()
        for path, cause, fix, line in problems[:limit]:
            cause += ", so it is not searched"
            findings.warn("unsearched", cause, fix, os.fsdecode(path), line)
        if limit is not None and len(problems) > limit:
            cause = f"{len(problems):,} files in all are not searched"
            findings.warn("unsearched", cause, "run transform index to list them")

    def check_integrity(self) -> None:
        (verdict,) = self._one_row("PRAGMA quick_check")
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)

    def _one_row(self, sql: str, *values: object) -> Any:
        row = self._database.execute(sql, values).fetchone()
        if row is None or None in row:
            raise sqlite3.DatabaseError("a row is missing")
        return row

    def _ids(self, sql: str, *values: object) -> set[int]:
        return {file_id for (file_id,) in self._database.execute(sql, values)}

    def _recorded_fingerprint(self) -> _Fingerprint | None:
        tables = self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'")
        if tables.fetchone() is None:
            return None
        row = self._database.execute("SELECT sites, listing FROM state").fetchone()
        return _Fingerprint(*row) if row else None

    def _update(self, read: Reader, inventory: Inventory, fingerprint: _Fingerprint) -> None:
        # A search with a fresh index need not load thread pools and parsers.
        from transform.legacy import indexing

        # Another search may have written the index while this one waited for the lock.
        recorded = self._recorded_fingerprint()
        if recorded is None or recorded.sites != fingerprint.sites:
            indexing.create_tables(self._database)
        self.files_read = indexing.update(self._database, read, inventory)
        self._database.execute("DELETE FROM state")
        sql = "INSERT INTO state SELECT ?, ?, count(*), total(size) FROM files"
        self._database.execute(sql, fingerprint)
