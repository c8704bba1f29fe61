"""What a loss says, how a job accepts it, and that one bad file stops no other."""

import pytest

import transform
from tests.providers.support import convert, converted, data, losses, page, refused, servers
from transform.core.loss_ids import Accepted, LossId

COLORED = {".agents/agents/a.md": page("description: x\ncolor: red")}
KEY = "key:codex,gemini:.agents/agents/a.md#color"


def test_an_accepted_loss_passes_strict_and_shrinks_to_a_line(project):
    plan = convert(project, COLORED, "agents", "codex,gemini")
    assert [loss.id for loss in plan.losses] == [KEY] and not transform.check(strict=True)
    assert f"id: {KEY}" in project.cli("plan").stdout

    project.cli("convert", "--from", "agents", "--to", "codex,gemini", "--accept", KEY)
    report = project.cli("plan").stdout
    assert "1 loss accepted" in report and "color" not in report
    assert transform.check(strict=True)


def test_a_new_agent_or_key_is_not_accepted_with_the_old(project):
    convert(project, COLORED, "agents", "codex,gemini", accept=KEY)
    plan = convert(project, {}, "agents", "codex,gemini,qwen")
    assert [loss.id for loss in plan.losses] == ["key:qwen:.agents/agents/a.md#color"]
    project.edit(".agents/agents/a.md", "color", "effort: high\ncolor")
    assert "for codex, gemini, qwen" in losses(transform.plan())


@pytest.mark.parametrize(
    ("accepted", "covers"),
    [
        (["key:a:x/y.md#k"], False),
        (["key:a:x/y.md#k", "key:b:x/y.md"], True),
        (["key:*:x/*"], True),
        (["*:b,a:*#k"], True),
        (["key:*:x/y.md#other"], False),
        (["tool:*:*"], False),
        (["key:*:x/y.m."], False),
    ],
)
def test_what_an_id_covers(accepted, covers):
    assert Accepted(accepted).covers(LossId("key", ("a", "b"), "x/y.md", ("k",))) is covers


@pytest.mark.parametrize("path", ["a b.md", "a#b.md", "a:b,c.md", "[a].md", ""])
def test_an_id_covers_its_own_loss(path):
    loss = LossId("key", ("a",), path)
    assert Accepted([str(loss)]).covers(loss)


def test_a_wrong_or_idle_id_is_named(project):
    assert "CODE:AGENTS:PATH" in refused(project, COLORED, "agents", "codex", accept="color")
    plan = convert(project, {}, "agents", "codex", accept="tool:codex:gone.md")
    assert [note.code for note in plan.diagnostics if "gone.md" in note.cause] == ["unused"]
    project.edit("transform.yaml", "tool:codex", "tol:codex")
    assert project.refused().startswith("transform.yaml:9:")


def test_a_loss_in_a_shared_skill_names_each_agent_that_it_hits(project):
    plan = convert(
        project, {".agents/commands/c.md": "$ARGUMENTS !`date`\n"}, "agents", "codex,copilot,zed"
    )
    hit = {loss.agents: loss.cause.split(", ")[-1] for loss in plan.losses}
    assert hit.keys() == {("codex", "zed"), ("copilot",)}
    assert "for copilot, !`date` is not filled in" in losses(plan)


def test_what_a_broken_file_gave_stays_until_it_is_repaired(project):
    files = {
        ".agents/rules/a.md": page("globs: a/**"),
        ".agents/mcp.json": servers(db={"command": "db"}),
    }
    convert(project, files, "agents", "claude")
    broken = {".agents/rules/a.md": "---\nglobs: x\n", ".agents/mcp.json": "{"}
    plan = project.write(broken | {".agents/commands/c.md": "Do.\n"}).sync()
    assert [(loss.loss, loss.line) for loss in plan.losses] == [("invalid", 1)] * 2
    assert (project / ".claude/commands/c.md").exists() and (
        project / ".claude/rules/a.md"
    ).exists()
    assert "db" in data(project, ".mcp.json")["mcpServers"]
    assert not transform.check() and "2 source files with an error" in project.cli("check").stdout
    project.write(files)
    assert transform.check()


def test_a_bad_server_does_not_stop_its_neighbours(project):
    files = {
        ".cursor/mcp.json": servers(bad={"args": []}, good={"command": "x", "env": {"A": None}})
    }
    plan = convert(project, files, "cursor", "claude")
    assert data(project, ".mcp.json") == {"mcpServers": {"good": {"type": "stdio", "command": "x"}}}
    assert '"bad" has neither' in losses(plan) and "A cannot be unset" in losses(plan)


def test_a_file_that_some_system_refuses_is_left_out_alone(project):
    files = {f".agents/skills/s/{name}": "x\n" for name in ("A.md", "a.md", "b:c.md")}
    files |= {".agents/skills/s/SKILL.md": page("description: x"), ".agents/commands/nul.md": "x\n"}
    plan = convert(project, files, "agents", "claude")
    written = [path for path in project.snapshot() if path.startswith(".claude")]
    assert sorted(written) == [".claude/skills/s/A.md", ".claude/skills/s/SKILL.md"]
    assert len(plan.losses) == 3


def test_two_agents_whose_folders_are_one_share_the_file(project):
    project.write({".claude/commands/.keep": "", ".opencode/.keep": ""})
    (project / ".opencode/commands").symlink_to("../.claude/commands")
    plan = convert(project, {".agents/commands/c.md": "Use $0.\n"}, "agents", "claude,opencode")
    assert converted(project, ".claude/commands/c.md") == "Use $0.\n"
    assert {loss.agents for loss in plan.losses} == {("opencode",)}


def test_a_hook_whose_place_is_unconfirmed_is_a_loss(project):
    profile = "title: Mine\ninstructions: {path: AGENTS.md}\nignore: {path: .mineignore}\n"
    files = {".agents/providers/mine.yaml": profile, ".agents/ignore": ".env\n"}
    assert [loss.loss for loss in convert(project, files, "agents", "mine").losses] == [
        "unconfirmed"
    ]
    assert "unconfirmed" in project.cli("inspect", "mine").stdout
    assert not convert(
        project, {".agents/providers/mine.yaml": profile + "confirmed: ignore\n"}, "agents", "mine"
    ).losses


def test_a_bad_server_keeps_no_other_running(project):
    convert(
        project,
        {".agents/mcp.json": servers(a={"command": "a"}, b={"command": "b"})},
        "agents",
        "claude",
    )
    project.write({".agents/mcp.json": servers(a={"command": "a"}, c={"comand": "c"})}).sync()
    assert list(data(project, ".mcp.json")["mcpServers"]) == ["a"]


def test_a_bad_rule_does_not_hold_the_index_back(project):
    convert(project, {".agents/rules/a.md": page("globs: a/**")}, "agents", "codex")
    files = {
        ".agents/rules/a.md": page("activation: scopd"),
        ".agents/rules/c.md": page("globs: c/**"),
    }
    project.write(files).sync()
    assert "c/**" in project.read("AGENTS.md")


def test_one_id_is_shown_for_losses_that_read_alike(project):
    files = {f".agents/agents/{name}.md": page("description: x\ncolor: red") for name in "ab"}
    report = transform.format_plan(convert(project, files, "agents", "codex")).decode()
    assert "id: key:codex:.agents/agents/*#color\n" in report
