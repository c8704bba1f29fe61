"""Front matter in TOML and JSON: reading it, editing it, and converting it."""

import codecs
import tomllib
from datetime import UTC

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from transform.formats.front_matter import Page
from transform.formats.front_matter_conversion import converted

BODY = "\n# Top\n\n+++\n}\n"
YAML = "---\ntitle: Café\nday: 2020-01-02\nparams:\n  tags:\n    - a\n---\n"
TOML = '+++\ntitle = "Café"\nday = 2020-01-02\n[params]\ntags = ["a"]\n+++\n'
JSON = """\
{
  "title": "Café",
  "day": "2020-01-02",
  "params": {
    "tags": [
      "a"
    ]
  }
}
"""


def mapping(project, text, step, path="a.md"):
    project.write({path: text})
    return project.mapping(f"rules:\n- from: {path}\n  to: out.md\n  steps:\n  - {step}")


def run(project, text, options):
    project.sync(mapping(project, text, f"front_matter: {options}"))
    return project.read("out.md")


@pytest.mark.parametrize(("head", "line"), [(YAML, 3), (TOML, 3), (JSON, 3)])
def test_each_format_is_read(project, head, line):
    template = (
        "{{ file.title }} {{ meta.Day }} {{ file.meta.params.tags[0] }} {{ file.line('day') }}"
    )
    project.sync(mapping(project, head + BODY, f'template: "{template}{{{{ body }}}}"'))
    assert project.read("out.md") == f"{head}Café 2020-01-02 a {line}{BODY}"


@pytest.mark.parametrize(
    ("old", "syntax", "new"),
    [
        (YAML, "toml", TOML),
        (YAML, "json", JSON),
        (TOML, "yaml", YAML),
        (TOML, "json", JSON),
        (TOML, "toml", TOML),
        (JSON, "yaml", YAML.replace("2020-01-02", '"2020-01-02"')),
        ("", "toml", ""),
        ("---\n# alone\n---\n", "toml", "+++\n# alone\n+++\n"),
        ("---\ntitle: a: b #1\n---\n", "toml", '+++\ntitle = "a: b #1"\n+++\n'),
        ("---\na: &x 1\nb: *x\n---\n", "toml", "+++\na = 1\nb = 1\n+++\n"),
        (
            "---\n# one\nt:\n  x: 1 # two\nb: | # three\n  # text\n# four\n---\n",
            "toml",
            '+++\n# three\nb = "# text\\n"\n# one\n# two\n[t]\nx = 1\n# four\n+++\n',
        ),
        (
            '+++\na = "#" # one\n# two\n[t]\nx = 1 # three\n+++\n',
            "yaml",
            '---\n# one\na: "#"\n# two\n# three\nt:\n  x: 1\n---\n',
        ),
    ],
)
def test_conversion(project, old, syntax, new):
    assert run(project, old + BODY, f"{{format: {syntax}}}") == new + BODY


def test_values_are_set_in_the_new_format(project):
    options = "{format: toml, drop: params, set: {Day: '{{ meta.day | date }}'}}"
    assert run(project, JSON, options) == '+++\ntitle = "Café"\nDay = 2020-01-02\n+++\n'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "+++\n# why\nold  = 'a' # kept\ngone = 1\nday = '2020-01-02'\n\n[t]\nold = 1\n+++\n",
            "+++\n# why\nnew  = 'a' # kept\nday = 2020-01-02\nn = [1]\n\n[u]\nold = 1\n+++\n",
        ),
        (
            '{\n\t"old":  1.50,\n\t"gone": 1,\n\t"day": "2020-01-02"\n}\n',
            '{\n\t"new":  1.50,\n\t"day": "2020-01-02",\n\t"n": [1]\n}\n',
        ),
    ],
)
def test_an_edit_keeps_the_other_lines(project, old, new):
    values = "{day: '{{ meta.day | date }}', n: '{{ [meta.gone] }}'}"
    options = f"{{rename: {{old: new, t: u}}, drop: gone, set: {values}}}"
    assert run(project, old + BODY, options) == new + BODY


@pytest.mark.parametrize("head", [TOML, JSON])
def test_dropping_all_keys_drops_the_head(project, head):
    assert run(project, head + BODY, "{drop: '*'}") == BODY.lstrip()


@pytest.mark.parametrize("head", [TOML, JSON])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n" + text.replace("\n", " \t\n"),
        lambda text: text.removesuffix("\n"),
    ],
)
def test_a_head_as_people_save_it(project, head, save):
    written = run(project, save(head), "{format: yaml, set: {day: 2020-01-02}}")
    assert written == YAML


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("---\nx: 1\na: 1 # why\n---\n", "format: json", "a.md:3: the front matter has a comment"),
        ("---\nx: 1\na: [~]\n---\n", "format: toml", 'a.md:3: "a" holds null'),
        ("---\nx: 1\na: no\n---\n", "format: toml", 'a.md:3: YAML readers differ on "no"'),
        ("---\nx: 1\na: !env A\n---\n", "format: json", "a.md:3: YAML readers differ"),
        ("---\nx: 1\na: b: c\n---\n", "format: toml", "a.md:3: is not valid YAML"),
        ("+++\nx = 1\na = inf\n+++\n", "format: json", 'a.md:3: "a" holds inf'),
        ("\n+++\na = b\n+++\n", "format: yaml", "a.md:3: is not valid TOML"),
        ('{\n"a": 1,\n"a": 2\n}\n', "format: yaml", 'a.md:3: the key "a" appears twice'),
        ('{\n"a": 1\n"b": 2\n}\n', "format: yaml", "a.md:3: is not valid JSON"),
        ("+++\na = 1\n", "format: yaml", "a.md:1: the front matter never closes"),
        ('{\n"a": 1\n', "format: yaml", "a.md:1: the front matter never closes"),
        ("+++\na = 1\nb = 2\n+++\n", "rename: {a: b}", 'a.md:2: the front matter would have "b"'),
        ("+++\na = 1\n+++\n", "set: {b: null}", "TOML has no null"),
    ],
)
def test_nothing_is_lost_in_silence(project, text, options, message):
    assert message in project.refused(
        mapping(project, text, f"front_matter: {{drop: x, {options}}}")
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "{{< note >}}\n}\n"),
        ("a.md", '{"a": 1} is an example.\n'),
        ("a.md", "+++\nA banner.\n+++\n"),
        ("a.cursorrules.txt", JSON),
    ],
)
def test_what_only_looks_like_a_head_stays_text(project, path, text):
    project.sync(mapping(project, text, "front_matter: {drop: '*'}", path))
    assert project.read("out.md") == text


@pytest.mark.parametrize("head", [TOML, JSON])
def test_agent_files_have_only_yaml(head):
    assert Page.split(head + BODY) == Page("", head + BODY)


TEXTS = st.text("a1 #:'\"\\\n+-{}é", max_size=6) | st.sampled_from(["no", "2020-01-02", "1.0"])
KEYS = st.text("ab1 .#", min_size=1, max_size=3)
FLOATS = st.floats(allow_nan=False, allow_infinity=False, width=32)
SCALARS = TEXTS | st.integers(-9, 9) | st.booleans() | FLOATS | st.dates()
VALUES = st.recursive(
    SCALARS | st.datetimes(timezones=st.just(UTC)),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(KEYS, VALUES, min_size=1, max_size=4))
def test_other_parsers_read_the_same_values_after_each_conversion(values):
    as_toml = converted(Page("", ""), "toml", values, "")
    assert tomllib.loads(as_toml.head[4:-4]) == values
    as_yaml = converted(as_toml, "yaml", {}, "")
    assert yaml.safe_load(as_yaml.head[4:-4]) == values
    assert tomllib.loads(converted(as_yaml, "toml", {}, "").head[4:-4]) == values
