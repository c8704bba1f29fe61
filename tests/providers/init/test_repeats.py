"""No agent gains what it has already, in other words or under another name."""

from tests.providers.init.support import LONG, OTHER, always_on, init, job, said, unchanged
from tests.providers.support import data, holders, page, servers

WIKI = {"command": "npx", "args": ["wiki"]}


def test_a_rule_does_not_become_a_skill_with_text_that_is_imported(project):
    files = {
        "CLAUDE.md": "@docs/style.md\n",
        "docs/style.md": LONG,
        ".aiassistant/rules/style.md": page("apply: manually", LONG),
        "AGENTS.md": OTHER,
    }
    plan = init(project, files)
    assert holders(project, LONG) == [".aiassistant/rules/style.md", "docs/style.md"]
    assert "much of docs/style.md twice" in said(plan, "not-adopted")


def test_reworded_rules_stay_with_their_agents(project):
    files = {
        ".claude/rules/a.md": page("paths: [a/**]", LONG + OTHER),
        ".cursor/rules/b.mdc": page("globs: a/**", f"- {LONG}- {OTHER}- Be brief.\n"),
    }
    init(project, files)
    assert unchanged(project, files) and holders(project, LONG) == list(files)


def test_rules_that_only_share_their_files_are_gathered(project):
    files = {
        ".claude/rules/a.md": page("paths: [a/**]", LONG),
        ".cursor/rules/b.mdc": page("globs: a/**", OTHER),
    }
    init(project, files)
    assert OTHER in project.read(".claude/rules/b.md")


def test_a_skill_in_a_group_gets_no_copy_beside_it(project):
    skill = page("name: ship\ndescription: d", LONG)
    files = {".claude/skills/ops/ship/SKILL.md": skill, ".agents/skills/ops/ship/SKILL.md": skill}
    init(project, files, "claude,codex")
    assert holders(project, LONG) == sorted(files)


def test_one_server_under_two_names_stays(project):
    files = {
        ".mcp.json": servers(wiki=WIKI, other={"command": "other"}),
        ".cursor/mcp.json": servers(docs=WIKI),
    }
    plan = init(project, files, "claude,cursor")
    assert set(data(project, ".cursor/mcp.json")["mcpServers"]) == {"docs", "other"}
    assert set(data(project, ".mcp.json")["mcpServers"]) == {"wiki", "other"}
    assert 'the server "docs", also as "wiki", twice' in said(plan, "not-adopted")


def test_a_shared_server_skips_the_agent_that_has_it_under_another_name(project):
    files = {".agents/mcp.json": servers(wiki=WIKI), ".cursor/mcp.json": servers(docs=WIKI)}
    init(project, files, "claude,cursor")
    assert unchanged(project, files) and set(data(project, ".mcp.json")["mcpServers"]) == {"wiki"}
    assert ".cursor/mcp.json#mcpServers.wiki" in job(project)["keep"]


def test_one_program_with_two_environments_is_two_servers(project):
    both = servers(a=WIKI | {"env": {"SITE": "a"}}, b=WIKI | {"env": {"SITE": "b"}})
    init(project, {".mcp.json": both}, "claude,cursor")
    assert set(data(project, ".cursor/mcp.json")["mcpServers"]) == {"a", "b"}


def test_a_rule_that_may_be_always_on_is_not_repeated_as_instructions(project):
    files = {".aiassistant/rules/a.md": page("anwenden: immer", LONG), ".junie/guidelines.md": LONG}
    init(project, files | {".junie/commands/c.md": OTHER})
    assert holders(project, LONG) == list(files) and LONG in always_on("junie")
