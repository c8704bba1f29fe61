"""Each command on provider files, as a process and as a call, up to ten times the large size."""

import os
import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import transform
from benchmarks.convert import AGENTS, CONVERT
from benchmarks.measure import TRANSFORM, Cost, median, run, scratch, table
from benchmarks.workloads import SIZES, Size, agent_files, repository, write
from transform.report import Format

Step = tuple[str, list, Callable[[Path], object]]
Costs = dict[str, tuple[Cost, float]]
"""For each step, its cost as a process and its seconds as a call."""


def _preview(format: Format) -> Step:
    def call(root: Path) -> bytes:
        plan = transform.convert("agents", AGENTS, target=root, dry_run=True)
        return transform.format_plan(plan, format)

    return f"preview, {format}", [*CONVERT, "--dry-run", "--format", format], call


RULE = ".claude/rules/rule-1.md"
STEPS: list[Step] = [
    *map(_preview, Format),
    ("convert", CONVERT, lambda root: transform.convert("agents", AGENTS, target=root)),
    ("check", [TRANSFORM, "check"], lambda root: transform.check(target=root)),
    ("doctor", [TRANSFORM, "doctor"], lambda root: transform.doctor(target=root)),
    (
        "inspect",
        [TRANSFORM, "inspect", "claude"],
        lambda root: transform.inspect("claude", target=root),
    ),
    ("explain", [TRANSFORM, "explain", RULE], lambda root: transform.explain(RULE, target=root)),
    ("undo", [TRANSFORM, "undo"], lambda root: transform.undo(target=root)),
]
INIT: Step = "init", [TRANSFORM, "init", "--yes"], lambda root: transform.init(target=root)
USER_STEPS: list[Step] = [
    (
        "convert --user",
        [*CONVERT, "--user"],
        lambda _: transform.convert("agents", AGENTS, user=True),
    ),
    ("check --user", [TRANSFORM, "check", "--user"], lambda _: transform.check(user=True)),
]


def seconds_of(call: Callable[[Path], object], root: Path) -> float:
    start = time.perf_counter()
    call(root)
    return time.perf_counter() - start


def measure(folder: Path, size: Size, *, calls: bool) -> Costs:
    costs = {}
    for home, steps in ((".agents", STEPS), (".claude", [INIT])):
        files = agent_files(size, home, "AGENTS.md")
        if home == ".claude":
            files = {path: text.replace("globs:", "paths:") for path, text in files.items()}
        first, second = repository(folder / "a", files), repository(folder / "b", files)
        for name, command, call in steps:
            costs[name] = run(command, first), seconds_of(call, second) if calls else 0
        shutil.rmtree(first)
        shutil.rmtree(second)
    return costs | _in_a_home(folder, size, calls=calls)


def _in_a_home(folder: Path, size: Size, *, calls: bool) -> Costs:
    files = agent_files(size, ".agents", ".agents/AGENTS.md")
    first, second = write(folder / "a", files), write(folder / "b", files)
    costs = {}
    for name, command, call in USER_STEPS:
        with patch.dict(os.environ, HOME=str(first)):
            cost = run(command, first)
        with patch.dict(os.environ, HOME=str(second)):
            costs[name] = cost, seconds_of(call, second) if calls else 0
    for used in first, second, folder / "home":
        shutil.rmtree(used, ignore_errors=True)
    return costs


def typical(one_round: Callable[[], Costs]) -> Costs:
    rounds = [one_round() for _ in range(3)]
    return {
        name: (median([r[name][0] for r in rounds]), statistics.median(r[name][1] for r in rounds))
        for name in rounds[0]
    }


def main() -> None:
    with scratch() as folder:
        measure(folder, SIZES["small"], calls=True)  # so that the calls do not pay for imports
        small = typical(partial(measure, folder, SIZES["small"], calls=True))
        large = typical(partial(measure, folder, SIZES["large"], calls=True))
        huge = measure(folder, Size(*(10 * n for n in SIZES["large"])), calls=False)
    rows = []
    for name, (cost, _) in large.items():
        times = [f"{of[name][0].wall:.2f} s / {of[name][1]:.2f} s" for of in (small, large)]
        time_, _, memory = (big / one for big, one in zip(huge[name][0], cost, strict=True))
        rows.append([name, *times, f"{cost.mebibytes:.0f}", f"{time_:.1f}x, {memory:.1f}x"])
    table(["Command", "Small", "Large", "MiB", "Tenfold: time, memory"], rows)


if __name__ == "__main__":
    main()
