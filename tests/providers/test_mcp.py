import tomllib

import pytest

import transform
from tests.providers.support import (
    EIGHT,
    convert,
    data,
    holders,
    losses,
    refused,
    servers,
)

DB = {"command": "db", "args": ["serve"], "env": {"KEY": "${KEY}"}}
WIKI = {
    "type": "http",
    "url": "https://example.com/mcp",
    "headers": {"Authorization": "Bearer ${WIKI}"},
}


def test_each_provider_gets_its_own_shape(project, monkeypatch):
    monkeypatch.setenv("KEY", "canary")
    files = {".mcp.json": servers(db=DB, wiki=WIKI), ".codex/config.toml": '# Mine\nmodel = "x"\n'}
    assert not convert(project, files, "claude", "codex,copilot,cursor,gemini,opencode").losses
    assert project.read(".codex/config.toml").startswith('# Mine\nmodel = "x"\n')
    assert tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"] == {
        "db": {"command": "db", "args": ["serve"], "env_vars": ["KEY"]},
        "wiki": {"url": WIKI["url"], "bearer_token_env_var": "WIKI"},
    }
    assert data(project, ".vscode/mcp.json")["servers"]["db"]["env"] == {"KEY": "${env:KEY}"}
    assert data(project, "opencode.json")["mcp"]["db"] == {
        "type": "local",
        "command": ["db", "serve"],
        "environment": {"KEY": "{env:KEY}"},
    }
    assert data(project, ".gemini/settings.json")["mcpServers"]["wiki"] == WIKI
    assert not holders(project, "canary")


@pytest.mark.parametrize("provider", EIGHT)
def test_servers_come_back_unchanged(project, provider):
    project.write({"in/.agents/mcp.json": servers(db=DB, wiki=WIKI), "there/.keep": ""})
    transform.convert("agents", provider, source="in", target="there")
    transform.convert(provider, "agents", source="there")
    assert data(project, ".agents/mcp.json") == data(project, "in/.agents/mcp.json")


@pytest.mark.parametrize(
    ("entry", "target", "lost", "written"),
    [
        ({"command": "x", "env": {"A": "${B}"}}, "zed", "${B} is not expanded", True),
        ({"url": "https://example.com", "headers": {"A": "${B}"}}, "kilo", "as plain text", False),
        ({"command": "x", "args": ["${A:-1}"]}, "cursor", "cannot have a default", True),
        ({"command": "x", "args": ["${input:key}"]}, "claude", "${input:key}", True),
        ({"command": "x", "includeTools": ["a"]}, "claude", "access would widen", False),
        ({"type": "sse", "url": "https://example.com"}, "codex", "no transport sse", False),
        ({"command": "x", "disabled": True}, "claude", "switched off", False),
        ({"command": "x", "args": ["$(date)"]}, "crush", "shell command", False),
    ],
)
def test_losses(project, entry, target, lost, written):
    plan = convert(project, {".agents/mcp.json": servers(only=entry)}, "agents", target)
    assert lost in losses(plan)
    assert (len(holders(project, "only")) > 1) == written


def test_an_existing_settings_file_of_another_name_is_used(project):
    convert(
        project,
        {".mcp.json": servers(db=DB), "opencode.jsonc": "// Mine\n{}\n"},
        "claude",
        "opencode",
    )
    assert '"db"' in project.read("opencode.jsonc") and not (project / "opencode.json").exists()


def test_a_literal_token_is_not_spread(project):
    files = {".mcp.json": servers(db={"command": "x", "env": {"API_KEY": "a1b2c3d4e5f6"}})}
    message = refused(project, files, "claude", "cursor")
    assert ".mcp.json" in message and "a1b2c3" not in message


@pytest.mark.parametrize(
    "text",
    [
        '{"mcpServers": []}',
        '{"mcpServers": {"a": 1}}',
        '{"mcpServers": {"a": {}}}',
        "[]",
        '{"mcp',
        servers(a={"command": "x", "args": "y"}),
        servers(a={"command": {}}),
    ],
)
def test_a_malformed_file_is_named(project, text):
    assert refused(project, {".mcp.json": text}, "claude", "opencode").startswith(".mcp.json")


def test_a_wrong_top_key_is_not_passed_over(project):
    plan = convert(
        project, {".agents/mcp.json": '{"servers": {"a": {"command": "x"}}}'}, "agents", "claude"
    )
    assert '"servers" has no neutral form' in losses(plan)


@pytest.mark.parametrize(("tools", "written"), [(["*"], None), ([], []), (["a"], ["a"])])
def test_a_filter_keeps_its_meaning(project, tools, written):
    files = {".github/mcp.json": servers(db={"command": "x", "tools": tools})}
    convert(project, files, "copilot", "gemini")
    assert data(project, ".gemini/settings.json")["mcpServers"]["db"].get("includeTools") == written


def test_numbers_become_the_text_that_agents_require(project):
    files = {".agents/mcp.json": servers(db={"command": "x", "args": [80], "env": {"A": True}})}
    convert(project, files, "agents", "gemini")
    entry = data(project, ".gemini/settings.json")["mcpServers"]["db"]
    assert (entry["args"], entry["env"]) == (["80"], {"A": "true"})


def test_a_server_for_one_of_two_agents_that_share_a_file(project):
    text = servers(
        a={"command": "x", "providers": "copilot"}, b={"command": "y", "providers": "claude"}
    )
    plan = convert(project, {".agents/mcp.json": text}, "agents", "claude,copilot")
    assert list(data(project, ".github/mcp.json")["mcpServers"]) == ["a"]
    assert "for copilot, it cannot be hidden" in losses(plan) and '"b"' in losses(plan)


@pytest.mark.parametrize(
    ("settings", "lost"),
    [
        ('"mcp": {"far": {"enabled": false}}, "theme": "dark"', '"mcp", "theme"'),
        ('"agent": {"a": {"prompt": "x"}}', ""),
        ('"agent": {"build": {"model": "a/b"}}', '"build" has no text'),
        ('"permission": {"bash": {"rm *": "deny"}, "read": "deny"}', ""),
        ('"permission": {"task": "deny"}', "not enforced, since the agent has no rule like it"),
        ('"permission": "allow"', "an allow rule is left out"),
    ],
)
def test_the_rest_of_a_settings_file_is_accounted_for(project, settings, lost):
    files = {"AGENTS.md": "x\n", "opencode.json": f"{{{settings}}}"}
    found = losses(convert(project, files, "opencode", "claude"))
    assert lost in found and bool(found) == bool(lost)


def test_a_file_may_list_its_servers_with_no_key_around_them(project):
    convert(project, {".mcp.json": '{"db": {"command": "x"}}'}, "claude-plugin", "gemini")
    assert data(project, ".gemini/settings.json") == {"mcpServers": {"db": {"command": "x"}}}


def test_a_server_that_is_switched_off_in_both_ways_loses_nothing(project):
    server = '{"command": "x", "disabled": true, "enabled": false}'
    project.write({".mcp.json": f'{{"mcpServers": {{"a": {server}}}}}'})
    assert transform.convert("claude", "opencode,codex", dry_run=True).losses == []


def test_the_key_of_an_address_tells_its_transport(project):
    files = {".gemini/settings.json": servers(wiki={"httpUrl": "https://example.com/sse"})}
    convert(project, files, "gemini", "claude")
    assert data(project, ".mcp.json")["mcpServers"]["wiki"]["type"] == "http"


def test_an_editors_variable_is_not_taken_for_the_environments(project):
    files = {".cursor/mcp.json": servers(a={"command": "a", "args": ["${pathSeparator}"]})}
    plan = convert(project, files, "cursor", "copilot,gemini")
    assert data(project, ".vscode/mcp.json")["servers"]["a"]["args"] == ["${pathSeparator}"]
    assert "gemini, ${editor:pathSeparator} is not expanded" in losses(plan)


def test_a_variable_in_an_argument_is_launched_where_only_env_is_expanded(project):
    files = {".mcp.json": servers(a={"command": "a", "args": ["${DIR}"], "env": {"X": "${Y}"}})}
    convert(project, files, "claude", "factory")
    server = data(project, ".factory/mcp.json")["mcpServers"]["a"]
    assert server["args"] == ["-c", 'alias.at-root=!exec "a" "${DIR-}"', "at-root"]
    assert server["env"] == {"X": "${Y}"}
