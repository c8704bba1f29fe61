"""A plan that several tests of the page share."""

import transform


def conversion(project, subagents=3):
    """Return a plan in which each agent has other losses."""
    subagent = (
        "---\ndescription: Helps\ntools: [read, edit, githubRepo]\n---\n\n# Helper\n\nHelp.\n"
    )
    project.write({f".github/agents/helper-{n}.agent.md": subagent for n in range(subagents)})
    project.write({".github/copilot-instructions.md": "Be brief.\n"})
    return transform.convert("copilot", ["claude", "codex"], target=project.root, dry_run=True)
