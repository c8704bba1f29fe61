"""On damaged and untidy input, our parsers do not crash, and change no byte that is not ours."""

import json
import random
import tomllib
from contextlib import suppress

import json5
import pytest
import yaml

from transform import TransformError
from transform.core.files import File
from transform.core.patterns import pattern
from transform.formats import structured
from transform.formats.formatting import same_but_for_formatting
from transform.formats.front_matter import Page
from transform.providers.documents import globs
from transform.sync.editors.blocks import BlockEditor
from transform.sync.editors.keys import KeyEditor
from transform.sync.records.record import NO_FLAGS, Record
from transform.sync.records.record_files import parse_records
from transform.sync.units import Origin, Place, Unit, UnitKind, item_unit, key_unit

ROUNDS = 1500
NOISE = [
    *"\n\n\t \"'`#:,-[]{}*&!|>%=.\\/<é",
    "---\n",
    "\r\n",
    "```",
    "<<",
    "? ",
    "9" * 5000,
    "\x85",
]

# Each slot of a document takes one of its spellings. `srv` and `list` are where the units go.
DOCUMENTS = {
    "a.toml": [
        ["", "# top\n", "# top\n\n", "\n"],
        ["", "x = 1\n", "x   =  'a' # why\n", 'x = """\n[srv]\n"""\n', "x = [\n  1, # one\n]\n\n"],
        ["", "list = [1,2]\n", "list = [\n  1, # one\n  2,\n]\n", "list = []\n", "list = [ 1 ]\n"],
        [
            *("", "srv = {}\n", "srv = { b = 1 }\n", "srv.b = 1\n", "srv.b.c = 1\ny = 2\n"),
            *("[srv]\n", "[srv]\nb = 1\n", "[srv] # why\nb = 1\n\n", "[ srv ]\n  b = 1\n# end\n"),
            *("[srv.b]\nc = 1\n", "[srv.b.env]\nK = 'v'\n", "[srv.b]\n[mid]\n[srv.c]\n"),
        ],
        ["", "[z]\n", "\n[z]\nq = 1\n", "\n# about z\n[z]\nq = 1\n\n", "[[z]]\nq = 1\n[[z]]\n"],
    ],
    "a.yaml": [
        ["", "# top\n", "---\n", "%YAML 1.2\n---\n", "\n"],
        ["x: 1\n", "x:   'a' # why\n", "x: |\n  srv:\n\n", "x: &a [1]\ny: *a\n", "x: >-\n  a\n"],
        ["", "list: [1,2]\n", "list:\n- 1\n", "list:\n    - 1 # one\n", "list: []\n", "list:\n"],
        [
            *("", "srv:\n", "srv: # why\n", "srv: {}\n", "srv: { }\n", "srv: {b: 1}\n", "srv: ~\n"),
            *("srv:\n  b: 1\n", "srv:\n    b: 1 # why\n\n", "srv:\n  b: |\n    text\n  # end\n"),
            *("'srv':\n  b:\n", '"srv": {}\n', "srv: null\n", "srv:\n  b: |+\n    text\n\n"),
        ],
        ["", "z: 1\n", "\n# about z\nz: 1\n\n", "# end\n", "...\n"],
    ],
    "a.json": [
        ["{", "// top\n{\n", "{ // why\n", "{\n"],
        ['"x":1', '  "x": [1,\n2]', '\t"x" : "a,}" /* why */', '  "x": 1 // why\n'],
        ["", ',"list":[1,2]', ',\n  "list": [\n    1, // one\n  ]', ', "list": []', ',"list":[ ]'],
        [
            *("", ',"srv":{}', ',\n  "srv": { }', ',\n  "srv": {\n  }', ', "srv": null'),
            *(',\n  "srv": {\n    "b": 1\n  }', ', "srv": {"b": 1,}', ',"srv":{ /* none */ }'),
        ],
        ["}", "\n}\n", ",\n}\n", " }\n// end\n", "\n  // end\n}\n"],
    ],
}
ORACLES = {"a.toml": tomllib.loads, "a.yaml": yaml.safe_load, "a.json": json5.loads}
VALUES = [1, "two words", [1, "b"], {"command": "x", "env": {"K": "v"}}, {}]

HEADER = '---\nname: a\n# why\ndescription: "b: c"\nglobs: [a, "*.{b,c}"]\nd:\n  - e\n---\nBody\n'
BEGIN = "<!-- transform:begin kit/a -->\n"
END = "<!-- transform:end kit/a -->\n"
BLOCKS = f"---\na: 1\n---\n# Title\n\n```\ncode\n```\n\n{BEGIN}\ntext\n\n{END}\n- item\n"
RECORDS = 'from "a.md"\nblock "B.md" 00000000 pad=10 kit/a\n0123abcd\nkey "s" 00000000 - ["a"]\n'


def damaged(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        text = text[:start] + rng.choice(["", *NOISE]) + text[start + rng.randint(0, 3) :]
    return text


def untidy(name, rng):
    text = "".join(map(rng.choice, DOCUMENTS[name]))
    if rng.random() < 0.2:
        text = text.removesuffix("\n")
    return text.replace("\n", "\r\n") if rng.random() < 0.2 else text


def some_units(name, rng):
    choices = [
        key_unit(name, ["ours"], rng.choice(VALUES), Origin()),
        key_unit(name, ["srv", "one"], rng.choice(VALUES), Origin()),
        key_unit(name, ["srv", "two"], rng.choice(VALUES), Origin()),
        key_unit(name, ["new", "deep", "key"], rng.choice(VALUES), Origin()),
        item_unit(name, ["list"], "ours", Origin()),
    ]
    return {Place(name, unit.kind, unit.part): unit for unit in rng.sample(choices, 2)}


def with_units(name, file, units, scaffolds):
    editor = KeyEditor(name, file, scaffolds)
    for place, unit in units.items():
        editor.put(place, unit, None, NO_FLAGS)
    return editor.result()


@pytest.mark.parametrize("name", DOCUMENTS)
def test_keys_come_and_go_without_a_trace(name):
    rng = random.Random(name)
    for _ in range(ROUNDS // 3):
        original = File(untidy(name, rng).encode())
        units = some_units(name, rng)
        scaffolds = {}
        written = with_units(name, original, units, scaffolds)
        text = written.data.decode().replace("\r\n", "\n")
        assert ORACLES[name](text) == structured.parse(name, text)

        editor = KeyEditor(name, written, scaffolds)
        for place, unit in units.items():
            assert json.loads(editor.actual(place, None)) == json.loads(unit.content)
            editor.remove(place, Record())
        assert editor.result() == original, text


@pytest.mark.parametrize("name", DOCUMENTS)
def test_damaged_settings_are_edited_or_refused(name):
    rng = random.Random(name)
    edited = 0
    for _ in range(ROUNDS):
        text = damaged(untidy(name, rng), rng)
        units = some_units(name, rng)
        with suppress(TransformError):
            written = with_units(name, File(text.encode()), units, {})
            editor = KeyEditor(name, written, {})
            assert all(editor.actual(place, None) for place in units)
            edited += 1
    assert edited > ROUNDS // 30


def test_front_matter_is_split_exactly_and_edited_in_place():
    rng = random.Random(1)
    edited = 0
    for _ in range(ROUNDS):
        text = damaged(HEADER, rng).replace("\r\n", "\n")
        page = Page.split(text)
        assert page.text == text
        with suppress(TransformError):
            before = page.meta()
            after = page.edited({"ours": "a: b"})
            assert after.body == page.body
            assert Page.split(after.text).meta() == before | {"ours": "a: b"}, text
            edited += 1
    assert edited > ROUNDS // 2


def test_a_block_comes_and_goes_without_a_trace():
    rng = random.Random(2)
    place = Place("a.md", UnitKind.BLOCK, "kit/b")
    edited = 0
    for _ in range(ROUNDS):
        original = File(damaged(BLOCKS, rng).encode())
        unit = Unit("a.md", damaged("Ours\n", rng).encode())
        with suppress(TransformError):
            editor = BlockEditor("a.md", original, {})
            _, flags = editor.put(place, unit, None, NO_FLAGS)
            editor = BlockEditor("a.md", editor.result(), {})
            editor.remove(place, Record(flags=flags))
            assert editor.result() == original
            edited += 1
    assert edited > ROUNDS // 3


def test_globs_and_patterns_match_or_are_refused():
    rng = random.Random(3)
    matched = 0
    for _ in range(ROUNDS):
        text = damaged("src/**/{name}.{md,txt}", rng)
        with suppress(TransformError):
            assert all(globs.from_root(tuple(globs.expanded(globs.parsed(text))), "a[1]"))
        with suppress(TransformError):
            pattern(text).may_reach("src/a")
            matched += pattern(text).match("src/a/b.md") is not None
    assert matched


def test_records_are_read_or_refused():
    rng = random.Random(4)
    for _ in range(ROUNDS):
        with suppress(TransformError):
            for place, record, _ in parse_records(damaged(RECORDS, rng), local=False):
                assert not record.base.equals(b"typed\n") and str(place)


def test_a_new_word_is_never_taken_for_formatting():
    rng = random.Random(5)
    for _ in range(ROUNDS):
        text = damaged(BLOCKS, rng).replace("\r\n", "\n")
        at = rng.randint(0, len(text))
        assert same_but_for_formatting("a.md", text, text)
        assert not same_but_for_formatting("a.md", text, f"{text[:at]}typed{text[at:]}")
