import pytest

import transform
from tests.providers.init.support import LONG, OTHER, init, job, said, unchanged
from tests.providers.support import holders, meta, page

SKILL = page("name: s\ndescription: d", LONG)


def test_a_grown_project_is_gathered_and_can_be_taken_back(project):
    before = project.copy("providers/grown").snapshot()
    init(project, {})
    assert meta(project, ".agents/rules/python.md")["globs"] == ["**/*.py"]
    assert transform.doctor().faults == []
    transform.undo()
    assert project.snapshot() == before


def test_an_agents_own_files_keep_their_bytes_names_and_modes(project):
    files = {
        ".cursor/rules/Py Style.mdc": page("# Ours\nglobs:  '*.py'", "\nSee [a](mdc:docs/a.md)."),
        ".claude/skills/s/SKILL.md": page("description: 'd'"),
        ".claude/agents/r.md": page("name: My Reviewer\ndescription: >\n  Looks\ntools: Read,Grep"),
        ".github/prompts/p.prompt.md": page("mode: agent\ndescription: Plans"),
        ".gemini/commands/c.toml": '# Ask first.\nprompt = "Do it."\n',
        "docs/a.md": "",
    }
    (project.write(files) / ".claude/skills/s/SKILL.md").chmod(0o664)
    plan = init(project, {})
    assert unchanged(project, files) and not said(plan, "not-adopted")
    assert (project / ".claude/skills/s/SKILL.md").stat().st_mode & 0o777 == 0o664
    project.edit(".agents/commands/p.md", "Body", "Text").sync()
    assert "Text." in project.read(".github/prompts/p.prompt.md")


def test_equal_rules_become_one_under_whichever_names(project):
    files = {
        ".claude/rules/py.md": page("paths: ['*.py']", LONG),
        ".cursor/rules/python.mdc": page("globs: *.py", LONG),
    }
    init(project, files)
    project.edit(".agents/rules/py.md", LONG, OTHER).sync()
    assert holders(project, OTHER) == [".agents/rules/py.md", *files]


def test_a_name_with_folders_and_its_flat_twin_are_one(project):
    init(project, {".claude/commands/git/sync.md": LONG, ".cursor/commands/git-sync.md": LONG})
    assert len(holders(project, LONG)) == 3 and (project / ".agents/commands/git/sync.md").exists()


@pytest.mark.parametrize(
    "files",
    [
        {".claude/commands/a.md": "One.\n", ".cursor/commands/a.md": "Two.\n"},
        {".claude/commands/s.md": "One.\n", ".cursor/skills/s/SKILL.md": SKILL},
        {
            ".claude/skills/s/SKILL.md": SKILL + "```\nfor x:\n    a()\n```\n",
            ".cursor/skills/s/SKILL.md": SKILL + "```\nfor x:\na()\n```\n",
        },
    ],
)
def test_versions_that_differ_stay_until_one_is_preferred(project, files):
    plan = init(project, files)
    assert unchanged(project, files) and "differs between claude, cursor" in said(
        plan, "not-adopted"
    )
    assert not said(transform.plan(), "stray")
    plan = init(project, {}, prefer="claude")
    first, second = files
    assert project.read(first) == files[first] and second in said(plan, "replaced")
    assert "keep" not in job(project)


def test_an_agent_keeps_its_version_beside_the_shared_one(project):
    files = {".agents/skills/s/SKILL.md": SKILL, ".claude/skills/s/SKILL.md": SKILL + OTHER}
    init(project, files)
    assert unchanged(project, files) and job(project)["keep"] == [".claude/skills/s"]
    init(project, {}, prefer="claude")
    assert project.read(".agents/skills/s/SKILL.md") == SKILL + OTHER


def test_rules_that_differ_only_in_when_they_apply_are_two(project):
    files = {f".cursor/rules/{name}.mdc": page(f"description: {name}") for name in ("auth", "pay")}
    init(project, files, "cursor,claude")
    assert unchanged(project, files) and len(list((project / ".agents/rules").iterdir())) == 2


def test_a_rule_is_not_given_to_an_agent_that_has_its_text(project):
    files = {"CLAUDE.md": LONG + OTHER, ".cursor/rules/a.mdc": page("globs: a/**", LONG)}
    plan = init(project, files)
    assert "claude would get much of CLAUDE.md twice" in said(plan, "not-adopted")
    assert not (project / ".claude/rules").exists()


def test_a_restriction_survives_a_twin_without_it(project):
    files = {
        ".claude/agents/r.md": page("name: r\ndescription: x"),
        ".gemini/agents/r.md": page("name: r\ndescription: x\ntools: [glob]"),
    }
    init(project, files)
    project.edit(".agents/agents/r.md", "Body", "Text").sync()
    assert meta(project, ".gemini/agents/r.md")["tools"] == ["glob"]


def test_an_agent_that_loads_anothers_file_gets_no_copy(project):
    files = {
        ".claude/agents/r.md": page("name: r\ndescription: x"),
        ".claude/commands/c.md": "Do.\n",
    }
    init(project, files, "claude,copilot,codex")
    assert not (project / ".github").exists() and not (project / ".agents/skills").exists()
    assert (project / ".codex/skills/c/SKILL.md").exists()


def test_a_skill_that_an_agent_would_no_longer_be_offered_is_excluded(project):
    skill = page("name: s\ndescription: d\ndisable-model-invocation: true")
    init(project, {".agents/skills/s/SKILL.md": skill}, "codex")
    assert job(project)["exclude"] == [".agents/skills/s"]


@pytest.mark.parametrize(
    ("real", "link"),
    [
        (".agents/skills", ".claude/skills"),
        (".claude/skills", ".agents/skills"),
        (".claude/skills", ".cursor/skills"),
    ],
)
def test_linked_folders_stay_linked(project, real, link):
    project.write({f"{real}/s/SKILL.md": SKILL, "CLAUDE.md": "x\n"})
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(f"../{real}")
    init(project, {}, "claude,cursor,codex")
    assert project.read(f"{link}/s/SKILL.md") == SKILL == project.read(".agents/skills/s/SKILL.md")


def test_a_bad_file_and_a_credential_stop_nothing_else(project):
    files = {
        ".cursor/rules/bad.mdc": page("alwaysApply: perhaps"),
        ".cursor/commands/key.md": "Use ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8\n",
        ".cursor/commands/good.md": LONG,
    }
    plan = init(project, files, "cursor,claude")
    assert "bad.mdc" in said(plan, "not-adopted") and "credential" in said(plan, "not-adopted")
    assert (
        holders(project, "ghp_") == [".cursor/commands/key.md"] and len(holders(project, LONG)) == 3
    )


def test_an_agent_that_is_not_written_for_keeps_its_files(project):
    files = {".cursor/rules/a.mdc": page("globs: a/**")}
    init(project, files, "claude")
    project.edit(".agents/rules/a.md", "Body", "Text").sync()
    assert unchanged(project, files) and "Text." in project.read(".claude/rules/a.md")


def test_a_preference_drops_no_file_that_has_no_rival(project):
    files = {".claude/skills/s/SKILL.md": SKILL, ".cursor/skills/s/SKILL.md": SKILL + OTHER}
    init(project, files | {".cursor/skills/s/extra.md": "Mine.\n"}, prefer="claude")
    assert project.read(".agents/skills/s/extra.md") == "Mine.\n" and not holders(project, OTHER)


def test_no_description_is_made_up_for_a_subagent_that_its_agent_skips(project):
    files = {".claude/agents/a.md": "# 1. Role\n\nReview logos.\n"}
    init(project, files, "claude,cursor")
    assert unchanged(project, files) and not (project / ".cursor/agents").exists()


def test_gathered_front_matter_keeps_its_valid_spelling(project):
    head = "description: >-\n  Fix an\n  issue\nargument-hint: '[number]'"
    init(project, {".claude/commands/fix.md": page(head)}, "claude,gemini")
    assert head in project.read(".agents/commands/fix.md")


def test_an_equal_copy_that_goes_is_no_edit_of_the_users_text(project):
    skill = page("name: a\ndescription: A")
    plan = init(project, {".agents/skills/a/SKILL.md": skill, ".cursor/skills/a/SKILL.md": skill})
    assert not (project.root / ".cursor/skills/a").exists()
    assert b"None of your text is removed" in transform.format_plan(plan, "text")


@pytest.mark.parametrize(
    ("claudes", "other", "key"),
    [
        (".claude/agents/a.md", ".gemini/agents/a.md", "max_turns: 3"),
        (".claude/skills/a/SKILL.md", ".agents/skills/a/SKILL.md", "allowed-tools: Bash"),
    ],
)
def test_a_document_gains_no_setting_from_another_version(project, claudes, other, key):
    head = "name: a\ndescription: A"
    files = {claudes: page(head), other: page(f"{head}\n{key}")}
    init(project, files, "claude,gemini")
    assert unchanged(project, files)
