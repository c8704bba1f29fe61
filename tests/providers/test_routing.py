import pytest

import transform
from tests.providers.support import (
    convert,
    data,
    holders,
    hooks,
    losses,
    meta,
    page,
    refused,
)

SKILL = page("name: s\ndescription: Use it.", "Skill text.\n")
FIVE = "claude,codex,cursor,copilot,gemini"


def test_always_on_text_is_shared_and_then_imported_or_copied(project):
    files = {
        "AGENTS.md": "Mine.\n",
        "CLAUDE.md": "Use tabs.\n",
        ".agents/rules/a.md": "Rule text.\n",
    }
    assert not convert(project, files, "agents", FIVE).losses
    assert holders(project, "Rule text.") == [
        ".agents/rules/a.md",
        ".claude/CLAUDE.md",
        "AGENTS.md",
    ]
    assert holders(project, "Mine.") == [".claude/CLAUDE.md", "AGENTS.md"]
    assert project.read("CLAUDE.md") == "Use tabs.\n"
    assert "\n@./AGENTS.md\n" in project.read("GEMINI.md")


@pytest.mark.parametrize("existing", ["@AGENTS.md\n", "See @./AGENTS.md too.\n", None])
def test_an_import_or_link_that_is_there_is_enough(project, existing):
    project.write({"AGENTS.md": "Mine.\n"})
    if existing:
        project.write({"CLAUDE.md": existing})
    else:
        (project / "CLAUDE.md").symlink_to("AGENTS.md")
    convert(project, {}, "agents", "claude")
    assert project.read("CLAUDE.md") == (existing or "Mine.\n")


def test_an_agent_that_loads_the_source_gets_no_copy(project):
    files = {"CLAUDE.md": "Mine.\n", ".claude/skills/s/SKILL.md": SKILL}
    plan = convert(project, files, "claude", "cursor")
    assert holders(project, "Mine.") == ["CLAUDE.md"]
    assert holders(project, "Skill text.") == [".claude/skills/s/SKILL.md"]
    assert "cursor already loads" in "\n".join(map(str, plan.diagnostics))


def test_a_copy_that_cannot_be_avoided_is_reported(project):
    plan = convert(project, {".cursor/rules/a.mdc": page("alwaysApply: true")}, "cursor", "codex")
    assert "Body." in project.read("AGENTS.md")
    assert [d.code for d in plan.diagnostics] == ["twice"]


def test_skills_take_as_few_places_as_will_do(project):
    convert(project, {".agents/skills/s/SKILL.md": SKILL}, "agents", FIVE + ",opencode")
    assert holders(project, "Skill text.") == [
        ".agents/skills/s/SKILL.md",
        ".claude/skills/s/SKILL.md",
    ]


@pytest.mark.parametrize("link", [".claude/skills", ".claude/skills/s"])
def test_a_link_to_the_source_is_left_alone(project, link):
    project.write({".agents/skills/s/SKILL.md": SKILL, f"{link.rpartition('/')[0]}/.gitkeep": ""})
    (project / link).symlink_to(project / link.replace(".claude", ".agents"))
    convert(project, {}, "agents", "claude")
    assert (project / link).is_symlink() and project.read(".agents/skills/s/SKILL.md") == SKILL


def test_an_agent_does_not_get_a_rule_again_as_a_skill(project):
    files = {".agents/rules/a.md": page("activation: auto\ndescription: When it fits")}
    convert(project, files, "agents", "claude,cursor")
    assert holders(project, "Body.") == [".agents/rules/a.md", ".cursor/rules/a.mdc"]
    assert ".agents/rules/a.md" in project.read(".claude/CLAUDE.md")
    assert not (project / "AGENTS.md").exists()


def test_vs_code_is_kept_from_loading_each_rule_twice(project):
    convert(project, {".agents/rules/a.md": page("globs: a/**")}, "agents", "claude,copilot")
    assert data(project, ".vscode/settings.json") == {
        "chat.instructionsFilesLocations": {".claude/rules": False}
    }
    convert(project, {}, "agents", "copilot")
    assert not (project / ".vscode/settings.json").exists()


@pytest.mark.parametrize(
    ("provider", "places"),
    [
        ("claude", [".claude/rules/a.md"]),
        ("gemini", ["GEMINI.md"]),
        ("opencode", [".opencode/rules/a.md"]),
        ("codex", []),
    ],
)
def test_a_rule_for_one_provider_is_absent_elsewhere(project, provider, places):
    files = {".agents/rules/a.md": page(f"providers: [{provider}]")}
    convert(project, files, "agents", FIVE + ",opencode")
    assert holders(project, "Body.") == [".agents/rules/a.md", *places]


def test_keys_for_one_provider_reach_only_it(project):
    files = {".agents/rules/a.md": page("globs: a/**\ncopilot:\n  excludeAgent: code-review")}
    assert not convert(project, files, "agents", "copilot,cursor").losses
    assert holders(project, "excludeAgent") == [
        ".agents/rules/a.md",
        ".github/instructions/a.instructions.md",
    ]


def test_a_misspelt_provider_is_refused(project):
    assert '"claud"' in refused(
        project, {".agents/rules/a.md": page("providers: claud")}, "agents", "claude"
    )
    assert 'did you mean "cursor"' in refused(project, {}, "agents", "cusor")


def test_the_index_states_the_scope_and_is_a_loss(project):
    plan = convert(project, {".agents/rules/db.md": page("globs: db/**")}, "agents", "codex")
    assert "Before you work on `db/**`, read `.agents/rules/db.md`" in project.read("AGENTS.md")
    assert ".agents/rules/db.md" in losses(plan)


def test_a_long_index_leaves_the_always_on_file(project):
    files = {f".agents/rules/rule-{n}.md": page(f"globs: area{n}/**") for n in range(150)}
    convert(project, files, "agents", "codex")
    assert len(project.read("AGENTS.md")) < 500
    assert project.read(".agents/RULES.md").count("Before you work on") == 150


def test_the_limit_covers_the_chain_of_files(project):
    files = {"AGENTS.md": "x" * 24 * 1024, "pkg/AGENTS.md": "é" * 5 * 1024}
    found = [
        loss for loss in convert(project, files, "agents", "codex").losses if loss.loss == "size"
    ]
    assert [loss.file for loss in found] == ["pkg/AGENTS.md"] and "32,768" in found[0].cause


def test_strict_writes_nothing_if_anything_is_lost(project):
    project.write({".agents/rules/db.md": page("globs: db/**")})
    before = project.snapshot()
    assert not transform.convert("agents", "codex", strict=True).applied
    assert project.snapshot() == before
    assert transform.convert("agents", "cursor", strict=True).applied


def test_nested_projects(project):
    files = {
        ".cursor/rules/web/a.mdc": page("globs: web/**"),
        "pkg/api/.cursor/rules/a.mdc": page("globs: src/**"),
        "pkg/api/.cursor/rules/b.mdc": page("alwaysApply: true"),
        "pkg/api/AGENTS.md": "Nested.\n",
        "pkg/api/CLAUDE.md": "Hand-written.\n",
    }
    convert(project, files, "cursor", "claude")
    assert meta(project, ".claude/rules/web/a.md") == {"paths": ["web/**"]}
    assert meta(project, ".claude/rules/pkg/api/a.md") == {"paths": ["pkg/api/src/**"]}
    assert meta(project, ".claude/rules/pkg/api/b.md") == {"paths": ["pkg/api/**"]}
    assert project.read("pkg/api/CLAUDE.md") == "Hand-written.\n"
    assert "Nested." in project.read("pkg/api/.claude/rules/instructions.md")


def test_other_peoples_folders_are_not_projects(project):
    project.git("init")
    folders = ["node_modules/x", "sub", "build", ".hidden", "own"]
    files = {f"{folder}/AGENTS.md": "Theirs.\n" for folder in folders}
    files |= {"AGENTS.md": "Mine.\n", "sub/.git": "gitdir: x\n", ".gitignore": "build/\n"}
    convert(project, files | {"own/transform.yaml": "version: 1\n"}, "agents", "claude")
    assert holders(project, "transform:begin") == [".claude/CLAUDE.md"]


@pytest.mark.parametrize(
    "names", [("commands/web/test.md", "commands/web-test.md"), ("commands/A.md", "commands/a.md")]
)
def test_of_colliding_names_one_is_left_out(project, names):
    plan = convert(project, {f".agents/{name}": name for name in names}, "agents", "cursor")
    assert len(list((project / ".cursor/commands").iterdir())) == 1
    message = losses(plan)
    assert all(name.rpartition("/")[2] in message for name in names)


@pytest.mark.parametrize(
    ("provider", "files", "target"),
    [
        ("claude", {"CLAUDE.md": "@AGENTS.md\n\nMore.\n", "AGENTS.md": "Shared.\n"}, "codex"),
        ("cursor", {".cursor/rules/a.mdc": page("description: When it fits")}, "claude"),
    ],
)
def test_the_sources_agent_is_warned_of_a_second_copy(project, provider, files, target):
    plan = convert(project, files, provider, target)
    assert any(d.code == "twice" and d.cause.startswith(provider) for d in plan.diagnostics)


def test_the_index_comes_before_the_rules_that_a_limit_would_cut(project):
    files = {".agents/rules/a.md": "Always.\n", ".agents/rules/b.md": page("globs: b/**")}
    convert(project, files, "agents", "codex")
    text = project.read("AGENTS.md")
    assert text.index("b/**") < text.index("Always.")


def test_a_subagent_that_another_agent_loads_too_is_a_loss(project):
    files = {".agents/agents/a.md": page("description: x\nproviders: [claude]")}
    plan = convert(project, files, "agents", "claude,cursor,gemini")
    assert "for cursor, it cannot be hidden" in losses(plan)


def test_a_skill_behind_a_link_is_not_copied_under_a_tidier_name(project):
    project.write({".agents/skills/a_b/SKILL.md": SKILL, ".claude/.gitkeep": ""})
    (project / ".claude/skills").symlink_to("../.agents/skills")
    convert(project, {}, "agents", "claude")
    assert [path.name for path in (project / ".agents/skills").iterdir()] == ["a_b"]


def test_a_subagent_with_a_label_hides_its_copy_for_another_agent(project):
    files = {".agents/agents/a.md": page("description: x\ndisplayName: The Helper")}
    plan = convert(project, files, "agents", "claude,copilot")
    assert [loss.loss for loss in plan.losses] == ["key"]


def test_a_hook_in_a_file_that_an_agent_reads_otherwise_is_a_loss(project):
    plan = convert(project, {".agents/hooks.json": hooks()}, "agents", "antigravity")
    assert "no file for hooks" in losses(plan)


def test_where_git_ignores_the_copy_the_import_stays(project):
    project.git("init")
    files = {"AGENTS.md": "Shared.\n", "CLAUDE.md": "Notes.\n", ".gitignore": ".claude/\n"}
    plan = convert(project, files, "agents", "claude")
    assert "@AGENTS.md" in project.read("CLAUDE.md") and "in a subfolder" in losses(plan)


@pytest.mark.parametrize("nested", [page("description: x", "Nested.\n"), None])
def test_a_subfolders_file_with_a_header_or_as_a_link(project, nested):
    project.write({"AGENTS.md": "Root.\n", "pkg/a.py": "", "pkg/AGENTS.md": nested or "x"})
    if nested is None:
        (project / "pkg/AGENTS.md").unlink()
        (project / "pkg/AGENTS.md").symlink_to("../AGENTS.md")
    plan = convert(project, {}, "agents", "claude")
    assert [loss.loss for loss in plan.losses] == ([] if nested else ["twice"])


def test_the_report_shows_a_shell_command_whole(project):
    plan = convert(
        project, {".claude/commands/c.md": '!`echo "$ARGUMENTS"; make`\n'}, "claude", "gemini"
    )
    assert "  echo {{args}}; make  " in transform.format_plan(plan, diffs=False).decode()


def test_a_subagent_that_an_agent_loads_from_the_source_is_no_loss(project):
    files = {".agents/agents/review.md": page("name: review\ndescription: d")}
    assert not convert(project, files, "agents", "openhands").losses


def test_a_skill_that_outlives_its_command_and_its_records_is_a_source(project):
    convert(project, {".agents/commands/go.md": "Go.\n"}, "agents", "codex", once=True)
    convert(project, {".agents/commands/go.md": None}, "agents", "claude,codex")
    assert "Go." in project.read(".claude/commands/go.md")
