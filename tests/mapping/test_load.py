"""Reading a mapping, and telling what is wrong with it."""

import jsonschema
import pytest
import yaml

import transform


def test_all_errors_come_at_once_each_at_its_line(project):
    mapping = project.write({"a.md": "# A\n"}).mapping("""
        rules:
          - form: a.md
            to: x
          - from: "roles/*.md"
            to: y/
          - from: a.md
            to: "{{ nmae }}"
            each: [{name: z}]
          - from: a.md
            to: w
            write: blok
          - from: a.md
            to: v
            steps:
              - sections: {drop: [Missing]}
    """)
    assert sorted(project.refused(mapping).split("\n")) == [
        "kit.yaml:13: \"write\" cannot be 'blok'; use 'file', 'block', 'keys', 'once' or 'edit'",
        'kit.yaml:17: the heading "Missing" is in none of the rule\'s files;'
        " correct it, or set optional: true",
        'kit.yaml:4: unknown key "form"; did you mean "from"?',
        'kit.yaml:6: "roles/*.md" matched no files; fix the pattern or set optional: true',
        'kit.yaml:9: the template uses "nmae", which is not defined; did you mean "name"?',
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "kit.yaml:1: is not a mapping"),
        ("version: 2\nname: kit\n", 'kit.yaml:1: "version" cannot be 2'),
        ("version: 1\nname: ../x\n", 'kit.yaml:2: "../x" cannot name a job'),
        ("version: 1\nname: kit\nrules:\n- to: {{ x }}\n", "kit.yaml:4: a key is not plain text"),
        ("version: 1\nname: kit\nextends: kit.yaml\n", "kit.yaml:3: extending"),
        ("version: 1\nname: kit\nrules: [{to: x}]\n", "kit.yaml:3: the rule has no content"),
    ],
)
def test_faulty_mappings(project, text, message):
    assert project.write({"kit.yaml": text}).refused("kit.yaml").startswith(message)


def test_a_misspelt_name_gets_a_suggestion(project):
    assert 'did you mean "axiom-ultrapower"?' in project.refused("axiom-ultrapowr")


def test_extends_replaces_drops_and_adds_rules(project):
    parent = """
        vars: {folder: base, word: old}
        rules:
          - {name: one, generate: "{{ word }}", to: "{{ folder }}/1"}
          - {name: two, generate: old, to: "{{ folder }}/2"}
          - {group: extra, generate: old, to: "{{ folder }}/3"}
    """
    project.mapping(parent, name="parent")
    child = project.mapping("""
        extends: parent.yaml
        without: extra
        vars: {folder: out}
        rules:
          - {name: two, generate: new, to: out/2}
          - {generate: new, to: out/4}
    """)
    project.sync(child)
    written = {path.name: path.read_text() for path in (project / "out").iterdir()}
    assert written == {"1": "old", "2": "new", "4": "new"}


def test_extends_merges_tables_one_level_deep_and_replaces_lists(project):
    parent = """
        vars: {kept: 1, table: {a: 1, b: 1}}
        follow_ups: [old]
        rules: [{generate: "{{ kept }} {{ table | json }}", to: out}]
    """
    project.mapping(parent, name="parent")
    child = project.mapping("""
        extends: parent.yaml
        vars: {table: {b: 2}}
        follow_ups: [new]
    """)
    plan = project.sync(child)
    assert project.read("out") == '1 {"b": 2}'
    assert plan.jobs[0].follow_ups == ("new",)


@pytest.mark.parametrize("name", transform.mappings())
def test_a_copy_of_each_built_in_fits_the_schema(name):
    jsonschema.validate(yaml.safe_load(transform.mapping_text(name)), transform.schema())


def test_the_schema_knows_a_wrong_key():
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"version": 1, "name": "a", "rules": [{"t": "x"}]}, transform.schema())


def test_a_repetition_too_large_for_a_regular_expression(project):
    step = "{replace: {pattern: 'a{99999999999999999999}', new: b}}"
    mapping = project.mapping(f"rules: [{{from: a.md, to: b.md, steps: [{step}]}}]")
    assert "is not a regular expression" in project.refused(mapping)
