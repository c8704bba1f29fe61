"""Steps that a mapping lists under a name, and that rules use."""

import pytest

SHARED = """
    steps:
      shout:
        - replace: {old: a, new: A}
      both: [use: shout, replace: {old: b, new: B}]
    rules:
      - {from: 1.md, to: out/, steps: [use: both, replace: {old: AB, new: done}]}
      - {from: 2.md, to: out/, steps: [use: shout]}
"""


@pytest.fixture(autouse=True)
def _sources(project):
    project.write({"1.md": "ab", "2.md": "c"})


def test_a_shared_step_has_to_find_its_text_in_only_one_rule(project):
    project.sync(project.mapping(SHARED))
    assert (project.read("out/1.md"), project.read("out/2.md")) == ("done", "c")


def test_errors_name_the_file_and_line_of_an_inherited_step(project):
    project.write({"1.md": "b"}).mapping(SHARED, name="parent")
    child = project.mapping("""
        extends: parent.yaml
        rules:
          - from: 2.md
            to: other.md
            steps:
              - use: both
              - sections: {drop: Lost}
    """)
    assert [line.split(";")[0] for line in project.refused(child).split("\n")] == [
        'parent.yaml:5: "a" is in none of the files that this step is used on',
        'parent.yaml:8: "AB" is in none of the rule\'s files',
        'kit.yaml:9: the heading "Lost" is in none of the rule\'s files',
    ]


def test_a_mapping_replaces_the_named_steps_of_inherited_rules(project):
    project.mapping(SHARED, name="parent")
    child = "extends: parent.yaml\nsteps: {shout: [replace: {pattern: '[ac]', new: A}]}"
    project.sync(project.mapping(child))
    assert project.read("out/2.md") == "A"


def chain(length, uses):
    lists = [f"s{n}: [{', '.join([f'use: s{n + 1}'] * uses)}]" for n in range(length)]
    return f"{', '.join(lists)}, s{length}: [headings: {{shift: 1}}], tidy: [use: s0]"


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ("tidi: []", 'kit.yaml:4: no steps are called "tidy"; did you mean "tidi"?'),
        ("tidy: [], unused: [use: lost]", 'kit.yaml:3: no steps are called "lost"'),
        ("tidy: [use: b], b: [use: tidy]", "kit.yaml:3: named steps use each other in a cycle"),
        ("tidy: [drop_existing: true]", "kit.yaml:4: drop_existing compares with text around"),
        ("tidy: [port: {runtime: py.ts}]", "kit.yaml:4: port makes a whole file"),
        ("tidy: [replace: {new: a}]", "kit.yaml:3: replace needs something to find"),
        pytest.param(chain(60, uses=2), "more than 1000 steps", id="explosive"),
        pytest.param(chain(300, uses=1), "nested more than 100 levels", id="deep"),
    ],
)
def test_faulty_named_steps(project, named, message):
    rule = "{from: 1.md, to: out/, steps: [use: tidy, headings: {shift: 1}]}"
    assert message in project.refused(project.mapping(f"steps: {{{named}}}\nrules: [{rule}]"))
