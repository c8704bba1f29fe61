"""What cannot keep its meaning for other agents stays, and the run says why."""

import pytest

from tests.providers.init.support import LONG, init, said, unchanged
from tests.providers.support import holders, page

PROMPT = f'prompt = """\n---\ndisable-model-invocation: true\n---\n{LONG}"""\n'


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (".aiassistant/rules/a.md", page("anwenden: immer", LONG), 'unknown key "anwenden"'),
        (".gemini/commands/a.toml", PROMPT, "begins with front matter"),
        (".cursor/rules/a.mdc", page("globs: a/**", f"# Cursor Rules\n{LONG}"), "is for cursor"),
    ],
)
def test_it_stays_and_is_named(project, path, text, reason):
    plan = init(project, {path: text}, add="claude")
    assert holders(project, LONG) == [path]
    assert path in said(plan, "not-adopted") and reason in said(plan, "not-adopted")


def test_an_unknown_key_beside_a_stated_activation_is_no_obstacle(project):
    init(project, {".aiassistant/rules/a.md": page("apply: manually\nteam: web", LONG)})
    assert LONG in project.read(".agents/rules/a.md")


def test_a_rule_with_its_agents_title_can_be_shared(project):
    rule = page("globs: a/**", f"# Cursor Rules\n{LONG}")
    init(project, {".cursor/rules/a.mdc": rule}, add="claude", share=[".cursor/rules/a.mdc"])
    assert LONG in project.read(".claude/rules/a.md")


SKILL = {"AGENTS.md": LONG, ".codex/skills/a/SKILL.md": page("name: a\ndescription: A")}


@pytest.mark.parametrize("name", [".env", "node_modules/x/a.js", "a.local.json", "build/out.bin"])
def test_a_skill_does_not_move_away_from_what_cannot_follow(project, name):
    files = SKILL | {f".codex/skills/a/{name}": "x\n", ".gitignore": "build/\n"}
    project.write(files).commit()
    plan = init(project, {}, "claude,codex")
    assert unchanged(project, files) and "cannot move with it" in said(plan, "not-adopted")


def test_a_skill_moves_away_from_its_caches(project):
    init(project, SKILL | {".codex/skills/a/__pycache__/a.pyc": "x"})
    assert (project.root / ".agents/skills/a/SKILL.md").exists()


def test_a_link_out_of_a_skill_does_not_become_a_copy(project):
    project.write(SKILL | {"notes.txt": "Mine.\n"})
    (project.root / ".codex/skills/a/n.txt").symlink_to("../../../notes.txt")
    plan = init(project, {}, "claude,codex")
    assert not list(project.root.glob(".[ac][gl]*/skills/a/n.txt"))
    assert "link out of the skill" in said(plan, "not-adopted")
