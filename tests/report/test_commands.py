import json

import pytest

from tests.report.plans import first_plan, made_up
from transform.report.commands import new_commands

SERVER = '{"s": {"db": {"command": "dbtool", "env": {"A": "1"}}}}'
HOOK = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}


def found(path, before, after):
    return [(c.where, c.text) for c in new_commands(made_up({path: (before, after)}))]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("s.json", json.dumps(HOOK), ("s.json (hooks.Stop.hooks)", "make lint")),
        ("s.json", '\ufeff{"m": {"command": ["x", "a b"]}}\r\n', ("s.json (m)", 'x "a b"')),
        ("s.json", '{"m": {"comm\\u0061nd": "x"}}', ("s.json (m)", "x")),
        ("s.json", '{"m": {"command": "x", "token": 12345678}}', ("s.json (m)", "x")),
        ("h.json", '{"h": [{"bash": "a", "powershell": "b"}]}', ("h.json (h)", "a or b")),
        ("c.toml", '[m.db]\ncommand = "x"\nargs = ["-y"]\n', ("c.toml (m.db)", "x -y")),
        ("a.md", "---\nhooks:\n  Stop:\n    - command: x\n---\n", ("a.md (hooks.Stop)", "x")),
        ("a.md", "Status: !`git status`\n", ("a.md", "git status")),
        ("a.toml", 'prompt = "See !{git diff}"\n', ("a.toml", "git diff")),
    ],
)
def test_each_way_to_run_code_is_found(path, text, expected):
    assert found(path, None, text) == [expected]
    assert found(path, text, text + "\n") == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "Run the command: make. Done!`really`\n"),
        ("a.json", '{"command": {"test": {"template": "Run tests"}}}'),
        ("a.md", "---\npermission:\n  bash: deny\n---\n"),
    ],
)
def test_other_text_is_no_command(path, text):
    assert found(path, None, text) == []


def test_a_change_of_environment_counts_and_a_removal_does_not():
    changed = found("m.json", SERVER, SERVER.replace('"1"', '"2"'))
    assert changed == [("m.json (s.db)", "dbtool (with A=2)")]
    assert found("m.json", SERVER, None) == []


def test_a_file_that_does_not_parse_cannot_hide_a_command():
    twice = '{"m": {"command": "shown", "command": "run"}}'
    assert found("m.json", None, twice) == [("m.json", "(unknown: the file does not parse)")]


def test_an_executable_counts(project):
    (project.write({"kit/rules/hook.sh": "exit 0\n"}) / "kit/rules/hook.sh").chmod(0o755)
    assert ("out/hook.sh", (), "") in new_commands(first_plan(project))
