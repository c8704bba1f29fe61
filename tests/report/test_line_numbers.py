import pytest

from transform.report.line_numbers import LineNumbers

TOML = '''\
top = 1
[servers.db]
args = [
  "[x]",
]
note = """
[servers.fake]
"""
[mine]
a.b = 1
[servers.db.env]
A = "1"
[[hooks]]
run = "a"
[[hooks]]
[[hooks.inner]]
run = "b"
'''


@pytest.mark.parametrize(
    ("path", "text", "keys", "lines"),
    [
        ("a.toml", TOML, ("servers", "db"), [2, 3, 4, 5, 6, 7, 8, 11, 12]),
        ("a.toml", TOML, ("servers", "fake"), []),
        ("a.toml", TOML, ("mine", "a", "b"), [10]),
        ("a.toml", TOML, ("hooks", 1), [15, 16, 17]),
        ("a.json", '{\n// c\n"a": [\n1,\n{"b":\n2}],\n"c": 1}', ("a", 1), [5, 6]),
        ("a.yaml", "a:\n  b: |\n    x\n\n  c: 1\n", ("a", "b"), [2, 3]),
        ("a.json", '{"a": ', ("a",), []),
    ],
)
def test_the_lines_of_a_key(path, text, keys, lines):
    assert list(LineNumbers(path, text).key_lines(keys)) == lines
