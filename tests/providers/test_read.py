import json

import pytest

import transform
from tests.providers.support import (
    convert,
    converted,
    data,
    holders,
    losses,
    meta,
    page,
    refused,
    servers,
)

RULE = page("description: Stíl\nglobs: **/*.py\nalwaysApply: false")


@pytest.mark.parametrize(
    ("path", "saved"),
    [
        (".cursor/rules/a.mdc", "\ufeff" + RULE),
        (".cursor/rules/a.mdc", RULE.replace("\n", "\r\n")),
        (".cursor/rules/a.mdc", RULE.encode("utf-16")),
        (".cursor/rules/a.mdc", "\n" + RULE.replace("globs", "Globs").replace("false", '"False"')),
        (".cursor/rules/a.mdc", RULE.replace("description", "Description")),
        (".cursor/rules/a.mdc", RULE.replace("**/*.py", "\n  - **/*.py")),
        (".Cursor/Rules/a.MDC", RULE),
    ],
)
def test_a_file_as_people_save_it(project, path, saved):
    convert(project, {path: saved}, "cursor", "copilot")
    expected = page('description: Stíl\napplyTo: "**/*.py"')
    assert project.read(".github/instructions/a.instructions.md") == expected


def test_every_bad_file_is_named(project):
    files = {
        ".claude/rules/a.md": "---\npaths: x\n",
        ".claude/rules/b.md": b"\xe9",
        ".claude/rules/c.md": "x",
    }
    message = losses(convert(project, files, "claude", "cursor"))
    assert "a.md:1" in message and "b.md:1" in message and "c.md" not in message
    assert (project / ".cursor/rules/c.mdc").exists() and not transform.check()


def test_front_matter_behind_a_comment_is_refused(project):
    files = {".claude/rules/a.md": "<!-- note -->\n" + page("paths: a/**")}
    assert "a.md:2: the front matter is not at the start" in refused(
        project, files, "claude", "cursor"
    )


def test_files_that_no_agent_loads_are_listed(project):
    files = {".cursor/rules/a.md": "x", ".cursor/skills/flat.md": "x", ".cursor/rules/b.mdc": RULE}
    plan = convert(project, files, "cursor", "claude")
    assert plan.jobs[0].coverage.unmapped == [".cursor/rules/a.md", ".cursor/skills/flat.md"]
    assert not plan.is_clean(strict=True)


def test_an_empty_source_is_refused(project):
    assert "holds nothing of cursor's" in refused(project, {}, "cursor", "claude")


def test_one_persons_files_stay(project):
    files = {
        "CLAUDE.md": "x",
        "CLAUDE.local.md": "Private.",
        ".claude/rules/me.local.md": "Private.",
    }
    convert(project, files, "claude", "codex")
    assert holders(project, "Private.") == [".claude/rules/me.local.md", "CLAUDE.local.md"]


@pytest.mark.parametrize(
    ("provider", "path", "arrives"),
    [
        ("cursor", ".cursorrules", "AGENTS.md"),
        ("antigravity", ".agent/rules/a.md", ".agents/rules/a.md"),
        ("opencode", ".opencode/command/a.md", ".agents/commands/a.md"),
        ("opencode", ".opencode/mode/a.md", ".agents/agents/a.md"),
        ("codex", ".codex/skills/a/SKILL.md", ".agents/skills/a/SKILL.md"),
        ("copilot", ".github/chatmodes/a.chatmode.md", ".agents/agents/a.md"),
        ("copilot", ".github/prompts/a.prompt.md", ".agents/commands/a.md"),
        ("windsurf", ".windsurfrules", "AGENTS.md"),
        ("windsurf", ".windsurf/rules/a.md", ".agents/rules/a.md"),
        ("windsurf", ".codeiumignore", ".agents/ignore"),
        ("cline", ".clinerules", "AGENTS.md"),
        ("roo", ".roorules", "AGENTS.md"),
        ("kilo", ".kilocode/rules/a.md", ".agents/rules/a.md"),
        ("junie", ".junie/guidelines.md", "AGENTS.md"),
        ("augment", ".augment-guidelines", "AGENTS.md"),
        ("warp", "WARP.md", "AGENTS.md"),
    ],
)
def test_old_places_are_read(project, provider, path, arrives):
    transform.convert(provider, "agents", target=project.write({path: "Old text.\n"}).root)
    assert "Old text." in project.read(arrives)


def test_from_rulesync(project):
    files = {
        ".rulesync/rules/root.md": page('root: true\ntargets: ["*"]\nglobs: ["**/*"]', "Root.\n"),
        ".rulesync/rules/me.md": page("localRoot: true", "Private.\n"),
        ".rulesync/rules/py.md": page(
            'root: false\ntargets: [claudecode]\nglobs: ["*.py"]', "Python.\n"
        ),
        ".rulesync/subagents/r.md": page("name: r\ndescription: x\nclaudecode:\n  model: opus"),
        ".rulesync/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "make lint"}]}}',
        ".rulesync/mcp.json": servers(db={"command": "db"}),
    }
    assert not convert(project, files, "rulesync", "claude,cursor").losses
    assert "Root." in project.read("AGENTS.md")
    assert holders(project, "Python.") == [".claude/rules/py.md", ".rulesync/rules/py.md"]
    assert holders(project, "Private.") == [".rulesync/rules/me.md"]
    assert meta(project, ".claude/agents/r.md")["model"] == "opus"
    assert "Stop" in data(project, ".claude/settings.json")["hooks"]
    assert "db" in data(project, ".cursor/mcp.json")["mcpServers"]


def test_from_ruler(project):
    files = {
        ".ruler/AGENTS.md": "Root.\n",
        ".ruler/style/py.md": "Python.\n",
        ".ruler/skills/s/SKILL.md": page("name: s\ndescription: x", "Skill.\n"),
        ".ruler/ruler.toml": '[mcp_servers.db]\ncommand = "db"\n',
    }
    assert not convert(project, files, "ruler", "claude").losses
    text = project.read("AGENTS.md")
    assert text.count("Root.") == text.count("Python.") == 1 and "Skill." not in text
    assert (project / ".claude/skills/s/SKILL.md").exists() and (project / ".mcp.json").exists()


def test_places_that_a_manifest_names_are_read_or_listed(project):
    manifest = '{"name": "p", "skills": "./skills/", "commands": ["./more"], "hooks": {"Stop": []}}'
    files = {".claude-plugin/plugin.json": manifest, "skills/s/SKILL.md": page("description: x")}
    plan = convert(project, files | {"more/a.md": "Do.\n"}, "claude-plugin", "codex")
    assert '"name", "commands", "hooks" has no neutral form' in losses(plan)


@pytest.mark.parametrize(
    ("path", "content", "unread"),
    [
        (".agents/hooks.json", '{"Stop": [{"hooks": [{"command": "a"}]}]}', ["Stop"]),
        (".agents/hooks.json", '{"version": 1, "mcpServers": {"a": 1}}', ["mcpServers"]),
        (".agents/mcp.json", '{"a": {"command": "a"}}', []),
    ],
)
def test_a_neutral_file_of_another_shape_is_not_read_as_empty(project, path, content, unread):
    project.write({path: content})
    losses = transform.convert("agents", "claude", dry_run=True).losses
    assert [loss.id for loss in losses] == [f"unread:*:{path}#{key}" for key in unread]


def test_modes_become_subagents(project):
    modes = "customModes:\n- slug: docs\n  roleDefinition: Write.\n  groups: [read]\n"
    modes += "  customInstructions: Be brief.\n"
    files = {".roomodes": modes, ".roo/rules-docs/a.md": "Use lists.\n"}
    assert not convert(project, files, "roo", "claude").losses
    assert converted(project, ".claude/agents/docs.md") == page(
        "name: docs\ndescription: Write.\ntools: Read, Grep, Glob",
        "Write.\n\nBe brief.\n\nUse lists.\n",
    )


def test_what_a_settings_file_defines_is_converted(project):
    config = """{"command": {"c": {"template": "Do $1."}},
        "agent": {"a": {"prompt": "Look.", "mode": "subagent", "permission": {"edit": "deny"}}}}"""
    convert(project, {"opencode.jsonc": config}, "opencode", "claude")
    assert project.read(".claude/commands/c.md").endswith("Do $0.\n")
    assert "disallowedTools: Write, Edit\n" in project.read(".claude/agents/a.md")


@pytest.mark.parametrize(
    ("provider", "path", "text"),
    [
        ("gemini", ".gemini/settings.json", '{"context": {"fileName": ["TEAM.md"]}}'),
        ("codex", ".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]'),
    ],
)
def test_an_instruction_file_that_a_setting_names_is_read(project, provider, path, text):
    assert not convert(project, {path: text, "TEAM.md": "Use tabs.\n"}, provider, "claude").losses
    assert "Use tabs." in project.read(".claude/CLAUDE.md")


def test_a_layouts_keys_for_servers_and_prompts_arrive(project):
    feed = {"transport": "sse", "url": "https://example.com/a", "oauth": {"clientId": "c"}}
    files = {
        ".rulesync/mcp.json": json.dumps(
            {"mcpServers": {"Team Feed": feed, "a b": {"command": "x"}}}
        ),
        ".rulesync/commands/c.md": page("geminicli:\n  prompt: Own text."),
    }
    convert(project, files, "rulesync", "claude,gemini,codex")
    server = json.loads(project.read(".mcp.json"))["mcpServers"]["Team Feed"]
    assert (server["type"], server["oauth"]) == ("sse", {"clientId": "c"})
    assert converted(project, ".gemini/commands/c.toml") == "prompt = '''\nOwn text.\n'''\n"
    assert "[mcp_servers.a-b]" in project.read(".codex/config.toml")
