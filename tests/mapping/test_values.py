"""The values that `front_matter.set` computes, the filters that make them, and `file.title`."""

from datetime import date, datetime, timedelta, timezone

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from jinja2.filters import do_indent

from transform import TransformError
from transform.mapping.filters import FILTERS

POST = """\
---
tags: [a, b]
weight: 3
published: false
nothing:
author: {name: Ann, since: 2019-03-04}
day: 2020-01-02
quoted: "2020-01-02"
stamp: 2013-05-06 02:12:52 +0200
---
Text
"""
STAMP = datetime(2013, 5, 6, 2, 12, 52, tzinfo=timezone(timedelta(hours=2)))


def setting(project, value, text=POST):
    return project.write({"007-a.md": text}).mapping(f"""
        rules:
          - from: "{{n}}-{{name}}.md"
            to: out/b.md
            steps:
              - front_matter:
                  set:
                    x: {value}
    """)


def value_of(project, value, text=POST):
    project.sync(setting(project, value, text))
    return yaml.safe_load(project.read("out/b.md").split("---\n")[1])["x"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ('"{{ meta.tags }}"', ["a", "b"]),
        ('"{{ meta.weight }}"', 3),
        ('"{{- meta.weight / 2 -}}"', 1.5),
        ('"{{ not meta.published }}"', True),
        ('"{{ meta.nothing }}"', None),
        ('"{{ meta.author }}"', {"name": "Ann", "since": date(2019, 3, 4)}),
        ("\"{{ meta.tags | map('upper') }}\"", ["A", "B"]),
        ('{deep: ["{{ meta.weight }}", "{{ meta.tags }}"]}', {"deep": [3, ["a", "b"]]}),
        ('"{{ meta.day }}"', date(2020, 1, 2)),
        ('"{{ meta.stamp }}"', STAMP),
        ('"{{ meta.quoted | date }}"', date(2020, 1, 2)),
        ("2021-02-03", date(2021, 2, 3)),
        ('"{{ meta.quoted }}"', "2020-01-02"),
        ('"{{ meta.day[:4] }}"', "2020"),
        ('"{{ meta.day | string }}"', "2020-01-02"),
        ('"{{ n }}"', "007"),
        ('"{{ n | int }}"', 7),
        ('"{{ meta.weight | string }}"', "3"),
        ('"{{ meta.weight }}{{ meta.weight }}"', "33"),
        ('"{{ meta.tags | json }}"', '["a", "b"]'),
        ("\"{{ '}} {{' }}\"", "}} {{"),
        ('"{{ 1 if meta.published }}"', ""),
    ],
)
def test_one_expression_keeps_its_type(project, value, expected):
    assert repr(value_of(project, value)) == repr(expected)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ('"{{ meta.lost }}"', '"lost", which is not there (in 007-a.md)'),
        ('"{{ [1, [meta.lost]] }}"', '"lost", which is not there'),
        ("\"{{ {'a': lost} }}\"", '"lost", which is not defined'),
        ('"see {{ [meta.lost] }}"', '"lost", which is not there'),
        ('"{{ meta.lost | as_list }}"', '"lost", which is not there'),
        ("\"{{ [meta] | map(attribute='lost') }}\"", '"lost", which is not there'),
        ('"{{ file }}"', "which is no data"),
        ("\"{{ ['x' * 1000000] * 1000000 }}\"", "more than 64 MiB"),
        ('"{{ meta.weight | date }}"', '"3" is not a date in a known form (in 007-a.md)'),
    ],
)
def test_what_is_no_value_is_an_error(project, value, message):
    assert message in project.refused(setting(project, value))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2013-05-06 02:12:52 +0200", "2013-05-06T02:12:52+02:00"),
        ("2013-05-06T02:12:52.5Z", "2013-05-06T02:12:52.500000+00:00"),
        ("2013-05-06 2:12 -7", "2013-05-06T02:12:00-07:00"),
        ("Mon, 06 May 2013 02:12:52 GMT", "2013-05-06T02:12:52+00:00"),
        ("May 6th, 2013 12:30 am", "2013-05-06T00:30:00"),
        ("6 Sept. 2013", "2013-09-06"),
        ("2013/5/6", "2013-05-06"),
        ("20130506", "2013-05-06"),
    ],
)
def test_dates_in_their_usual_forms(text, expected):
    assert FILTERS["date"](text).isoformat() == expected


def test_a_date_is_read_and_written_in_a_given_form():
    assert FILTERS["date"]("01/02/2024", "%Y: %m", read="%d/%m/%Y") == "2024: 02"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2024", "does not say which number is the day"),
        ("2023-02-30", "day is out of range"),
        ("6 Mayo 2013", "there is no month Mayo"),
        ("2013-05-06 10:00 CEST", "not a date in a known form"),
    ],
)
def test_a_date_is_never_guessed(text, message):
    with pytest.raises(TransformError, match=message):
        FILTERS["date"](text)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["a b"], ["a b"]),
        (["a  b", " "], ["a", "b"]),
        (["a, b", ","], ["a", "b"]),
        ([["a b"], " "], ["a b"]),
        ([2020], [2020]),
        ([None], []),
        ([""], []),
    ],
)
def test_as_list(arguments, expected):
    assert FILTERS["as_list"](*arguments) == expected


@given(st.text("a \n", max_size=8), st.sampled_from([0, 2, "> "]), st.booleans(), st.booleans())
def test_indent_agrees_with_jinja(text, width, first, blank):
    assert FILTERS["indent"](text, width, first, blank) == do_indent(text, width, first, blank)


def test_indent_breaks_lines_only_at_newlines():
    assert FILTERS["indent"]("a\fb\u2028c\nd", 1) == "a\fb\u2028c\n d"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: Given\n---\n# Top\n", "Given"),
        ("# Top\n\n# Other\n", "Top"),
        ("![badge](https://example.com/b.svg)\n\nTop\n===\n\n## Part\n", "Top"),
        ("<!-- note -->\n\n## Top\n\n### Part\n", "Top"),
        ('<h1 align="center">\n<b>A</b> &amp; B\n</h1>\n\n## Part\n', "A & B"),
        ("Write `<h1>A</h1>`.\n", "007-a"),
        ("Intro.\n\n## Why?\n", "007-a"),
        ("## Install\n\n## Use\n", "007-a"),
        ("Intro.\n\n# Install\n\n# Use\n", "007-a"),
    ],
)
def test_the_title_is_a_heading_only_if_it_names_the_whole_text(project, text, title):
    assert value_of(project, '"{{ file.title }}"', text) == title
