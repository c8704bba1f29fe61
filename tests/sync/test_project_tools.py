"""A job may itself write the settings that decide how its files are treated."""

import pytest

import transform


@pytest.mark.parametrize("target", [".", "deep/app"])
def test_a_job_that_has_git_ignore_its_own_output(project, target):
    rules = "[{generate: a, to: out/a.md}, {generate: out/, to: .gitignore, write: block}]"
    project.write({".gitignore": "*.log\n", f"{target}/.keep": ""}).commit()
    transform.apply(project.mapping(f"rules: {rules}"), target=target)
    assert not list((project / f"{target}/.transform").rglob("out-a-md*"))
    assert not transform.plan(target=target).writes


def test_a_job_that_brings_prettier(project):
    rules = "[{generate: a, to: B.md, write: block}, {generate: '{}', to: .prettierrc}]"
    project.sync(project.mapping(f"rules: {rules}"))
    assert "prettier-ignore-start" in project.read("B.md")
