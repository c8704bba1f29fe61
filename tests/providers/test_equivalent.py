from tests.providers.support import convert, data, losses, meta, page, refused, servers

RULE = {".agents/rules/a.md": page("description: Style\nglobs: a/**,b/**")}
THEIRS = page("paths: ['b/**', 'a/**']", "\nBody.")


def test_a_file_that_means_the_same_is_adopted_and_then_updated(project):
    convert(project, {**RULE, ".claude/rules/a.md": THEIRS}, "agents", "claude")
    assert project.read(".claude/rules/a.md") == THEIRS
    convert(project.edit(".agents/rules/a.md", "b/**", "c/**"), {}, "agents", "claude")
    assert meta(project, ".claude/rules/a.md") == {"paths": ["a/**", "c/**"]}


def test_a_file_that_means_something_else_is_a_conflict(project):
    files = {**RULE, ".claude/rules/a.md": THEIRS.replace("b/", "c/")}
    assert "is yours" in refused(project, files, "agents", "claude")


def test_a_server_that_means_the_same_is_adopted_and_then_updated(project):
    text = servers(db={"command": "a"})
    convert(project, {".mcp.json": text, ".cursor/mcp.json": text}, "claude", "cursor")
    assert project.read(".cursor/mcp.json") == text
    convert(project, {".mcp.json": servers(db={"command": "b"})}, "claude", "cursor")
    assert data(project, ".cursor/mcp.json")["mcpServers"]["db"]["command"] == "b"


def test_a_skill_keeps_its_name_against_a_command_and_a_rule(project):
    files = {
        ".agents/skills/a/SKILL.md": page("name: a\ndescription: x", "Skill.\n"),
        ".agents/commands/a.md": "Command.\n",
        ".agents/rules/a.md": page("activation: manual"),
    }
    assert "a skill has its name" in losses(convert(project, files, "agents", "claude,codex"))
    assert project.read(".claude/skills/a/SKILL.md").endswith("Skill.\n")


def test_a_key_with_no_value_says_nothing(project):
    mine = page("description:\nglobs:\nalwaysApply: false")
    files = {".cursor/rules/a.mdc": mine, ".agents/rules/a.md": page("activation: manual")}
    convert(project, files, "agents", "cursor")
    assert project.read(".cursor/rules/a.mdc") == mine
