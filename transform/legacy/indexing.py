"""Write what changed in a tree into its index."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from sqlite3 import Connection

from transform.core.diagnostics import TransformError
from transform.core.progress import track
from transform.core.secrets import PRIVATE_FILE
from transform.formats.text import decode
from transform.legacy.facts import facts_of
from transform.legacy.reading import Reader
from transform.legacy.scan import Inventory
from transform.legacy.tokens import TOKENIZER, indexable

_BATCH_CHARACTERS = 500_000
_SCHEMA = (
    "CREATE TABLE state (sites, listing, files, size)",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path, stamp, size,"
    " kind, type, status, date, title)",
    # The texts are kept because FTS5 needs a row's words in order to delete them.
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, name, text)",
    "CREATE TABLE problems (path, cause, fix, line)",
    f"CREATE VIRTUAL TABLE words USING fts5(name, body, content='', tokenize='{TOKENIZER}')",
    # Merging segments less often makes indexing faster, and searches hardly slower.
    "INSERT INTO words (words, rank) VALUES ('automerge', 0), ('crisismerge', 64)",
)

Rows = list[tuple[object, ...]]


class _Batch:
    """A batch holds the new rows of each table for a number of files."""

    def __init__(self) -> None:
        self.files: Rows = []
        self.texts: Rows = []
        self.words: Rows = []
        self.problems: Rows = []
        self.characters = 0

    def add_file(self, file_id: int, path: str, text: str, inventory: Inventory) -> None:
        site = inventory.site_of(path)
        facts = facts_of(path, text)
        stem, _ = os.path.splitext(path.removeprefix(site.folder))
        name = f"{stem}\n{facts.title}"
        stamp = inventory.stamps[path]
        self.files.append((file_id, path, stamp, len(text), site.kind_of(path), *facts))
        self.texts.append((file_id, name, text))
        self.words.append((file_id, indexable(name), indexable(text)))
        self.characters += len(text)

    def add_problem(self, path: str, error: TransformError) -> None:
        problem = error.diagnostics[0]
        # The path is stored as bytes, since the problem may be that it is not UTF-8.
        self.problems.append((os.fsencode(path), problem.cause, problem.fix, problem.line))

    def stage(self, database: Connection) -> None:
        """Insert the rows. The words go to the table `staged`, and are not yet indexed."""
        database.executemany("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self.files)
        database.executemany("INSERT INTO texts VALUES (?, ?, ?)", self.texts)
        database.executemany("INSERT INTO problems VALUES (?, ?, ?, ?)", self.problems)
        database.execute("DELETE FROM staged")
        database.executemany("INSERT INTO staged VALUES (?, ?, ?)", self.words)


def create_tables(database: Connection) -> None:
    """Make the tables of an empty index, in place of any that are there."""
    for table in ("state", "words", "files", "texts", "problems"):
        database.execute(f"DROP TABLE IF EXISTS {table}")
    for statement in _SCHEMA:
        database.execute(statement)


def update(database: Connection, read: Reader, inventory: Inventory) -> int:
    """Bring the index in line with the inventory, and return how many files were read."""
    unchanged = set()
    stale_ids = []
    last_id = 0
    for file_id, path, stamp in database.execute("SELECT id, path, stamp FROM files"):
        if inventory.stamps.get(path) == stamp:
            unchanged.add(path)
        else:
            stale_ids.append(file_id)
        last_id = max(last_id, file_id)

    for file_id in track(stale_ids, "Forgetting"):
        _delete_file(database, file_id)
    database.execute("DELETE FROM problems")

    changed = inventory.stamps.keys() - unchanged
    paths = sorted(path for path in changed if not PRIVATE_FILE.search(path))
    return _insert_batches(database, _read_batches(read, inventory, paths, first_id=last_id + 1))


def _delete_file(database: Connection, file_id: int) -> None:
    delete_words = "INSERT INTO words (words, rowid, name, body) VALUES ('delete', ?, ?, ?)"
    for name, text in database.execute("SELECT name, text FROM texts WHERE id = ?", (file_id,)):
        database.execute(delete_words, (file_id, indexable(name), indexable(text)))
    database.execute("DELETE FROM files WHERE id = ?", (file_id,))
    database.execute("DELETE FROM texts WHERE id = ?", (file_id,))


def _read_batches(
    read: Reader, inventory: Inventory, paths: list[str], first_id: int
) -> Iterator[_Batch]:
    batch = _Batch()
    for file_id, path in enumerate(track(paths, "Indexing"), first_id):
        try:
            text = decode(read(path))
        except TransformError as error:
            batch.add_problem(path, error)
        else:
            batch.add_file(file_id, path, text, inventory)
        if batch.characters > _BATCH_CHARACTERS:
            yield batch
            batch = _Batch()
    yield batch


def _insert_batches(database: Connection, batches: Iterator[_Batch]) -> int:
    """Insert all batches, and return the number of files in them."""
    database.execute("CREATE TEMP TABLE staged (id, name, body)")
    file_count = 0
    batch = next(batches, None)
    with ThreadPoolExecutor(max_workers=1) as reader:
        while batch is not None:
            batch.stage(database)
            file_count += len(batch.files)
            # One long statement releases the GIL, so the next batch can be read meanwhile.
            next_batch = reader.submit(next, batches, None)
            database.execute("INSERT INTO words (rowid, name, body) SELECT * FROM staged")
            batch = next_batch.result()
    return file_count
