"""The daily commands in real repositories, which need a README.md and some agent's files."""

import shutil
import sys
from functools import partial
from pathlib import Path

import transform
from benchmarks.commands import INIT, STEPS, Costs, Step, seconds_of, typical
from benchmarks.measure import TRANSFORM, run, scratch, table
from benchmarks.workloads import Size, agent_files, commit, count_files, git, repository

READING = [step for step in STEPS if step[0] in ("check", "doctor", "inspect")]
MOVE: Step = (
    "mv",
    [TRANSFORM, "mv", "README.md", "moved/"],
    lambda root: transform.mv("README.md", "moved/", target=root),
)


def _add(kit: Path) -> Step:
    def call(root: Path) -> object:
        return transform.add(kit.as_uri(), "skill/skill-0", target=root)

    return "add", [TRANSFORM, "add", kit.as_uri(), "--skill", "skill-0"], call


def _clone(original: Path, folder: Path) -> Path:
    git(folder.parent, "clone", "--shared", str(original), folder.name)
    return folder


def _measure(original: Path, folder: Path, steps: list[Step]) -> Costs:
    first, second = _clone(original, folder / "a"), _clone(original, folder / "b")
    costs = {}
    for name, command, call in steps:
        codes = (0, 1) if name == "doctor" else (0,)  # real repositories have faults
        costs[name] = run(command, first, codes), seconds_of(call, second)
    shutil.rmtree(first)
    shutil.rmtree(second)
    return costs


def main(paths: list[str]) -> None:
    with scratch() as folder:
        kit = repository(folder / "kit", agent_files(Size(0, 10), ".", "README.md"))
        commit(kit)
        steps = [INIT, *READING, _add(kit), MOVE]
        rows = []
        for original in (Path(path).resolve() for path in paths):
            costs = typical(partial(_measure, original, folder, steps))
            times = [f"{cost.wall:.2f} s / {call:.2f} s" for cost, call in costs.values()]
            rows.append([original.name, f"{count_files(original):,}", *times])
    table(["Repository", "Files", *(name for name, _, _ in steps)], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
