"""These tests compare the editors of settings files with parsers that are not ours."""

import copy
import json
import tomllib

import json5
import pytest
import tomlkit
import yaml
from hypothesis import given
from hypothesis import strategies as st

from transform import TransformError
from transform.formats import structured

texts = st.text(" ab:#,-/*\"'\\\n[{é日", max_size=6) | st.sampled_from(["no", "1.10", "null", "~"])
names = st.sampled_from(["a", "b", "c", "x.y", "two words", "on", "日"])
values = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.just(0.5) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)
documents = st.dictionaries(names, values, max_size=4)
GAPS = ["", " ", "\n", "\n  ", " /* , ] */ ", ' // "x", }\n']


def untidy(value, random):
    """Write a value as JSON with comments, odd spacing and trailing commas."""
    if not isinstance(value, dict | list):
        return json.dumps(value)
    keys = value.keys() if isinstance(value, dict) else range(len(value))
    parts = []
    for key in keys:
        part = random.choice(GAPS)
        if isinstance(value, dict):
            part += f"{json.dumps(key)}:{random.choice(GAPS)}"
        parts.append(part + untidy(value[key], random) + random.choice(GAPS))
    inside = ",".join(parts) + random.choice(["", ","] if parts else GAPS)
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


@given(documents, documents, st.randoms())
def test_jsonc(old, new, random):
    text = f"// top\n{untidy(old, random)}\n// bottom\n"
    assert structured.parse("a.json", text) == json5.loads(text)
    assert structured.rewrite("a.json", text, old) == text
    written = structured.rewrite("a.json", text, new)
    assert json5.loads(written) == new
    assert written.startswith("// top\n") and written.endswith("\n// bottom\n")


@given(documents, documents, st.randoms())
def test_no_edit_costs_a_jsonc_comment(old, new, random):
    text = untidy(old, random)
    written = structured.rewrite("a.json", text, new)
    assert all(written.count(gap.strip()) >= text.count(gap.strip()) for gap in GAPS[4:])


@given(documents, documents, st.sampled_from([True, False, None]))
def test_yaml(old, new, flow):
    text = "# top\n" + yaml.safe_dump(old, default_flow_style=flow, allow_unicode=True)
    written = structured.rewrite("a.yaml", text, new)
    assert (yaml.safe_load(written) or {}) == new and written.startswith("# top\n")


@given(documents, documents, st.sampled_from(["a.yaml", "a.toml"]))
def test_no_edit_costs_a_yaml_or_toml_comment(old, new, name):
    plain = tomlkit.dumps(old) if name == "a.toml" else yaml.safe_dump(old, default_style='"')
    lines = [f"{line}  # note {number}." for number, line in enumerate(plain.splitlines())]
    written = structured.rewrite(name, "\n".join([*lines, ""]), new)
    assert all(f"# note {number}." in written for number in range(len(lines)))


@given(documents, documents)
def test_toml(old, new):
    written = structured.rewrite("a.toml", "# top\n" + tomlkit.dumps(old), new)
    assert tomllib.loads(written) == new and "# top\n" in written


@pytest.mark.parametrize(
    "text", ["[a.b]\nx = 1\n", "a.b = 1\n", "[a.b]\n[c]\n[a.d]\n", "[a]\n[a.b]\n", "a = {b = 1}\n"]
)
def test_a_toml_table_outlives_its_last_member(text):
    wanted = tomllib.loads(text) | {"a": {}}
    assert tomllib.loads(structured.rewrite("a.toml", text, wanted)) == wanted


def test_toml_tables_change_while_their_array_gains_a_plain_item():
    wanted = {"z": [{"q": 2}, "plain"]}
    assert tomllib.loads(structured.rewrite("a.toml", "[[z]]\nq = 1\n", wanted)) == wanted


def test_yaml_scalars_keep_their_spelling():
    parsed = structured.parse("a.yaml", "name: no\nversion: 1.10\nat: 12:30\nn: 3\nday: 2020-01-02")
    assert parsed == {"name": "no", "version": 1.1, "at": "12:30", "n": 3, "day": "2020-01-02"}
    assert f"{parsed['version']}" == "1.10"
    assert "version: 1.10\n" in structured.rewrite("a.yaml", "", copy.deepcopy(parsed))
    assert yaml.safe_load(structured.rewrite("a.yaml", "", {"a": 1e-07})) == {"a": 1e-07}


@pytest.mark.parametrize(
    ("text", "fix"), [("a:\n\tb: 1\n", "not tabs"), ("a:\xa01\nb: 1\n", "no-break spaces")]
)
def test_an_invisible_cause_is_named(text, fix):
    with pytest.raises(TransformError, match=fix):
        structured.parse("a.yaml", text)


def test_an_edit_that_would_reach_through_an_alias_is_refused():
    with pytest.raises(TransformError, match="without changing values that are not ours"):
        structured.rewrite("a.yaml", "a: &x {n: 1}\nb: *x\n", {"a": {"n": 2}, "b": {"n": 1}})


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "[" * 100_000, "nested"),
        ("a.yaml", "[" * 100_000, "nest"),
        ("a.toml", "a = " + "[" * 100_000, "nested"),
        ("a.toml", ".".join("a" * 200) + " = 1", "nested"),
        ("a.toml", "a = " + "9" * 5000, "too long"),
        ("a.yaml", ALIASES, "aliases expand"),
        ("a.yaml", "a: &a [*a]", "names no anchor"),
    ],
    ids=range(7),
)
def test_limits(name, text, message):
    with pytest.raises(TransformError, match=message):
        structured.parse(name, text)
