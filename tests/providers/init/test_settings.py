import json

import pytest

from tests.providers.init.support import init, said, unchanged
from tests.providers.support import data, holders, hooks, servers


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            ".codex/config.toml",
            '# Ours\n[mcp_servers.a]\ncommand = "x"  # pinned\nenabled = true\nenv = {}\n',
        ),
        (".gemini/settings.json", servers(a={"httpUrl": "https://example.com/sse", "timeout": 5})),
        (".vscode/mcp.json", '{"servers": {"a": {"command": "x", "args": ["${pathSeparator}"]}}}'),
        ("opencode.jsonc", '{\n  // Ours\n  "mcp": {"a": {"type": "local", "command": ["x"]}}\n}'),
    ],
)
def test_a_server_stays_as_it_is_spelled(project, path, text):
    init(project, {path: text}, add="cursor")
    assert project.read(path) == text and "a" in data(project, ".cursor/mcp.json")["mcpServers"]


def test_hooks_stay_in_their_group_and_follow_the_source(project):
    group = {
        "matcher": "Edit",
        "hooks": [{"type": "command", "command": name} for name in ("one", "two")],
    }
    files = {".claude/settings.json": json.dumps({"hooks": {"PostToolUse": [group]}})}
    init(project, files, "claude,codex")
    assert unchanged(project, files)
    project.edit(".agents/hooks.json", "two", "three").sync()
    settings = project.read(".claude/settings.json")
    assert [settings.count(name) for name in ("one", "two", "three")] == [1, 0, 1]


def test_a_hook_that_would_have_to_move_stays_until_it_is_shared(project):
    text = '{"version": 1, "hooks": {"stop": [{"command": "./tidy"}]}}'
    plan = init(project, {".cursor/hooks.json": text}, "cursor,claude")
    assert holders(project, "./tidy") == [".cursor/hooks.json"] and "--share" in said(
        plan, "not-adopted"
    )
    init(project, {}, share=".cursor/hooks.json")
    assert holders(project, "./tidy") == [".agents/hooks.json", ".claude/settings.json"]


def test_a_hook_keeps_its_folder_even_if_it_is_shared(project):
    text = '{"version": 1, "hooks": {"preToolUse": [{"bash": "./guard", "cwd": "tools"}]}}'
    plan = init(project, {".github/hooks/a.json": text}, "copilot,claude", share=".github")
    assert project.read(".github/hooks/a.json") == text and "would lose" in said(
        plan, "not-adopted"
    )


def test_twin_hooks_keep_their_own_spelling_and_keys(project):
    files = {
        ".claude/settings.json": hooks(command='"$CLAUDE_PROJECT_DIR"/bin/fmt'),
        ".codex/hooks.json": hooks(command="./bin/fmt", timeout=9),
    }
    init(project, files)
    assert unchanged(project, files)


def test_hooks_that_only_look_alike_are_all_gathered(project):
    guards = [{"hooks": [{"command": "guard", "if": f"Bash({name} *)"}]} for name in ("git", "rm")]
    init(project, {".claude/settings.json": json.dumps({"hooks": {"PreToolUse": guards}})})
    for condition in ("Bash(git *)", "Bash(rm *)"):
        assert holders(project, condition) == [".agents/hooks.json", ".claude/settings.json"]


@pytest.mark.parametrize("rival", [".mcp.json", ".agents/mcp.json"])
def test_servers_that_differ_stay_until_one_is_preferred(project, rival):
    files = {rival: servers(db={"command": "a"}), ".cursor/mcp.json": servers(db={"command": "b"})}
    plan = init(project, files, "claude,cursor")
    assert unchanged(project, files) and "differs" in said(plan, "not-adopted")
    init(project, {}, prefer="cursor")
    assert data(project, ".mcp.json")["mcpServers"]["db"]["command"] == "b"


def test_a_credential_stays(project):
    files = {".cursor/mcp.json": servers(db={"command": "x", "env": {"API_KEY": "a1b2c3d4e5f6"}})}
    init(project, files, "cursor,claude")
    assert holders(project, "a1b2c3") == [".cursor/mcp.json"]


def test_an_ignore_list_becomes_denials_only_if_it_is_shared(project):
    files = {"CLAUDE.md": "x\n", ".cursorignore": "# Big\n.changeset\n"}
    init(project, files)
    assert holders(project, ".changeset") == [".cursorignore"]
    plan = init(project, {}, share=".cursorignore")
    assert data(project, ".claude/settings.json")["permissions"]["deny"] == ["Read(**/.changeset)"]
    assert "ignore lists: .changeset" in said(plan, "gain")


def test_gains_are_listed_by_agent_with_what_runs_first(project):
    files = {
        ".claude/commands/c.md": "Do.\n",
        ".claude/settings.json": hooks(),
        ".mcp.json": servers(db={"command": "x"}),
    }
    plan = init(project, files, "claude,gemini")
    gains = [
        (each.subject, each.cause)
        for each in plan.diagnostics
        if each.code == "gain" and each.agents
    ]
    assert gains == [
        ("gemini", "servers: db"),
        ("gemini", "hooks: PostToolUse `make lint`"),
        ("gemini", "commands: c"),
    ]


def test_a_hook_that_finds_the_root_through_git_is_not_doubled(project):
    command = '"$(git rev-parse --show-toplevel)/check.sh"'
    files = {
        ".claude/settings.json": hooks(matcher="Edit|MultiEdit|Write", command=command),
        ".codex/hooks.json": hooks(matcher="Edit|Write", command=command),
    }
    init(project, files)
    assert unchanged(project, files)
