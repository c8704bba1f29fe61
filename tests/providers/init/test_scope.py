import pytest

import transform
from tests.providers.init.support import LONG, always_on, init, job, said, unchanged
from tests.providers.support import convert, holders, meta, page


@pytest.mark.parametrize(
    ("files", "agents"),
    [
        ({"AGENTS.md": "x", ".github/workflows/a.yml": ""}, []),
        ({".kiro/steering/a.md": "x"}, ["kiro"]),
        ({".zed/tasks.json": "[]", ".cursor/environment.json": "{}"}, []),
        ({"pkg/CLAUDE.md": "x"}, ["claude"]),
        ({"docs/gemini.md": "x", "docs/AGENTS.md": "x"}, []),
        ({"templates/a/CLAUDE.md": "x", "tests/fixtures/GEMINI.md": "x"}, []),
        ({"vendor/a/QWEN.md": "x", "my-examples/GEMINI.md": "x"}, []),
        ({"web/.cursor/rules/a.mdc": "x"}, []),
        ({".rulesync/rules/a.md": "x", "rulesync.jsonc": '{"targets": ["codexcli"]}'}, ["codex"]),
    ],
)
def test_only_the_projects_own_files_show_an_agent(project, files, agents):
    project.write(files)
    assert transform.detect_providers().agents == agents


def test_with_no_agent_in_sight_one_has_to_be_named(project):
    assert "--to" in project.write({"AGENTS.md": "x"}).refused(run=transform.init)


def test_samples_are_left_alone(project):
    files = {"templates/a/CLAUDE.md": "# {{NAME}}\n", "examples/b/AGENTS.md": "Example.\n"}
    init(project, files | {"CLAUDE.md": LONG}, "claude,gemini")
    assert {path for path in project.snapshot() if path.startswith(("templ", "exam"))} == set(files)
    assert unchanged(project, files)


def test_an_exclusion_is_recorded(project):
    init(project, {"CLAUDE.md": LONG, "kits/a/AGENTS.md": "Kit.\n"}, exclude="kits/*")
    assert job(project)["exclude"] == ["kits/*"] and holders(project, "Kit.") == [
        "kits/a/AGENTS.md"
    ]


def test_a_subfolders_rules_are_taken_if_the_user_says_so(project):
    init(project, {"CLAUDE.md": LONG, "web/.cursor/rules/a.mdc": page("globs: a/**")})
    assert len(holders(project, "Body.")) == 1
    init(project, {}, add="cursor", include="web")
    assert meta(project, ".claude/rules/web/a.md") == {"paths": ["web/a/**"]}


def test_the_home_folder_is_refused(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.write({".claude/CLAUDE.md": LONG}).root))
    assert "--user" in project.refused(run=transform.init)


@pytest.mark.parametrize("ignored", ["AGENTS.md", ".agents/"])
def test_tracked_text_does_not_move_where_git_ignores_it(project, ignored):
    files = {"CLAUDE.md": LONG, ".claude/rules/a.md": "Rule.\n", ".gitignore": ignored}
    project.write(files).commit()
    plan = init(project, {}, "claude,codex")
    project.commit()
    project.git("clean", "-dXf")
    assert LONG in always_on("claude") and "Rule." in always_on("claude")
    assert f"git ignores {ignored}" in said(plan, "not-adopted")


def test_git_is_told_to_track_the_job(project):
    project.write({"CLAUDE.md": LONG, ".gitignore": "*.yaml\n"}).commit()
    init(project, {})
    assert "transform.yaml" in project.git("status", "--short")


def test_a_job_that_converts_the_same_files_stops_it(project):
    convert(project, {"CLAUDE.md": "One.\n"}, "claude", "codex")
    assert "transform remove convert-claude" in project.refused(run=transform.init)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"share": "none.md"}, "is not in this project"), ({"prefer": "clude"}, 'mean "claude"')],
)
def test_a_misspelt_option_is_refused(project, options, message):
    assert message in project.write({"CLAUDE.md": LONG}).refused(run=transform.init, **options)


def test_the_files_of_a_code_review_are_no_sign_of_an_agent(project):
    project.write({".gemini/config.yaml": "a: 1\n", ".gemini/styleguide.md": "Be brief.\n"})
    assert not transform.detect_providers().found
    project.write({".gemini/settings.json": "{}"})
    assert transform.detect_providers().agents == ["gemini"]


def test_doctor_does_not_take_the_home_folder_for_a_project(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.write({".codex/AGENTS.md": LONG}).root))
    with pytest.raises(transform.TransformError, match="--user"):
        transform.doctor()


def test_a_subfolders_text_alone_adds_no_agent_to_those_of_the_root(project):
    shipped = {"assets/GEMINI.md": "For our users.\n"}
    init(project, {"CLAUDE.md": LONG} | shipped)
    assert job(project)["to"] == ["claude"]
    assert unchanged(project, shipped) and not (project.root / "assets/AGENTS.md").exists()


def test_a_subfolders_text_that_a_program_names_stays_whole(project):
    files = {"assets/GEMINI.md": "For our users.\n", "install.js": 'copy("assets/GEMINI.md")\n'}
    plan = init(project, {"AGENTS.md": LONG} | files, "codex,gemini")
    assert unchanged(project, files) and "install.js names it" in said(plan, "not-adopted")


@pytest.mark.parametrize("ignored", [".gitignore", ".transform/*", ".transform/"])
def test_git_gets_an_exception_only_if_the_records_need_one(project, ignored):
    project.write({"AGENTS.md": LONG}).commit()
    init(project, {".gitignore": f"{ignored}\n"}, "gemini")
    assert ("!" in project.read(".gitignore")) == (ignored != ".gitignore")
    assert not project.git("ls-files", "--others", "--ignored", "--exclude-standard", ".transform")


def test_an_ignore_file_that_is_no_text_matters_only_if_it_has_to_change(project):
    project.write({"CLAUDE.md": LONG}).commit()
    (project.root / ".gitignore").write_bytes(b".transform/\n" + "tmp\n".encode("utf-16-le"))
    assert ".gitignore" in project.refused(run=transform.init)
    (project.root / ".gitignore").write_bytes(b"dist/\n" + "tmp\n".encode("utf-16-le"))
    init(project, {})
