import json

from tests.providers.support import (
    convert,
    data,
    losses,
)

LINES = "# Keys\n.env\nsecrets/\n/build\n!.env.example\n"


def test_lines_become_each_agents_list(project):
    files = {".cursorignore": LINES, ".geminiignore": "mine\n"}
    plan = convert(project, files, "cursor", "gemini,claude,opencode,codex")
    assert project.read(".geminiignore").startswith("mine\n") and LINES in project.read(
        ".geminiignore"
    )
    assert data(project, ".claude/settings.json")["permissions"]["deny"] == [
        "Read(**/.env)",
        "Read(!**/.env.example)",
        "Read(**/secrets/**)",
        "Read(/build)",
    ]
    assert list(data(project, "opencode.json")["permission"]["read"]) == [
        ".env",
        "*/.env",
        ".env.example",
        "*/.env.example",
        "secrets/*",
        "*/secrets/*",
        "build",
        "build/*",
    ]
    assert "for codex, access widens: /build is left out of its sandbox" in losses(plan)
    assert data(project, "opencode.json")["permission"]["read"][".env.example"] == "allow"


def test_denied_reads_become_lines(project):
    denied = ["Read(./.env)", "Read(**/keys/**)", "Bash(rm:*)"]
    files = {".claude/settings.json": json.dumps({"permissions": {"deny": denied}})}
    convert(project, files, "claude", "cursor")
    assert data(project, ".cursor/cli.json")["permissions"] == {"allow": [], "deny": ["Shell(rm)"]}
    assert "\n/.env\nkeys/\n" in project.read(".cursorignore")
