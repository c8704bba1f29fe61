import pytest

from tests.providers.init.support import LONG, init, said, unchanged
from tests.providers.support import page

RULE = ".cursor/rules/core.mdc"
ALWAYS = {RULE: page("alwaysApply: true", LONG)}
SKILL = {
    ".github/skills/s/SKILL.md": page("name: s\ndescription: d", "Run .github/skills/s/go.sh\n"),
    ".github/skills/s/go.sh": "true\n",
}


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"[a](../{RULE}#top)", "[a](../.agents/rules/core.md#top)"),
        (f'<a href="../{RULE}">', '<a href="../.agents/rules/core.md">'),
        (f"See `{RULE}`.", "See `.agents/rules/core.md`."),
        (f"[a](/{RULE})", "[a](/.agents/rules/core.md)"),
        ("All of [them](../.cursor/rules/).", "All of [them](../.agents/rules/)."),
        (f"Not ~/{RULE}, nor web/{RULE}", f"Not ~/{RULE}, nor web/{RULE}"),
        (f"Nor $HOME/{RULE}, ~/a/{RULE}", f"Nor $HOME/{RULE}, ~/a/{RULE}"),
    ],
)
def test_a_reference_follows_its_file(project, old, new, in_git):
    project.write(ALWAYS | {"docs/a.md": f"{old}\r\n"})
    if in_git:
        project.commit()
    init(project, {}, "cursor,codex")
    assert project.read("docs/a.md") == f"{new}\r\n" and not (project / RULE).exists()


def test_a_changelog_and_a_template_speak_of_other_files(project):
    files = {"CHANGELOG.md": f"Added {RULE}\n", "templates/a.md": f"Create {RULE}\n"}
    init(project, ALWAYS | files, "cursor,codex")
    assert unchanged(project, files)


def test_a_skills_script_is_followed_everywhere(project):
    init(project, SKILL | {"Makefile": "a:\n\t$ROOT/.github/skills/s/go.sh\n"}, "copilot,codex")
    assert project.read("Makefile") == "a:\n\t$ROOT/.agents/skills/s/go.sh\n"
    assert "Run .agents/skills/s/go.sh" in project.read(".agents/skills/s/SKILL.md")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (ALWAYS | {"sync.sh": f"cp a {RULE}\n"}, "sync.sh:1 names it"),
        (SKILL | {"sync.sh": "cp -R a .github/skills\n"}, "sync.sh:1 names it"),
        ({".cursorrules": LONG, "a.md": "Keep AGENTS.md like .cursorrules.\n"}, "beside AGENTS.md"),
        ({".cursorrules": LONG, "a.md": "Cursor reads a file named .cursorrules\n"}, "its agent's"),
        (ALWAYS | {"a.md": "[Cursor](.cursor)\n"}, "a.md:1 links to its folder"),
    ],
)
def test_a_file_stays_if_a_reference_cannot_follow(project, files, cause):
    plan = init(project, files, "cursor,copilot,codex")
    assert unchanged(project, files) and cause in said(plan, "not-adopted")


def test_a_file_stays_if_a_symbolic_link_leads_to_it(project):
    (project.write(ALWAYS) / "core.md").symlink_to(RULE)
    init(project, {}, "cursor,codex")
    assert project.read("core.md") == ALWAYS[RULE]


def test_a_file_stays_if_one_that_names_it_cannot_be_edited(project):
    plan = init(
        project, ALWAYS | {"a.md": f"Caf\u00e9: [a]({RULE})".encode("latin-1")}, "cursor,codex"
    )
    assert unchanged(project, ALWAYS) and "cannot be edited" in said(plan, "not-adopted")


@pytest.mark.parametrize("link", [{"a.md": "[a](CLAUDE.md#tests)"}, {}])
def test_a_text_stays_whole_if_its_sections_are_linked_to(project, link):
    own = "## Own\n\nMine.\n" if link else "## Own\n\n[Above](#tests)\n"
    files = link | {"AGENTS.md": f"## Tests\n\n{LONG}", "CLAUDE.md": f"## Tests\n\n{LONG}\n{own}"}
    init(project, files)
    assert unchanged(project, files)


def test_two_folders_that_a_text_tells_apart_do_not_become_one(project):
    skill = page("name: s\ndescription: d", "Copy it to .codex/skills/ and to .cursor/skills/.\n")
    files = {f"{folder}/skills/s/SKILL.md": skill for folder in (".codex", ".cursor")}
    plan = init(project, files, "codex,cursor")
    assert unchanged(project, files) and "both would become" in said(plan, "not-adopted")


def test_no_skill_leaves_a_folder_that_agents_are_sent_to_while_others_stay(project):
    files = {
        "AGENTS.md": "Read `.github/skills/*/SKILL.md` first.\n",
        ".github/skills/a/SKILL.md": page("name: a\ndescription: d"),
        ".github/skills/b/SKILL.md": page("name: b\ndescription: d", "One.\n"),
        ".claude/skills/b/SKILL.md": page("name: b\ndescription: d", "Two.\n"),
    }
    plan = init(project, files, "claude,codex,copilot")
    assert unchanged(project, files) and "AGENTS.md:1 sends agents" in said(plan, "not-adopted")


def test_a_rule_that_links_to_one_which_stays_keeps_its_bytes(project):
    files = {
        ".cursor/rules/a.mdc": page("globs: a/**", "See [b](mdc:.cursor/rules/b.mdc).\n"),
        ".cursor/rules/b.mdc": page("globs: b/**", "# Cursor Rules\nBe brief.\n"),
    }
    init(project, files, "claude,cursor")
    assert unchanged(project, files) and "See [b]" in project.read(".claude/rules/a.md")
