"""These tests cover what a source can make us read."""

import os

import pytest

from transform.core import limits


@pytest.fixture
def copying(project):
    project.write({"src/rules/a.md": "a\n", "private.md": "private\n"})
    return project.mapping('rules: [{from: "rules/{**rest}", to: "out/{{ rest }}"}]')


def outputs(project):
    return {path for path in project.snapshot() if path.startswith("out/")}


def test_links_inside_the_source_are_followed(project, copying):
    project.write({"src/shared/b.md": "b\n"})
    (project / "src/rules/linked").symlink_to("../shared")
    (project / "src/rules/c.md").symlink_to("a.md")
    project.sync(copying, source="src")
    assert outputs(project) == {"out/a.md", "out/linked/b.md", "out/c.md"}


def test_a_link_out_of_the_source_is_refused(project, copying):
    (project / "src/rules/b.md").symlink_to("../../private.md")
    message = project.refused(copying, source="src")
    assert "src/rules/b.md: is a link that leads out of the source" in message


def test_a_circle_of_links_is_reported(project, copying):
    (project / "src/rules/again").symlink_to("..")
    plan = project.sync(copying, source="src")
    assert outputs(project) == {"out/a.md"}
    assert [found.file for found in plan.diagnostics if found.code == "link"] == ["src/rules/again"]


def test_other_projects_are_not_searched(project, copying):
    nested = "node_modules/x/a.md", "module/.git", "module/a.md"
    project.write({f"src/rules/{path}": "x" for path in nested}).sync(copying, source="src")
    assert outputs(project) == {"out/a.md"}


def test_a_pipe_is_not_waited_for(project, copying):
    os.mkfifo(project / "src/rules/pipe")
    assert "is a folder or a device" in project.refused(copying, source="src")


def test_a_file_past_the_limit_is_refused(project, copying, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    project.write({"src/rules/big.md": "x" * (2 << 20)})
    assert "src/rules/big.md: is larger than 1 MiB" in project.refused(copying, source="src")


def test_a_link_that_has_nothing_to_do_with_the_mapping_goes_unmentioned(project, tmp_path):
    (project.write({"src/a.md": "a\n"}) / "environment").symlink_to(tmp_path)
    assert not project.sync(project.mapping("rules: [{from: src/*, to: out/}]")).diagnostics
