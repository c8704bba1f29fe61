import json

import jsonschema
import pytest

import transform
from tests.report.plans import first_plan, rendered
from tests.report.test_json import SCHEMA

SKILL = "---\nname: {0}\ndescription: About {0}\n---\n\nDo {0}.\n"
SUBAGENT = "---\nname: critic\ndescription: Finds faults\ntools: {}\n---\n\nRead.\n"


def permissions(**rules):
    return {".agents/permissions.json": json.dumps({"permissions": rules})}


@pytest.fixture
def team(project):
    project.write(
        {
            "AGENTS.md": "x" * 399 + "\n",
            ".agents/skills/old/SKILL.md": SKILL.format("old"),
            ".agents/agents/critic.md": SUBAGENT.format("Read"),
            **permissions(deny=["Bash(rm *)"]),
        }
    )
    transform.convert("agents", ["claude", "codex"])
    return project


def agents(plan):
    report = json.loads(rendered(plan, "json"))
    jsonschema.validate(report, SCHEMA)
    return {agent["name"]: agent for agent in report["agents"]}


def test_each_agent_has_what_it_gains_and_loses_before_and_after_the_run(team):
    team.write(
        {".agents/skills/old/SKILL.md": None, ".agents/skills/new/SKILL.md": SKILL.format("new")}
    )
    planned = agents(transform.plan())
    assert planned["claude"]["items"] == {
        "skills": {"gained": ["new"], "lost": ["old"], "changed": []}
    }
    assert planned["codex"]["always_on"]["after"] == {"bytes": 400, "tokens": 100}
    assert agents(transform.apply()) == planned


@pytest.mark.parametrize("format", ["text", "markdown", "github"])
def test_the_verdict_is_first_then_the_agents_then_the_gravest(team, format):
    team.write(permissions(allow=["Bash(make *)"]))
    team.write({".agents/mcp.json": '{"mcpServers": {"db": {"command": "dbtool"}}}'})
    text = rendered(transform.plan(), format)
    landmarks = ["would change", "None of your text", "Claude Code", "Codex", "loses", "dbtool"]
    positions = [text.index(landmark) for landmark in landmarks]
    assert positions == sorted(positions)
    assert "+1 server, +1 permission, -1 permission" in text


def test_wider_access_is_a_grant_a_lost_limit_or_more_tools(team):
    team.write(permissions(allow=["Bash(make *)"], ask=["Bash(git push *)"]))
    team.write({".agents/agents/critic.md": SUBAGENT.format("Read, Write")})
    assert agents(transform.plan())["claude"]["wider_access"] == [
        "gains allow Bash(make *)",
        "loses deny Bash(rm *) from its permissions",
        "has more tools in the subagent critic",
    ]


def test_a_mapping_shows_the_agents_that_it_touches_and_their_limits(project):
    project.write({".codex/config.toml": "", ".cursor/mcp.json": "{}", "CLAUDE.md": "Mine\n"})
    text = rendered(first_plan(project, {"kit/style.md": "Use tabs.\n" * 4000}))
    assert "loads only 32,768 of 40," in text
    assert "+1 server" in text.partition("Claude Code")[2].partition("\n")[0]


def test_what_a_git_ignored_file_holds_is_counted_and_not_named(team):
    team.write({".gitignore": ".mcp.json\n"}).commit()
    team.write({".agents/mcp.json": '{"mcpServers": {"db": {"command": "dbtool"}}}'})
    assert agents(transform.plan())["claude"]["items"]["servers"]["gained"] == ["(git-ignored)"]


def test_wider_access_from_a_git_ignored_file_says_of_what_kind_it_is(team):
    team.write({".gitignore": ".mcp.json\n"}).commit()
    team.write({".agents/mcp.json": '{"mcpServers": {"db": {"url": "https://db.example/mcp"}}}'})
    assert "gains servers in a git-ignored file" in rendered(transform.plan())


def test_a_changed_setting_of_a_subagent_is_a_change_for_its_agent(team):
    subagent = "---\nname: rev\ndescription: Reviews\nmaxTurns: 3\n---\nReview.\n"
    team.write({".agents/agents/rev.md": subagent}).sync()
    team.edit(".agents/agents/rev.md", "3", "9")
    assert agents(transform.plan())["claude"]["items"]["subagents"]["changed"] == ["rev"]


def test_a_broken_profile_does_not_cost_the_report(project):
    plan = first_plan(project, {".agents/providers/mine.yaml": "title: [\n"})
    assert ".agents/providers/mine.yaml" in rendered(plan, "html")
    text = rendered(plan)
    assert "3 files would change" in text and ".agents/providers/mine.yaml" in text


def test_check_enforces_a_budget_and_apply_keeps_it(team):
    team.edit("transform.yaml", "    from: agents\n", "    from: agents\n    budget: 150\n")
    assert team.cli("check").returncode == 0
    team.write({"AGENTS.md": "x" * 799 + "\n"})
    assert transform.convert("agents", ["claude", "codex"]).applied
    done = team.cli("check")
    assert done.returncode == 1 and "2 agents over budget" in done.stdout
    assert (
        "codex is over the budget of 150 tokens in convert-agents: it always loads about 200"
        in done.stdout
    )
    assert "::error file=transform.yaml" in team.cli("check", "--format", "github").stdout


def test_the_report_says_when_the_users_text_goes(project):
    project.write({"out/a.md": "Mine\n"})
    assert "your text" not in rendered(first_plan(project)).lower()
    plan = transform.plan("kit.yaml", source="kit", on_conflict="overwrite")
    assert "Your text is replaced in out/a.md." in rendered(plan)
    project.write({"docs/a.md": "[b](b.md)\n", "docs/b.md": "B\n"})
    moved = transform.mv(["docs/b.md"], "docs/c.md", dry_run=True)
    assert "Your text is edited in docs/a.md." in rendered(moved)


def test_comments_count_only_where_the_model_gets_them(team):
    team.write({"AGENTS.md": "<!-- a block -->\n\nText <!-- inline -->\n"})
    sizes = {
        name: agent["always_on"]["after"]["bytes"]
        for name, agent in agents(transform.plan()).items()
    }
    assert sizes == {"claude": len("Text <!-- inline -->\n"), "codex": len(team.read("AGENTS.md"))}


def test_a_file_that_changes_between_two_runs_of_one_program_is_read_anew(team):
    team.write({".claude/skills/mine/SKILL.md": SKILL.format("mine")})
    assert len(transform.inspect("claude").documents["skills"]) == 2
    team.write({".claude/skills/mine/SKILL.md": SKILL.format("mine").replace("About", "Other")})
    assert "Other mine" in [
        each.description for each in transform.inspect("claude").documents["skills"]
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"ask": ["Bash(git push *)"]}, {"deny": ["Bash(git push *)"]}),
        ({"deny": ["Bash(git push *)"]}, {"deny": ["Bash(git *)"]}),
        ({"allow": ["Bash(git *)"]}, {"allow": ["Bash(git log *)"]}),
    ],
)
def test_a_tighter_rule_is_no_wider_access_and_its_reverse_is(team, old, new):
    for rules, is_wider in (old, True), (new, False), (old, True):
        team.write(permissions(**rules))
        assert bool(agents(transform.apply())["claude"]["wider_access"]) == is_wider


def test_a_servers_new_variable_and_new_address_are_shown(team):
    def servers(url, **keys):
        return json.dumps({"mcpServers": {"a": {"command": "srv", **keys}, "b": {"url": url}}})

    team.write({".agents/mcp.json": servers("https://one.example/mcp")}).sync()
    env = {"NODE_OPTIONS": "--require=x.js"}
    team.write({".agents/mcp.json": servers("https://two.example/mcp", env=env)})
    text = rendered(transform.plan(), diffs=False)
    assert text.count("2 servers changed") == 2
    assert "srv (with NODE_OPTIONS=--require=x.js)" in text
    assert 'gains the server "b" at https://two.example/mcp' in text
