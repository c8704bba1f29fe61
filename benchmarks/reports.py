"""Time each report format on many small files and on one long diff, and weigh the HTML page."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import transform
from benchmarks.measure import TRANSFORM, run, table
from benchmarks.workloads import document
from transform.report import Format

_MAPPING = 'version: 1\nname: kit\nrules: [{from: "{**path}", to: "out/{{ path }}"}]\n'
_PLAN = [TRANSFORM, "plan", "kit.yaml", "--source", "kit", "--target", "app"]
_WORDS = ["agent", "rule", "test", "review", "commit", "branch", "skill", "plan", "check", "file"]


def _lines(count: int, chance: random.Random) -> list[str]:
    return [f"{' '.join(chance.choices(_WORDS, k=8))} {n}\n" for n in range(count)]


def _many_files(root: Path, count: int) -> None:
    chance = random.Random(1)
    for n in range(count):
        path = root / f"kit/group-{n % 100}/note-{n}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(_lines(12, chance)))


def _documents(root: Path, count: int) -> None:
    """No two have the same text, so each has to be rendered."""
    chance = random.Random(3)
    for n in range(count):
        path = root / f"kit/group-{n % 100}/rule-{n}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(document(chance, f"Rule {n}"))


def _long_diff(root: Path, count: int) -> None:
    """Every other line changes, so the diff has about `count` lines of each sign."""
    lines = _lines(count * 2, random.Random(2))
    (root / "kit/long.md").write_text("".join(lines))
    transform.apply(root / "kit.yaml", source=root / "kit", target=root / "app")
    lines[::2] = (f"new {line}" for line in lines[::2])
    (root / "kit/long.md").write_text("".join(lines))


@contextmanager
def _project(build: Callable[[Path, int], None], size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for path in ("kit", "app"):
            (root / path).mkdir()
        run(["git", "init", "--quiet"], root / "app")
        (root / "kit.yaml").write_text(_MAPPING)
        build(root, size)
        yield root


def _row(label: str, build: Callable[[Path, int], None], size: int) -> str:
    with _project(build, size) as root:
        whole = run(_PLAN, root)
        plan = transform.plan(root / "kit.yaml", source=root / "kit", target=root / "app")
    cells = []
    for format in Format:
        start = time.process_time()
        transform.format_plan(plan, format)
        cells.append(f"{time.process_time() - start:.2f}")
    return f"| {size:,} {label} | {whole.cpu:.2f} | {' | '.join(cells)} |"


def _page_row(size: int) -> list[str]:
    with _project(_documents, size) as root:
        text = run(_PLAN, root)
        html = run([*_PLAN, "--format", "html", "--output", "plan.html"], root)
        megabytes = (root / "plan.html").stat().st_size / 1e6
    costs = [f"{cost.cpu:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (text, html)]
    return [f"{size:,}", *costs, f"{megabytes:.1f} MB"]


def main() -> None:
    print("CPU seconds: the whole command, then `format_plan` alone with every diff.\n")
    print(f"| Plan | `transform plan` | {' | '.join(Format)} |")
    print("|---" + "|--:" * (len(Format) + 1) + "|")
    for size in (3_500, 35_000):
        print(_row("new files", _many_files, size))
    for size in (10_000, 100_000):
        print(_row("changed lines", _long_diff, size))

    print("\nCPU time and peak memory of the whole command.")
    table(["New files of 1 KB", "text", "html", "Page"], map(_page_row, (70, 7_000, 35_000)))


if __name__ == "__main__":
    main()
