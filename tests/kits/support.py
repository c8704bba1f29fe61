import json

import transform


def skill(name, body="Do it.\n", keys=""):
    return f"---\nname: {name}\ndescription: About {name}\n{keys}---\n{body}"


def hooks(command):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})


def servers(**commands):
    return json.dumps({"mcpServers": {name: {"command": each} for name, each in commands.items()}})


KIT = {
    "AGENTS.md": "How to work on this kit.\n",
    ".agents/skills/pdf/SKILL.md": skill("pdf", "One.\n\nRun `sh scripts/fill.sh`.\n\nThree.\n"),
    ".agents/skills/pdf/scripts/fill.sh": "echo one\n",
    ".agents/skills/xlsx/SKILL.md": skill("xlsx"),
    ".agents/rules/security.md": "Validate input.\n",
    ".agents/commands/ship.md": "---\n# why\ndescription: Ship\n---\nShip it.\n",
    ".agents/agents/critic.md": "---\nname: critic\ndescription: Finds faults\n---\nBe harsh.\n",
    ".agents/mcp.json": servers(wiki="wiki", pay="pay"),
    ".agents/hooks.json": hooks("lint"),
    ".agents/permissions.json": '{"permissions": {"allow": ["Bash(ls)"], "deny": ["Bash(rm *)"]}}',
}


def add(project, source, *items, **options):
    return project.sync(source, items, run=transform.add, **options)


def refused(project, source, *items, **options):
    return project.refused(source, items, run=transform.add, **options)


def files(project, folder=".agents"):
    return {path for path in project.snapshot() if path.startswith(f"{folder}/")}
