"""What each tool's usual command does to text that you wrote, and what its dry run shows."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from benchmarks.convert import TOOLS, Tool
from benchmarks.measure import scratch, table
from benchmarks.workloads import Size, write

MARK = "Zebras come first."
SKILL = "skills/skill-0/SKILL.md"


def _run(tool: Tool, root: Path, *options: str) -> str:
    command = [str(word) for word in tool.command if word != "--silent"]
    done = subprocess.run([*command, *options], cwd=root, capture_output=True, text=True)
    if not (root / ".claude" / SKILL).exists():  # a tool that fails would seem to keep all
        raise RuntimeError(f"{command} wrote no skill: {done.stderr}")
    return done.stdout + done.stderr


def _append(file: Path) -> None:
    file.write_text(f"{file.read_text()}\n{MARK}\n")


def _fate(root: Path, path: str) -> str:
    holders = [file for file in root.rglob("*") if file.is_file() and ".git" not in file.parts]
    holders = [file for file in holders if MARK.encode() in file.read_bytes()]
    if root / path in holders:
        return "kept"
    return "replaced, with a backup" if holders else "lost"


def own_instructions(tool: Tool, root: Path) -> str:
    write(root, {"CLAUDE.md": f"{MARK}\n"})
    _run(tool, root)
    return _fate(root, "CLAUDE.md")


def edited_copy(tool: Tool, root: Path) -> str:
    _run(tool, root)
    _append(root / ".claude" / SKILL)
    _run(tool, root)
    return _fate(root, f".claude/{SKILL}")


def own_skill(tool: Tool, root: Path) -> str:
    path = ".claude/skills/mine/SKILL.md"
    write(root, {path: f"---\nname: mine\ndescription: Mine\n---\n\n{MARK}\n"})
    _run(tool, root)
    return _fate(root, path)


def dry_run(tool: Tool, root: Path) -> str:
    _run(tool, root)
    _append(root / tool.home / SKILL)
    return "yes" if MARK in _run(tool, root, "--dry-run") else "no"


CASES: dict[str, Callable[[Tool, Path], str]] = {
    "The text of your `CLAUDE.md`, after the first run": own_instructions,
    "Your own skill in `.claude/skills/`, after the first run": own_skill,
    "Your edit of a generated skill, after the next run": edited_copy,
    "The dry run shows a changed line": dry_run,
}


def main() -> None:
    rows = []
    with scratch() as folder:
        for number, (title, case) in enumerate(CASES.items()):
            roots = [
                tool.project(folder / f"{name}-{number}", Size(2, 2))
                for name, tool in TOOLS.items()
            ]
            rows.append([title, *map(case, TOOLS.values(), roots)])
    table(["", *TOOLS], rows)


if __name__ == "__main__":
    main()
