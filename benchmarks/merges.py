"""Pairs of branches that add, change or remove different rules, merged by git alone."""

import os
import random

from benchmarks.measure import scratch, table
from tests.support import Project
from tests.sync.branches import merged_pair

PAIRS = 100
_ROLES = "AUTHOR", "COMMITTER"
WORKLOADS = [
    ("claude,codex,cursor,copilot,gemini", 40, 1),
    ("claude,codex,cursor,copilot,gemini", 10, 1),
    ("claude,codex,cursor,copilot,gemini", 40, 3),
    ("claude,cursor,copilot", 40, 3),
]


def main() -> None:
    os.environ |= {f"GIT_{role}_{key}": "a" for role in _ROLES for key in ("NAME", "EMAIL")}
    rows = []
    for agents, rules, changes in WORKLOADS:
        rng = random.Random(1)
        with scratch() as folder:
            projects = (Project(folder / str(number)) for number in range(PAIRS))
            conflicts = [merged_pair(it, rng, agents, rules, changes) for it in projects]
        in_records = sum(any(p.startswith(".transform/") for p in paths) for paths in conflicts)
        rows.append((agents, rules, changes, conflicts.count([]), in_records))
    table(["Agents", "Rules", "Changes on each branch", "Clean", "Conflicts in records"], rows)


if __name__ == "__main__":
    main()
