"""Coming from rulesync or ruler, whose sources win over what they generated."""

import pytest

import transform
from tests.providers.init.support import LONG, OTHER, always_on, init, said, unchanged
from tests.providers.support import holders, hooks, meta, page

RULE = {".rulesync/rules/a.md": page("globs: [a/**]", LONG)}


def test_a_key_that_the_output_lacks_arrives(project):
    head = "name: s\ndescription: d"
    files = {
        ".rulesync/skills/s/SKILL.md": page(
            f"{head}\nclaudecode:\n  disable-model-invocation: true"
        ),
        ".claude/skills/s/SKILL.md": page(f"{head}\ndisable-model-invocation: true"),
        ".agents/skills/s/SKILL.md": page(head),
    }
    init(project, files)
    project.edit(".agents/skills/s/SKILL.md", "Body", "Text").sync()
    assert meta(project, ".claude/skills/s/SKILL.md")["disable-model-invocation"] is True


def test_stale_output_gives_way(project):
    plan = init(project, RULE | {".claude/rules/a.md": page("paths: [a/**]", "Old.\n")})
    assert LONG in project.read(".claude/rules/a.md") and ".claude/rules/a.md" in said(
        plan, "replaced"
    )


def test_what_runs_the_other_tool_is_named(project):
    plan = init(
        project, RULE | {"package.json": '{"scripts": {"a": "rulesync generate"}}'}, "claude"
    )
    assert "take rulesync out of package.json" in said(plan, "other-tool")


def test_a_line_without_a_rival_outlives_its_stale_list(project):
    source = page("root: true", "- Node 22\n- pnpm\n")
    output = "- Node 20\n- pnpm\n- Never touch prod\n\n<!-- Ask before removing rulesync -->\n"
    init(project, {".rulesync/rules/a.md": source, "CLAUDE.md": output}, "claude,codex")
    assert (
        project.read("CLAUDE.md") == "- Never touch prod\n\n<!-- Ask before removing rulesync -->\n"
    )
    assert "Node 22" in always_on("claude")


def test_an_ignored_shared_file_that_the_tool_wrote_becomes_tracked(project):
    project.write({".ruler/AGENTS.md": LONG, ".gitignore": "/AGENTS.md\n"}).commit()
    init(project, {"AGENTS.md": LONG}, "codex")
    assert "?? AGENTS.md" in project.git("status", "--short")


def test_output_that_someone_added_to_stays(project):
    files = {".claude/rules/a.md": page("paths: [a/**]", LONG + OTHER)}
    init(project, RULE | files)
    assert unchanged(project, files) and LONG in project.read(".agents/rules/a.md")


@pytest.mark.parametrize("outputs", [["CLAUDE.md"], ["CLAUDE.md", "AGENTS.md"]])
@pytest.mark.parametrize("old", [LONG, LONG.replace("main", "master")])
def test_a_source_and_its_output_become_one(project, outputs, old):
    generated = dict.fromkeys(outputs, f"<!-- Source: .ruler/a.md -->\n\n{old}")
    init(project, {".ruler/a.md": LONG} | generated, "claude,codex")
    for agent in ("claude", "codex"):
        assert always_on(agent).count("never push") == always_on(agent).count(LONG) == 1


def test_a_shared_file_that_the_tool_does_not_write_is_the_users(project):
    files = {
        "AGENTS.md": LONG.replace("main", "master"),
        "rulesync.jsonc": '{"targets": ["cursor"]}',
    }
    plan = init(project, files | {".rulesync/rules/a.md": page("root: true", LONG)})
    assert unchanged(project, files) and said(plan, "near-copy")


def test_a_root_rule_for_one_agent_reaches_it_once(project):
    rule = page('root: true\ntargets: ["claudecode"]', LONG)
    init(project, {".rulesync/rules/a.md": rule, "CLAUDE.md": LONG}, "claude,codex")
    assert always_on("claude").count(LONG) == 1 and LONG not in always_on("codex")


def test_a_scoped_rule_that_was_flattened_leaves_the_shared_file(project):
    plan = init(project, RULE | {"AGENTS.md": f"Top.\n\n{LONG}\nEnd.\n"}, "codex")
    assert project.read("AGENTS.md").startswith("Top.\n\nEnd.\n") and said(plan, "replaced")


def test_a_hook_stays_anchored(project):
    files = {".claude/settings.json": hooks("Stop", command="$CLAUDE_PROJECT_DIR/bin/tidy")}
    source = '{"version": 1, "hooks": {"stop": [{"command": "bin/tidy"}]}}'
    init(project, files | {".rulesync/hooks.json": source})
    assert unchanged(project, files)


def test_the_old_sources_do_not_undo_later_edits(project):
    init(project, RULE, "claude")
    project.edit(".agents/rules/a.md", LONG, OTHER)
    init(project, {})
    assert holders(project, LONG) == list(RULE)


def test_git_tracks_the_new_sources_and_nothing_else_that_it_ignored(project, tmp_path):
    project.write(RULE | {".gitignore": "**/.agents/\n**/AGENTS.md\n"}).commit()
    init(project, {".agents/mine.txt": "Private.\n"}, "claude")
    project.commit()
    project.git("clone", ".", tmp_path / "clone")
    assert transform.check(target=tmp_path / "clone") and "mine" not in project.git("ls-files")


def test_an_ignored_shared_file_with_text_of_its_own_is_not_published(project):
    project.write({".ruler/AGENTS.md": LONG, ".gitignore": "AGENTS.md\n!.ruler/*\n"}).commit()
    message = project.write({"AGENTS.md": "Private.\n"}).refused("codex", run=transform.init)
    assert message.startswith("AGENTS.md:1: has to be tracked")


def test_a_stale_subagent_gets_the_new_text_and_keeps_its_settings(project):
    path = ".github/agents/a.agent.md"
    files = {
        ".rulesync/subagents/a.md": page("name: a\ndescription: New", LONG),
        path: page("name: a\ndescription: Old\ntools: [search]", "Old.\n"),
    }
    init(project, files, "copilot,claude")
    assert meta(project, path) == {"name": "a", "description": "New", "tools": ["search"]}
    assert LONG in project.read(path) and "tools" not in meta(project, ".claude/agents/a.md")


@pytest.mark.parametrize("old", ["Old.\n", LONG])
def test_a_rule_stays_always_on_when_its_text_changes(project, old):
    files = {
        ".rulesync/rules/a.md": page('globs: ["**/*"]', LONG),
        ".devin/rules/a.md": page("trigger: always_on", old),
    }
    init(project, files, "windsurf")
    project.edit(".agents/rules/a.md", LONG, LONG + OTHER).sync()
    assert meta(project, ".devin/rules/a.md") == {"trigger": "always_on"}
    assert LONG in project.read(".devin/rules/a.md")


@pytest.mark.parametrize(
    ("workflow", "stays"),
    [
        ('paths:\n  - ".github/skills/**"\nrun: rulesync generate\n', False),
        ("run: rulesync generate\nthen: zip -r s.zip .github/skills\n", True),
    ],
)
def test_a_workflow_holds_no_folder_back_for_the_old_tool(project, workflow, stays):
    skill = page("name: s\ndescription: d")
    files = {f"{folder}/skills/s/SKILL.md": skill for folder in (".rulesync", ".github")}
    init(project, files | {".github/workflows/a.yml": workflow}, "copilot,codex")
    assert (".github/skills/s/SKILL.md" in project.snapshot()) == stays


@pytest.mark.parametrize("own", ["# Built\ndist/\n\n# Keys\n*.pem\n", "*.pem\nmine/\n"])
def test_an_ignore_list_gets_no_line_twice(project, own):
    source = "# Built\ndist/\n\n# Keys\n*.pem\n"
    init(project, {".rulesync/.aiignore": source, ".cursorignore": own}, "cursor")
    lines = project.read(".cursorignore").split("\n")
    assert lines.count("*.pem") == lines.count("dist/") == 1
    assert set(own.split("\n")) <= set(lines)
    project.edit(".agents/ignore", "dist/", "out/").sync()
    assert "dist/" not in project.read(".cursorignore")


def test_no_heading_is_left_with_only_a_divider(project):
    source = page("root: true", f"## Rules\n\n### Tests\n\n{LONG}")
    output = f"{OTHER}\n## Notes\n\n### Tests\n\n{LONG}\n---\n"
    init(project, {".rulesync/rules/a.md": source, "CLAUDE.md": output}, "claude,codex")
    assert project.read("CLAUDE.md") == OTHER


def test_a_source_that_is_not_gathered_is_not_to_be_removed(project):
    files = {"CLAUDE.md": "@notes.md\n", "notes.md": LONG, "AGENTS.md": "See .rulesync/rules.\n"}
    advice = said(init(project, RULE | files, "claude"), "other-tool")
    assert ".rulesync/rules/a.md could not be gathered" in advice and "remove it" not in advice
    assert "out of AGENTS.md" in advice


def test_many_warnings_do_not_crowd_out_what_is_left_to_do(project):
    files = dict(RULE)
    for n in range(80):
        files[f".rulesync/rules/r{n}.md"] = page(f"globs: [r{n}/**]", f"New {n}.\n")
        files[f".claude/rules/r{n}.md"] = page(f"paths: [r{n}/**]", f"Old {n}.\n")
    report = transform.format_plan(init(project, files), "text").decode()
    assert "is no longer the source" in report.partition("to do by hand")[2].split("\n\n")[0]
