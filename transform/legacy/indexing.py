"""Write what changed in a tree into its index. A search with a fresh index never loads this."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from sqlite3 import Connection
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.paths import safe_path
from transform.core.progress import track
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.formats.text import decode
from transform.legacy.facts import facts_of
from transform.legacy.scan import Inventory
from transform.legacy.tokens import TOKENIZER, indexed

MAX_FILE_BYTES = 8 * 1024 * 1024

_BATCH_CHARACTERS = 500_000
# The texts are kept because FTS5 needs a row's words in order to forget them.
_SCHEMA = (
    "CREATE TABLE state (sites, listing, files, size)",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path, stamp, size,"
    " kind, type, status, date, title)",
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, name, text)",
    "CREATE TABLE problems (path, cause, fix, line)",
    f"CREATE VIRTUAL TABLE words USING fts5(name, body, content='', tokenize='{TOKENIZER}')",
    # Merging segments seldom makes indexing faster, and searches hardly slower.
    "INSERT INTO words (words, rank) VALUES ('automerge', 0), ('crisismerge', 64)",
)

Rows = list[tuple[object, ...]]


class Batch(NamedTuple):
    """New rows for each table."""

    files: Rows
    texts: Rows
    staged: Rows
    problems: Rows


def create_tables(database: Connection) -> None:
    for table in ("state", "words", "files", "texts", "problems"):
        database.execute(f"DROP TABLE IF EXISTS {table}")
    for statement in _SCHEMA:
        database.execute(statement)


def update(database: Connection, tree: Tree, listing: Inventory) -> int:
    """Returns the number of files that were read."""
    known = database.execute("SELECT id, path, stamp FROM files").fetchall()
    current = {path for _, path, stamp in known if listing.stamps.get(path) == stamp}
    for row in track([row for row, path, _ in known if path not in current], "Forgetting"):
        _forget(database, row)
    database.execute("DELETE FROM problems")
    changed = sorted(p for p in listing.stamps.keys() - current if not PRIVATE_FILE.search(p))
    first_id = max((row for row, _, _ in known), default=0) + 1
    batches = _batches(tree, listing, enumerate(track(changed, "Indexing"), first_id))
    database.execute("CREATE TEMP TABLE staged (id, name, body)")
    batch, read = next(batches, None), 0
    with ThreadPoolExecutor(1) as reader:
        while batch:
            _stage(database, batch)
            read += len(batch.files)
            # One long statement frees the interpreter to prepare the next batch meanwhile.
            following = reader.submit(next, batches, None)
            database.execute("INSERT INTO words (rowid, name, body) SELECT * FROM staged")
            batch = following.result()
    return read


def _forget(database: Connection, row: int) -> None:
    for name, text in database.execute("SELECT name, text FROM texts WHERE id = ?", (row,)):
        sql = "INSERT INTO words (words, rowid, name, body) VALUES ('delete', ?, ?, ?)"
        database.execute(sql, (row, indexed(name), indexed(text)))
    database.execute("DELETE FROM files WHERE id = ?", (row,))
    database.execute("DELETE FROM texts WHERE id = ?", (row,))


def _batches(tree: Tree, listing: Inventory, paths: Iterable[tuple[int, str]]) -> Iterator[Batch]:
    batch, size = Batch([], [], [], []), 0
    for row, path in paths:
        try:
            text = _text(tree, path)
        except TransformError as error:
            problem = error.diagnostics[0]
            batch.problems.append((os.fsencode(path), problem.cause, problem.fix, problem.line))
        else:
            site, facts = listing.site_of(path), facts_of(path, text)
            name = f"{os.path.splitext(path.removeprefix(site.folder))[0]}\n{facts.title}"
            stamp, size = listing.stamps[path], size + len(text)
            batch.files.append((row, path, stamp, len(text), site.kind_of(path), *facts))
            batch.texts.append((row, name, text))
            batch.staged.append((row, indexed(name), indexed(text)))
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = Batch([], [], [], []), 0
    yield batch


def _text(tree: Tree, path: str) -> str:
    data = tree.read(safe_path(path)).data
    if len(data) > MAX_FILE_BYTES:
        raise user_error(f"is larger than {MAX_FILE_BYTES >> 20} MiB", "split it")
    return decode(data)


def _stage(database: Connection, batch: Batch) -> None:
    database.execute("DELETE FROM staged")
    for table, rows in batch._asdict().items():
        if rows:
            database.executemany(
                f"INSERT INTO {table} VALUES (?{', ?' * (len(rows[0]) - 1)})", rows
            )
