"""The mapping keys and steps that the built-in layouts rest on, in mappings of a user's own."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transform.formats.front_matter import Page
from transform.mapping.catalogs import unique_ids
from transform.mapping.comments import lift_comments
from transform.mapping.renames import Renames
from transform.mapping.shapes import conform


def test_data_for_each_and_when(project):
    project.write({"team.toml": "[people]\nana = 1\nbo = 0\n"})
    mapping = project.mapping("""
        data: {team: team.toml, absent: none.json}
        shapes: {none.json: {notes: [text]}}
        rules:
          - for_each: team.people
            when: item > 0
            to: "people/{{ key }}.md"
            generate: "{{ item }} {{ absent.notes }}"
    """)
    project.sync(mapping)
    assert [p.read_text() for p in (project / "people").iterdir()] == ["1 []"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("rules:\n- to: a\n  generate: b\n  when: nope", ':6: the template uses "nope"'),
        ("rules:\n- to: a\n  generate: b\n  for_each: \"'ab'\"", ":6: for_each gives text"),
        ("rules:\n- {to: a, generate: b, steps: [rename: x]}", ':4: there is no catalog "x"'),
        ("shapes:\n  a.json: {b: number}", ":4: 'number' is not a shape"),
        ("rules:\n- {to: a.md, generate: b, steps: [fill: {template: c}]}", ':4: "<!-- context'),
    ],
)
def test_a_mistake_is_named_with_its_line(project, body, message):
    assert project.refused(project.mapping(body)).startswith(f"kit.yaml{message}")


@pytest.mark.parametrize(
    ("value", "shape", "result"),
    [
        ({}, {"a": "text", "b": ["text"], "c": {"d": "any"}}, {"a": "", "b": [], "c": {"d": None}}),
        ({"a": 1, "z": 2}, {"a": ["text"]}, {"a": ["1"], "z": 2}),
        (["x", None], [{"a!": "text", "b": "text"}], [{"a": "x", "b": ""}]),
        ({"k": True}, {"*": "text"}, {"k": "true"}),
    ],
)
def test_data_takes_its_shape(value, shape, result):
    assert conform(value, shape) == (result, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<!--a:1--> <!-- b：两 -->\n\nText\n", "---\na: 1\nb: 两\n---\n\nText\n"),
        ("One\n  <!-- a: x\n  z -->\nTwo\n", "---\na: x z\n---\n\nOne\nTwo\n"),
        ("<!-- a: x --> Text\n<!-- A: x -->", "---\na: x\n---\n\nText\n"),
        ("Text <!-- a: x -->\n", None),
        ("    <!-- a: x -->\n", None),
        ("<!-- https://example.com -->\n<!-- transform:begin a/b -->\n", None),
    ],
)
def test_comments_are_lifted(before, after):
    assert lift_comments(Page.split(before), ()).text == (after or before)


@pytest.mark.parametrize(
    ("text", "renamed"),
    [
        ("Run /go. Or (/go), or 先/go再", "Run /new. Or (/new), or 先/new再"),
        ("a/go /going /go-on /go/x /go.md http://go ./go /go:on", None),
        ("/p:go p:go xp:go q:p:go", "/n:new n:new xp:go q:p:go"),
        ("/mine /both", "/near /both"),
    ],
)
def test_only_whole_names_are_renamed(text, renamed):
    renames = Renames()
    table = (
        ("/go", "/new", ""),
        ("/new", "/newer", ""),
        ("p:go", "n:new", ""),
        ("/mine", "/far", ""),
        ("/mine", "/near", "p"),
        ("/both", "/one", ""),
        ("/both", "/other", ""),
    )
    renames.declare("c", table)
    assert renames.apply(text, "p/file.md", ["c"]) == (renamed or text)


@given(st.lists(st.lists(st.sampled_from("aAbcde"), min_size=1, max_size=3), max_size=6))
def test_ids_are_unique_candidates_and_independent_of_order(candidate_lists):
    ids = unique_ids(candidate_lists, reserved=["e"])

    names = [name.lower() for name in ids if name]
    assert len(set(names)) == len(names)
    assert "e" not in names
    for name, candidates in zip(ids, candidate_lists, strict=True):
        assert name == "" or name in candidates
    assert unique_ids(candidate_lists[::-1], reserved=["e"]) == ids[::-1]
