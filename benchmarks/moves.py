"""`mv` in a tree of linked documents, beside a script that reads them all and runs one regex."""

import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.measure import TRANSFORM, Cost, interleaved, run, scratch, table
from benchmarks.workloads import commit, repository

DOCUMENTS = 10_000
FOLDER_SIZE = 100
ROUNDS = 7
WORDS = [
    "the",
    "a",
    "rule",
    "agent",
    "file",
    "when",
    "each",
    "should",
    "keep",
    "test",
    "change",
    "before",
    "run",
    "small",
    "value",
]
SCRIPT = """
import pathlib, re, sys
old, new = sys.argv[1:]
pathlib.Path("docs", old).rename(pathlib.Path("docs", new))
link = re.compile(r"(?<=[(/])" + re.escape(old))
for path in pathlib.Path("docs").rglob("*.md"):
    text = path.read_text()
    edited = link.sub(new, text)
    if edited != text:
        path.write_text(edited)
"""


def _name(number: int) -> str:
    return f"part-{number // FOLDER_SIZE}/page-{number:05}.md"


def _tree(folder: Path, count: int) -> Path:
    """Each document has five paragraphs with a link, and is about 2 KB long."""
    chance = random.Random(count)
    files = {}
    for number in range(count):
        paragraphs = [f"# Page {number}"]
        for _ in range(5):
            words = " ".join(chance.choices(WORDS, k=70))
            paragraphs.append(f"{words}, as [here](../{_name(chance.randrange(count))}).")
        files[f"docs/{_name(number)}"] = "\n\n".join(paragraphs) + "\n"
    project = repository(folder / str(count), files)
    commit(project)
    return project


def _from_the_start(project: Path, command: list, result: str) -> Cost:
    cost = run(command, project)
    if not (project / result).exists():
        raise RuntimeError(f"{command} did not make {result}")
    subprocess.run("git clean -qfd && git checkout -q .", shell=True, cwd=project, check=True)
    return cost


def main() -> None:
    with scratch() as folder:
        large = _tree(folder, DOCUMENTS)
        small = _tree(folder, DOCUMENTS // 10)
        old = _name(DOCUMENTS // 2)
        new = "part-0/moved.md"
        script = [sys.executable, "-c", SCRIPT, old, new]
        one = [TRANSFORM, "mv", f"docs/{old}", f"docs/{new}"]
        costs = interleaved(
            {
                "The script, one file": partial(_from_the_start, large, script, f"docs/{new}"),
                "`mv`, one file": partial(_from_the_start, large, one, f"docs/{new}"),
            },
            ROUNDS,
        )
        every_file = {}
        for project, count in ((small, DOCUMENTS // 10), (large, DOCUMENTS)):
            # Into one folder, so that every link changes.
            command = [TRANSFORM, "mv", *(f"docs/{_name(each)}" for each in range(count)), "all/"]
            every_file[f"`mv`, all of {count:,}"] = partial(
                _from_the_start, project, command, "all"
            )
        costs |= interleaved(every_file, 3)
        rows = [
            [name, f"{cost.wall:.2f} s", f"{cost.mebibytes:.0f} MiB"]
            for name, cost in costs.items()
        ]
        table(["Run", "Time", "Memory"], rows)
