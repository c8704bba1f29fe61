"""One skill from a repository of 500, beside a clone of it and rulesync."""

import json
import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.convert import AGENTS, NODE, RULESYNC
from benchmarks.measure import PEERS, TRANSFORM, Cost, interleaved, run, scratch, table
from benchmarks.workloads import Size, agent_files, commit, repository

SKILLS = 500
ROUNDS = 9
RULESYNC_ADD = [*NODE, PEERS / "node_modules/.bin/rulesync", "add", "--transport", "git"]


def _first_time(folder: Path, commands: list[list], written: str) -> Cost:
    """Run the commands in a new project, with an empty cache."""
    home = Path(tempfile.mkdtemp(dir=folder))
    os.environ["XDG_CACHE_HOME"] = str(home / "cache")
    project = repository(home / "project", {"rulesync.jsonc": json.dumps({"targets": ["*"]})})
    costs = [run(command, project) for command in commands]
    if not (project / written).exists():
        raise RuntimeError(f"{commands} did not write {written}")
    return costs[-1]._replace(wall=sum(cost.wall for cost in costs))


def main() -> None:
    with scratch() as folder:
        files = agent_files(Size(0, SKILLS), ".", "README.md")
        source = repository(folder / "source", files)
        commit(source)
        url = source.as_uri()
        skill = min(path.name for path in (source / "skills").iterdir())
        copy = f".claude/skills/{skill}/SKILL.md"
        cases = {
            "git clone --depth 1": ([["git", "clone", "-q", "--depth=1", url, "to"]], "to/skills"),
            "transform add": ([[TRANSFORM, "add", url, "--skill", skill, "--to", AGENTS]], copy),
            "rulesync add, generate": ([[*RULESYNC_ADD, url, "--skills", skill], RULESYNC], copy),
        }
        runs = {name: partial(_first_time, folder, *case) for name, case in cases.items()}
        costs = interleaved(runs, ROUNDS)
        table(["Command", "Time"], [[f"`{name}`", f"{costs[name].wall:.2f} s"] for name in costs])
