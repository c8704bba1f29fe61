"""The mappings that write workflows, and the commit that they record."""

import json

import pytest
import yaml

import transform
from tests.report.plans import synced

CHECK = ".github/workflows/transform-check.yml"
OLD, NEW = "a" * 40, "b" * 40
ADDRESS = "https://github.com/team/transform"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves the record that pip would, ahead of the real one."""
    folder = tmp_path / "site/agent_transform-0.1.0.dist-info"
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text("Name: agent-transform\nVersion: 0.1.0\n")
    monkeypatch.syspath_prepend(folder.parent)

    def record(url=ADDRESS, commit=OLD, **more):
        kind = {"vcs_info": {"vcs": "git", "commit_id": commit}} if commit else {"dir_info": {}}
        (folder / "direct_url.json").write_text(json.dumps({"url": url, **kind, **more}))

    return record


def recorded(project, job="github-check"):
    return yaml.safe_load(project.read("transform.yaml"))["jobs"][job]["vars"]["action"]


@pytest.mark.parametrize("mapping", ["github-check", "github-resync"])
@pytest.mark.parametrize(
    "url",
    [
        ADDRESS,
        f"{ADDRESS}.git/",
        "ssh://git@github.com/team/transform.git",
        "https://${TOKEN}@www.GitHub.com/team/transform",
    ],
)
def test_the_installed_commit_is_recorded(project, install, mapping, url):
    install(url)
    synced(project).sync(mapping)
    assert recorded(project, mapping) == f"team/transform@{OLD}"


def test_a_copy_in_a_folder_of_another_repository_is_named_by_its_path(project, install):
    install(subdirectory="tools/transform")
    synced(project).sync("github-check")
    assert recorded(project) == f"team/transform/tools/transform@{OLD}"


def test_the_commit_moves_only_when_asked(project, install):
    install()
    synced(project).sync("github-check")
    for other in ({"url": "file:///runner/action", "commit": ""}, {"commit": NEW}):
        install(**other)
        assert transform.check(strict=True)
        assert not transform.apply("github-check", update=True).writes

    project.sync("github-check", vars={"action": "transform@installed"})
    assert recorded(project) == f"team/transform@{NEW}" and NEW in project.read(CHECK)


@pytest.mark.parametrize(
    "origin",
    [
        {"url": "file:///src/transform", "commit": ""},
        {"url": "https://git.example/team/transform"},
        {"url": "https://git.example/@github.com/team/transform"},
    ],
)
def test_any_other_install_has_to_name_the_action(project, install, origin):
    install(**origin)
    assert "--var action=OWNER/REPO@COMMIT" in synced(project).refused("github-check")
    plan = project.sync("github-check", vars={"action": "team/transform@main"})
    assert "not pinned" in plan.jobs[0].follow_ups[0]


@pytest.mark.parametrize("action", ["team/transform", OLD, f"{ADDRESS}@{OLD}", ""])
def test_a_name_that_github_would_not_find_is_refused(project, action):
    assert "finds no action" in project.refused("github-resync", vars={"action": action})


def test_the_check_only_reads(project, install):
    install()
    synced(project).sync("github-check")
    assert yaml.safe_load(project.read(CHECK))["permissions"] == {"contents": "read"}


def test_a_check_that_would_not_run_or_see_nothing_is_refused(project, install):
    install()
    project.write({"app/CLAUDE.md": "Be brief.\n"}).commit()
    transform.convert("claude", ["cursor"], target="app")
    assert "--var target=FOLDER" in project.refused("github-check")
    with pytest.raises(transform.TransformError, match="--var target=app"):
        transform.apply("github-check", target="app")

    project.sync("github-check", vars={"target": "app"})
    assert "target: app" in project.read(CHECK)
