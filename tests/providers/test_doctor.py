import pytest

import transform
from tests.providers.support import (
    EIGHT,
    hooks,
    page,
)
from tests.support import FIXTURES

LONG = "Run the tests before you commit, and never push to the main branch.\n"
SKILL = ".claude/skills/a/SKILL.md"
CURSOR_HOOK = '{"version": 1, "hooks": {"postToolUse": [{"command": "make lint"}]}}'


def faults():
    found = transform.doctor().faults
    assert all(fault.fix for fault in found)
    return [(fault.code, fault.location) for fault in found]


@pytest.mark.parametrize(
    ("files", "code", "location"),
    [
        ({".cursor/rules/a.md": "x"}, "unloaded", ".cursor/rules/a.md"),
        ({".cursor/rules/a.mdc": "No front matter."}, "unloaded", ".cursor/rules/a.mdc:1"),
        ({".claude/skills/a.md": "x"}, "unloaded", ".claude/skills/a.md"),
        ({".claude/agents/a.md": page("name: a")}, "unloaded", ".claude/agents/a.md:1"),
        ({".claude/rules/a.md": "<!-- x -->\n" + page("paths: a")}, "", ".claude/rules/a.md:2"),
        ({".agents/rules/a.md": "x"}, "unloaded", "transform.yaml"),
        ({"CLAUDE.md": "x", "AGENTS.md": "y"}, "not-imported", "CLAUDE.md"),
        ({".rules": "x", "AGENTS.md": "y"}, "unloaded", ".rules"),
        ({SKILL: page("name: a")}, "unloaded", f"{SKILL}:1"),
        ({SKILL: "\ufeff" + page("name: a\ndescription: x")}, "unloaded", f"{SKILL}:1"),
        ({SKILL: page("name: b\ndescription: x")}, "name", f"{SKILL}:2"),
        ({SKILL: page(f"name: a\ndescription: {'x' * 1025}")}, "size", f"{SKILL}:3"),
        (
            {".codex/config.toml": "", "AGENTS.md": "x" * 24576, "a/AGENTS.md": "x" * 10240},
            "size",
            "a/AGENTS.md",
        ),
        ({"AGENTS.md": "x\n\n[a](gone.md) `[b](code.md)`\n"}, "link", "AGENTS.md:3"),
        ({"CLAUDE.md": "@gone.md and @pytest.fixture\n"}, "link", "CLAUDE.md:1"),
        ({"AGENTS.md": "x\n<!-- transform:begin a/b -->\n"}, "", "AGENTS.md:2"),
        ({"AGENTS.md": LONG, ".cursorrules": LONG}, "twice", "AGENTS.md"),
        (
            {".claude/settings.json": hooks(), ".cursor/hooks.json": CURSOR_HOOK},
            "twice",
            ".cursor/hooks.json",
        ),
    ],
)
def test_each_fault_is_found_once(project, files, code, location):
    project.write(files)
    found = [(d.code, d.location) for d in transform.doctor().diagnostics]
    assert found == [(code, location)]


def test_drift_and_missing_files(project):
    transform.convert("agents", EIGHT, target=project.copy("providers/agents").root)
    assert faults() == []
    project.write({".kiro/steering/incident.md": None}).edit(
        ".cursor/rules/incident.mdc", "one", "no"
    )
    project.edit(".agents/ignore", ".env", ".key")
    assert {
        ("missing", ".kiro/steering/incident.md"),
        ("drift", ".cursor/rules/incident.mdc"),
        ("drift", ".cursorignore"),
    } <= set(faults())


def test_the_pointers_make_axioms_four_targets_count(project):
    project.copy("ultrapower")
    transform.apply("axiom-ultrapower", source=FIXTURES / "axiom")
    assert [fault for fault in faults() if fault[0] == "unloaded"] == []
    transform.remove("axiom-ultrapower", keep=True)
    project.write({"GEMINI.md": None, "opencode.json": None, "AGENTS.md": "Mine.\n"})
    assert [path for code, path in faults() if code == "unloaded"] == [
        ".codex/AGENTS.md",
        ".gemini/GEMINI-CLI.md",
        ".gemini/GEMINI.md",
        ".opencode/AGENTS.md",
    ]


def test_a_file_that_hides_the_shared_one_in_a_nested_project(project):
    project.write({"pkg/WARP.md": "One\n", "pkg/AGENTS.md": "Two\n"})
    assert ("unloaded", "pkg/WARP.md") in faults()
