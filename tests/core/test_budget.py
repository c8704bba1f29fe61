"""These tests show that a mapping's patterns and templates cannot hang a run."""

import pytest

from transform.core import limits

SENTENCE = "Please make sure that you always run the tests before you commit anything!\n"
TEXT = '{% set s = "x" * 100000 %}'


@pytest.fixture(autouse=True)
def _little_time(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.05)


def test_a_regular_expression(project):
    project.write({f"src/{number}.md": SENTENCE for number in range(3)})
    mapping = project.mapping(r"""
        rules:
          - from: src/*
            to: out/
            steps: [{replace: {pattern: '^(\w|\w\w|\w\s)+\1$', new: x, optional: true}}]
    """)
    project.write({"src/0.md": "a" * 200 + "!"})
    assert project.refused(mapping).startswith('kit.yaml:6: the pattern "^(')


@pytest.mark.parametrize(
    "template",
    [
        TEXT + "{% for a in s %}{% for b in s %}{% endfor %}{% endfor %}",
        "{% macro m(n) %}{% if n %}{{ m(n-1) }}{{ m(n-1) }}{% endif %}{% endmacro %}{{ m(50) }}",
        "{{ [1] | slice(10000000000) | select('none') | list }}",
    ],
)
def test_a_template(project, template):
    mapping = project.write({"t.j2": template}).mapping("rules: [{to: out, generate: t.j2}]")
    assert project.refused(mapping).startswith("t.j2:1: the template takes too long")


def test_a_path_pattern_with_many_wildcards(project):
    mapping = project.mapping("rules: [{from: 'src/{a}{b}{c}{d}{e}{f}{g}b?c', to: out/}]")
    assert "matched no files" in project.write({f"src/{'ab' * 100}cc!": ""}).refused(mapping)


def test_honest_loops_work_as_jinja_has_them(project):
    template = "{% for a in [1, 2, 3] | batch(2) if a %}{{ loop.length }}{{ a }}{% endfor %}"
    project.write({"t.j2": template}).sync(project.mapping("rules: [{to: out, generate: t.j2}]"))
    assert project.read("out") == "2[1, 2]2[3]"


def test_an_expression_in_a_capture(project):
    mapping = project.mapping(r"rules: [{from: 'src/{a:(\w|\w\w)+(?P<x>\w)(?P=x)!}', to: out/}]")
    assert "takes too long" in project.write({f"src/{'ab' * 100}!": ""}).refused(mapping)
