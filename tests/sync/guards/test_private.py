import pytest

import transform
from tests.support import Project
from transform.jobs import generation

SCOPED = '---\nglobs: ["src/**"]\n---\n'
SKILL = "---\nname: s\ndescription: d\n---\nUse it.\n"


def shared_text(project):
    """The names and the content of all that a commit would take."""
    project.git("add", "--all")
    return project.git("ls-files") + project.git("diff", "--cached", "--text")


def ignoring(project, *paths):
    project.write({".gitignore": "".join(f"{path}\n" for path in paths)}).commit()
    return project


@pytest.mark.parametrize(
    ("provider", "path", "head"),
    [
        ("agents", ".agents/rules/hush.md", ""),
        ("agents", ".agents/rules/hush.md", SCOPED),
        ("agents", ".agents/commands/hush.md", ""),
        ("claude", ".claude/rules/hush.md", ""),
        ("claude", ".claude/skills/s/hush.db", ""),
        ("codex", "AGENTS.override.md", ""),
    ],
)
def test_convert_leaves_an_ignored_source_out(project, provider, path, head):
    ignoring(project, path).write({"AGENTS.md": "Hi\n", ".claude/skills/s/SKILL.md": SKILL})
    project.write({path: f"{head}hush\n"})
    plan = project.sync(provider, "claude,codex,cursor,amazonq", run=transform.convert)
    assert plan.jobs[0].coverage.skipped[path] == "git ignores it"
    assert "hush" not in shared_text(project).replace(path, "")


def test_a_clone_without_the_ignored_source_is_in_sync(project, tmp_path):
    ignoring(project, "hush.*").write({"AGENTS.md": "Hi\n", ".prettierrc": "{}"})
    project.write({".agents/rules/hush.md": f"{SCOPED}hush\n", ".agents/rules/a.md": SCOPED})
    project.sync("agents", "claude,codex", run=transform.convert)
    assert "hush" in project.read(".claude/rules/hush.md") and "hush" not in shared_text(project)
    project.commit()
    project.git("clone", project.root, tmp_path / "clone")
    assert transform.check(target=tmp_path / "clone")


@pytest.mark.parametrize(
    "rule",
    [
        "{from: src/*, to: ALL.md}",
        "{from: src/*, to: ALL.md, generate: '{% for f in files %}{{ f.stem }}{% endfor %}'}",
        "{from: [src/a.md, src/hush.md], to: out/}",
        "{to: ALL.md, generate: '{{ paths() }}'}",
    ],
)
def test_a_mapping_neither_copies_nor_lists_it(project, rule):
    ignoring(project, "/src/h*").write({"src/a.md": "a\n", "src/hush.md": "hush\n"})
    project.sync(project.mapping(f"rules: [{rule}]"))
    assert "hush" not in shared_text(project).replace(rule, "")


def test_a_link_to_it_is_left_out_too(project, files):
    ignoring(project, "/hush").write({"src/a.md": "a\n", "hush": "private\n"})
    (project / "src/b.md").symlink_to("../hush")
    project.sync(files)
    assert [path.name for path in (project / "out").iterdir()] == ["a.md"]


def test_an_earlier_copy_goes_once_its_source_is_ignored(project, files):
    project.git("init")
    project.write({"src/a.md": "a\n", "src/b.md": "b\n"}).sync(files)
    project.write({".gitignore": "/src/b.md\n"}).sync()
    assert not (project / "out/b.md").exists()


def test_init_leaves_an_ignored_file_of_a_skill_where_it_is(project):
    ignoring(project, "/.claude/skills/s/cache.db")
    project.write({".claude/skills/s/SKILL.md": SKILL, ".claude/skills/s/cache.db": "hush\n"})
    project.sync("claude,codex", run=transform.init)
    assert "hush" not in shared_text(project) and (project / ".claude/skills/s/cache.db").exists()


@pytest.mark.parametrize("source", ["vendor/kit", "../kit"])
def test_a_named_source_is_judged_from_its_own_top(project, source):
    ignoring(project, "vendor/", "/b.md")
    files = {"a.md": "a\n", "b.md": "b\n", "hush.md": "hush\n", ".gitignore": "hush.md\n"}
    Project(project / source).write(files)
    project.sync(project.mapping("rules: [{from: '*.md', to: out/}]"), source=source)
    assert sorted(path.name for path in (project / "out").iterdir()) == ["a.md", "b.md"]


def test_a_job_that_reads_only_ignored_files_says_so(project):
    ignoring(project, ".cursor/").write({".cursor/rules/a.mdc": "a\n"})
    message = project.refused("cursor", "claude", run=transform.convert)
    assert message.startswith(".cursor/rules/a.mdc: git ignores it and all else")


def test_the_guard_holds_without_the_second_run(project, files, monkeypatch):
    monkeypatch.setattr(generation, "private_sources", lambda source, output: set())
    ignoring(project, "/src/hush.md").write({"src/a.md": "a\n", "src/hush.md": "hush\n"})
    assert [found.code for found in project.sync(files).diagnostics] == ["private"]
    assert not (project / "out/hush.md").exists()


@pytest.mark.parametrize("format", ["markdown", "html", "json", "github", "diff"])
def test_reports_for_others_do_not_show_an_ignored_file(project, format):
    rules = "[{from: a.json, to: b.json, write: keys}, {from: a.md, to: b.md}]"
    ignoring(project, "[ab].*").write({"a.json": '{"s": {"command": "hush"}}', "a.md": "hush\n"})
    project.write({"b.json": '{"mine": "hush"}', "b.md": "hush, too\n"})
    plan = transform.plan(project.mapping(f"rules: {rules}"), on_conflict="skip")
    assert b"hush" in transform.format_plan(plan)
    assert b"hush" not in transform.format_plan(plan, format)


@pytest.mark.parametrize("format", ["markdown", "html", "json", "diff"])
def test_reports_do_not_show_what_was_ignored_when_it_was_written(project, files, format):
    ignoring(project, "a.md").write({"src/a.md": "hush\n", "src/b.md": "b\n"}).sync(files)
    assert b"hush" not in transform.format_plan(transform.undo(dry_run=True), format)
    project.write({".gitignore": "src/a.md\n"})
    assert b"hush" not in transform.format_plan(project.sync(), format)
    assert b"hush" not in transform.format_plan(transform.undo(dry_run=True), format)


def test_an_edit_does_not_follow_a_rename_out_of_an_ignored_file(project, files):
    ignoring(project, "out/a.md").write({"src/a.md": "a\nb\nc\n"}).sync(files)
    project.write({"out/a.md": "a\nb\nc\nhush\n", "src/a.md": None, "src/b.md": "a\nb\nc\n"}).sync()
    assert "hush" in project.read("out/a.md") and "hush" not in shared_text(project)


def test_git_decides_what_a_template_may_include(project, tmp_path):
    project.write({"mine.md": "x", "forced.md": "y", ".gitignore": "forced.md\n"}).git("init")
    (tmp_path / "excludes").write_text("mine.md\n")
    project.git("config", "core.excludesFile", tmp_path / "excludes")
    project.git("add", "--force", "forced.md")
    project.write(
        {"t.j2": "{{ paths('*.md') }} {{ include('forced.md') }} {{ exists('mine.md') }}"}
    )
    assert transform.render("t.j2") == "['forced.md'] y False"
