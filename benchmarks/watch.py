"""From a saved rule to its written copies, beside `rulesync generate --watch`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.convert import TOOLS, Tool
from benchmarks.measure import TRANSFORM, run, scratch, table
from benchmarks.workloads import SIZES

WATCHERS = {
    "transform": [TRANSFORM, "apply", "--watch"],
    "rulesync": [*TOOLS["rulesync"].command, "--watch"],
}
COPIES = ".claude/rules/{}.md", ".cursor/rules/{}.mdc", ".github/instructions/{}.instructions.md"
EDITS: dict[str, Callable[[str, str], str]] = {
    "text": lambda rule, word: f"{rule}\n{word}\n",
    "globs": lambda rule, word: rule.replace('["src/', f'["{word}/'),
}
SAVES = 7
_LONGEST_WAIT = 120


def _save(root: Path, tool: Tool, name: str, edit: str) -> float:
    """Return the seconds until every copy has the edit."""
    source, word = root / tool.home / f"rules/{name}.md", f"saved{time.time_ns()}"
    text = EDITS[edit](source.read_text(), word)
    start = time.perf_counter()
    source.write_text(text)
    while not all(word in (root / copy.format(name)).read_text() for copy in COPIES):
        if time.perf_counter() - start > _LONGEST_WAIT:
            raise RuntimeError(f"no copy of {source} was written")
        time.sleep(0.002)
    return time.perf_counter() - start


def _measure(label: str, size: str, folder: Path) -> dict[str, float]:
    tool = TOOLS[label]
    root = tool.project(folder / f"{label}-{size}", SIZES[size])
    pause = 1 + 2 * run(tool.command, root).wall  # so that each save finds the watcher idle
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(WATCHERS[label], cwd=root, **quiet) as watcher:
        try:
            seconds = {}
            for edit in EDITS:
                times = []
                for number in range(SAVES):
                    time.sleep(pause)
                    times.append(_save(root, tool, f"rule-{number}", edit))
                seconds[edit] = statistics.median(times)
            return seconds
        finally:
            watcher.terminate()


def main(sizes: list[str] | None = None) -> None:
    rows = []
    with scratch() as folder:
        for size in sizes or ("small", "medium"):
            ours, theirs = (_measure(label, size, folder) for label in WATCHERS)
            for edit in EDITS:
                beside = f"{theirs[edit]:.2f} s ({theirs[edit] / ours[edit]:.1f}x)"
                rows.append([f"{size}, its {edit}", f"{ours[edit] * 1000:.0f} ms", beside])
    table(["Saved rule", "transform", "rulesync"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
