"""The index: one SQLite file for each root, in the user's cache folder."""

import os
import sqlite3
from array import array
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from transform.core.diagnostics import Findings
from transform.core.tree import Tree
from transform.legacy.scan import Inventory

T = TypeVar("T")

_FORMAT = 2  # raise it when the schema, the tokens or the facts change
_WAIT_SECONDS = 600


class IndexedDocument(NamedTuple):
    path: str
    kind: str
    type: str
    status: str
    date: str
    title: str
    name: str
    """What it is known by: its place below the layout's root, and its title."""
    text: str


class Condition(NamedTuple):
    sql: str
    values: tuple[str, ...]


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._run = database, database.execute
        self.updated = 0

    def refresh(self, tree: Tree, listing: Inventory) -> None:
        """Catch up with the tree. The transaction stays open, so that all reads see one state."""
        paths = os.fsencode("\0".join(listing.stamps))
        stamps = array("q", listing.stamps.values()).tobytes()
        wanted = repr(listing.sites), sha256(paths + stamps).digest()
        self._run("PRAGMA synchronous = OFF")  # an index that a crash damages is built again
        self._run("PRAGMA temp_store = MEMORY")
        self._run("BEGIN")
        if self._state() != wanted:
            self._run("COMMIT")
            self._run("BEGIN IMMEDIATE")
            self._update(tree, listing, wanted)
            self._run("COMMIT")
            self._run("BEGIN")

    def size(self) -> tuple[int, float]:
        """The number of documents, and their mean length."""
        files, size = self._row("SELECT files, size FROM state")
        return files, size / files if size else 1

    def count(self, expression: str) -> int:
        found = self._run("SELECT count(*) FROM words WHERE words MATCH ?", (expression,))
        return int(found.fetchone()[0])

    def matching(self, expression: str, filters: Condition, limit: int) -> set[int]:
        joined = "JOIN files ON id = words.rowid" if filters.values else ""
        return self._ids(
            f"SELECT words.rowid FROM words {joined} WHERE words MATCH ? AND {filters.sql}"
            " ORDER BY bm25(words, 3, 1) LIMIT ?",
            (expression, *filters.values, limit),
        )

    def containing(self, literal: str, filters: Condition, limit: int) -> set[int]:
        """Reads every text, for the punctuation of which the index knows nothing."""
        sql = f"SELECT id FROM files JOIN texts USING (id) WHERE {filters.sql}"
        sql += " AND instr(lower(text), ?) LIMIT ?"
        return self._ids(sql, (*filters.values, literal, limit))

    def document(self, row: int) -> IndexedDocument:
        sql = f"SELECT {', '.join(IndexedDocument._fields)} FROM files JOIN texts USING (id) WHERE id = ?"
        return IndexedDocument(*self._row(sql, row))

    def tally(self, column: str) -> dict[str, int]:
        sql = f"SELECT {column}, count(*) FROM files WHERE {column} != '' GROUP BY 1 ORDER BY 1"
        return dict(self._run(sql))

    def undated(self) -> int:
        return int(self._row("SELECT count(*) FROM files WHERE date = ''")[0])

    def report_problems(self, findings: Findings, most: int | None) -> None:
        problems = self._run("SELECT * FROM problems ORDER BY path").fetchall()
        for path, cause, fix, line in problems[:most]:
            cause += ", so it is not searched"
            findings.warn("unsearched", cause, fix, os.fsdecode(path), line)
        if most and len(problems) > most:
            cause = f"{len(problems):,} files in all are not searched"
            findings.warn("unsearched", cause, "run transform index to list them")

    def verify(self) -> None:
        if (verdict := self._run("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def _row(self, sql: str, *values: object) -> Any:
        row = self._run(sql, values).fetchone()
        if row is None or None in row:
            raise sqlite3.DatabaseError("a row is missing")
        return row

    def _ids(self, sql: str, values: tuple[object, ...]) -> set[int]:
        return {row for (row,) in self._run(sql, values)}

    def _state(self) -> tuple[object, ...] | None:
        if self._run("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone() is None:
            return None
        return tuple(self._run("SELECT sites, listing FROM state").fetchone() or ())

    def _update(self, tree: Tree, listing: Inventory, state: tuple[str, bytes]) -> None:
        from transform.legacy import indexing

        if not (before := self._state()) or before[0] != state[0]:
            indexing.create_tables(self._database)
        self.updated = indexing.update(self._database, tree, listing)
        self._run("DELETE FROM state")
        self._run("INSERT INTO state SELECT ?, ?, count(*), total(size) FROM files", state)


def index_location(*key: object) -> str:
    from platformdirs import user_cache_dir

    name = sha256(ascii((_FORMAT, *key)).encode()).hexdigest()[:24]
    return os.path.join(user_cache_dir("transform", appauthor=False), "index", f"{name}.sqlite")


def using_store(location: str, use: Callable[[Store], T], findings: Findings) -> T:
    """Call `use`. A damaged index is thrown away, and one that cannot be kept is temporary."""
    try:
        os.makedirs(os.path.dirname(location), mode=0o700, exist_ok=True)
        try:
            return _using(location, use)
        except sqlite3.DatabaseError:
            return _using_repaired(location, use)
    except (OSError, sqlite3.OperationalError) as error:
        cause, fix = f"the index cannot be kept ({error})", "make the folder writable"
        findings.warn("cache", cause, fix, os.path.dirname(location))
        return _using("", use)


def _using(location: str, use: Callable[[Store], T]) -> T:
    with closing(sqlite3.connect(location, _WAIT_SECONDS, isolation_level=None)) as database:
        return use(Store(database))


def _using_repaired(location: str, use: Callable[[Store], T]) -> T:
    from filelock import FileLock

    with FileLock(f"{location}.lock"):
        try:
            return _using(location, use)  # another search may have repaired it by now
        except sqlite3.DatabaseError:
            os.remove(location)
            return _using(location, use)
