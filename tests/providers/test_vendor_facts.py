"""What the profiles of the agents that the conformance suite does not run make of real shapes."""

import json
import tomllib

import pytest

import transform
from tests.providers.support import (
    convert,
    converted,
    data,
    holders,
    hooks,
    losses,
    meta,
    page,
    servers,
)
from tests.support import REPOSITORY
from transform.core.tree import Tree
from transform.providers.detect import detect
from transform.providers.profiles import Profiles

SKILL = {".agents/skills/a/SKILL.md": page("name: a\ndescription: Use for a.", "Do a.\n")}
GUARD = {".agents/hooks.json": hooks("PreToolUse", "Bash", command="guard", timeout=5)}
READER = {".agents/agents/a.md": page("description: Reads.\ntools: [Read]")}
TOKEN = {".agents/mcp.json": servers(db={"command": "db", "env": {"KEY": "${TOKEN}"}})}


def toml(project, path):
    return tomllib.loads(project.read(path))


def flat_hooks(event):
    return json.dumps({"hooks": {event: [{"command": "guard"}]}})


@pytest.mark.parametrize(
    "agent",
    [
        "amp",
        "augment",
        "deepagents",
        "deepseek",
        "grok",
        "qoder",
        "roo",
        "vibe",
        "warp",
        "windsurf",
    ],
)
def test_an_agent_that_loads_the_neutral_skills_gets_no_copy(project, agent):
    convert(project, SKILL, "agents", agent)
    assert holders(project, "Do a.") == list(SKILL)


@pytest.mark.parametrize(
    ("agent", "path", "keys", "matcher"),
    [
        ("windsurf", ".devin/hooks.v1.json", ["PreToolUse"], "exec"),
        ("openhands", ".openhands/hooks.json", ["pre_tool_use"], "terminal"),
        ("commandcode", ".commandcode/settings.json", ["hooks", "PreToolUse"], "shell"),
        ("goose", ".agents/plugins/project/hooks/hooks.json", ["hooks", "PreToolUse"], "shell"),
        ("grok", ".grok/hooks/hooks.json", ["hooks", "PreToolUse"], "Bash"),
    ],
)
def test_a_guard_matches_the_agents_own_shell_tool(project, agent, path, keys, matcher):
    plan = convert(project, GUARD, "agents", agent)
    entries = data(project, path)
    for key in keys:
        entries = entries[key]
    assert [entry["matcher"] for entry in entries] == [matcher]
    assert not plan.losses


def test_reasonix_takes_a_flat_hook_with_milliseconds(project):
    convert(project, GUARD, "agents", "reasonix")
    assert data(project, ".reasonix/settings.json")["hooks"] == {
        "PreToolUse": [{"command": "guard", "timeout": 5000, "match": "bash"}]
    }


def test_vibe_takes_several_tools_only_as_a_marked_pattern(project):
    convert(project, {".agents/hooks.json": hooks("PreToolUse", "Edit|Write")}, "agents", "vibe")
    [hook] = toml(project, ".vibe/hooks.toml")["hooks"]
    assert (hook["type"], hook["match"]) == ("pre_tool", "re:edit|write_file")


@pytest.mark.parametrize("agent", ["windsurf", "grok"])
def test_a_hook_is_not_repeated_for_an_agent_that_runs_those_of_claude(project, agent):
    convert(project, GUARD, "agents", ["claude", agent])
    assert holders(project, '"guard"') == [".agents/hooks.json", ".claude/settings.json"]


@pytest.mark.parametrize(
    ("agent", "path", "event"),
    [
        ("cursor", ".cursor/hooks.json", "beforeShellExecution"),
        ("windsurf", ".windsurf/hooks.json", "pre_run_command"),
    ],
)
def test_an_event_for_the_shell_becomes_a_hook_on_that_tool(project, agent, path, event):
    convert(project, {path: flat_hooks(event)}, agent, "codex")
    [entry] = data(project, ".codex/hooks.json")["hooks"]["PreToolUse"]
    assert (entry["matcher"], entry["hooks"][0]["command"]) == ("Bash", "guard")


def test_the_named_hooks_of_antigravity_are_read(project):
    entry = {"matcher": "run_command", "hooks": [{"type": "command", "command": "guard"}]}
    files = {".agents/hooks.json": json.dumps({"safety": {"PreToolUse": [entry]}})}
    convert(project, files, "antigravity", "codex")
    assert data(project, ".codex/hooks.json")["hooks"]["PreToolUse"][0]["matcher"] == "Bash"


@pytest.mark.parametrize(
    ("agent", "files", "words"),
    [
        ("kiro", {".agents/ignore": ".env\n"}, "kiroAgent.agentIgnoreFiles"),
        ("vibe", {".agents/ignore": ".env\n"}, "only its search"),
        ("bob", {".agents/ignore": ".env\n"}, "nobody has confirmed"),
        ("gitlab-duo", {".agents/hooks.json": hooks("SessionStart")}, "--enable-project-hooks"),
    ],
)
def test_a_safeguard_that_may_not_hold_is_a_loss(project, agent, files, words):
    assert words in losses(convert(project, files, "agents", agent))


def test_grok_denies_a_path_from_the_root_without_a_leading_slash(project):
    convert(project, {".agents/ignore": ".env\n/conf/key\n"}, "agents", "grok")
    denied = toml(project, ".grok/config.toml")["permission"]["deny"]
    assert denied == ["Read(**/.env)", "Read(conf/key)"]


@pytest.mark.parametrize(
    ("agent", "path", "key", "tools"),
    [
        ("augment", ".augment/agents/a.md", "tools", ["view"]),
        ("junie", ".junie/agents/a.md", "tools", ["Read"]),
        ("windsurf", ".devin/agents/a/AGENT.md", "allowed-tools", ["read"]),
        ("commandcode", ".commandcode/agents/a.md", "tools", ["read_file"]),
    ],
)
def test_a_subagent_keeps_its_limits(project, agent, path, key, tools):
    plan = convert(project, READER, "agents", agent)
    assert meta(project, path)[key] == tools
    assert not plan.losses


def test_command_code_is_told_that_a_subagent_has_all_tools(project):
    convert(project, {".agents/agents/a.md": page("description: Works.")}, "agents", "commandcode")
    assert meta(project, ".commandcode/agents/a.md")["tools"] == "*"


def test_a_recipe_of_goose_is_read_as_a_command(project):
    recipe = "version: 1.0.0\ndescription: Sum up\nprompt: Sum up the diff.\n"
    convert(project, {".goose/recipes/sum.yaml": recipe}, "goose", "cursor")
    assert converted(project, ".cursor/commands/sum.md") == page(
        "description: Sum up", "Sum up the diff.\n"
    )


def test_amazon_q_expands_a_variable(project):
    plan = convert(project, TOKEN, "agents", "amazonq")
    assert data(project, ".amazonq/mcp.json")["mcpServers"]["db"]["env"] == {"KEY": "${env:TOKEN}"}
    assert not plan.losses


def test_zed_gets_a_list_of_arguments_even_if_it_is_empty(project):
    convert(project, {".agents/mcp.json": servers(db={"command": "db"})}, "agents", "zed")
    assert data(project, ".zed/settings.json")["context_servers"]["db"]["args"] == []


def test_servers_in_a_list_keep_their_own_variables(project):
    entries = {name: {"command": name, "env": {"NAME": name}} for name in ("a", "b")}
    convert(project, {".agents/mcp.json": servers(**entries)}, "agents", "vibe")
    written = toml(project, ".vibe/config.toml")["mcp_servers"]
    assert {server["name"]: server["env"]["NAME"] for server in written} == {"a": "a", "b": "b"}


@pytest.mark.parametrize("order", [["claude", "commandcode"], ["commandcode", "claude"]])
def test_two_agents_share_one_file_of_servers(project, order):
    convert(project, TOKEN, "agents", order)
    assert holders(project, "${TOKEN}") == [".agents/mcp.json", ".mcp.json"]


@pytest.mark.parametrize(
    ("files", "agents"),
    [
        ([".roo/rules/a.md", ".rooignore"], ["roo"]),
        ([".aiassistant/rules/a.md", ".aiignore"], ["aiassistant"]),
        ([".vibe/plan.md", ".grok/GROK.md", ".cortex/a.yaml", ".idx/dev.nix"], []),
    ],
)
def test_a_file_shows_only_its_own_agent(project, files, agents):
    project.write(dict.fromkeys(files, "Text.\n"))
    assert list(detect(Tree(str(project / ".")), Profiles(str(REPOSITORY)))) == agents


def test_rulesync_limits_a_rule_to_an_agent_by_its_own_name(project):
    files = {".rulesync/rules/a.md": page("targets: [grokcli]", "Only here.\n")}
    project.write(files).sync("rulesync", ["grok", "bob"], run=transform.convert)
    assert holders(project, "Only here.") == [".grok/rules/a.md", *files]


def test_a_mode_of_bob_is_read_as_a_subagent_with_its_limits(project):
    modes = (
        "customModes:\n  - {slug: a, description: Reads., roleDefinition: Read., groups: [read]}\n"
    )
    convert(project, {".bob/custom_modes.yaml": modes}, "bob", "claude")
    assert meta(project, ".claude/agents/a.md")["tools"] == "Read, Grep, Glob"


def test_a_subagent_of_deep_agents_is_not_taken_for_instructions(project):
    files = {".deepagents/agents/a/AGENTS.md": page("description: Works.", "Work.\n")}
    convert(project, files, "deepagents", "cursor")
    assert holders(project, "Work.\n") == [".cursor/agents/a.md", *files]


def test_ai_assistant_gets_the_condition_of_a_rule_under_its_own_key(project):
    rule = page("description: For schemas\nactivation: auto")
    convert(project, {".agents/rules/a.md": rule}, "agents", "aiassistant")
    expected = {"apply": "by model decision", "instructions": "For schemas"}
    assert meta(project, ".aiassistant/rules/a.md") == expected


def test_rovo_dev_is_pointed_to_the_projects_servers(project):
    convert(project, {".agents/mcp.json": servers(db={"command": "db"})}, "agents", "rovodev")
    assert "mcpConfigPath: .rovodev/mcp.json" in project.read(".rovodev/config.yml")
