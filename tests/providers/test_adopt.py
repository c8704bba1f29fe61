import pytest

import transform
from tests.providers.support import convert, holders, meta, page
from transform.formats.notes import without_note

RULE, COMMAND = ".agents/rules/typescript.md", ".agents/commands/explain.md"


@pytest.fixture
def synced(project):
    transform.convert(
        "agents", "claude,codex,cursor,gemini", target=project.copy("providers/agents").root
    )
    return project


@pytest.mark.parametrize(
    ("path", "old", "new", "source", "before", "after"),
    [
        (".cursor/rules/typescript.mdc", "Prefer", "Use", RULE, "Prefer", "Use"),
        (
            ".claude/rules/typescript.md",
            "TypeScript style",
            "Style",
            RULE,
            "TypeScript style",
            "Style",
        ),
        (
            ".gemini/commands/explain.toml",
            "{{args}} in two",
            "{{args}} in six",
            COMMAND,
            "in two",
            "in six",
        ),
        (".agents/skills/explain/SKILL.md", "in two", "in six", COMMAND, "in two", "in six"),
        (
            "AGENTS.md",
            "imperative.",
            "imperative.\n[a](docs/layout.md)",
            ".agents/rules/commits.md",
            "imperative.",
            "imperative.\n[a](../../docs/layout.md)",
        ),
        (
            ".claude/skills/changelog/scripts/log.sh",
            "git log",
            "git log -9",
            ".agents/skills/changelog/scripts/log.sh",
            "git log",
            "git log -9",
        ),
        (".claude/CLAUDE.md", "you commit", "you push", "AGENTS.md", "you commit", "you push"),
        (".codex/config.toml", '"serve"', '"run"', ".agents/mcp.json", '"serve"', '"run"'),
        (".gemini/settings.json", "30000", "60000", ".agents/hooks.json", "30", "60"),
        (
            ".cursorignore",
            "secrets/",
            "secrets/\nkeys/",
            ".agents/ignore",
            "secrets/",
            "secrets/\nkeys/",
        ),
    ],
)
def test_an_edit_changes_only_that_in_the_source(synced, path, old, new, source, before, after):
    expected = synced.read(source).replace(before, after)
    synced.edit(path, old, new).sync(path, run=transform.adopt)
    assert synced.read(source) == expected
    assert new in synced.read(path) and transform.check()


def test_front_matter_is_translated_back(synced):
    synced.edit(
        ".gemini/agents/reviewer.md", "  - glob\n", "  - glob\n  - web_fetch\nkind: local\n"
    )
    synced.edit(".gemini/agents/reviewer.md", "  - list_directory\n", "")
    synced.sync(".gemini/agents/reviewer.md", run=transform.adopt)
    assert meta(synced, ".claude/agents/reviewer.md")["tools"] == "Read, Grep, Glob, WebFetch"
    assert meta(synced, ".agents/agents/reviewer.md")["gemini"]["kind"] == "local"


def test_a_comment_that_would_vanish_is_refused(synced):
    synced.edit(".claude/rules/typescript.md", "paths:", "# Ask first\npaths:")
    assert "comment" in synced.refused(".claude/rules/typescript.md", run=transform.adopt)


def test_a_source_that_changed_too_is_refused(synced):
    synced.edit(RULE, "named", "default").edit(".claude/rules/typescript.md", "Prefer", "Use")
    assert "has changed too" in synced.refused(".claude/rules/typescript.md", run=transform.adopt)


def test_what_has_no_source_is_refused(synced):
    synced.edit("GEMINI.md", "@./AGENTS.md", "@./AGENTS.md\nMine.")
    assert "not made from one file" in synced.refused("GEMINI.md", run=transform.adopt)
    assert "no job generates" in synced.refused("docs/layout.md", run=transform.adopt)


def test_another_edited_file_does_not_stand_in_the_way(synced):
    synced.edit(".cursor/rules/incident.mdc", "one thing", "less").edit(
        ".cursor/commands/explain.md", "two", "six"
    )
    assert not transform.adopt(".cursor/rules/incident.mdc").conflicts
    transform.adopt(".cursor/commands/explain.md")
    assert "less" in synced.read(".agents/rules/incident.md") and "six" in synced.read(COMMAND)
    assert transform.check()


def test_a_mappings_copy_is_carried_back(project):
    project.write({"a.md": "One.\n"}).sync(project.mapping("rules: [{from: a.md, to: b.md}]"))
    project.edit("b.md", "One", "Two").sync("b.md", run=transform.adopt)
    assert project.read("a.md") == "Two.\n"


def test_an_edit_is_translated_though_the_copy_equalled_its_source(project):
    convert(project, {".agents/commands/a.md": "Do it.\n"}, "agents", "opencode")
    project.edit(".opencode/commands/a.md", "Do it", "Do $1")
    project.sync(".opencode/commands/a.md", run=transform.adopt)
    assert project.read(".agents/commands/a.md") == "Do $0.\n"
    assert without_note(project.read(".opencode/commands/a.md")) == "Do $1.\n"


def test_a_finer_limit_for_one_agent_gives_the_others_no_tool(project):
    files = {".agents/agents/a.md": page("description: x\ntools: [Read]")}
    convert(project, files, "agents", "claude,opencode")
    project.edit(".opencode/agents/a.md", "bash: deny", "bash: ask")
    project.sync(".opencode/agents/a.md", run=transform.adopt)
    assert meta(project, ".claude/agents/a.md")["tools"] == "Read"
    assert meta(project, ".opencode/agents/a.md")["permission"]["bash"] == "ask"


def test_a_removal_is_refused_and_not_passed_over(synced):
    synced.write({".mcp.json": "{}"})
    message = synced.refused(".mcp.json", run=transform.adopt)
    assert "was removed" in message and ".agents/mcp.json" in message


EDITS = {".cursor/rules/typescript.mdc": "Prefer", ".gemini/commands/explain.toml": "in two"}


@pytest.mark.parametrize("paths", [list(EDITS), [".cursor", ".gemini"], []])
def test_several_edits_are_carried_at_once(synced, paths):
    for path, word in EDITS.items():
        synced.edit(path, word, f"{word} (mine)")
    synced.sync(paths, run=transform.adopt)
    assert "(mine)" in synced.read(RULE) and "(mine)" in synced.read(COMMAND) and transform.check()


def test_edits_in_two_copies_of_one_source_are_both_carried(project):
    convert(project, {COMMAND: "One.\n\nTwo.\n\nThree.\n"}, "agents", "claude,cursor")
    project.edit(".claude/commands/explain.md", "One", "1")
    project.edit(".cursor/commands/explain.md", "Three", "3").sync(run=transform.adopt)
    assert project.read(COMMAND) == "1.\n\nTwo.\n\n3.\n"


def test_an_edit_that_is_not_named_is_left_and_is_no_failure(synced):
    for path, word in EDITS.items():
        synced.edit(path, word, f"{word} (mine)")
    done = synced.cli("adopt", ".cursor/rules/typescript.mdc")
    assert done.returncode == 0 and "explain.toml: is edited too" in done.stdout
    assert "(mine)" in synced.read(".gemini/commands/explain.toml") and "(mine)" not in synced.read(
        COMMAND
    )


@pytest.mark.parametrize(
    "paths", [[], [".claude/skills/changelog/SKILL.md"], [".claude/skills/changelog/a/notes.md"]]
)
def test_a_file_that_was_added_to_a_skill_is_carried(synced, paths):
    synced.write({".gitignore": "*.pyc\n"}).commit()
    synced.write(
        {f".claude/skills/changelog/{name}": "Mine.\n" for name in ("a/notes.md", "a.pyc", ".env")}
    )
    synced.sync(paths, run=transform.adopt)
    assert [path for path in holders(synced, "Mine.") if path.startswith(".agents")] == [
        ".agents/skills/changelog/a/notes.md"
    ]
