import os

import pytest

import transform
from tests.legacy.support import ANALYSIS, EPIC, messages, paths, search


def kinds(project, **options):
    return {hit.path: hit.kind for hit in search(project, "needle", limit=50, **options)}


def needles(project, *files):
    return project.write(dict.fromkeys(files, "needle"))


def test_history_is_searched_and_the_rest_only_on_request(legacy):
    history = {".codestable/Audits/a/b.MD": "audits", ".codestable/mine/a.txt": "mine"}
    rest = {".codestable/tools/a.md": "tools", ".codestable/attention.md": "attention"}
    needles(legacy, *history, *rest, "README.md", ".codestable/issues/run.py")
    assert kinds(legacy) == history
    assert kinds(legacy, everything=True) == history | rest


def test_the_root_may_be_the_layout_itself_or_far_above_it(project):
    project.copy("legacy", "packages/web")
    below = paths(project / "packages/web/.codestable", "timeout")
    assert below[0] == ANALYSIS.removeprefix(".codestable/") and len(below) == 3
    assert paths(project, "timeout") == [f"packages/web/.codestable/{path}" for path in below]


def test_without_history_the_current_documents_are_searched(project):
    assert kinds(needles(project, EPIC, "README.md")) == {EPIC: "epics"}


def test_several_layouts_at_once(project):
    expected = {
        ".agent/memory/knowledge/k-001.md": "knowledge",
        ".agent/memory/decisions.md": "memory",
        "AirPlan/plan.md": "plan",
        "AirPlan/docs/architecture/adr/1.md": "adr",
        "AirPlan/state/airdo/tasks/T-1/result.json": "tasks",
    }
    needles(project, *expected, ".agent/adapters/a.md", "AirPlan/state/aireng/state.json")
    assert kinds(project) == expected
    assert transform.index().layouts == {".agent": "axiom", "AirPlan": "airplan"}
    assert len(kinds(project, layout="airplan")) == 3


def test_any_folder(project):
    expected = {"docs/a/b.md": "docs", ".agents/skills/a.md": ".agents"}
    assert kinds(needles(project, *expected, "node_modules/a.md", ".venv/a.md")) == expected


@pytest.mark.parametrize("in_repository", [True, False])
def test_any_folder_honours_gitignore(project, in_repository):
    project.write({".gitignore": "dist/\n*.log\n!kept.log\n", "docs/.gitignore": "draft.md\n"})
    shared = {"docs/a.md", "kept.log"}
    needles(project, *shared, "dist/a.md", "run.log", "docs/draft.md")
    (project / "alias.md").symlink_to("dist/a.md")
    if in_repository:
        project.commit()
    assert set(kinds(project)) == set(kinds(project, everything=True)) == shared
    assert paths(project / "dist", "needle") == ["a.md"]

    project.write({"docs/.gitignore": None})
    assert set(kinds(project)) == {*shared, "docs/draft.md"}


def test_a_tracked_file_is_searched_and_a_nested_repository_has_its_own_rules(project):
    needles(project, "run.log").commit()
    project.write({".gitignore": "*.log\n", "lib/.gitignore": "out/\n"})
    needles(project, "lib/a.md", "lib/out/a.md").git("init", "lib")
    assert set(kinds(project)) == {"run.log", "lib/a.md"}


def test_a_tools_folder_is_searched_though_git_ignores_it(legacy):
    legacy.write({".gitignore": ".codestable/\n"}).commit()
    assert paths(legacy, "session lock") == [ANALYSIS]


def test_a_layout_of_ones_own(project):
    project.write({"wiki.yaml": "root: docs/wiki\nkinds: [team/notes]\nruntime: build\n"})
    needles(project, "docs/wiki/team/notes/2026/a.md", "docs/wiki/build/a.md", "a.md")
    assert kinds(project, layout="wiki.yaml") == {"docs/wiki/team/notes/2026/a.md": "notes"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("root: a\nkind: [b]\n", 'wiki.yaml:2: unknown key "kind"; did you mean "kinds"'),
        ("root: {a: b}\n", 'wiki.yaml:1: "root" has the wrong form'),
        ("root: ../a\n", "wiki.yaml:1: the path .* is not inside"),
        ("root: a\nread_only: true\n", 'wiki.yaml:2: unknown key "read_only"'),
        ("- a\n", "wiki.yaml:1: is not a layout"),
        ("root: absent\n", 'has no "absent"'),
    ],
)
def test_faults_in_a_layout(project, text, expected):
    with pytest.raises(transform.TransformError, match=expected):
        kinds(project.write({"wiki.yaml": text}), layout="wiki.yaml")


def test_links_are_followed_only_inside_the_root(legacy, tmp_path):
    (tmp_path / "outside.md").write_text("needle")
    needles(legacy, "archive/a.md", ".codestable/issues/b.md")
    links = {
        "audits": "../archive",
        "issues/alias.md": "b.md",
        "issues/circle": "..",
        "issues/out.md": tmp_path / "outside.md",
    }
    for name, target in links.items():
        (legacy / ".codestable" / name).symlink_to(target)
    assert set(kinds(legacy)) == {".codestable/audits/a.md", ".codestable/issues/b.md"}
    assert [message.partition(":")[0] for message in messages(transform.index())] == [
        ".codestable/issues/circle",
        ".codestable/issues/out.md",
    ]


def test_a_root_that_leads_outside_is_not_searched(project, tmp_path):
    (tmp_path / "outside/issues").mkdir(parents=True)
    (tmp_path / "outside/issues/a.md").write_text("needle")
    (project / ".codestable").symlink_to(tmp_path / "outside")
    assert kinds(project) == {}


def test_a_name_that_is_not_text_is_a_warning(project):
    needles(project, "a.md", os.fsdecode(b"\xff.md"))
    results = transform.search("needle")
    assert len(results.hits) == 1 and "not UTF-8" in messages(results)[0]
