import json
import os
import subprocess

import pytest
from skills_ref import validate

NAME = "plugins-to-skill"
MODES = {"audit", "notes", "release-help", "review-help", "ship"}


@pytest.fixture
def plugins(project):
    return project.copy("plugins")


def stems(folder):
    return {path.stem for path in folder.iterdir()}


def test_plugins_become_one_skill_with_a_command_for_each_mode(plugins):
    plan = plugins.sync(NAME)

    skill = plugins / "toolkit/skills/toolkit"
    assert validate(skill) == []
    assert stems(skill / "references") == stems(plugins / "toolkit/commands") == MODES
    table = plugins.read("toolkit/skills/toolkit/SKILL.md")
    assert all(f"| [{mode}](references/{mode}.md)" in table for mode in MODES)
    assert "ship.md) (on request)" in table
    assert not plan.jobs[0].coverage.unmapped
    assert [d.file for d in plan.diagnostics if d.code == "clash"] == [
        "plugins/release/commands/help.md",
        "plugins/review/commands/help.md",
    ]


def test_no_mode_gains_a_tool(plugins, meta):
    plugins.sync(NAME)
    tools = {mode: meta(f"toolkit/commands/{mode}.md").get("allowed-tools") for mode in MODES}
    assert tools == dict.fromkeys(MODES) | {
        "audit": "Read, Grep, mcp__plugin_toolkit_tracker__search",
        "ship": [
            "Bash(${CLAUDE_PLUGIN_ROOT}/bundled/release/scripts/version.sh)",
            "Bash(git tag:*)",
        ],
    }
    assert "allowed-tools" not in meta("toolkit/skills/toolkit/SKILL.md")
    assert meta("toolkit/commands/ship.md")["disable-model-invocation"] is True


def test_references_follow(plugins):
    plugins.sync(NAME, vars={"name": "kit"})
    for path in ("kit/commands/audit.md", "kit/skills/kit/references/audit.md"):
        assert plugins.read(path).endswith(
            "Have the kit:checker agent read $ARGUMENTS against "
            "`${CLAUDE_PLUGIN_ROOT}/bundled/review/checklist.md`.\n"
            "If it finds nothing, go on with /kit:ship. See /kit:review-help for more.\n"
        )
    assert "[the notes](notes.md)" in plugins.read("kit/skills/kit/references/ship.md")
    style = "../../../bundled/release/skills/notes/references/style.md"
    assert f"({style})" in plugins.read("kit/skills/kit/references/notes.md")
    assert (plugins / "kit/skills/kit/references" / style).exists()
    assert "/kit:audit" in plugins.read("kit/bundled/review/checklist.md")


def test_a_merged_hook_still_finds_its_files(plugins):
    plugins.sync(NAME)
    (group,) = json.loads(plugins.read("toolkit/hooks/hooks.json"))["hooks"]["SessionStart"]
    environment = os.environ | {"CLAUDE_PLUGIN_ROOT": str(plugins / "toolkit")}
    command = group["hooks"][0]["command"]
    assert subprocess.check_output(command, shell=True, env=environment) == b"1.4.0\n"


def test_agents_and_servers_that_clash_are_both_kept(plugins, meta):
    manifest = {"name": "release", "mcpServers": {"tracker": {"url": "https://other.example"}}}
    plugins.write(
        {
            "plugins/release/agents/checker.md": "---\nname: checker\n---\nCheck tags.\n",
            "plugins/release/.claude-plugin/plugin.json": json.dumps(manifest),
        }
    ).sync(NAME)

    assert stems(plugins / "toolkit/agents") == {"release-checker", "review-checker"}
    assert meta("toolkit/agents/review-checker.md")["name"] == "review-checker"
    servers = json.loads(plugins.read("toolkit/.mcp.json"))["mcpServers"]
    assert servers["release-tracker"] == {"url": "https://other.example"}
    audit = plugins.read("toolkit/commands/audit.md")
    assert "toolkit:review-checker" in audit and "toolkit_review-tracker__search" in audit


def test_a_command_keeps_its_name_and_still_invokes_the_skill_of_that_name(plugins):
    plugins.write({"plugins/review/commands/audit.md": "Invoke review:audit.\n"})
    plugins.write({"plugins/review/skills/audit/SKILL.md": "# The skill\n"}).sync(NAME)
    assert plugins.read("toolkit/commands/audit.md").endswith("Invoke toolkit:audit-skill.\n")
    assert "The skill" in plugins.read("toolkit/commands/audit-skill.md")
    assert "Say what /toolkit:audit does." in plugins.read("toolkit/commands/review-help.md")


def test_a_workflow_stays_where_it_is_loaded(plugins):
    mention = "review:scan is ${CLAUDE_PLUGIN_ROOT}/workflows/scan.js\n"
    plugins.write({"plugins/review/commands/run.md": mention})
    plugins.write({"plugins/review/workflows/scan.js": 'agent("review:checker")\n'}).sync(NAME)
    assert plugins.read("toolkit/workflows/scan.js") == 'agent("toolkit:checker")\n'
    assert plugins.read("toolkit/commands/run.md").endswith(mention.replace("review", "toolkit"))


def test_a_change_is_synced_when_the_plugins_lie_at_the_top(project):
    project.copy("plugins/plugins").write({"docs/guide.md": "Not a plugin.\n"}).sync(NAME)
    project.write({"release/commands/help.md": None}).sync()
    assert stems(project / "toolkit/commands") == {"audit", "help", "notes", "ship"}
    assert stems(project / "toolkit/bundled") == {"release", "review"}


def test_what_no_longer_loads_is_reported(plugins):
    manifest = '{\n"name": "review",\n"commands": ["./extra"]\n}'
    plugins.write({"plugins/review/.claude-plugin/plugin.json": manifest})
    plan = plugins.write({"plugins/review/.lsp.json": "{}"}).sync(NAME)
    assert [d.location for d in plan.diagnostics if d.code == "template"] == [
        "plugins/review/.lsp.json",
        "plugins/review/.claude-plugin/plugin.json:3",
    ]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (".claude-plugin/plugin.json", '{\n"name": review\n}', ":2: is not valid JSON"),
        ("commands/audit.md", "---\nmodel: a\nmodel: b\n---\n", ':3: the front matter has "model"'),
        ("skills/x/SKILL.md", "---\nname: x\n", ":1: the front matter never closes"),
        ("hooks/hooks.json", '{"hooks": {"Stop": [\n{}]}}', ':2: item 1 of "Stop" has no "hooks"'),
        (".mcp.json", "\n[1]", ":2: the file is not a mapping"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(plugins, path, text, message):
    refusal = plugins.write({f"plugins/review/{path}": text}).refused(NAME)
    assert refusal.startswith(f"plugins/review/{path}{message}") and "\n" not in refusal


def test_a_name_that_no_skill_may_have_is_refused(plugins):
    assert '"My Kit" cannot name a plugin' in plugins.refused(NAME, vars={"name": "My Kit"})


def test_a_real_plugin(project, corpus):
    source = corpus("ultrapower")
    project.sync(NAME, source=source.parent)
    entries = [*source.glob("commands/*.md"), *source.glob("skills/*/SKILL.md")]
    assert len(stems(project / "toolkit/commands")) == len(entries) > 50
    assert validate(project / "toolkit/skills/toolkit") == []
