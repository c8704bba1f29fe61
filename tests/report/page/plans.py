"""Plans for the page."""

from pathlib import Path

import transform
from tests.report.plans import made_up


def plan_for(files, target="app"):
    """Return a plan for `files`, which has each path's text before and after."""
    folder = Path.home() / target
    folder.mkdir(exist_ok=True)
    return made_up(files, target=str(folder))


def conversion(project, subagents=3):
    """Return a plan in which each agent has other losses."""
    subagent = (
        "---\ndescription: Helps\ntools: [read, edit, githubRepo]\n---\n\n# Helper\n\nHelp.\n"
    )
    project.write({f".github/agents/helper-{n}.agent.md": subagent for n in range(subagents)})
    project.write({".github/copilot-instructions.md": "Be brief.\n"})
    return transform.convert("copilot", ["claude", "codex"], target=project.root, dry_run=True)
