"""Indexing and searching 20,000 generated files, beside a plain FTS5 index of the same."""

import os
import random
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from benchmarks.measure import HELP, TRANSFORM, Cost, interleaved, run

FILES = 20_000
FILE_BYTES = 5_850
KINDS = ("features", "issues", "refactors", "goals")
STAGES = ("report", "analysis", "design", "review", "fix-note")


class Prose:
    """Words of Latin and Han letters, drawn by Zipf's law. About 17% of characters are Han."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        han = [chr(0x4E00 + 7 * n) for n in range(1500)]
        self.latin = self._words("etaoinshrdlucmfwypvbg", range(3, 10), 20_000)
        self.han = self._words("".join(han), range(2, 3), 4_000)
        self._ranks = list(accumulate(1 / rank for rank in range(1, 20_001)))
        self._lines = [self._line() for _ in range(50_000)]

    def document(self, size: int) -> str:
        lines = self.random.choices(self._lines, k=size // 130)
        for at in range(0, len(lines), 6):
            lines[at] = f"\n## {lines[at][2:30]}\n"
        status = self.random.choice(("passed", "confirmed", "superseded"))
        head = f"---\ndoc_type: note\nstatus: {status}\ntags: [a, b]\n---\n"
        return head + "\n".join(lines) + "\n"

    def _words(self, letters: str, lengths: range, count: int) -> list[str]:
        sizes = self.random.choices(lengths, k=count)
        return ["".join(self.random.choices(letters, k=size)) for size in sizes]

    def _draw(self, words: list[str], count: int) -> list[str]:
        return self.random.choices(words, cum_weights=self._ranks[: len(words)], k=count)

    def _line(self) -> str:
        clauses = (
            " ".join(self._draw(self.latin, 4)) + " " + "".join(self._draw(self.han, 3))
            for _ in range(3)
        )
        return "- " + "，".join(clauses) + "。"


def build(root: Path, prose: Prose, files: int) -> int:
    """Returns the number of bytes written."""
    total, long_ago = 0, time.time() - 3600
    for number in range(files):
        unit, stage = divmod(number, len(STAGES))
        folder = root / ".codestable" / KINDS[unit % len(KINDS)] / f"2026-07-01-unit-{unit}"
        folder.mkdir(parents=True, exist_ok=True)
        size = int(FILE_BYTES * prose.random.uniform(0.2, 1.8))
        path = folder / f"unit-{unit}-{STAGES[stage]}.md"
        total += path.write_bytes(prose.document(size).encode())
        os.utime(path, (long_ago, long_ago))
    return total


def plain_index(root: Path, database: str) -> None:
    """The least that finds Chinese words: pairs in a contentless table, and no citations."""

    def pairs(run: re.Match[str]) -> str:
        return f" {' '.join(run[0][at : at + 2] for at in range(len(run[0])))} "

    texts = (path.read_text(encoding="utf-8") for path in root.rglob("*.md"))
    rows = ((re.sub("[\u4e00-\u9fff]+", pairs, text),) for text in texts)
    with sqlite3.connect(database) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(a, content='', tokenize='porter unicode61')")
        db.executemany("INSERT INTO t VALUES (?)", rows)


def measure(folder: Path, files: int) -> None:
    root, cache, prose = folder / "project", folder / "cache", Prose(seed=1)
    size = build(root, prose, files)
    os.environ["XDG_CACHE_HOME"] = str(cache)

    def from_nothing(*command: object) -> Cost:
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir()
        return run(command)

    def search(query: str) -> Cost:
        return run([TRANSFORM, "search", query, "--format", "json"], cwd=root)

    def after_an_edit() -> Cost:
        next(root.rglob("*.md")).write_text(prose.document(FILE_BYTES), encoding="utf-8")
        return search(prose.latin[500])

    plain = sys.executable, "-m", "benchmarks.search", "--plain", root, cache / "plain"
    first = {
        "plain FTS5 index": lambda: from_nothing(*plain),
        "first index": lambda: from_nothing(TRANSFORM, "index", "--root", root),
    }
    warm = {
        "transform --help": lambda: run(HELP),
        "transform log, the least that a command costs": lambda: run([TRANSFORM, "log"], root),
        "find, which only stats the files": lambda: run(["find", root, "-size", "+1G"]),
        "search, one rare word": lambda: search(prose.latin[5000]),
        "search, three keywords": lambda: search(" ".join([*prose.latin[90:92], prose.han[70]])),
        "search, unspaced phrase": lambda: search("".join(prose.han[40:44])),
        "search, a miss": lambda: search(f"{prose.latin[5000]} zzzz qqqq"),
        "search, commonest words": lambda: search(f"{prose.latin[0]} {prose.han[0]}"),
    }
    edited = {"search after one edit": after_an_edit}
    costs = interleaved(first, 1) | interleaved(warm, 11) | interleaved(edited, 5)
    print(f"\n| {files:,} files, {size / 1e6:.1f} MB | Wall (s) | CPU (s) | MiB | x `--help` |")
    print("|---|---|---|---|---|")
    for name, (wall, cpu, mebibytes) in costs.items():
        ratio = "" if name in first else f"{wall / costs['transform --help'].wall:.1f}"
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {mebibytes:.0f} | {ratio} |")


def main() -> None:
    for files in (100, FILES):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), files)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--plain"]:
        plain_index(Path(sys.argv[2]), sys.argv[3])
    else:
        main()
